"""What the two renderers share. No Qt and no matplotlib."""
