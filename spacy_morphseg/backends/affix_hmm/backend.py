"""The affix-hmm backend."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Self

import numpy as np

from ...text.batch import Cuts, Words
from ..base import GapBackend, TrainingData
from .chart import Grammar, empty_chart
from .counts import K, Counts
from .cutting import boundary_shares
from .learning import learn


class AffixHmm(GapBackend):
    @dataclass(frozen=True)
    class Options:
        max_words: int = 50_000

    needs = frozenset({"words"})
    accepts = frozenset({"dev", "vectors"})

    def __init__(self, counts: Counts) -> None:
        self.counts = counts

    @classmethod
    def fit(cls, data: TrainingData, options: Options) -> Self:
        words = Words.of(list(islice(data.word_counts, options.max_words)))
        return cls(pruned(learn(words, np.ones(len(words.codes), np.float32), int(K["it"]))))

    @cached_property
    def _grammar(self) -> Grammar:
        return self.counts.grammar(K["aS"], True)

    def shares(self, words: Words, gaps=None) -> np.ndarray:
        letters, chart = self.counts.number_letters(words.codes), empty_chart(words.lengths.max())
        P = tuple(float(K[k]) for k in "ia inner sk e1 is1 irr ipp known".split())
        gaps = np.ones(len(letters), np.float32) if gaps is None else gaps
        return boundary_shares(words.codes, letters, words.starts, gaps, self._grammar, chart, P)

    def boundary_probabilities(self, words: Words) -> np.ndarray:
        shares = np.minimum(self.shares(words), 1)
        return shares / (shares + 0.08 * (1 - shares))

    def save(self, folder: Path) -> None:
        self.counts.save(folder)

    @classmethod
    def load(cls, folder: Path, options: Options) -> Self:
        return cls(Counts.load(folder))


def pruned(counts):
    morphs = np.maximum(counts.morphs - np.float32([K["dS"], 0, K["dS"]]), 0)
    kept = morphs.max(axis=1) > K["prune"]
    return replace(counts, keys=counts.keys[kept], morphs=morphs[kept])
