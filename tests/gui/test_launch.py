import ctypes
import socket
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import Mock

import pytest
from PySide6.QtCore import QLibraryInfo

from algorithms import InputError
from gui.desktop.launch import working_platform

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
PLUGINS = QLibraryInfo.path(QLibraryInfo.LibraryPath.PluginsPath)


@pytest.fixture(autouse=True)
def libraries(monkeypatch):
    """A session with the Wayland sockets `live` and `stale`, in which Qt's plugins load and any X display answers."""

    def load(name):
        assert not name.startswith(PLUGINS) or Path(name).exists()
        return Mock(xcb_connect=Mock(return_value=1), xcb_connection_has_error=Mock(return_value=0))

    for name in ("DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr(ctypes, "CDLL", loader := Mock(side_effect=load))
    with TemporaryDirectory() as folder, socket.socket(socket.AF_UNIX) as live, socket.socket(socket.AF_UNIX) as stale:
        monkeypatch.setenv("XDG_RUNTIME_DIR", folder)
        live.bind(f"{folder}/live")
        live.listen()
        stale.bind(f"{folder}/stale")
        yield loader


def platform_with(monkeypatch, settings):
    for setting in settings.split():
        monkeypatch.setenv(*setting.split("="))
    return working_platform(PLUGINS)


@pytest.mark.parametrize(
    ("settings", "platform"),
    [
        ("WAYLAND_DISPLAY=live DISPLAY=:9", "wayland"),
        ("WAYLAND_DISPLAY=stale DISPLAY=:9", "xcb"),
        ("WAYLAND_DISPLAY=gone DISPLAY=:9", "xcb"),
        ("WAYLAND_DISPLAY=live DISPLAY=:9 QT_QPA_PLATFORM=xcb", "xcb"),
        ("WAYLAND_DISPLAY=stale QT_QPA_PLATFORM=wayland;offscreen", "offscreen"),
    ],
)
def test_the_first_display_that_answers_is_used(monkeypatch, settings, platform):
    assert platform_with(monkeypatch, settings) == platform


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ("WAYLAND_DISPLAY=stale", "Wayland display stale, and .*DISPLAY is not set"),
        ("WAYLAND_DISPLAY=gone DISPLAY=:9 QT_QPA_PLATFORM=wayland", "Wayland display gone;"),
        ("QT_QPA_PLATFORM=wayland;xcb", "wayland-0, and .*DISPLAY is not set"),
    ],
)
def test_with_no_display_that_answers_each_is_named(monkeypatch, settings, cause):
    with pytest.raises(InputError, match=cause):
        platform_with(monkeypatch, settings)


def test_a_missing_wayland_library_is_named(monkeypatch, libraries):
    libraries.side_effect = OSError("libwayland-cursor.so.0: cannot open shared object file")
    with pytest.raises(InputError, match=r"libwayland-cursor\.so\.0, which is not installed"):
        platform_with(monkeypatch, "WAYLAND_DISPLAY=live")
