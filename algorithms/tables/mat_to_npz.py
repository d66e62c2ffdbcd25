"""A program that copies the variables that it is given from a .mat file on stdin to an .npz file on stdout.

It runs in a process of its own, because one damaged byte can make scipy's reader crash the interpreter.
"""

import io
import sys
from typing import Any

import numpy as np


def _plain(value: Any) -> Any:
    """A sparse matrix is filled in, and a cell array becomes text."""
    array = np.asarray(value.toarray() if hasattr(value, "toarray") else value)
    return array.astype(str) if array.dtype.hasobject else array


if __name__ == "__main__":
    from scipy.io import loadmat

    names, file = sys.argv[1:], io.BytesIO()
    variables = loadmat(io.BytesIO(sys.stdin.buffer.read()), variable_names=names, squeeze_me=True)
    np.savez(file, *(_plain(variables[name]) for name in names))
    sys.stdout.buffer.write(file.getvalue())
