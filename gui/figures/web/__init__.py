"""A timeline or a lesson as one HTML file. Python draws every step, and the page only shows them in turn."""
