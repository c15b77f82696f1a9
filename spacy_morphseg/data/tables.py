"""A file as rows of cells. A text file gives a table for each delimiter that it might use."""

import csv
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import Any

Cells = list[str]

DELIMITERS = "\t;, "
MAX_COLUMNS = 64

_SAMPLE_BLOCKS, _BLOCK_LINES = 20, 50
_MAX_LINES_IN_CELL = 50
# A comment, Excel's note of the delimiter, or the fence around text copied from Markdown.
_NOT_A_ROW = re.compile(r"#+ +[^\W\d][^\t]*\s*$|sep=.$|```\w*$")


@dataclass(frozen=True)
class Table:
    """Lines of text with a delimiter, or rows that are cells already."""

    name: str
    lines: Sequence[Any]
    delimiter: str | None = None
    first_number: int = 1

    def rows(self) -> Iterator[tuple[int, Cells]]:
        """The line number and the cells of each row that is not blank."""
        return self._split(self.delimiter) if self.delimiter else self._filled()

    @cached_property
    def sample(self) -> list[Cells]:
        """The first rows, and stretches from all through the table."""
        step = max(len(self.lines) // _SAMPLE_BLOCKS, _BLOCK_LINES)
        lines = [
            line for at in range(0, len(self.lines), step) for line in self.lines[at : at + _BLOCK_LINES]
        ]
        head = [cells for _, cells in islice(self.rows(), _BLOCK_LINES)]
        spread = [cells for _, cells in replace(self, lines=lines).rows()]
        shared = next((n for n, (a, b) in enumerate(zip(head, spread, strict=False)) if a != b), len(head))
        return [cells[:MAX_COLUMNS] for cells in head + spread[shared:]]

    def _filled(self) -> Iterator[tuple[int, Cells]]:
        for number, cells in enumerate(self.lines, self.first_number):
            if trimmed := _trim(cells):
                yield number, trimmed

    def _split(self, delimiter: str) -> Iterator[tuple[int, Cells]]:
        last_read = 0
        for number, line in enumerate(self.lines, 1):
            if number <= last_read or _NOT_A_ROW.match(line):
                continue
            if delimiter == " ":
                cells = line.replace("\t", " ").strip().split(" ")
            elif '"' in line and (record := self._quoted_record(number - 1, delimiter)):
                cells, last_read = record
            else:
                cells = line.split(delimiter)
            if trimmed := _trim(cells):
                yield number, trimmed

    def _quoted_record(self, start: int, delimiter: str) -> tuple[Cells, int] | None:
        """The CSV record at `start` and its last line, or None if its quotes are plain characters."""
        following = range(start, min(start + _MAX_LINES_IN_CELL, len(self.lines)))
        lines = (re.sub(f'" +(?={delimiter}|$)', '"', self.lines[at]) + "\n" for at in following)
        reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
        try:
            cells = next(reader)
        except csv.Error:
            return None
        # The word `"` would swallow its neighbours, up to the next quote.
        swallows_row = len(cells) == 1 and (reader.line_num > 1 or delimiter in cells[0])
        swallows_tab = delimiter == "\t" and '"' in self.lines[start].split("\t") and "\t" in "".join(cells)
        return None if swallows_row or swallows_tab else (cells, start + reader.line_num)


def text_tables(name: str, lines: list[str], delimiters: str = DELIMITERS) -> list[Table]:
    return [Table(name, lines, delimiter) for delimiter in delimiters]


def main_table(tables: Sequence[Table]) -> Table:
    """The first table whose delimiter stands in most lines."""
    for table in tables[:-1] if len(tables) == 1 else tables:
        lines = list(
            islice((line for line in table.lines if line.strip() and not _NOT_A_ROW.match(line)), 1000)
        )
        found = sum(table.delimiter in (line.strip() if table.delimiter == " " else line) for line in lines)
        if found and found >= len(lines) / 2:
            return table
    return tables[0]


def cell(cells: Cells, column: int | None) -> str:
    return cells[column] if column is not None and column < len(cells) else ""


def _trim(cells: Cells) -> Cells:
    trimmed = [text.strip() for text in cells]
    while trimmed and not trimmed[-1]:
        trimmed.pop()
    return trimmed
