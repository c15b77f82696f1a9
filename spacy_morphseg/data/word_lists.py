"""Words without labels: from a list, from wordfreq, or counted in raw text."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from numbers import Real
from typing import Any

from ..errors import MorphsegError, needs_extra, unknown_name
from ..progress import track
from ..text.tokens import find_words
from .files import MAX_LINE_LENGTH, text_blocks

_WORDFREQ = "wordfreq:"


def read_word_counts(source: Any, *, encoding: str = "utf-8") -> dict[str, float]:
    """Words as they are written, with their counts, the most frequent first.

    `source` is a path, "wordfreq:LANG", an iterable of words, or a mapping from word to count.
    Words without counts all count 1, and keep their order.
    """
    if isinstance(source, str) and source.startswith(_WORDFREQ):
        counts = _wordfreq_counts(source.removeprefix(_WORDFREQ))
    elif isinstance(source, str | os.PathLike):
        from .word_files import read_word_file

        counts = _given_counts(read_word_file(source, encoding))
    else:
        counts = _given_counts(source)
    return _by_frequency(counts, "The word list")


def count_words(source: Any, *, encoding: str = "utf-8", letters: str = "") -> dict[str, float]:
    """The words of raw text with their counts, the most frequent first. `letters` also count as letters."""
    chunks: Counter[str] = Counter()
    for line in track(text_lines(source, encoding=encoding), "Counting words"):
        chunks.update(line.split())
    counts: dict[str, float] = {}
    for chunk, count in chunks.items():
        for word in find_words(chunk, letters):
            counts[word] = counts.get(word, 0.0) + count
    return _by_frequency(counts, "The text")


def text_lines(source: Any, *, encoding: str = "utf-8") -> Iterator[str]:
    """Stream a file, or an iterable of strings. A very long line comes in parts, cut at spaces."""
    if not isinstance(source, str | os.PathLike):
        yield from _strings(source, "Text")
        return
    if isinstance(source, str) and " " in source and not os.path.exists(os.path.expanduser(source)):  # noqa: PTH110, PTH111
        raise MorphsegError(
            f"There is no file {source!r:.80}. If that is the text itself, give it in a list."
        )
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
        if not isinstance(count, Real) or count < 0 or not count < 1e300:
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
