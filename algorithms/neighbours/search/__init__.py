"""Ways to find the neighbours without measuring the distance to every point."""
