"""The features by which a candidate edit is judged. Stored weights rest on them, so they are fixed."""

import numpy as np

from ...compiled import kernel
from ...text.batch import extend_hash
from .. import contexts as fact
from .outcomes import LAST_LETTERS, SIZE

# Each is joined with the edit.
SURROUNDINGS = fact.Templates(
    [fact.NEXT],
    [fact.NEXT, fact.AFTER_NEXT],
    [fact.NEXT, fact.ENDING[0]],
    [fact.NEXT_LETTER, *fact.ENDING[:2]],
    [fact.IS_LAST, fact.ENDING[0]],
    [fact.IS_LAST, *fact.ENDING[:3]],
    [fact.PREVIOUS],
    # Single letters further back carry vowel harmony.
    [fact.ENDING[1]],
    [fact.ENDING[3]],
)
_OWN = 8


@kernel
def features_of(
    surroundings: np.ndarray,
    positions: np.ndarray,
    offsets: np.ndarray,
    edits: np.ndarray,
    levels: np.ndarray,
    outcomes: np.ndarray,
    known: np.ndarray,
    listed: np.ndarray,
    size: int,
) -> np.ndarray:
    """For each candidate, a row of places among `size` weights, a power of two.

    `known` ranks its FORM, HEAD and STEM in the lexicon, and `listed` its HEAD and STEM in the word list.
    """
    features = np.empty((len(edits), _OWN + surroundings.shape[1]), np.uint32)
    mask = np.uint64(size - 1)
    own = np.empty(_OWN, np.int64)
    for piece in range(len(surroundings)):
        following = np.int64(surroundings[piece, 0])
        for at in range(offsets[piece], offsets[piece + 1]):
            edit, changes = np.int64(edits[at]), edits[at] > 0
            by_piece, by_ending = levels[at, 0], levels[at, 1]
            form, head, stem = known[0, at], known[1, at], known[2, at]
            listed_head, listed_stem = listed[0, at], listed[1, at]
            length = np.int64(min(outcomes[SIZE, at], np.uint64(7)))
            kind = positions[piece] << 1 | changes
            own[0] = by_piece << 1 | changes
            own[1] = by_ending << 1 | (by_piece > 0)
            own[2] = kind << 8 | length << 4 | form << 1 | (by_piece > 0)
            own[3] = kind << 8 | form << 6 | head << 4 | listed_head << 2 | listed_stem
            own[4] = kind << 8 | stem
            own[5] = edit << 8 | (form > 0) << 2 | (listed_head > 0) << 1 | (listed_stem > 0)
            own[6] = following << 8 | changes << 4 | (form > 0) << 2 | listed_head
            own[7] = following ^ np.int64(outcomes[LAST_LETTERS, at])
            for column in range(_OWN):
                features[at, column] = extend_hash(np.uint64(own[column] * _OWN), column) & mask
            shift = extend_hash(np.uint64(edit), 1 << 20)
            for column in range(surroundings.shape[1]):
                features[at, _OWN + column] = (surroundings[piece, column] ^ shift) & mask
    return features
