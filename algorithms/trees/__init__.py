"""Axis-parallel and oblique decision trees."""
