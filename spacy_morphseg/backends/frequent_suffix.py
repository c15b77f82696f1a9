"""The baseline without meaning: strip the commonest endings."""

import json
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from ..arrays import require
from ..text.batch import Cuts, Words
from ..text.folding import MAX_WORD_LENGTH
from .base import Backend, TrainingData
from .ranges import check_ranges

_FILE = "suffixes.json"


class FrequentSuffix(Backend):
    """Strips the longest of the most frequent endings, until none fits."""

    @dataclass(frozen=True)
    class Options:
        suffixes: int = 100
        longest_suffix: int = 4
        shortest_root: int = 3

        def __post_init__(self) -> None:
            check_ranges(
                self, suffixes=(1, 10**6), longest_suffix=(1, 20), shortest_root=(1, MAX_WORD_LENGTH)
            )

    needs = frozenset({"words"})

    def __init__(self, suffixes: list[str], options: Options) -> None:
        self.suffixes = dict.fromkeys(suffixes)  # a set that keeps its order
        self.options = options

    @classmethod
    def fit(cls, data: TrainingData, options: Options) -> Self:
        endings = Counter(word[at:] for word in data.word_counts for at in _suffix_starts(len(word), options))
        return cls([ending for ending, _ in endings.most_common(options.suffixes)], options)

    def cut(self, words: Words) -> Cuts:
        return words.cuts_at(map(self._strip, words))

    def _strip(self, word: str) -> list[int]:
        for at in _suffix_starts(len(word), self.options):
            if word[at:] in self.suffixes:
                return [at, *self._strip(word[:at])]
        return []

    def save(self, folder: Path) -> None:
        (folder / _FILE).write_text(json.dumps(list(self.suffixes)), "utf-8")

    @classmethod
    def load(cls, folder: Path, options: Options) -> Self:
        suffixes = json.loads((folder / _FILE).read_bytes())
        is_list = isinstance(suffixes, list) and all(isinstance(suffix, str) for suffix in suffixes)
        require(is_list, f"{_FILE} is not a list of strings")
        return cls(suffixes, options)


def _suffix_starts(length: int, options: FrequentSuffix.Options) -> range:
    """Where a suffix may start in a word of this length, the longest suffix first."""
    return range(max(length - options.longest_suffix, options.shortest_root), length)
