"""Writing that never leaves a half-written file in place of a good one."""

import os
import secrets
import shutil
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from algorithms.errors import InputError


@contextmanager
def _draft_folder(parent: Path) -> Iterator[Path]:
    """Not tempfile's: on Windows that retries a forbidden place almost for ever."""
    folder = parent / f".boundarylab-{secrets.token_hex(8)}"
    # On Windows, a file made in a private folder would stay private after it is moved out.
    folder.mkdir(mode=0o777 if sys.platform == "win32" else 0o700)
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _make_ready(draft: Path, final: Path) -> None:
    with draft.open("rb+") as written:
        os.fsync(written.fileno())
    try:
        mode = final.stat().st_mode
    except FileNotFoundError:
        return
    if not stat.S_ISREG(mode) or not os.access(final, os.W_OK):
        raise InputError(f"cannot write {final}: it is read-only or not a file")
    draft.chmod(stat.S_IMODE(mode))


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Gives a draft to write to. It, and any files written beside it, are moved into place only on success."""
    try:
        target = Path(os.path.realpath(path))  # Path.resolve raises RuntimeError on a loop of links
        with _draft_folder(target.parent) as folder:
            yield folder / target.name
            moves = {draft: target.with_name(draft.name) for draft in sorted(folder.iterdir())}
            for draft, final in moves.items():
                _make_ready(draft, final)
            for draft, final in moves.items():
                draft.replace(final)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror or error}") from None
