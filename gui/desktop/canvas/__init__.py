"""The screen renderer: the plane, charts, and the tools that act on the plane."""

import PySide6.QtCore  # noqa: F401 - pyqtgraph takes the Qt that is already imported, and otherwise tries PyQt first
