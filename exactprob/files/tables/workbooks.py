"""One sheet of an Excel workbook, as the tab-separated text that holds the same table."""

from __future__ import annotations

import csv
import datetime
import io
import warnings
from collections.abc import Iterable
from typing import Any, BinaryIO

from exactprob.errors import ExactProbError, ParseError, UsageError, did_you_mean, missing_extra
from exactprob.files.packing import BYTES_PER_ENTRY
from exactprob.progress import waiting
from exactprob.weights.limits import limits

SUFFIXES = (".xlsx", ".xlsm")

_BYTES_PER_CELL = 2 * BYTES_PER_ENTRY  # with its markup
_REMEDY = "Save the sheet as CSV"


@waiting("reading the workbook")
def sheet_text(file: BinaryIO, sheet: str | None, decimal: str) -> str:
    """The named sheet, or else the only one that is not empty. Numbers get this decimal mark."""
    from zipfile import ZipFile

    try:
        from openpyxl import load_workbook
    except ImportError as error:
        raise missing_extra("workbooks need openpyxl", "excel") from error
    try:
        size = sum(part.file_size for part in ZipFile(file).infolist())
        limits.check("entries", size / _BYTES_PER_CELL, "this workbook", _REMEDY)
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="openpyxl")  # of styles that it leaves out
            book = load_workbook(file, data_only=True)
            return _text(_unmerged(_chosen(book.worksheets, sheet)).values, decimal)
    except (ExactProbError, MemoryError):
        raise
    except Exception as error:  # zipfile, the XML parser and openpyxl each have their own
        if isinstance(error.__context__, KeyboardInterrupt):  # openpyxl makes a TypeError of it
            raise KeyboardInterrupt from None
        raise ParseError(f"this is not a whole workbook ({error!s:.200}): save it again") from None


def _chosen(sheets: list[Any], name: str | None) -> Any:
    for sheet in sheets:
        limits.check("entries", sheet.max_row * sheet.max_column, "this sheet", _REMEDY)
    titles = [sheet.title for sheet in sheets]
    if name is not None:
        if name not in titles:
            hint = did_you_mean(str(name), titles)
            raise UsageError(f"there is no sheet {name!r:.80} among {titles!r:.300}.{hint}")
        return sheets[titles.index(name)]
    filled = [s for s in sheets if any(cell is not None for row in s.values for cell in row)]
    if len(filled) > 1:
        raise ParseError(
            f"the sheets {[sheet.title for sheet in filled]!r:.300} all hold something: "
            f'choose one, as with sheet="{filled[0].title}"'
        )
    return (filled or sheets)[0]


def _unmerged(sheet: Any) -> Any:
    """The sheet with a label that is merged down some rows repeated in each, as pandas means it."""
    width = sheet.max_column  # which looks at every cell
    for block in list(sheet.merged_cells.ranges):
        if block.min_col == block.max_col < width:
            sheet.unmerge_cells(block.coord)
            for row, column in block.cells:
                sheet.cell(row, column).value = sheet.cell(block.min_row, column).value
    return sheet


def _text(values: Iterable[Iterable[object]], decimal: str) -> str:
    rows, width = [], 1
    for cells in values:
        row = [_cell_text(cell, decimal) for cell in cells]
        while row and not row[-1]:
            row.pop()
        rows.append(row)
        width = max(width, len(row))
        limits.check("entries", len(rows) * width, "this sheet", _REMEDY)
    text = io.StringIO()
    csv.writer(text, delimiter="\t").writerows(r and r + [""] * (width - len(r)) for r in rows)
    return text.getvalue()


def _cell_text(cell: object, decimal: str) -> str:
    if isinstance(cell, float):
        shown = f"{cell:.15g}"  # as a spreadsheet shows it, so that 0.1 + 0.2 is 0.3
        return (shown if shown == f"{cell:.12g}" else repr(cell)).replace(".", decimal)
    if isinstance(cell, datetime.datetime) and cell.time() == datetime.time():
        return str(cell.date())
    return "" if cell is None else str(cell)
