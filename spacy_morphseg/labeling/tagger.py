"""The types of pieces: inferred from the lexicon's spread of morphs, then learned from its labels."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from ..arrays import require, require_indices
from ..text.batch import Words, offsets_of, places_in
from . import affixes
from . import contexts as fact
from .grammar import EDGE, PREFIX, ROOT, SUFFIX, best_classes, neighbours
from .index import Index
from .pieces import HYPHEN, Pieces

_TEMPLATES = fact.Templates(
    # Inferred types need only the first three.
    [fact.PIECE],
    [fact.LENGTH],
    [fact.JOINT],
    [fact.PIECE, fact.IS_FIRST, fact.IS_LAST],
    [fact.PIECE, fact.PREVIOUS],
    [fact.PIECE, fact.NEXT],
    [fact.PIECE, fact.PREVIOUS_LENGTH, fact.NEXT_LENGTH],
    [fact.PREVIOUS, fact.IS_LAST],
    [fact.NEXT, fact.IS_FIRST],
    [fact.LENGTH, fact.FROM_START, fact.FROM_END],
    [fact.LENGTH, fact.PREVIOUS_LENGTH, fact.NEXT_LENGTH],
    [*fact.ENDING[:2], fact.IS_LAST],
)
_INFERRED = 3

MAX_CLASSES = 200
_EPOCHS, _MIN_STEPS, _BATCH, _RATE, _MARGIN, _DROPOUT = 6, 200, 32, 0.25, 3.0, 0.2


class Tagger(NamedTuple):
    """A linear chain over pieces. Each column of `weights` is a class, which takes one slot in a word."""

    features: Index
    weights: np.ndarray  # a row for each feature
    transitions: np.ndarray  # from slot to slot
    slots: np.ndarray
    templates: int  # how many are in use

    @classmethod
    def infer(cls, pieces: Pieces, word_counts: Mapping[str, float], slots: np.ndarray) -> "Tagger":
        """A tagger that rests on the spread of `pieces`, and on no labels."""
        keys, morphs = np.unique(_TEMPLATES.keys(pieces, 1)[:, 0], return_inverse=True)
        telling, spread = affixes.spread_scores(pieces, morphs, len(keys), word_counts)
        lengths = np.arange(1, fact.LONGEST + 1)
        samples = Pieces.of(Words.of(["a" * length for length in lengths]), np.arange(len(lengths) + 1))
        sample_keys = _TEMPLATES.keys(samples._replace(joints=np.full(len(lengths), HYPHEN)), _INFERRED)
        keys = np.concatenate([keys[telling], sample_keys[:, 1], sample_keys[:1, 2]])
        order = np.argsort(keys, kind="stable")
        transitions = np.zeros((EDGE + 1, EDGE + 1))
        transitions[[ROOT, SUFFIX], PREFIX] = affixes.PREFIX_INSIDE
        weights = np.vstack([spread, affixes.length_scores(lengths), affixes.AFTER_HYPHEN])[order][:, slots]
        return cls(Index.of(keys[order]), _rounded(weights), transitions, slots, _INFERRED)

    def tag(self, pieces: Pieces) -> np.ndarray:
        rows = self.features.find(_TEMPLATES.keys(pieces, self.templates))
        return best_classes(rows, pieces.firsts, self.weights, self.transitions, self.slots)

    def taught(self, pieces: Pieces, classes: np.ndarray, seed: int) -> "Tagger":
        """This tagger after an averaged perceptron has learned the `classes` of `pieces`."""
        keys = _TEMPLATES.keys(pieces)
        distinct, counts = np.unique(keys, return_counts=True)
        features = Index.of(np.union1d(distinct[counts > 1], self.features.keys))
        rows = features.find(keys)
        # The last row takes the updates of absent features, which have the number -1, and is never read.
        weights = np.zeros((len(features.keys) + 1, len(self.slots)), np.float32)
        weights[features.find(self.features.keys)] = self.weights
        transitions = self.transitions.copy()
        # Each update times its step: the average of the weights is what is left after taking these off.
        late_weights, late_transitions = np.zeros_like(weights), np.zeros_like(transitions)
        # A class shares half of what it learns with the others of its slot.
        credit = (
            (np.eye(len(self.slots)) + (self.slots[:, None] == self.slots)).astype(np.float32) * _RATE / 2
        )
        rng = np.random.default_rng(seed)
        order = np.concatenate([rng.permutation(len(pieces.firsts) - 1) for _ in range(_EPOCHS)])
        batches = np.array_split(order, max(len(order) // _BATCH, min(len(order), _MIN_STEPS)))
        for step, batch in enumerate(batches):
            starts, ends = pieces.firsts[batch], pieces.firsts[batch + 1]
            places, firsts = places_in(starts, ends), offsets_of(ends - starts)
            seen, right = rows[places], classes[places]
            seen[rng.random(seen.shape) < _DROPOUT] = -1
            guess = best_classes(seen, firsts, weights, transitions, self.slots, right, _MARGIN)
            wrong = np.flatnonzero(guess != right)
            update = (credit[right[wrong]] - credit[guess[wrong]])[:, None]
            np.add.at(weights, seen[wrong], update)
            np.add.at(late_weights, seen[wrong], update * (step / len(batches)))
            update = (_pairs(self.slots[right], firsts) - _pairs(self.slots[guess], firsts)) * _RATE / 4
            transitions += update
            late_transitions += update * (step / len(batches))
        weights = _rounded(weights - late_weights)[:-1]
        used = weights.any(axis=1)
        transitions -= late_transitions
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


def _pairs(slots: np.ndarray, firsts: np.ndarray) -> np.ndarray:
    """How often each slot follows each other one."""
    before, _ = neighbours(slots, firsts, EDGE)
    pairs = np.append(before * (EDGE + 1) + slots, slots[firsts[1:] - 1] * (EDGE + 1) + EDGE)
    return np.bincount(pairs, minlength=(EDGE + 1) ** 2).reshape(EDGE + 1, EDGE + 1)
