"""Excel and OpenDocument workbooks."""

import io
from typing import Any

from ..errors import InputError
from .cells import SAMPLED_ROWS, Cells, ListedCells, cell_text, check_shape, count_numbers
from .options import Note, TableError

PLENTY_OF_NUMBERS = 20


def read_workbook(content: bytes, chosen: str | None) -> Cells:
    from python_calamine import CalamineWorkbook

    try:
        return _from_sheet(CalamineWorkbook.from_filelike(io.BytesIO(content)), chosen)
    except (InputError, KeyboardInterrupt, MemoryError):
        raise
    except BaseException as error:  # calamine is written in Rust, and its panics are no Exception
        detail = " ".join(str(error).split())
        raise InputError(
            f"the workbook is damaged, locked, not a spreadsheet, or has an impossible date or time ({detail}); "
            "try saving it as CSV"
        ) from None


def _from_sheet(workbook: Any, chosen: str | None) -> Cells:
    from python_calamine import SheetVisibleEnum

    names = tuple(workbook.sheet_names)
    if chosen is None:
        wanted = [each.name for each in workbook.sheets_metadata if each.visible == SheetVisibleEnum.Visible] or names
    elif not (wanted := [name for name in names if name.casefold() == chosen.casefold()]):
        raise TableError(f"there is no sheet {chosen!r}; the workbook has {', '.join(names)}")

    def merit(name: str) -> int:
        """The first sheet with a table on it wins."""
        top = workbook.get_sheet_by_name(name, load_merged_cells=False).to_python(nrows=SAMPLED_ROWS)
        return min(sum(count_numbers(list(map(cell_text, row))) for row in top), PLENTY_OF_NUMBERS)

    name = max(wanted, key=merit) if len(wanted) > 1 else wanted[0]
    sheet = workbook.get_sheet_by_name(name, load_merged_cells=True)
    check_shape(sheet.height)
    rows = {
        line: list(map(cell_text, row))
        for line, row in enumerate(_unmerged(sheet), start=(sheet.start or (0, 0))[0] + 1)
        if any(cell != "" for cell in row)
    }
    note = Note(f"Read the sheet {name!r}, of {len(names)} in the workbook", ("sheet",))
    return ListedCells(rows, sheet=name, sheets=names, notes=(note,) if chosen is None and len(names) > 1 else ())


def _unmerged(sheet: Any) -> list[list[object]]:
    """A cell that is merged down several rows gives its value to each of them."""
    values: list[list[object]] = sheet.to_python()
    top, left = sheet.start or (0, 0)
    for (first, column), (last, _) in sheet.merged_cell_ranges or ():
        if 0 <= first - top < len(values) and 0 <= column - left < len(values[0]):
            for row in values[first - top + 1 : last - top + 1]:
                row[column - left] = values[first - top][column - left]
    return values
