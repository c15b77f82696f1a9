"""One hidden layer that turns a word list's evidence about a gap into the gap's scores."""

from typing import NamedTuple

import numpy as np

from .chart import GAP_SCORES, word_kernel

UNITS = 32
# Evidence is held in bytes. In training, this many steps make one standard deviation.
_STEPS = 16
WHITENED_UNIT = np.float32(1 / _STEPS)
_SAMPLE = 100_000


class Network(NamedTuple):
    inputs: np.ndarray  # [unit, measure]
    outputs: np.ndarray  # [score of a gap, unit]


def new_network(measures: int, rng: np.random.Generator) -> Network:
    shapes = (UNITS, measures), (GAP_SCORES, UNITS)
    return Network(*(0.1 * rng.standard_normal(shape, np.float32) for shape in shapes))


def whiten(evidence: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The evidence with its correlations damped, and the matrix that does so. Measure 0 is 1 at every gap.

    What tells of a cut is mostly the step between two similar measures, which this magnifies.
    """
    sample = evidence[: _SAMPLE * 2]
    sample = sample[sample[:, 0] > 0, 1:].astype(np.float64)
    matrix = np.eye(evidence.shape[1])
    if len(sample):
        means, deviations = sample.mean(axis=0), sample.std(axis=0) + 0.5
        standard = (sample - means) / deviations
        variances, axes = np.linalg.eigh(standard.T @ standard / len(sample))
        matrix[1:, 1:] = (axes / np.sqrt(variances + 0.1)) @ axes.T / deviations[:, None]
        matrix[0, 1:] = -means @ matrix[1:, 1:]
    matrix = matrix.astype(np.float32)
    parts = np.array_split(evidence, len(evidence) // _SAMPLE + 1)
    steps = [np.clip(np.rint(part @ (_STEPS * matrix)), -127, 127).astype(np.int8) for part in parts]
    return np.concatenate(steps), matrix


@word_kernel
def score_gap(network: Network, measures: np.ndarray, hidden: np.ndarray, scores: np.ndarray) -> None:
    """hidden = relu(hidden + inputs @ measures);  scores += outputs @ hidden"""
    inputs, outputs = network
    for unit in range(len(hidden)):
        total = hidden[unit]
        for at in range(len(measures)):
            total += inputs[unit, at] * measures[at]
        hidden[unit] = max(total, np.float32(0))
    for column in range(GAP_SCORES):
        total = np.float32(0)
        for unit in range(len(hidden)):
            total += outputs[column, unit] * hidden[unit]
        scores[column] += total
