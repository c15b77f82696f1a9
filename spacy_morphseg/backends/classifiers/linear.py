"""Classifiers that add up a weight for each n-gram."""

from dataclasses import dataclass
from typing import Annotated, Any, Self

import numpy as np

from ...arrays import require
from .features import Gaps, look_up
from .scorer import Scorer, require_table, sigmoid


@dataclass
class Weights(Scorer):
    keys: Annotated[np.ndarray, np.uint32, 1]
    weights: Annotated[np.ndarray, np.float32, 1]
    bias: Annotated[np.ndarray, np.float32, 1]

    @classmethod
    def of_linear_model(cls, estimator: Any, gaps: Gaps, threshold: float = 0) -> Self:
        keys, matrix = gaps.one_hot()
        estimator.fit(matrix, gaps.is_boundary)
        return cls(keys, estimator.coef_[0], estimator.intercept_ - threshold)

    @classmethod
    def of_naive_bayes(cls, estimator: Any, gaps: Gaps) -> Self:
        """Bernoulli log odds are linear: start with all n-grams absent, and correct for those present."""
        keys, matrix = gaps.one_hot()
        estimator.fit(matrix, gaps.is_boundary)
        present = estimator.feature_log_prob_
        absent = np.log1p(-np.exp(present))
        bias = np.diff(estimator.class_log_prior_ + absent.sum(axis=1))
        return cls(keys, np.diff(present - absent, axis=0)[0], bias)

    def check(self) -> None:
        require_table(self.keys, self.weights)
        require(len(self.bias) == 1, "the bias is not one number")

    def scores(self, ngrams: np.ndarray) -> np.ndarray:
        return sigmoid(look_up(self.keys, self.weights, ngrams).sum(axis=1, dtype=np.float64) + self.bias)
