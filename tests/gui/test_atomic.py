import os
import stat
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from algorithms import InputError
from gui.document import atomic
from gui.document.atomic import replacing

posix = pytest.mark.skipif(sys.platform == "win32", reason="about POSIX modes and links")


def save(path, text="new"):
    with replacing(path) as draft:
        draft.write_text(text)


def test_a_forbidden_folder_is_refused_at_the_first_attempt(tmp_path, monkeypatch):
    attempts = []

    def forbid(*arguments):
        attempts.append(arguments)
        raise PermissionError(13, "Access is denied")

    monkeypatch.setattr(os, "mkdir", forbid)
    with pytest.raises(InputError, match="Access is denied"):
        save(tmp_path / "work.csv")
    assert len(attempts) == 1


def test_on_windows_the_draft_inherits_the_folders_permissions(tmp_path, monkeypatch):
    """There, mode 0o700 asks for a private ACL, which a file keeps when it is moved."""
    modes, mkdir = [], os.mkdir
    monkeypatch.setattr(atomic, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(os, "mkdir", lambda path, mode: modes.append(mode) or mkdir(path, mode))
    save(tmp_path / "work.csv")
    assert modes == [0o777]


@posix
def test_a_draft_is_private_and_the_file_gets_the_usual_mode_or_keeps_its_own(tmp_path):
    (tmp_path / "plain").touch()
    with replacing(path := tmp_path / "work.csv") as draft:
        draft.touch()
        assert not draft.parent.stat().st_mode & 0o077
    assert path.stat().st_mode == (tmp_path / "plain").stat().st_mode
    path.chmod(0o640)
    save(path)
    assert stat.S_IMODE(path.stat().st_mode) == 0o640 and len(list(tmp_path.iterdir())) == 2


@posix
def test_a_link_is_written_through_and_a_loop_of_links_is_refused(tmp_path):
    (tmp_path / "link").symlink_to("real")
    save(tmp_path / "link")
    assert (tmp_path / "link").is_symlink() and (tmp_path / "real").read_text() == "new"
    (tmp_path / "loop").symlink_to("loop")
    for path in (tmp_path / "loop", tmp_path / "loop" / "work.csv"):
        with pytest.raises(InputError, match="symbolic links"):
            save(path)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["link", "loop", "real"]


def test_when_one_of_several_files_cannot_be_replaced_none_is(tmp_path):
    (tmp_path / "a").write_text("old")
    (tmp_path / "b").mkdir()
    with pytest.raises(InputError, match="not a file"), replacing(tmp_path / "a") as draft:
        for name in "ab":
            Path(draft.parent, name).write_text("new")
    assert (tmp_path / "a").read_text() == "old" and len(list(tmp_path.iterdir())) == 2
