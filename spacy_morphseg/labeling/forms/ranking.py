"""Choosing one candidate for each piece with a log-linear model over hashed features."""

import numpy as np

from ...compiled import kernel

_EPOCHS, _RATE = 4, 0.2
_STEP = 1 / 32  # of a stored weight


def learn_weights(
    features: np.ndarray, offsets: np.ndarray, is_right: np.ndarray, size: int, seed: int
) -> np.ndarray:
    """Weights under which the right candidates win. A piece that has none is passed over."""
    right = np.maximum.reduceat(np.where(is_right, np.arange(len(is_right)), -1), offsets[:-1])
    rng = np.random.default_rng(seed)
    choices = np.flatnonzero((right >= 0) & (np.diff(offsets) > 1))
    order = np.concatenate([rng.permutation(choices) for _ in range(_EPOCHS)])
    weights = _adagrad(features, offsets, right, order, size, _RATE)
    return np.clip(np.rint(weights / _STEP), -127, 127).astype(np.int8)


@kernel
def _adagrad(
    features: np.ndarray, offsets: np.ndarray, right: np.ndarray, order: np.ndarray, size: int, rate: float
) -> np.ndarray:
    """Maximise the sum of log p(right), where p(c) is in proportion to exp(sum of weights[features[c]])."""
    weights, squares = np.zeros(size, np.float32), np.full(size, 0.05, np.float32)
    odds = np.empty(len(features))
    for piece in order:
        first, end = offsets[piece], offsets[piece + 1]
        total = 0.0
        for candidate in range(first, end):
            score = 0.0
            for column in range(features.shape[1]):
                score += weights[features[candidate, column]]
            odds[candidate] = np.exp(score)
            total += odds[candidate]
        for candidate in range(first, end):
            gradient = (candidate == right[piece]) - odds[candidate] / total
            if abs(gradient) > 1e-3:
                for column in range(features.shape[1]):
                    feature = features[candidate, column]
                    squares[feature] += gradient * gradient
                    weights[feature] += rate * gradient / np.sqrt(squares[feature])
    return weights


@kernel
def best_candidates(features: np.ndarray, offsets: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """For each piece, the first of its candidates with the greatest sum of weights."""
    best = offsets[:-1].copy()
    for piece in range(len(best)):
        top = -(1 << 30)
        for candidate in range(offsets[piece], offsets[piece + 1]):
            score = 0
            for column in range(features.shape[1]):
                score += weights[features[candidate, column]]
            if score > top:
                top, best[piece] = score, candidate
    return best
