"""The rotation view: the Givens rotations that build a matrix, and how evenly such matrices are spread."""
