"""Words without labels: from a list, from wordfreq, or counted in raw text."""

import math
import os
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import pairwise
from numbers import Real
from typing import Any

from ..errors import MorphsegError, needs_extra, unknown_name
from ..progress import track
from ..text.folding import MAX_WORD_LENGTH
from ..text.tokens import find_words
from .counts import count_reader, is_number
from .files import MAX_LINE_LENGTH, PathLike, read_lines, text_blocks
from .headers import Headed, split_header
from .layout import read_table
from .published import read_published
from .rows import SPELT_SHARE, collect, report
from .sheets import is_workbook, read_workbook
from .tables import Table, cell, main_table, text_tables

_WORDFREQ = "wordfreq:"


def read_word_counts(source: Any, *, encoding: str = "utf-8") -> dict[str, float]:
    """Words as they are written, with their counts, the most frequent first.

    `source` is a path, "wordfreq:LANG", an iterable of words, or a mapping from word to count.
    Words without counts all count 1, and keep their order.
    """
    if isinstance(source, str) and source.startswith(_WORDFREQ):
        counts = _wordfreq_counts(source.removeprefix(_WORDFREQ))
    elif isinstance(source, str | os.PathLike):
        counts = _file_counts(source, encoding)
    else:
        counts = _given_counts(source)
    return _by_frequency(counts, "The word list")


def count_words(source: Any, *, encoding: str = "utf-8") -> dict[str, float]:
    """The words of raw text with their counts, the most frequent first."""
    chunks: Counter[str] = Counter()
    for line in track(text_lines(source, encoding=encoding), "Counting words"):
        chunks.update(line.split())
    counts: dict[str, float] = {}
    for chunk, count in chunks.items():
        for word in find_words(chunk):
            counts[word] = counts.get(word, 0.0) + count
    return _by_frequency(counts, "The text")


def text_lines(source: Any, *, encoding: str = "utf-8") -> Iterator[str]:
    """Stream a file, or an iterable of strings. A very long line comes in parts, cut at spaces."""
    if not isinstance(source, str | os.PathLike):
        yield from _strings(source, "Text")
        return
    rest = ""
    for block in text_blocks(source, encoding):
        *lines, rest = (rest + block).split("\n")
        yield from lines
        if len(rest) > MAX_LINE_LENGTH:
            cut = max(rest.rfind(" "), rest.rfind("\t")) + 1 or len(rest)
            yield rest[:cut]
            rest = rest[cut:]
    if rest:
        yield rest


def _by_frequency(counts: dict[str, float], name: str) -> dict[str, float]:
    if not counts:
        raise MorphsegError(f"{name} has no words.")
    return dict(sorted(counts.items(), key=lambda item: -item[1]))


def _wordfreq_counts(language: str) -> dict[str, float]:
    with needs_extra("unsupervised"):
        import wordfreq
    # wordfreq itself would fall back on a neighbouring language.
    if language not in wordfreq.available_languages():
        raise unknown_name("wordfreq language", language, wordfreq.available_languages())
    # Its words come in bands, each a hundredth of a power of ten rarer. The rarest count 1.
    bands = wordfreq.get_frequency_list(language)
    return {word: 10 ** ((len(bands) - 1 - at) / 100) for at, band in enumerate(bands) for word in band}


def _given_counts(source: Any) -> dict[str, float]:
    if not isinstance(source, Mapping):
        return dict.fromkeys(filter(None, map(str.strip, _strings(source, "A word list"))), 1.0)
    for word, count in zip(_strings(source, "A word list"), source.values(), strict=True):
        if not (isinstance(count, Real) and 0 <= float(count) < math.inf):
            raise MorphsegError(
                f"The count of {word!r} must be a number, 0 or more, not {count!r:.60}. "
                "Give a mapping from word to morphs as the lexicon."
            )
    return {word: float(count) for word, count in source.items() if word}


def _strings(source: Any, name: str) -> Iterator[str]:
    for item in source if isinstance(source, Iterable) else [source]:
        if not isinstance(item, str):
            raise MorphsegError(f"{name} is a path or an iterable of strings, but this holds {item!r:.60}.")
        yield item


def _file_counts(path: PathLike, encoding: str) -> dict[str, float]:
    name = os.fspath(path)
    lines = [] if is_workbook(path) else read_lines(path, encoding)
    tables = (
        text_tables(name, lines) if lines else sorted(read_workbook(path), key=lambda t: len(t.lines))[-1:]
    )
    if not any(table.sample for table in tables):
        raise MorphsegError(f"{name} is empty. A word list has one word on each line.")
    if _is_lexicon(name, lines, tables):
        raise MorphsegError(f"{name} is a lexicon: it has morphs. Give it as the lexicon, and not as words=.")
    headed, words, counts = _columns(tables)
    read_count = count_reader(cell(cells, counts) for cells in headed.sample)
    found: dict[str, float] = {}
    left_out = []
    for number, cells in headed.rows():
        if headed.table.delimiter == " ":
            cells = [text for text in cells if text]
        word = cell(cells, words)
        count = 1.0 if counts is None else read_count(cell(cells, counts))
        if count is None or not 0 < len(word) <= MAX_WORD_LENGTH:
            left_out.append((number, " ".join(cells)))
        else:
            found[word] = count if counts is None else found.get(word, 0.0) + count
    report(name, "line", "that are not a word and its count", left_out)
    return found


def _is_lexicon(name: str, lines: list[str], tables: list[Table]) -> bool:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            return bool(collect(read_published(name, lines, None) or read_table(tables)))
        except MorphsegError:
            return False


def _columns(tables: list[Table]) -> tuple[Headed, int, int | None]:
    headed = split_header(main_table(tables))
    sample = headed.sample
    columns = [
        [text for cells in sample if (text := cell(cells, at))]
        for at in range(max(map(len, sample), default=0))
    ]
    numbers = [
        at
        for at, texts in enumerate(columns)
        if texts and sum(map(is_number, texts)) >= SPELT_SHARE * len(texts)
    ]
    texts = [at for at, column in enumerate(columns) if column and at not in numbers]
    return (
        headed,
        (headed.columns("word") or texts or [0])[0],
        (headed.columns("count") or numbers or [None])[0],
    )
