"""Figures and animations, drawn by matplotlib. No display is needed."""
