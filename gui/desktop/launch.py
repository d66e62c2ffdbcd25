"""Opens the window, after checking for what Qt would otherwise abort on with a misleading message."""

import ctypes
import gc
import os
import re
import signal
import socket
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from algorithms.errors import InputError
from algorithms.model import Model
from algorithms.preparation import PREPARATION
from algorithms.reference.foreign import Foreign

from ..document.library import document_of
from ..document.model import Document

if TYPE_CHECKING:
    from PySide6.QtCore import QCoreApplication

    from .window.main_window import MainWindow

NAME = "Boundary Lab"
STARTING_MS = 2000
WITHOUT_A_WINDOW = "`boundarylab run` and `boundarylab export` need no window"
_shown: list["MainWindow"] = []
"""Python would otherwise destroy a window as soon as its opener returned."""


def _missing_library(error: Exception) -> str:
    library = re.search(r"lib[\w.+-]+\.so[.\d]*(?=: cannot open)", str(error))
    if library is None:
        return f"Qt could not be loaded: {error}"
    return f"the window needs the system library {library[0]}, which is not installed (the README says how to get it)"


def _check_wayland(plugins: str) -> None:
    name = os.environ.get("WAYLAND_DISPLAY") or "wayland-0"
    if "WAYLAND_SOCKET" not in os.environ:  # a connection that is handed over already open
        try:
            with socket.socket(socket.AF_UNIX) as connection:
                connection.connect(str(Path(os.environ.get("XDG_RUNTIME_DIR", "/"), name)))
        except OSError:
            raise InputError(f"cannot connect to the Wayland display {name}") from None
    ctypes.CDLL(f"{plugins}/platforms/libqwayland.so")


def _check_x11(plugins: str) -> None:
    if not os.environ.get("DISPLAY"):
        raise InputError("there is no X display to open the window on (DISPLAY is not set)")
    ctypes.CDLL(f"{plugins}/platforms/libqxcb.so")
    xcb = ctypes.CDLL("libxcb.so.1")
    xcb.xcb_connect.restype = ctypes.c_void_p
    # Left open on purpose: an X server may reset when its last client goes.
    if xcb.xcb_connection_has_error(ctypes.c_void_p(xcb.xcb_connect(None, None))):
        raise InputError(f"cannot connect to the display {os.environ['DISPLAY']}")


def working_platform(plugins: str) -> str:
    """The first of the Qt platforms that this Linux session asks for whose display answers."""
    usual = "wayland;xcb" if os.environ.get("WAYLAND_DISPLAY") else "xcb"
    problems = []
    for platform in (os.environ.get("QT_QPA_PLATFORM") or usual).split(";"):
        try:
            if platform.startswith("wayland"):
                _check_wayland(plugins)
            elif platform.startswith("xcb"):
                _check_x11(plugins)
            return platform
        except InputError as error:
            problems.append(str(error))
        except OSError as error:
            problems.append(_missing_library(error))
    raise InputError(f"{', and '.join(problems)}; {WITHOUT_A_WINDOW}")


def _application() -> "QCoreApplication":
    try:
        from PySide6.QtCore import QLibraryInfo
        from PySide6.QtWidgets import QApplication
    except ImportError as error:
        raise InputError(_missing_library(error)) from None
    if existing := QApplication.instance():
        return existing
    arguments = sys.argv[:1]
    if sys.platform == "linux":
        arguments += ["-platform", working_platform(QLibraryInfo.path(QLibraryInfo.LibraryPath.PluginsPath))]
    application = QApplication(arguments)
    application.setOrganizationName("BoundaryLab")
    application.setApplicationName(NAME)
    return application


def _resume_collecting() -> None:
    """The libraries' own objects are set aside, or each full collection would hold up a click to go through them."""
    gc.freeze()
    gc.enable()


def _open_window(document: Document | None = None) -> "MainWindow":
    PREPARATION.begin()
    from .window.main_window import MainWindow

    _shown[:] = [*(each for each in _shown if each.isVisible()), window := MainWindow(document)]
    window.show()
    return window


def launch(path: Path | None) -> None:
    """As the program itself, which alone may take over the collector, Ctrl+C and uncaught errors."""
    if path is not None and not path.is_file():
        raise InputError(f"cannot read {path}: no such file (the commands are `run` and `export`)")
    application = _application()
    from PySide6.QtCore import QTimer

    gc.disable()  # starting makes many objects and little garbage
    QTimer.singleShot(STARTING_MS, _resume_collecting)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    window = _open_window()
    sys.excepthook = lambda _, error, __: window.session.report(error)
    if path is not None:
        window.files.open(path)
    window.recovery.offer()
    application.exec()


def show_model(model: Model) -> None:
    """An application that someone else made, such as IPython's, has its own event loop."""
    document, application = document_of(model), _application()
    window = _open_window(document)
    if isinstance(model.classifier, Foreign):
        window.session.tell(model.classifier.refusal)
    if application.applicationName() == NAME:
        application.exec()
