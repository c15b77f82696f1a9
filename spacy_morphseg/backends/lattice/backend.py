"""The `lattice` backend."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np

from ...errors import MorphsegError
from ...progress import track
from ...text.batch import Cuts, Words
from ..base import Backend, Examples, TrainingData
from .calibration import held_out_sharpness
from .chart import STATES
from .fitting import Listing, fit_model
from .model import Model
from .ranking import likeliest_cuts
from .scoring import ROLES
from .strings import marked
from .word_list import HEAD_MEASURES, TAIL_MEASURES, measure_list

_FILE = "lattice.safetensors"
_KEY_BYTES = 4
_STRING_BYTES = _KEY_BYTES + ROLES
_HEAD_BYTES = _KEY_BYTES + HEAD_MEASURES + STATES + (_KEY_BYTES + TAIL_MEASURES) // 2  # with half a tail
_OTHER_BYTES = 16_000


class Lattice(Backend):
    """Scores every way to cut a word into prefixes, roots and suffixes, and takes the best."""

    @dataclass(frozen=True)
    class Options:
        epochs: int | None = None  # by default, fewer for a larger lexicon
        new_roots: float = 0.3  # the share of training steps that treat a word's root as unseen
        max_megabytes: float | None = None  # the most that the saved weights may take

        def __post_init__(self) -> None:
            if self.epochs is not None and self.epochs < 1:
                raise MorphsegError(f"epochs must be at least 1, not {self.epochs}.")
            if not 0 <= self.new_roots <= 1:
                raise MorphsegError(f"new_roots must be a share from 0 to 1, not {self.new_roots}.")
            if self.max_megabytes is not None and not 0.02 <= self.max_megabytes <= 1e6:
                raise MorphsegError(
                    f"max_megabytes must be from 0.02 to a million, not {self.max_megabytes}."
                )

    accepts = frozenset({"words", "dev", "vectors"})

    def __init__(self, model: Model) -> None:
        self.model = model

    @classmethod
    def fit(cls, data: TrainingData, options: Options) -> Self:
        lexicon, rng = data.lexicon, np.random.default_rng(data.seed)
        room = None if options.max_megabytes is None else int(options.max_megabytes * 1e6) - _OTHER_BYTES
        listing = None
        if data.word_counts:
            cuts = marked(Words(lexicon.cuts.astype(np.uint32), lexicon.words.starts)).codes == 1
            max_heads = room and room // 2 // _HEAD_BYTES
            listing = Listing(*measure_list(data.word_counts, marked(lexicon.words), cuts, max_heads))
            room = room and room - len(listing.head_lengths) * _HEAD_BYTES
        epochs = options.epochs or round(np.clip(16 * (1000 / len(lexicon.words)) ** 0.3, 3, 30))

        def fit(examples: Examples, description: str = "Calibrating") -> Model:
            passes = track(range(epochs), description)
            return fit_model(
                examples, listing, passes, options.new_roots, room and room // _STRING_BYTES, rng
            )

        return cls(replace(fit(lexicon, "Training"), sharpness=held_out_sharpness(lexicon, fit, rng)))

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
        self.model.save(folder / _FILE)

    @classmethod
    def load(cls, folder: Path, options: Options) -> Self:
        return cls(Model.load(folder / _FILE))
