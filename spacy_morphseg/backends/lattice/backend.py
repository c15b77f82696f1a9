"""The `lattice` backend."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from ...errors import MorphsegError
from ...text.batch import Cuts, Words
from ..base import Backend, TrainingData
from .model import Model
from .packing import load_model, save_model
from .ranking import likeliest_cuts

_FILE = "lattice.safetensors"


class Lattice(Backend):
    """Scores every way to cut a word into prefixes, roots and suffixes, and takes the best."""

    @dataclass(frozen=True)
    class Options:
        epochs: int | None = None  # by default, fewer for a larger lexicon
        new_roots: float | None = (
            None  # the share of training steps that hide a word's root; at most 0.3 by default
        )
        max_megabytes: float | None = None  # the most that the saved weights may take

        def __post_init__(self) -> None:
            if self.epochs is not None and self.epochs < 1:
                raise MorphsegError(f"epochs must be at least 1, not {self.epochs}.")
            if self.new_roots is not None and not 0 <= self.new_roots <= 1:
                raise MorphsegError(f"new_roots must be a share from 0 to 1, not {self.new_roots}.")
            if self.max_megabytes is not None and not 0.1 <= self.max_megabytes <= 1e6:
                raise MorphsegError(f"max_megabytes must be from 0.1 to a million, not {self.max_megabytes}.")

    accepts = frozenset({"words", "vectors"})

    def __init__(self, model: Model) -> None:
        self.model = model

    @classmethod
    def fit(cls, data: TrainingData, options: Options) -> Self:
        from .training import train_model  # a process that only segments need not load it

        max_bytes = None if options.max_megabytes is None else int(options.max_megabytes * 1e6)
        return cls(train_model(data, options.epochs, options.new_roots, max_bytes))

    def cut(self, words: Words) -> Cuts:
        return self.model.cut(self.model.find(words))

    def cut_with_confidence(self, words: Words) -> tuple[Cuts, np.ndarray]:
        findings = self.model.find(words)
        cuts = self.model.cut(findings)
        return cuts, self.model.probabilities(findings, cuts)

    def boundary_probabilities(self, words: Words) -> np.ndarray:
        return self.model.boundary_probabilities(self.model.find(words))

    def nbest(self, words: Words, n: int) -> list[list[tuple[tuple[int, ...], float]]]:
        return [self._nbest(word, n) for word in words]

    def _nbest(self, word: str, n: int) -> list[tuple[tuple[int, ...], float]]:
        findings = self.model.find(Words.of([word]))
        best = tuple(np.flatnonzero(self.model.cut(findings))[1:].tolist())
        rivals = likeliest_cuts(self.model.chart(findings, 0), len(word) + 1, n)
        answers = list(dict.fromkeys([best, *rivals]))[:n]
        copies = Words.of([word] * len(answers))
        probabilities = self.model.probabilities(self.model.find(copies), copies.cuts_at(answers))
        # The best single path can lose narrowly to cuts that sum over several states.
        return list(zip(answers, np.minimum.accumulate(probabilities).tolist(), strict=True))

    def save(self, folder: Path) -> None:
        save_model(self.model, folder / _FILE)

    @classmethod
    def load(cls, folder: Path, options: Options) -> Self:
        return cls(load_model(folder / _FILE))
