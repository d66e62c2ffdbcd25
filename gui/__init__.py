"""The window and the exports. `document`, `drawing`, `export` and `commands` work without Qt."""
