"""Files that hold a matrix of points and a vector of classes: LIBSVM, MATLAB's .mat and numpy's .npz."""

import io
import re
import subprocess
import sys
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from math import prod
from typing import Any

import numpy as np

from ..arrays import Array
from ..data.dataset import MAX_COORDINATE, check_size, feature_names
from ..errors import InputError
from . import mat_to_npz
from .cells import SAMPLED_ROWS, Cells, Declared, cell_text, check_shape
from .names import quoted
from .options import Note

POINT_NAMES = ("x", "x_train", "xtrain", "data", "features", "points")
LABEL_NAMES = ("y", "label", "labels", "target", "targets", "class", "classes", "species")
Shapes = dict[str, tuple[int, ...]]


@dataclass(frozen=True, eq=False)
class MatrixCells(Cells):
    """The labels, if there are any, are the last column."""

    matrix: Array
    labels: list[str]
    lines: Array

    def _row(self, at: int) -> list[str]:
        return [*map(cell_text, self.matrix[at].tolist()), *self.labels[at : at + 1]]

    def rows(self) -> Iterator[tuple[int, list[str]]]:
        return ((line, self._row(at)) for at, line in enumerate(self.lines.tolist()))

    def spread(self) -> list[list[str]]:
        step = 1 + len(self.matrix) // (len(self.top) or SAMPLED_ROWS)
        return [self._row(at) for at in range(len(self.top), len(self.matrix), step)]

    def at_once(
        self, first_line: int, width: int, features: Sequence[int], label: int | None
    ) -> tuple[Array, list[str], Array] | None:
        last = self.matrix.shape[1]
        if first_line > self.lines[0] or last in features:
            return None
        points = self.matrix[:, features]
        if label is None or label == last:
            labels = [] if label is None else self.labels
        else:
            labels = list(map(cell_text, self.matrix[:, label].tolist()))
        return None if (np.abs(points) > MAX_COORDINATE).any() else (points, labels, self.lines)


@contextmanager
def _reading(kind: str) -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except (InputError, MemoryError):
        raise
    except Exception as error:  # these libraries have no one error for a damaged file
        raise InputError(f"this {kind} file cannot be read: {' '.join(str(error).split()):.200}") from None


def is_libsvm(first: str) -> bool:
    """Given the first line that is not blank or a comment."""
    return bool(re.fullmatch(r"\s*([-+0-9.,]+\s+)(qid:\d+\s+)?([0-9]+:[-+0-9.eE]+(\s+|$))+(#.*\s*)?", first[:200_000]))


def read_libsvm(lines: list[str], expected: Sequence[str]) -> Cells:
    """Feature 3 is named x3. Zeros are not written, so an `expected` feature that never appears is all zeros."""
    from sklearn.datasets import load_svmlight_file

    with _reading("LIBSVM"):
        sparse, labels = load_svmlight_file(io.BytesIO("\n".join(lines).encode()), zero_based=True)
    numbers = [int(name[1:]) for name in expected if re.fullmatch("x[0-9]{1,3}", name)]
    first, end = min(1, *numbers, int(sparse.indices.min(initial=1))), max(sparse.shape[1] - 1, *numbers, 0) + 1
    check_size(len(labels), end - first)
    sparse.resize(len(labels), end)
    filled = [at for at, line in enumerate(lines, start=1) if line.partition("#")[0].strip()]
    declared = Declared([*(f"x{number}" for number in range(first, end)), "label"], end - first)
    texts = list(map(cell_text, labels.tolist()))
    return MatrixCells(sparse[:, first:].toarray(), texts, np.array(filled), declared=declared)


def read_mat(content: bytes, chosen: str | None) -> Cells:
    from scipy.io import whosmat

    def load(names: list[str]) -> list[Array]:
        # -P keeps this folder's modules from hiding Python's own.
        command = [sys.executable, "-P", mat_to_npz.__file__, *names]
        child = subprocess.run(command, input=content, capture_output=True, check=False)
        if child.returncode:
            raise InputError(f"this MATLAB file is damaged, or {quoted(names)} are not plain arrays")
        return list(np.load(io.BytesIO(child.stdout), allow_pickle=False).values())

    if content.startswith(b"MATLAB 7.3"):
        raise InputError("MATLAB's version 7.3 files cannot be read; save it with save(name, 'X', 'y', '-v7')")
    with _reading("MATLAB"):
        listing = whosmat(io.BytesIO(content))
        return _from_arrays({name: shape for name, shape, kind in listing if kind != "struct"}, load, chosen)


