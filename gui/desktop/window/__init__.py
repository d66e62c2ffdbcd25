"""The main window and what belongs to it alone: menus, files and recovery."""
