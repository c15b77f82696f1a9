"""Files that list words, with their counts or without."""

import os
import re
import warnings
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import islice, pairwise
from typing import Any

from ..errors import MorphsegError
from ..files import PathLike
from ..text.folding import MAX_WORD_LENGTH
from .counts import count_reader, is_number
from .files import read_lines
from .headers import Headed, split_header
from .layout import read_table
from .published import read_published
from .records import json_values, record_table
from .rows import SPELT_SHARE, Source, report
from .sheets import is_workbook, read_workbook
from .tables import Cells, Table, cell, filled_columns, main_table, most, text_tables

# Morfessor's lists may give a count on some lines only.
_COUNTED_WORD = re.compile(r"(\d{1,30}) +(.+)")
# In fewer rows, a title, ranks or a total may be chance.
_MIN_ROWS = 10


def read_word_file(path: PathLike, encoding: str) -> Any:
    """A mapping from word to count or, from JSON, a list of words."""
    name = os.fspath(path)
    lines = [] if is_workbook(path) else read_lines(path, encoding)
    if not lines:
        tables = sorted(read_workbook(path), key=lambda table: sum(map(bool, table.lines)))[-1:]
    elif not (values := json_values(name, lines)):
        # Counts are often padded to one width.
        tables = text_tables(name, [" ".join(filter(None, v.split(" "))) if "  " in v else v for v in lines])
    elif len(values) == 1:
        return values[0]
    elif all(isinstance(value, dict) for value in values):
        tables = [record_table(name, values)]
    else:
        tables = [Table(name, [list(map(str, v if isinstance(v, list) else [v])) for v in values])]
    if not any(table.sample for table in tables):
        raise MorphsegError(f"{name} is empty. A word list has one word on each line.")
    if _has_morphs(lambda: read_published(name, lines, None) or read_table(tables)):
        raise MorphsegError(f"{name} is a lexicon: it has morphs. Give it as the lexicon, and not as words=.")
    return _read_counts(split_header(main_table(tables)))


def _has_morphs(read: Callable[[], Source]) -> bool:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            parses = [row[2][0] for row in islice(read().rows, 1000) if row[2]]
        except MorphsegError:
            return False
    return sum(len(parse.morphemes or parse.morphs) > 1 for parse in parses) > len(parses) / 10


def _read_counts(headed: Headed) -> dict[str, float]:
    words, counts = _columns(headed)
    if headed.table.delimiter == " " and not _is_numbered(headed):
        headed, words, counts = split_header(Table(headed.table.name, headed.table.lines, "\t")), 0, None
    _check_one_word_a_row(headed, words)
    found: dict[str, float] = {}
    left_out = []
    for number, word, count in _rows(headed, words, counts):
        if count is None or not 0 < len(word) <= MAX_WORD_LENGTH:
            left_out.append((number, word))
        else:
            found[word] = found.get(word, 0.0) + count if counts is not None else count
    if (
        counts is not None
        and len(found) > _MIN_ROWS
        and word in found
        and 2 * found[word] == sum(found.values())
    ):
        del found[word]
        report(headed.table.name, "line", "with the total of the counts", [(number, word)])
    report(headed.table.name, "line", "without a word and its count", left_out)
    return found


def _rows(headed: Headed, words: int, counts: int | None) -> Iterator[tuple[int, str, float | None]]:
    read_count = count_reader(cell(cells, counts) for cells in headed.sample)
    is_spaced, width = headed.table.delimiter == " ", _usual_width(headed.sample)
    has_phrases = sum(" " in cell(cells, words) for cells in headed.sample[3:]) > len(headed.sample) / 20
    may_be_title = len(headed.sample) >= _MIN_ROWS and not has_phrases and not headed.header
    for number, cells in headed.rows():
        if is_spaced and len(cells) > width:  # a word with a space in it
            end = words + 1 + len(cells) - width
            cells = [*cells[:words], " ".join(cells[words:end]), *cells[end:]]
        word, written = cell(cells, words), cell(cells, counts)
        if len(cells) == 1:
            counted = _COUNTED_WORD.fullmatch(cells[0]) if " " in cells[0] else None
            written, word = counted.groups() if counted else ("", cells[0])
        may_be_title = may_be_title and " " in word and not written
        yield number, word, None if may_be_title else read_count(written) if written else 1.0


def _columns(headed: Headed) -> tuple[int, int | None]:
    """The column of the words, which is the most varied text, and that of the counts."""
    width = _usual_width(headed.sample)
    columns = filled_columns([cells for cells in headed.sample if len(cells) >= width])
    numbers = [at for at, column in enumerate(columns) if _are_numbers(column)]
    variety = {at: len(set(column)) for at, column in enumerate(columns) if at not in numbers}
    varied = [at for at, count in variety.items() if count and count >= max(variety.values()) / 2]
    words = (headed.columns("word") or varied or [0])[0]
    if not headed.columns("count"):
        unused = [words, *headed.columns("unused")]
        numbers = [at for at in numbers if at not in unused and at < width]
        if numbers and numbers[0] < words and _are_ranks(columns[numbers[0]], len(numbers) > 1):
            del numbers[0]
    return words, next(iter(headed.columns("count") or numbers), None)


def _are_numbers(column: list[str]) -> bool:
    # A title and a header of unknown names may stand above them.
    others = sum(not is_number(text.rstrip(".)")) for text in column)
    return others <= max(min(2, (len(column) - 1) // 2), (1 - SPELT_SHARE) * len(column)) and bool(column)


def _are_ranks(column: list[str], is_likely: bool) -> bool:
    ranks = [int(match[1]) for text in column if (match := re.fullmatch(r"(\d{1,9})[.)]?", text))]
    is_likely = is_likely or len(ranks) >= _MIN_ROWS or not is_number(column[-1])
    return is_likely and most(after == before + 1 for before, after in pairwise(ranks))


def _is_numbered(headed: Headed) -> bool:
    return most(any(is_number(text.rstrip(".)")) for text in (row[0], row[-1])) for row in headed.sample)


def _usual_width(sample: list[Cells]) -> int:
    widths = Counter(map(len, sample))
    return max(sorted(widths), key=widths.__getitem__, default=1)


def _check_one_word_a_row(headed: Headed, words: int) -> None:
    sample = headed.sample
    is_prose = most(" " in cell(cells, words) for cells in sample)
    is_wide = not headed.header and most(sum(not is_number(v) for v in row if v) > 4 for row in sample)
    if is_prose or (is_wide and (headed.table.delimiter == " " or len(sample) < _MIN_ROWS)):
        raise MorphsegError(
            f"{headed.table.name} has several words on most lines, and a word list has one. "
            "Give running text as text= (--text)."
        )
