"""From the bytes of a file to a dataset, and back."""
