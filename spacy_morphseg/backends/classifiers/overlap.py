"""Classifiers that compare a gap with stored ones.

Every gap has one n-gram for each span, so the dot product of two gaps and their distance both follow
from their overlap: the number of spans in which they agree.
"""

from dataclasses import dataclass
from typing import Annotated, Any, Self

import numpy as np

from ...arrays import require
from ...compiled import kernel
from .features import SPANS, Gaps
from .scorer import Scorer, sigmoid

OVERLAPS = np.arange(len(SPANS) + 1)


@dataclass
class SupportVectors(Scorer):
    examples: Annotated[np.ndarray, np.uint32, 2]  # a row for each span, a column for each gap
    weights: Annotated[np.ndarray, np.float32, 1]
    similarity: Annotated[np.ndarray, np.float32, 1]  # the kernel's value for each overlap
    bias: Annotated[np.ndarray, np.float32, 1]

    @classmethod
    def of_svc(cls, svc: Any, gaps: Gaps, threshold: float) -> Self:
        svc.fit(gaps.one_hot()[1], gaps.is_boundary)
        similarity = {
            "poly": (svc.gamma * OVERLAPS + svc.coef0) ** svc.degree,
            "rbf": np.exp(-svc.gamma * 2 * (len(SPANS) - OVERLAPS)),
        }[svc.kernel]
        weights = svc.dual_coef_.toarray()[0]
        return cls(gaps.ngrams[svc.support_].T, weights, similarity, svc.intercept_ - threshold)

    def check(self) -> None:
        _require_examples(self.examples, self.weights)
        require(len(self.similarity) == len(OVERLAPS) and len(self.bias) == 1, "the kernel is misshapen")

    def scores(self, ngrams: np.ndarray) -> np.ndarray:
        _, totals = _tally_overlaps(ngrams, self.examples, self.weights)
        return sigmoid((totals * self.similarity).sum(axis=1) + self.bias)


@dataclass
class Neighbors(Scorer):
    """A vote among the k nearest gaps, in which each further span in common doubles a gap's say."""

    examples: Annotated[np.ndarray, np.uint32, 2]  # a row for each span, a column for each gap
    is_boundary: Annotated[np.ndarray, np.float32, 1]
    k: Annotated[np.ndarray, np.int64, 1]

    def check(self) -> None:
        _require_examples(self.examples, self.is_boundary)
        require(np.isin(self.is_boundary, (0, 1)).all(), "a label is neither 0 nor 1")
        require(len(self.k) == 1 and self.k[0] > 0, "the number of neighbours is not positive")

    def scores(self, ngrams: np.ndarray) -> np.ndarray:
        counts, boundaries = _tally_overlaps(ngrams, self.examples, self.is_boundary)
        nearer = counts.sum(axis=1, keepdims=True) - counts.cumsum(axis=1)
        # Gaps that tie for the last places share them, so that the lexicon's order does not matter.
        say = np.clip(self.k - nearer, 0, counts) * 2.0**OVERLAPS
        return (say * (boundaries / np.maximum(counts, 1))).sum(axis=1) / say.sum(axis=1)


def _require_examples(examples: np.ndarray, weights: np.ndarray) -> None:
    require(examples.size and examples.shape == (len(SPANS), len(weights)), "the stored gaps are misshapen")


@kernel
def _tally_overlaps(
    ngrams: np.ndarray, examples: np.ndarray, weights: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """counts[gap, n] and totals[gap, n]: the number and the weight of the examples with overlap n."""
    span_count, example_count = examples.shape
    counts = np.zeros((len(ngrams), span_count + 1), np.int64)
    totals = np.zeros((len(ngrams), span_count + 1))
    for gap in range(len(ngrams)):
        overlaps = np.zeros(example_count, np.uint32)
        for span in range(span_count):
            ngram, stored_ngrams = ngrams[gap, span], examples[span]
            for example in range(example_count):
                overlaps[example] += np.uint32(stored_ngrams[example] == ngram)
        for example in range(example_count):
            counts[gap, overlaps[example]] += 1
            totals[gap, overlaps[example]] += weights[example]
    return counts, totals
