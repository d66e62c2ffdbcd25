"""Timelines about an idea, which take the place of the pipeline's steps."""