def read_npz(content: bytes, chosen: str | None) -> Cells:
    """Arrays of Python objects are pickles, which can run code, and are never loaded."""
    with _reading("numpy"):
        loaded = np.load(io.BytesIO(content), allow_pickle=False)
        if isinstance(loaded, np.ndarray):
            return _from_arrays({"X": loaded.shape}, lambda _: [loaded], None)
        headers = {name: _npy_header(loaded.zip.open(f"{name}.npy")) for name in loaded.files}

        def load(names: list[str]) -> list[Array]:
            if pickled := [name for name in names if headers[name][2].hasobject]:
                raise InputError(
                    f"{pickled[0]!r} holds Python objects, which are unsafe to load; save it with .astype(float) or "
                    ".astype(str)"
                )
            return [loaded[name] for name in names]

        return _from_arrays({name: header[0] for name, header in headers.items()}, load, chosen)


def _npy_header(file: Any) -> Any:
    is_first_version = np.lib.format.read_magic(file) == (1, 0)
    return (np.lib.format.read_array_header_1_0 if is_first_version else np.lib.format.read_array_header_2_0)(file)


def _from_arrays(shapes: Shapes, load: Callable[[list[str]], list[Array]], chosen: str | None) -> Cells:
    """The points are the array named X, or else the largest. The classes are y, or else the one vector that fits."""
    arrays = [name for name, shape in shapes.items() if 1 <= len(shape) <= 2 and all(shape)]
    matrices = [name for name in arrays if prod(shapes[name]) > max(shapes[name]) or name.lower() in POINT_NAMES]
    if not matrices or (chosen is not None and chosen not in matrices):
        found = f"; it has {quoted(shapes)}" if shapes else ""
        raise InputError(f"the file has no matrix {chosen or 'X'!r}, with a row for each point{found}")
    name = chosen or max(matrices, key=lambda name: (name.lower() in POINT_NAMES, prod(shapes[name])))
    shape = (*shapes[name], 1)[:2]
    vectors = [each for each in arrays if each != name and prod(shapes[each]) == max(shapes[each])]
    headings = next((each for each in vectors if each.lower() in ("feature_names", "columns")), None)
    partner = _partner(name, [each for each in vectors if each != headings], shapes)
    is_turned = partner is not None and prod(shapes[partner]) != shape[0]
    rows, columns = shape[::-1] if is_turned else shape
    if partner and prod(shapes[partner]) != rows:
        raise InputError(f"{name!r} has {shape[0]:,} rows, but {partner!r} has {prod(shapes[partner]):,} classes")
    check_shape(rows, columns)
    check_size(rows, columns - (partner is None))

    wanted = list(filter(None, (name, partner, headings)))
    loaded = dict(zip(wanted, load(wanted), strict=True))
    matrix = loaded[name].reshape(shape)
    if matrix.dtype.kind not in "biuf":
        raise InputError(f"{name!r} must hold real numbers only")
    labels = _texts(loaded[partner]) if partner else []
    names = _texts(loaded[headings]) if headings and prod(shapes[headings]) == columns else [*feature_names(columns)]
    cells = MatrixCells((matrix.T if is_turned else matrix).astype(float), labels, np.arange(1, rows + 1))
    note = Note(f"Read the matrix {name!r}, of {len(matrices)} in the file", ("sheet",))
    return replace(
        cells,
        declared=Declared([*names, "label"], columns) if partner else None,
        sheet=name,
        sheets=tuple(matrices),
        notes=(note,) if chosen is None and len(matrices) > 1 else (),
    )


def _partner(matrix: str, vectors: list[str], shapes: Shapes) -> str | None:
    """Such as y_test for X_test."""
    fitting = [name for name in vectors if prod(shapes[name]) in shapes[matrix]]
    twins = [name for name in vectors if name.lower() == matrix.lower().replace("x", "y", 1)]
    named = [name for wanted in LABEL_NAMES for name in fitting if name.lower() == wanted]
    return next(iter(twins or named or (fitting if len(fitting) == 1 else [])), None)


def _texts(vector: Array) -> list[str]:
    values = np.ravel(vector).tolist()
    return [value.decode() if isinstance(value, bytes) else cell_text(value) for value in values]
