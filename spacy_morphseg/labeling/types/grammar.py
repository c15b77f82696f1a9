"""Which sequences of types make a word, and the best such sequence under given scores."""

import numpy as np

from ...compiled import kernel

# The places that a piece can take in a word. EDGE stands before the first piece and after the last.
PREFIX, ROOT, SUFFIX, LINK, EDGE = range(5)
SLOT_TYPES = ("prefix", "root", "suffix", "link")

# Every path from EDGE to EDGE passes through ROOT.
MAY_FOLLOW = np.zeros((EDGE + 1, EDGE + 1), np.bool_)
MAY_FOLLOW[np.ix_([EDGE, PREFIX, LINK], [PREFIX, ROOT])] = True
MAY_FOLLOW[[ROOT, SUFFIX]] = True


def neighbours(values: np.ndarray, firsts: np.ndarray, edge: int) -> tuple[np.ndarray, np.ndarray]:
    """For each piece, the value of the piece before it and of the one after it, or `edge`."""
    before, after = np.roll(values, 1), np.roll(values, -1)
    before[firsts[:-1]] = after[firsts[1:] - 1] = edge
    return before, after


def best_classes(
    rows: np.ndarray,
    firsts: np.ndarray,
    weights: np.ndarray,
    transitions: np.ndarray,
    slots: np.ndarray,
    right: np.ndarray | None = None,
    margin: float = 0.0,
) -> np.ndarray:
    """The class of each piece on its word's best well-formed path.

    Piece p scores the sum of weights[rows[p]] for the classes, and class c takes the slot slots[c].
    In training, the `right` class of each piece has to win by `margin`.
    """
    allowed = np.where(MAY_FOLLOW, transitions, -np.inf)
    return _viterbi(rows, firsts, weights, allowed, slots, slots[:0] if right is None else right, margin)


@kernel
def _viterbi(
    rows: np.ndarray,
    firsts: np.ndarray,
    weights: np.ndarray,
    transitions: np.ndarray,
    slots: np.ndarray,
    right: np.ndarray,
    margin: float,
) -> np.ndarray:
    """total[p, s] = max over r of total[p - 1, r] + transitions[r, s], plus p's best score in slot s."""
    classes = np.empty(len(rows), np.int64)
    scores = np.empty(len(slots), np.float32)
    total, arrival, best = np.empty(EDGE), np.empty(EDGE + 1), np.empty(EDGE)
    best_class = np.zeros((len(rows), EDGE), np.uint8)
    came_from = np.zeros((len(rows), EDGE + 1), np.uint8)  # the piece's best slot, given the next one's
    for word in range(len(firsts) - 1):
        for slot in range(EDGE):
            arrival[slot] = transitions[EDGE, slot]
        for piece in range(firsts[word], firsts[word + 1]):
            scores[:] = 0
            for feature in range(rows.shape[1]):
                row = rows[piece, feature]
                if row >= 0:
                    for column in range(len(slots)):
                        scores[column] += weights[row, column]
            if len(right):
                scores[right[piece]] -= margin
            best[:] = -np.inf
            for column in range(len(slots)):
                if scores[column] > best[slots[column]]:
                    best[slots[column]], best_class[piece, slots[column]] = scores[column], column
            for slot in range(EDGE):
                total[slot] = arrival[slot] + best[slot]
            for following in range(EDGE + 1):
                top, source = -np.inf, ROOT
                for slot in range(EDGE):
                    if total[slot] + transitions[slot, following] > top:
                        top, source = total[slot] + transitions[slot, following], slot
                arrival[following], came_from[piece, following] = top, source
        slot = EDGE
        for piece in range(firsts[word + 1] - 1, firsts[word] - 1, -1):
            slot = came_from[piece, slot]
            classes[piece] = best_class[piece, slot]
    return classes
