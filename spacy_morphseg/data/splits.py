"""Dividing a lexicon into training, development and test words: three quarters, an eighth and an eighth."""

import random
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from ..errors import MorphsegError, unknown_name
from ..text.folding import fold, is_separator
from .lexicon import read_entries
from .schema import Entry
from .word_lists import read_word_counts

_TEST, _DEV, _TRAIN = range(3)
_SHARES = (1, 1, 6)


class Split(NamedTuple):
    """`train` and `evaluate` take each part as a lexicon."""

    train: list[Entry]
    dev: list[Entry]
    test: list[Entry]


def split_lexicon(
    lexicon: Any, by: str = "frequency", *, counts: Any = None, language: str | None = None, seed: int = 0
) -> Split:
    """Divide a lexicon. Words that differ only in case always stay together.

    By "frequency", as in Ansari et al. (2019): with the most frequent word first, every eighth from the
    first is a test word, and every eighth from the second a development word. Frequencies come from the
    word list `counts`, or else from the lexicon. `seed` orders equals, because a file's own order may
    repeat a paradigm every eight rows.

    By "root": words with the same root, taken to be their rarest morph, go to the same part.
    """
    if by not in ("frequency", "root"):
        raise unknown_name("split", by, ("frequency", "root"))
    entries = read_entries(lexicon)
    words = _grouped(entries, lambda entry: fold(entry.word, language))
    if by == "root":
        split = _by_root(words, language, seed)
    else:
        own = [(entry.word, entry.frequency or 0) for entry in entries]
        frequencies: defaultdict[str, float] = defaultdict(float)
        for word, count in own if counts is None else read_word_counts(counts).items():
            frequencies[fold(word, language)] += count
        order = sorted(_shuffled(words, seed), key=lambda word: -frequencies[word])
        split = _split((min(rank % 8, _TRAIN), words[word]) for rank, word in enumerate(order))
    if not all(split):
        raise MorphsegError(
            f"The lexicon has too few {'roots' if by == 'root' else 'words'} to split. Give at least three."
        )
    return split


def nested_sample(entries: list[Entry], share: float, seed: int = 0) -> list[Entry]:
    """A random `share` of the entries, in their order. With one seed, it holds every smaller share."""
    if not 0 < share <= 1:
        raise MorphsegError(f"A size is a share of the training words, above 0 and up to 1, not {share}.")
    rows = _shuffled(range(len(entries)), seed)[: max(round(share * len(entries)), 1)]
    return [entries[row] for row in sorted(rows)]


def _shuffled(items: Iterable[Any], seed: int) -> list[Any]:
    items = list(items)
    random.Random(seed).shuffle(items)
    return items


def _by_root(words: dict[str, list[Entry]], language: str | None, seed: int) -> Split:
    morphs = {word: _morphs(spellings[0], language) or [word] for word, spellings in words.items()}
    counts = Counter(morph for word in words for morph in set(morphs[word]))
    roots = {word: min(morphs[word], key=lambda morph: (counts[morph], -len(morph))) for word in words}
    entries = [entry for spellings in words.values() for entry in spellings]
    families = _grouped(entries, lambda entry: roots[fold(entry.word, language)])
    sizes = [0, 0, 0]
    placed = []
    for family in _shuffled(families.values(), seed):
        part = min((_TRAIN, _TEST, _DEV), key=lambda part: sizes[part] / _SHARES[part])
        sizes[part] += len(family)
        placed.append((part, family))
    return _split(placed)


def _morphs(entry: Entry, language: str | None) -> list[str]:
    # Canonical forms keep happy and happi+ness in one family.
    parse = entry.parses[0]
    return [fold(morph, language) for morph in parse.morphemes or parse.morphs if not is_separator(morph)]


def _grouped(entries: list[Entry], key: Callable[[Entry], str]) -> dict[str, list[Entry]]:
    groups = defaultdict(list)
    for entry in entries:
        groups[key(entry)].append(entry)
    return groups


def _split(placed: Iterable[tuple[int, list[Entry]]]) -> Split:
    parts: tuple[list[Entry], ...] = ([], [], [])
    for part, entries in placed:
        parts[part].extend(entries)
    return Split(parts[_TRAIN], parts[_DEV], parts[_TEST])
