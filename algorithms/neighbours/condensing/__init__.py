"""Condensing: keep only the points that 1-NN needs."""
