"""Lessons in the window: their scenes, writing them, and presenting."""
