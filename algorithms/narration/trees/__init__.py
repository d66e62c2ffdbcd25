"""The steps of the trees."""
