"""Opens the window, after checking for what Qt would otherwise abort on with a misleading message."""

import ctypes
import os
import re
import signal
import sys
from pathlib import Path

from algorithms.errors import InputError

WITHOUT_A_WINDOW = "`boundarylab run` and `boundarylab export` work without one"


def _missing_library(error: Exception) -> InputError:
    library = re.search(r"lib[\w.+-]+\.so[.\d]*(?=: cannot open)", str(error))
    if library is None:
        return InputError(f"Qt could not be loaded: {error}")
    return InputError(
        f"the window needs the system library {library[0]}, which is not installed; the README lists the packages"
    )


def _check_display(plugins: str) -> None:
    platform = os.environ.get("QT_QPA_PLATFORM") or ("wayland" if os.environ.get("WAYLAND_DISPLAY") else "xcb")
    if sys.platform != "linux" or platform != "xcb":
        return
    if not os.environ.get("DISPLAY"):
        raise InputError(f"there is no display to open the window on (DISPLAY is not set); {WITHOUT_A_WINDOW}")
    ctypes.CDLL(f"{plugins}/platforms/libqxcb.so")
    xcb = ctypes.CDLL("libxcb.so.1")
    xcb.xcb_connect.restype = ctypes.c_void_p
    # Left open on purpose: an X server may reset when its last client goes.
    if xcb.xcb_connection_has_error(ctypes.c_void_p(xcb.xcb_connect(None, None))):
        raise InputError(f"cannot connect to the display {os.environ['DISPLAY']}; {WITHOUT_A_WINDOW}")


def launch(path: Path | None) -> None:
    if path is not None and not path.is_file():
        raise InputError(f"cannot read {path}: no such file (the commands are `run` and `export`)")
    try:
        from PySide6.QtCore import QLibraryInfo
        from PySide6.QtWidgets import QApplication

        _check_display(QLibraryInfo.path(QLibraryInfo.LibraryPath.PluginsPath))
    except (ImportError, OSError) as error:
        raise _missing_library(error) from None
    from .window.main_window import MainWindow

    signal.signal(signal.SIGINT, signal.SIG_DFL)
    application = QApplication(sys.argv[:1])
    application.setOrganizationName("BoundaryLab")
    application.setApplicationName("Boundary Lab")
    window = MainWindow()
    sys.excepthook = lambda _, error, __: window.session.report(error)
    window.show()
    if path is not None:
        window.files.open(path)
    window.recovery.offer()
    application.exec()
