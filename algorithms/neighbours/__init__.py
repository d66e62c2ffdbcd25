"""The nearest-neighbour family."""
