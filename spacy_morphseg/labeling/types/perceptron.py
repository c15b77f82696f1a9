"""Learning a tagger's weights from its mistakes."""

import numpy as np

from ...text.batch import offsets_of, places_in
from .grammar import EDGE, best_classes, neighbours

_EPOCHS, _MAX_VISITS = 8, 600_000
_BATCH, _MIN_STEPS = 96, 200
_RATE, _MARGIN = 0.35, 3.0
# Features are hidden at random, so that the others learn to do without them, as they must for new roots.
_DROPOUT = 0.12


def averaged_perceptron(
    rows: np.ndarray,
    firsts: np.ndarray,
    classes: np.ndarray,
    weights: np.ndarray,
    transitions: np.ndarray,
    slots: np.ndarray,
    seed: int,
) -> tuple[np.ndarray, np.ndarray]:
    """Weights and transitions, moved from the given ones so that `best_classes` finds the `classes`."""
    # The last row takes the updates of absent features, which have the number -1, and is never read.
    weights, transitions = np.pad(weights, ((0, 1), (0, 0))), transitions.copy()
    # Each update times its step: the average of the weights is what is left after taking these off.
    late_weights, late_transitions = np.zeros_like(weights), np.zeros_like(transitions)
    # A class shares half of what it learns with the others of its slot.
    credit = (np.eye(len(slots)) + (slots[:, None] == slots)).astype(np.float32) * _RATE / 2
    rng = np.random.default_rng(seed)
    order = np.concatenate([rng.permutation(len(firsts) - 1) for _ in range(_EPOCHS)])[:_MAX_VISITS]
    batches = np.array_split(order, max(len(order) // _BATCH, min(len(order), _MIN_STEPS)))
    for step, batch in enumerate(batches):
        starts, ends = firsts[batch], firsts[batch + 1]
        places, offsets = places_in(starts, ends), offsets_of(ends - starts)
        seen, right = rows[places], classes[places]
        seen[rng.random(seen.shape) < _DROPOUT] = -1
        guess = best_classes(seen, offsets, weights, transitions, slots, right, _MARGIN)
        wrong = np.flatnonzero(guess != right)
        update = (credit[right[wrong]] - credit[guess[wrong]])[:, None]
        np.add.at(weights, seen[wrong], update)
        np.add.at(late_weights, seen[wrong], update * (step / len(batches)))
        update = (_pairs(slots[right], offsets) - _pairs(slots[guess], offsets)) * _RATE / 4
        transitions += update
        late_transitions += update * (step / len(batches))
    return (weights - late_weights)[:-1], transitions - late_transitions


def _pairs(slots: np.ndarray, firsts: np.ndarray) -> np.ndarray:
    """How often each slot follows each other one."""
    before, _ = neighbours(slots, firsts, EDGE)
    pairs = np.append(before * (EDGE + 1) + slots, slots[firsts[1:] - 1] * (EDGE + 1) + EDGE)
    return np.bincount(pairs, minlength=(EDGE + 1) ** 2).reshape(EDGE + 1, EDGE + 1)
