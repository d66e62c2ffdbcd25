"""How well a pipeline does."""
