"""The `lattice` backend."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from ...arrays import load_arrays, require, save_arrays
from ...compiled import kernel
from ...errors import MorphsegError
from ...text.batch import EMPTY_HASH, Cuts, Words, extend_hash
from ..base import Backend, TrainingData

SLOTS = 1 << 18
CONTEXT = 6


class Lattice(Backend):
    """Scores a segmentation by the letters around each of its boundaries."""

    @dataclass(frozen=True)
    class Options:
        epochs: int = 10

        def __post_init__(self) -> None:
            if self.epochs < 1:
                raise MorphsegError(f"epochs must be at least 1, not {self.epochs}.")

    accepts = frozenset({"words", "dev", "vectors"})

    def __init__(self, weights: np.ndarray) -> None:
        self.weights = weights

    @classmethod
    def fit(cls, data: TrainingData, options: Options) -> Self:
        slots = _slots(data.lexicon.words.codes, data.lexicon.words.starts)
        weights = np.zeros(SLOTS, np.float32)
        rng = np.random.default_rng(data.seed)
        order = np.concatenate([rng.permutation(len(slots)) for _ in range(options.epochs)])
        _descend(weights, slots, data.lexicon.cuts, order)
        return cls(weights)

    def boundary_probabilities(self, words: Words) -> np.ndarray:
        scores = self.weights[_slots(words.codes, words.starts)].sum(axis=1, dtype=np.float64)
        probabilities = 1 / (1 + np.exp(-scores))
        probabilities[words.starts[:-1]] = 0
        return probabilities

    def cut(self, words: Words) -> Cuts:
        return self.boundary_probabilities(words) > 0.5

    def cut_with_confidence(self, words: Words) -> tuple[Cuts, np.ndarray]:
        chances = self.boundary_probabilities(words)
        return chances > 0.5, np.multiply.reduceat(np.maximum(chances, 1 - chances), words.starts[:-1])

    def nbest(self, words: Words, n: int) -> list[list[tuple[tuple[int, ...], float]]]:
        lists = []
        for chances in np.split(self.boundary_probabilities(words), words.starts[1:])[:-1]:
            paths: list[tuple[tuple[int, ...], float]] = [((), 1.0)]
            for at, chance in enumerate(chances[1:].tolist(), 1):
                uncut = [(cuts, mass * (1 - chance)) for cuts, mass in paths]
                cut = [((*cuts, at), mass * chance) for cuts, mass in paths]
                paths = sorted(uncut + cut, key=lambda path: -path[1])[:n]
            lists.append(paths)
        return lists

    def save(self, folder: Path) -> None:
        save_arrays(folder / "lattice.safetensors", weights=self.weights)

    @classmethod
    def load(cls, folder: Path, options: Options) -> Self:
        weights = load_arrays(folder / "lattice.safetensors", weights=(np.float32, 1))["weights"]
        require(len(weights) == SLOTS, "weights has the wrong length")
        return cls(weights)


@kernel
def _slots(codes: np.ndarray, starts: np.ndarray) -> np.ndarray:
    slots = np.empty((len(codes), 2 * CONTEXT), np.uint32)
    for word in range(len(starts) - 1):
        start, end = starts[word], starts[word + 1]
        for at in range(start, end):
            left, right = EMPTY_HASH, extend_hash(EMPTY_HASH, 1)
            for step in range(CONTEXT):
                left = extend_hash(left, codes[at - 1 - step] if at - step > start else 0)
                right = extend_hash(right, codes[at + step] if at + step < end else 0)
                slots[at, 2 * step] = left & np.uint64(SLOTS - 1)
                slots[at, 2 * step + 1] = right & np.uint64(SLOTS - 1)
    return slots


@kernel
def _descend(weights: np.ndarray, slots: np.ndarray, cuts: np.ndarray, order: np.ndarray) -> None:
    squares = np.ones(SLOTS, np.float32)
    for at in order:
        score = 0.0
        for slot in slots[at]:
            score += weights[slot]
        error = cuts[at] - 1 / (1 + np.exp(-score))
        for slot in slots[at]:
            squares[slot] += error * error
            weights[slot] += 0.4 * error / np.sqrt(squares[slot])
