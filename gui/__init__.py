"""The window and the exports. `document`, `figures` and `commands` work without Qt."""
