"""The steps of the nearest-neighbour methods."""
