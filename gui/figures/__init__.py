"""What both renderers share (the theme and the scene), and figures drawn by matplotlib. No Qt."""
