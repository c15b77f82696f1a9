"""Spreadsheets: reading .xlsx, and writing tables in which text never becomes a formula."""

import csv
import re
import warnings
from collections.abc import Iterable, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from ..errors import MorphsegError
from ..files import PathLike, replacing
from .files import MAX_LINE_LENGTH, check_unpacked_size, content_suffix, open_binary, writing_text
from .tables import MAX_COLUMNS, Cells, Table

# A sheet that starts with these columns is ours, so the quotes that guard its cells can come off.
OWN_HEADER = ["word", "morphs", "confidence"]
LEXICON_HEADER = ["word", "morphs", "types", "forms"]
_OWN_HEADERS = (OWN_HEADER, ["word", "canonical", "confidence"], LEXICON_HEADER)

_MAX_ROWS = 2**20  # Excel's own limit
_FORMULA = re.compile(r"'*[=+\-@\t\r]")
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def is_workbook(path: PathLike) -> bool:
    return Path(path).suffix.lower() in (".xlsx", ".xlsm")


def read_workbook(path: PathLike) -> list[Table]:
    """A table for each sheet, with every cell as text."""
    import zipfile

    import openpyxl

    open_binary(path).close()  # for its message about a missing file
    try:
        with Path(path).expanduser().open("rb") as stream, warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about styles and extensions, which are not read
            check_unpacked_size(path, sum(part.file_size for part in zipfile.ZipFile(stream).infolist()))
            book = openpyxl.load_workbook(stream, read_only=True, data_only=True)
            return [Table(f"{path} (sheet {sheet.title!r})", _sheet_rows(sheet)) for sheet in book.worksheets]
    except (MorphsegError, MemoryError):
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML readers raise
        raise MorphsegError(f"{path} is not a readable .xlsx file ({error}). Save it again.") from error


def write_sheet(
    path: PathLike, header: Sequence[str], rows: Iterable[Sequence[Any]], format: str | None = None
) -> None:
    """Write a table as csv or tsv if `format` or else the name says so, and otherwise as xlsx.

    A cell is text, a number, None, or a tuple of morphs. With a header that starts with `OWN_HEADER`,
    the sheet loads again as a lexicon.
    """
    table = [[" ".join(v) if isinstance(v, tuple | list) else v for v in row] for row in (header, *rows)]
    format = format or content_suffix(path)[1:]
    if format not in ("csv", "tsv"):
        with replacing(path) as temporary:
            _write_workbook(temporary, table)
        return
    # Without a BOM, Excel reads CSV in the system's code page. TSV is for programs, which expect none.
    with writing_text(path, "utf-8-sig" if format == "csv" else "utf-8") as stream:
        writer = (
            csv.writer(stream) if format == "csv" else csv.writer(stream, "excel-tab", lineterminator="\n")
        )
        writer.writerows(map(guard_cell, row) for row in table)


def is_own_header(header: Cells) -> bool:
    return any(header[: len(names)] == names for names in _OWN_HEADERS)


def unguard(cells: Cells) -> Cells:
    return [text[1:] if text.startswith("'") and _FORMULA.match(text) else text for text in cells]


def guard_cell(value: Any) -> Any:
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value


def _sheet_rows(sheet: Any) -> list[Cells]:
    sheet.reset_dimensions()  # some programs state a size that is too small
    rows = islice(sheet.iter_rows(max_col=MAX_COLUMNS, values_only=True), _MAX_ROWS)
    return [_as_text(row) if row.count(None) < len(row) else [] for row in rows]


def _as_text(row: Sequence[Any]) -> Cells:
    width = max(at for at, value in enumerate(row, 1) if value is not None)
    # Spreadsheets make a truth value of the word `true`.
    values = ("" if v is None else str(v).lower() if isinstance(v, bool) else v for v in row[:width])
    return [str(value)[:MAX_LINE_LENGTH] for value in values]


def _write_workbook(path: Path, table: list[list[Any]]) -> None:
    import openpyxl
    from openpyxl.cell import WriteOnlyCell

    if len(table) > _MAX_ROWS or any(_NOT_IN_XML.search(str(value)) for row in table for value in row):
        raise MorphsegError(
            f"An .xlsx sheet holds no control characters and at most {_MAX_ROWS:,} rows. Write a .csv file."
        )
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    for row in table:
        cells = [WriteOnlyCell(sheet, value) for value in row]
        for cell, value in zip(cells, row, strict=True):
            if isinstance(value, str):
                # The format keeps it text when the user edits it too.
                cell.data_type, cell.number_format = "s", "@"
        sheet.append(cells)
    book.save(path)
