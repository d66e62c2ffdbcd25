"""Writing that never leaves a half-written file in place of a good one."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from algorithms.errors import InputError


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Gives a draft to write to. It, and any files written beside it, are moved into place only on success."""
    try:
        target = path.resolve()
        with TemporaryDirectory(prefix=".boundarylab-", dir=target.parent) as folder:
            yield Path(folder, target.name)
            moves = {draft: target.with_name(draft.name) for draft in sorted(Path(folder).iterdir())}
            for draft, final in moves.items():
                with draft.open("rb+") as written:
                    os.fsync(written.fileno())
                if final.exists():
                    if not final.is_file() or not os.access(final, os.W_OK):
                        raise InputError(f"cannot write {final}: it is read-only or not a file")
                    shutil.copymode(final, draft)
            for draft, final in moves.items():
                draft.replace(final)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror or error}") from None
