"""What the eight classifiers share: from words to gaps, and from scores to cuts."""

import math
import warnings
from abc import abstractmethod
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np

from ...errors import MorphsegError, needs_extra
from ...text.batch import Cuts, Words
from ..base import Backend, Examples, GapBackend, TrainingData
from ..ranges import check_ranges
from .features import Gaps, follows_gap, gap_ngrams
from .scorer import Scorer

OFFERED_SAMPLE = 30_000
_WORDS_AT_ONCE = 2048  # bounds the memory for features, however large the batch
_RANGES: dict[str, tuple[float, float]] = {
    "sample": (2, 10**9),
    "c": (1e-6, 10**6),
    "degree": (1, 10),
    "threshold": (-1, 1),
    "iterations": (1, 10_000),
    "smoothing": (1e-6, 100),
    "neighbors": (1, 10_000),
    "leaf_size": (1, 10**6),
    "estimators": (1, 10_000),
}


@dataclass(frozen=True)
class ClassifierOptions(Backend.Options):
    sample: int | None = None  # learn from at most this many gaps, drawn at random

    def __post_init__(self) -> None:
        check_ranges(self, **{name: limits for name, limits in _RANGES.items() if hasattr(self, name)})

    @property
    def most_gaps(self) -> float:
        """The number of gaps beyond which the classifier is too slow to use unasked."""
        return math.inf


class Classifier(Backend):
    scorer_class: ClassVar[type[Scorer]]

    def __init__(self, scorer: Scorer) -> None:
        self.scorer = scorer

    @staticmethod
    @abstractmethod
    def learn(gaps: Gaps, options: Any, seed: int) -> Scorer: ...

    @classmethod
    def fit(cls, data: TrainingData, options: Any) -> Self:
        gaps = _training_gaps(data.lexicon, options, data.seed)
        with needs_extra("classifiers"), warnings.catch_warnings():
            from sklearn.exceptions import ConvergenceWarning

            # The solvers' step limits are deliberate: further steps hardly move a cut.
            warnings.simplefilter("ignore", ConvergenceWarning)
            return cls(cls.learn(gaps, options, data.seed))

    def scores(self, words: Words) -> np.ndarray:
        """For each letter, the score of the gap in front of it."""
        scores = np.zeros(len(words.codes))
        for first in range(0, len(words), _WORDS_AT_ONCE):
            part = words.take(np.arange(first, min(first + _WORDS_AT_ONCE, len(words))))
            letters = words.starts[first] + np.flatnonzero(follows_gap(part))
            scores[letters] = self.scorer.scores(gap_ngrams(part))
        return scores

    def cut(self, words: Words) -> Cuts:
        return self.scores(words) > 0.5

    def save(self, folder: Path) -> None:
        self.scorer.save(folder)

    @classmethod
    def load(cls, folder: Path, options: Any) -> Self:
        return cls(cls.scorer_class.load(folder))


class ProbabilisticClassifier(Classifier, GapBackend):
    """A classifier whose scores are fit to be read as probabilities."""

    def boundary_probabilities(self, words: Words) -> np.ndarray:
        return self.scores(words)


def _training_gaps(lexicon: Examples, options: ClassifierOptions, seed: int) -> Gaps:
    words = lexicon.words
    word_of_gap = np.repeat(np.arange(len(words)), words.lengths - 1)
    count = len(word_of_gap)
    if options.sample is None and count > options.most_gaps:
        raise MorphsegError(
            f"This classifier compares gaps between letters pair by pair, and the lexicon has {count:,}: "
            f"above {options.most_gaps:,} that is very slow. Set the option sample={OFFERED_SAMPLE} to "
            f"learn from that many, or sample={count} to wait for all."
        )
    gaps = Gaps(gap_ngrams(words), lexicon.cuts[follows_gap(words)], word_of_gap)
    if options.sample is not None and options.sample < count:
        gaps = gaps.take(np.sort(np.random.default_rng(seed).choice(count, options.sample, replace=False)))
    if gaps.is_boundary.all() or not gaps.is_boundary.any():
        raise MorphsegError(
            "A classifier must see gaps both with and without a boundary. Give it more segmented words."
        )
    return gaps
