"""The affix-hmm backend."""

import json
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

import numpy as np

from ...arrays import require
from ...text.batch import Words
from ...text.folding import MAX_WORD_LENGTH
from ..base import GapBackend, TrainingData
from ..ranges import check_ranges
from .chart import Grammar, empty_chart
from .choosing import filled_up, most_frequent
from .counts import Counts, number_letters
from .cutting import boundary_shares
from .grammar import make_grammar
from .joining import Signs
from .meanings import Meanings, weigh_gaps

if TYPE_CHECKING:
    from ...data.vectors import Vectors

_FILE = "cutting.json"
_WIDEST_BIAS = 10
_NEW_ROOTS = 0.2  # less than in training, where a word cannot use its own count
# The model is too sure of its best reading, and of what it leaves whole. Its log odds are scaled by
# `_SLOPE`, and a boundary that it gives `_EVEN_SHARE` is as likely right as wrong.
_SLOPE = 0.45
_EVEN_SHARE = 0.05
_LEAST_DOUBT = 1e-6


@dataclass(frozen=True, eq=False)
class AffixHmm(GapBackend):
    @dataclass(frozen=True)
    class Options:
        cut_bias: float | None = None  # added to each gap's log odds; None is tuned on dev, or else 0
        iterations: int = 8
        max_words: int = 50_000  # rarer words are not learnt from, as they add more noise than morphs

        def __post_init__(self) -> None:
            check_ranges(
                self, cut_bias=(-_WIDEST_BIAS, _WIDEST_BIAS), iterations=(1, 1000), max_words=(1, 10**9)
            )

    needs = frozenset({"words"})
    accepts = frozenset({"dev", "vectors"})

    counts: Counts
    meanings: Meanings
    signs: Signs
    cut_bias: float

    @classmethod
    def fit(cls, data: TrainingData, options: Options) -> Self:
        # Imported here so that loading a model need not.
        from .learning import learn
        from .tuning import best_bias

        listed = most_frequent(data.word_counts, options.max_words)
        words = Words.of(
            listed if data.vectors is None else filled_up(listed, data.vectors, options.max_words)
        )
        signs = Signs.of(words, data.separators)
        joined, gap_weights, _ = signs.joined(words, np.ones(len(words.codes), np.float32))
        counts = learn(joined, gap_weights, options.iterations)
        model = cls(counts, Meanings.none(), signs, options.cut_bias or 0.0)
        if options.cut_bias is None and len(data.dev.words):
            model = replace(model, cut_bias=best_bias(data.dev, model._log_odds(data.dev.words)))
        return model if data.vectors is None else model._informed(data.vectors.covering(listed))

    def _informed(self, vectors: "Vectors") -> Self:
        """With what the vectors say about those of their words whose cuts it changes."""
        words = Words.of([word for word in vectors.words if 0 < len(word) <= MAX_WORD_LENGTH])
        if not len(words):
            return self
        log_weights = weigh_gaps(words, vectors)
        informed = replace(self, meanings=Meanings.of(words, log_weights, np.arange(len(words))))
        changed = np.unique(words.word_at(np.flatnonzero(informed.cut(words) != self.cut(words))))
        return replace(self, meanings=Meanings.of(words, log_weights, changed))

    def boundary_probabilities(self, words: Words) -> np.ndarray:
        return 1 / (1 + np.exp(-self.cut_bias - self._log_odds(words)))

    def _log_odds(self, words: Words) -> np.ndarray:
        joined, gap_weights, kept = self.signs.joined(words, self.meanings.gap_weights(words))
        letters = number_letters(joined.codes, self.counts.letters)
        chart = empty_chart(joined.lengths.max(initial=0))
        shares = np.ones(len(words.codes), np.float32)
        shares[kept] = boundary_shares(
            joined.codes, letters, joined.starts, gap_weights, self._grammar, chart
        )
        shares = shares.clip(_LEAST_DOUBT**2, 1 - _LEAST_DOUBT)
        return _SLOPE * np.log(shares / (1 - shares) * ((1 - _EVEN_SHARE) / _EVEN_SHARE))

    @cached_property
    def _grammar(self) -> Grammar:
        return make_grammar(self.counts, _NEW_ROOTS)

    def save(self, folder: Path) -> None:
        self.counts.save(folder)
        self.meanings.save(folder)
        (folder / _FILE).write_text(json.dumps({**vars(self.signs), "cut_bias": self.cut_bias}))

    @classmethod
    def load(cls, folder: Path, options: Options) -> Self:
        settings = json.loads((folder / _FILE).read_bytes())
        require(isinstance(settings, dict), f"{_FILE} holds no settings")
        separators, closers, bias = map(settings.get, ("separators", "closers", "cut_bias"))
        require(isinstance(separators, str) and isinstance(closers, str), "its signs are no text")
        require(isinstance(bias, float) and abs(bias) <= _WIDEST_BIAS, "its cut_bias is out of range")
        return cls(Counts.load(folder), Meanings.load(folder), Signs(separators, closers), bias)
