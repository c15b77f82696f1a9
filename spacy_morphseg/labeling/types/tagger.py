"""The types of pieces: inferred from the lexicon's spread of morphs, then learned from its labels."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from ...arrays import require, require_indices
from ...text.batch import Words
from .. import contexts as fact
from ..index import Index
from ..pieces import HYPHEN, Pieces
from . import inference
from .grammar import EDGE, ROOT, best_classes
from .perceptron import averaged_perceptron

_TEMPLATES = fact.Templates(
    # Inferred types need only the first three.
    [fact.PIECE],
    [fact.LENGTH],
    [fact.JOINT],
    [fact.PIECE, fact.IS_FIRST, fact.IS_LAST, fact.NEXT_JOINT],
    [fact.PIECE, fact.PREVIOUS],
    [fact.PIECE, fact.NEXT],
    [fact.PIECE, fact.PREVIOUS_LENGTH, fact.NEXT_LENGTH],
    [fact.NEXT, fact.IS_FIRST],
    [fact.LENGTH, fact.PREVIOUS_LENGTH, fact.NEXT_LENGTH],
    [*fact.ENDING[:2], fact.IS_LAST],
)
_INFERRED = 3

MAX_CLASSES = 200
_MAX_WEIGHTS = 1 << 21


class Tagger(NamedTuple):
    """A linear chain over pieces. Each column of `weights` is a class, which takes one slot in a word."""

    features: Index
    weights: np.ndarray  # a row for each feature
    transitions: np.ndarray  # from slot to slot
    slots: np.ndarray
    templates: int  # how many are in use

    @classmethod
    def infer(cls, pieces: Pieces, word_counts: Mapping[str, float]) -> "Tagger":
        """A tagger that rests on the spread of `pieces`, and on no labels. Its classes are the slots."""
        keys, morphs = np.unique(_TEMPLATES.keys(pieces, 1)[:, 0], return_inverse=True)
        telling, spread = inference.spread_scores(pieces, morphs, word_counts)
        # Made-up pieces, one of each length and all after a hyphen, give the keys of those features.
        lengths = np.arange(1, fact.LONGEST + 1)
        samples = Pieces.of(Words.of(["a" * length for length in lengths]), np.arange(len(lengths) + 1))
        sample_keys = _TEMPLATES.keys(samples._replace(joints=np.full(len(lengths), HYPHEN)), _INFERRED)
        keys = np.concatenate([keys[telling], sample_keys[:, 1], sample_keys[:1, 2]])
        order = np.argsort(keys, kind="stable")
        weights = np.vstack([spread, inference.length_scores(lengths), inference.AFTER_HYPHEN])[order]
        return cls(
            Index.of(keys[order]), _rounded(weights), inference.TRANSITIONS, np.arange(EDGE), _INFERRED
        )

    def with_classes(self, slots: np.ndarray) -> "Tagger":
        """An inferred tagger with a class for each of `slots`, which may repeat."""
        return self._replace(weights=self.weights[:, slots], slots=slots)

    def tag(self, pieces: Pieces) -> np.ndarray:
        rows = self.features.find(_TEMPLATES.keys(pieces, self.templates))
        return best_classes(rows, pieces.firsts, self.weights, self.transitions, self.slots)

    def taught(self, pieces: Pieces, classes: np.ndarray, seed: int) -> "Tagger":
        """This tagger after it has learned the `classes` of `pieces`."""
        keys = _TEMPLATES.keys(pieces)
        distinct, counts = np.unique(keys, return_counts=True)
        commonest = np.argsort(-counts, kind="stable")[: _MAX_WEIGHTS // len(self.slots)]
        features = Index.of(np.union1d(distinct[commonest[counts[commonest] > 1]], self.features.keys))
        weights = np.zeros((len(features.keys), len(self.slots)), np.float32)
        weights[features.find(self.features.keys)] = self.weights
        weights, transitions = averaged_perceptron(
            features.find(keys), pieces.firsts, classes, weights, self.transitions, self.slots, seed
        )
        weights = _rounded(weights)
        used = weights.any(axis=1)
        return Tagger(Index.of(features.keys[used]), weights[used], transitions, self.slots, len(_TEMPLATES))

    def arrays(self) -> dict[str, np.ndarray]:
        return {
            "features": self.features.keys,
            "weights": self.weights.astype(np.float16),
            "transitions": self.transitions,
            "slots": self.slots,
            "templates": np.array([self.templates]),
        }

    @classmethod
    def from_arrays(cls, arrays: dict[str, np.ndarray]) -> "Tagger":
        features, weights, transitions, slots, templates = (arrays[name] for name in ARRAYS)
        require(weights.shape == (len(features), len(slots)), "the labeler's weights have the wrong shape")
        require(transitions.shape == (EDGE + 1, EDGE + 1), "the labeler's transitions have the wrong shape")
        require(np.abs(transitions).max() < 1e9, "the labeler's transitions are too large")
        require_indices(slots, EDGE, "slots")
        require(ROOT in slots and len(slots) <= MAX_CLASSES, "the labeler has the wrong classes")
        require(templates.tolist() in ([_INFERRED], [len(_TEMPLATES)]), "the labeler has unknown features")
        return cls(Index.of(features), weights.astype(np.float32), transitions, slots, int(templates[0]))


ARRAYS = {
    "features": (np.uint32, 1),
    "weights": (np.float16, 2),
    "transitions": (np.float64, 2),
    "slots": (np.int64, 1),
    "templates": (np.int64, 1),
}


def _rounded(weights: np.ndarray) -> np.ndarray:
    """The weights as they will be once stored, so that a reloaded model gives the same answers."""
    return np.ascontiguousarray(weights.astype(np.float16), np.float32)
