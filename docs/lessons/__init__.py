"""The bundled lessons as text and settings. `make lessons` writes them to resources/lessons."""
