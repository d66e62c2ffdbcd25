"""Points, their features, and generated samples."""
