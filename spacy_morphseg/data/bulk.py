"""A large table read all at once, in Arrow. Only its odd rows go through the reader one by one."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..text.folding import MAX_WORD_LENGTH
from .columns import Columns
from .dataset import entry_table
from .notation import MAX_ANALYSIS_LENGTH, Marked
from .rows import SPELT_SHARE, Kind, Row, Source, is_usable, misspelt, settle
from .tables import MAX_LINES_IN_CELL

MIN_LINES = 2000


def bulk_table(source: Source) -> pa.Table | None:
    """The same as `entry_table(collect(source))`, or None for a source that this way does not suit."""
    columns = source.rows
    if source.kind is Kind.CANONICAL or not isinstance(columns, Columns) or not _suits(columns):
        return None
    table, plain = _plain_rows(columns)
    odd_rows = _read_lines(columns, ~plain)
    usable = plain.sum() + sum(map(is_usable, odd_rows))
    if not plain.any() or usable - len(misspelt(odd_rows)) < SPELT_SHARE * usable:
        return None

    table, has_variants = _merge_repeats(table, [row[1] for row in odd_rows])
    plain[plain] = has_variants
    rows = sorted(odd_rows + _read_lines(columns, plain), key=lambda row: row[0])
    entries = settle(Source(source.name, rows, Kind.SURFACE))
    if entries:
        first_lines = {row[1]: row[0] for row in reversed(rows) if is_usable(row)}
        lines = pa.array([first_lines[entry.word] for entry in entries])
        others = entry_table(entries).append_column("line", lines)
        table = pa.concat_tables([table, others], promote_options="default").sort_by("line")
    return table.drop_columns(["line", "text"])


def _suits(columns: Columns) -> bool:
    table, reading = columns.headed.table, columns.reading
    is_simple = isinstance(reading.notation, Marked) and not (columns.has_details or columns.alternatives)
    is_text = table.delimiter is not None and len(table.lines) >= MIN_LINES
    return is_simple and is_text and not columns.headed.is_guarded and (reading.span.stop or 0) >= 0


def _plain_rows(columns: Columns) -> tuple[pa.Table, np.ndarray]:
    """The rows whose morphs spell the word letter for letter, and whether each line is one of them."""
    table, reading = columns.headed.table, columns.reading
    assert isinstance(reading.notation, Marked)
    lines, is_whole = _bare_lines(pa.array(table.lines, pa.string()), str(table.delimiter))
    cells = pc.split_pattern(lines, table.delimiter)
    words, texts = _text(cells, slice(reading.word, reading.word + 1)), _text(cells, reading.span)
    mark = reading.notation.mark
    spaced = texts if mark == " " else pc.utf8_trim_whitespace(pc.replace_substring(texts, mark, " "))
    morphs = pc.utf8_split_whitespace(spaced)

    numbers, lengths = np.arange(1, len(lines) + 1), _numpy(pc.utf8_length(words))
    plain = _numpy(pc.equal(pc.binary_join(morphs, ""), words)) & (lengths > 0) & (lengths <= MAX_WORD_LENGTH)
    plain &= (numbers > columns.headed.last_line) & ~_numpy(pc.match_substring_regex(lines, "^[#|]"))
    plain &= is_whole & (_numpy(pc.binary_length(texts)) <= MAX_ANALYSIS_LENGTH)

    fields = {"word": words, "morphs": morphs, "alternatives": _empty_lists(len(lines))}
    if columns.counts is not None:
        counts = _text(cells, slice(columns.counts, columns.counts + 1))
        plain &= _numpy(pc.ascii_is_decimal(counts)) & (_numpy(pc.binary_length(counts)) < 16)
        fields["frequency"] = pc.if_else(pa.array(plain), counts, "0").cast(pa.float64())
    return pa.table({**fields, "text": texts, "line": numbers}).filter(pa.array(plain)), plain


def _bare_lines(lines: pa.Array, delimiter: str) -> tuple[pa.Array, np.ndarray]:
    """The lines without their quotes, and whether each then falls into its cells at the delimiter."""
    if delimiter == " ":
        return pc.utf8_trim_whitespace(pc.replace_substring(lines, "\t", " ")), np.ones(len(lines), bool)
    quotes = _numpy(pc.count_substring(lines, '"'))
    if not quotes.any():
        return lines, quotes == 0
    cell = f'("[^"{delimiter}]*"|[^"{delimiter}]*)'
    is_whole = _numpy(pc.match_substring_regex(lines, f"^{cell}([{delimiter}]{cell})*$"))
    for line in np.flatnonzero(quotes % 2):  # a quoted cell may run on
        is_whole[line : line + MAX_LINES_IN_CELL] = False
    return pc.replace_substring(lines, '"', ""), is_whole


def _merge_repeats(table: pa.Table, odd_words: list[str]) -> tuple[pa.Table, np.ndarray]:
    """A row for each word that is written alike wherever it stands, and which rows hold other words."""
    words = table["word"].combine_chunks()
    numbers = _numpy(words.dictionary_encode().indices)
    # Words are numbered as they first appear.
    firsts = np.flatnonzero(np.diff(np.maximum.accumulate(numbers), prepend=-1))
    differs = _numpy(pc.not_equal(table["text"], table["text"].take(firsts[numbers])))
    if odd_words:
        differs = differs | _numpy(pc.is_in(words, pa.array(odd_words, pa.string())))
    has_variants = np.bincount(numbers, differs) > 0
    if "frequency" in table.column_names:
        totals = np.bincount(numbers, _numpy(table["frequency"]))[numbers]
        table = table.set_column(table.column_names.index("frequency"), "frequency", pa.array(totals))
    return table.take(firsts[~has_variants]), has_variants[numbers]


def _read_lines(columns: Columns, wanted: np.ndarray) -> list[Row]:
    table = columns.headed.table
    lines = [""] * len(table.lines)
    for at in np.flatnonzero(wanted).tolist():
        lines[at] = table.lines[at]
    return list(columns.rows(replace(table, lines=lines)))


def _text(cells: pa.Array, span: slice) -> pa.Array:
    chosen = pc.list_slice(cells, span.start, span.stop, span.step or 1, return_fixed_size_list=False)
    return pc.utf8_trim_whitespace(pc.binary_join(chosen, " "))


def _empty_lists(count: int) -> pa.Array:
    return pa.ListArray.from_arrays(np.zeros(count + 1, np.int32), pa.array([], pa.list_(pa.string())))


def _numpy(array: pa.Array) -> np.ndarray:
    return array.to_numpy(zero_copy_only=False)
