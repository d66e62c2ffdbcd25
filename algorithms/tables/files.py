"""From a file's bytes to rows of cells. The kind of file is told by its content, not by its name."""

import codecs
import io
import locale
import logging
from collections.abc import Sequence
from dataclasses import replace
from zipfile import BadZipFile, ZipFile

from ..data.dataset import MAX_FILE_BYTES
from ..errors import InputError
from .cells import Cells
from .declarations import is_arff, read_arff, read_orange
from .matrices import is_libsvm, read_libsvm, read_mat, read_npz
from .options import TableError, TableOptions
from .text import COMMENT_SIGNS, SEPARATORS, TextCells, likely_separator, lines_of
from .workbooks import read_workbook

MOST_UNPACKED_BYTES = 6 * MAX_FILE_BYTES
ZIP, OLD_EXCEL, MATLAB, NUMPY = b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"MATLAB ", b"\x93NUMPY"
NEVER_GUESSED = {
    "windows-1250", "cp437", "cp775", "cp850", "cp852", "cp857", "cp1257", "cp1258", "hp_roman8", "iso8859_3",
    "iso8859_10", "iso8859_14", "iso8859_16", "mac_iceland", "mac_latin2", "mac_roman", "big5", "big5hkscs", "johab",
    "utf_16_be", "utf_16_le",
}  # fmt: skip
"""A few names among numbers are too little to tell these from encodings that are far commoner."""

# Its complaints about a file that is not text would come on top of our own refusal.
logging.getLogger("bs4.dammit").addHandler(logging.NullHandler())


def read_cells(content: bytes | str, options: TableOptions, expected: Sequence[str] = ()) -> Cells:
    """`expected` names the features that the file should have, if they are known."""
    if isinstance(content, str):
        return _from_text(content, options, expected)
    if content.startswith(NUMPY) or (content.startswith(ZIP) and _is_npz(content)):
        return read_npz(content, options.sheet)
    if content.startswith((ZIP, OLD_EXCEL)):
        return read_workbook(content, options.sheet)
    if content.startswith(MATLAB) and b"MAT-file" in content[:20]:
        return read_mat(content, options.sheet)
    text, encoding = _decoded(content, options.encoding) if options.encoding else _guessed(content)
    if "\0" in text:
        raise TableError(
            "this is not a table, or its encoding is wrong; for UTF-16 text, choose utf-16-le or utf-16-be", "encoding"
        )
    is_guess = not options.encoding and not encoding.startswith("utf")
    return replace(_from_text(text, options, expected), encoding=encoding, is_encoding_guessed=is_guess)


def _is_npz(content: bytes) -> bool:
    """Workbooks are zip files too. Either is refused if it would unpack to too much."""
    try:
        parts = ZipFile(io.BytesIO(content)).filelist
    except (BadZipFile, NotImplementedError, ValueError) as error:
        raise InputError(f"the workbook or archive is damaged ({error})") from None
    if sum(part.file_size for part in parts) > MOST_UNPACKED_BYTES:
        raise InputError(f"the file unpacks to over {MOST_UNPACKED_BYTES // 2**20} MB; save the points alone")
    return all(part.filename.endswith(".npy") for part in parts)


def _decoded(content: bytes, encoding: str) -> tuple[str, str]:
    try:
        # What Windows calls Shift-JIS is CP932, which adds signs such as ①.
        return content.decode("cp932" if codecs.lookup(encoding).name == "shift_jis" else encoding), encoding
    except UnicodeError:
        raise TableError(f"the file is not valid {encoding}; choose another encoding", "encoding") from None
    except (LookupError, ValueError):
        raise InputError(f"unknown encoding {encoding!r}; try utf-8, utf-16, shift-jis or windows-1252") from None


def _guessed(content: bytes) -> tuple[str, str]:
    from bs4.dammit import UnicodeDammit

    usual = ["utf-8", locale.getencoding()]
    guess = UnicodeDammit(content, user_encodings=usual, exclude_encodings=NEVER_GUESSED - set(usual))
    return guess.unicode_markup or "", guess.original_encoding or "utf-8"


def _from_text(text: str, options: TableOptions, expected: Sequence[str]) -> Cells:
    lines = lines_of(text)
    first = next((line for line in lines if line.strip() and not line.lstrip().startswith(COMMENT_SIGNS)), "")
    if is_arff(first):
        return read_arff(lines)
    if is_libsvm(first):
        return read_libsvm(lines, expected)
    if orange := read_orange(lines):
        return orange
    return TextCells(lines, separator=SEPARATORS[options.separator] if options.separator else likely_separator(lines))
