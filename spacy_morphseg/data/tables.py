"""A file as rows of cells. A text file gives a table for each delimiter that it might use."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress, islice, zip_longest
from typing import Any

Cells = list[str]

DELIMITERS = "\t;, |"
MAX_COLUMNS = 64
MAX_LINES_IN_CELL = 50

_SAMPLE_BLOCKS, _BLOCK_LINES, _SAMPLED_CELL_LENGTH = 20, 50, 1000
# A comment, Excel's note of the delimiter, or Markdown's fence or rule.
_NOT_A_ROW = re.compile(r"#++ ++[^\W\d][^\t]*+\s*+$|sep=.$|```\w*+$|\|[ :]*+---[-:| ]*+$")


@dataclass(frozen=True)
class Table:
    """Lines of text with a delimiter, or rows that are cells already."""

    name: str
    lines: Sequence[Any]
    delimiter: str | None = None
    first_number: int = 1

    def rows(self) -> Iterator[tuple[int, Cells]]:
        """The line number and the cells of each row that is not blank."""
        last_read = 0
        for number, line in compress(enumerate(self.lines, self.first_number), self.lines):
            if self.delimiter is None:
                cells = line
            elif number <= last_read or (line[0] in "#s`|" and _NOT_A_ROW.match(line)):
                continue
            elif self.delimiter == " ":
                cells = line.replace("\t", " ").strip().split(" ")
            elif '"' in line and (record := self._quoted_record(number - 1, self.delimiter)):
                cells, last_read = record
            else:
                cells = line.split(self.delimiter)
            cells = list(map(str.strip, cells))
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                yield number, cells

    @cached_property
    def sample(self) -> list[Cells]:
        """The first rows, and stretches from all through the table."""
        start = next((number for number, _ in islice(self.rows(), _BLOCK_LINES, None)), None)
        rows = list(islice(self.rows(), _BLOCK_LINES))
        if start is not None:
            rest = list(filter(None, self.lines[start - self.first_number :]))
            step = max(len(rest) // _SAMPLE_BLOCKS, _BLOCK_LINES)
            stretches = [line for at in range(0, len(rest), step) for line in rest[at : at + _BLOCK_LINES]]
            rows += replace(self, lines=stretches).rows()
        return [[text[:_SAMPLED_CELL_LENGTH] for text in cells[:MAX_COLUMNS]] for _, cells in rows]

    def _quoted_record(self, start: int, delimiter: str) -> tuple[Cells, int] | None:
        """The CSV record at `start` and its last line, or None if its quotes are plain characters."""
        following = range(start, min(start + MAX_LINES_IN_CELL, len(self.lines)))
        lines = (re.sub(f'" ++(?=[{delimiter}]|$)', '"', self.lines[at]) + "\n" for at in following)
        reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
        try:
            cells = next(reader)
        except csv.Error:
            return None
        # The word `"` would swallow its neighbours, up to the next quote.
        swallows_row = len(cells) == 1 and delimiter in cells[0]
        swallows_lines = reader.line_num > 1 and (
            len(cells) == 1 or '"' in self.lines[start].split(delimiter)
        )
        swallows_tab = delimiter == "\t" and "\t" in "".join(cells)
        return None if swallows_row or swallows_lines or swallows_tab else (cells, start + reader.line_num)


def text_tables(name: str, lines: list[str], delimiters: str = DELIMITERS) -> list[Table]:
    return [Table(name, lines, delimiter) for delimiter in delimiters]


def main_table(tables: Sequence[Table]) -> Table:
    """The first table whose delimiter stands in most lines. A | alone more likely parts morphs."""
    if len(tables) > 1:
        filled = (line for line in tables[0].lines if line.strip() and not _NOT_A_ROW.match(line))
        lines = [line.strip(" ") for line in islice(filled, 1000)]
        for table in tables:
            if table.delimiter != "|" and 2 * sum(str(table.delimiter) in line for line in lines) >= len(
                lines
            ):
                return table
    return tables[0]


def cell(cells: Cells, column: int | None) -> str:
    return cells[column] if column is not None and column < len(cells) else ""


def filled_columns(rows: Sequence[Cells]) -> list[list[str]]:
    """The cells of each column that are not empty."""
    return [list(filter(None, column)) for column in zip_longest(*rows)]


def most(answers: Iterable[object]) -> bool:
    truths = list(map(bool, answers))
    return sum(truths) > len(truths) / 2
