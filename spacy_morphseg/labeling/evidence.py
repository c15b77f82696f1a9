"""The features by which a candidate edit is judged."""

import numpy as np

from ..compiled import kernel
from ..text.batch import extend_hash
from . import contexts as fact
from .candidates import Candidates
from .outcomes import LAST_2, LAST_3, LAST_4, SIZE

# Each is joined with the edit.
SURROUNDINGS = fact.Templates(
    [fact.IS_FIRST, fact.IS_LAST],
    [fact.NEXT],
    [fact.NEXT, fact.AFTER_NEXT],
    [fact.NEXT, fact.ENDING[0]],
    [fact.NEXT_LETTER, *fact.ENDING[:2]],
    [fact.IS_LAST, fact.ENDING[0]],
    [fact.IS_LAST, *fact.ENDING[:2]],
    [fact.IS_LAST, *fact.ENDING[:3]],
    [fact.IS_LAST, *fact.ENDING[:4]],
    [fact.LENGTH, fact.IS_FIRST, fact.IS_LAST],
    [fact.PIECE, fact.NEXT],
    [fact.PIECE, fact.PREVIOUS],
)
_POSITION, _NEXT = 0, 1
_OWN = 10


@kernel
def _features(
    surroundings: np.ndarray,
    offsets: np.ndarray,
    edits: np.ndarray,
    levels: np.ndarray,
    outcomes: np.ndarray,
    ranks: np.ndarray,
    size: int,
) -> np.ndarray:
    features = np.empty((len(edits), _OWN + surroundings.shape[1]), np.uint32)
    mask = np.uint64(size - 1)
    own = np.empty(_OWN, np.int64)
    for piece in range(len(surroundings)):
        position, following = np.int64(surroundings[piece, _POSITION]), np.int64(surroundings[piece, _NEXT])
        for candidate in range(offsets[piece], offsets[piece + 1]):
            edit, length = np.int64(edits[candidate]), min(np.int64(outcomes[SIZE, candidate]), 7)
            by_piece, by_ending = np.int64(levels[candidate, 0]), np.int64(levels[candidate, 1])
            form, head, listed, stem = (
                ranks[0, candidate],
                ranks[1, candidate],
                ranks[2, candidate],
                ranks[3, candidate],
            )
            kind = position << 1 | (edit > 0)
            own[0] = by_piece << 1 | (edit > 0)
            own[1] = by_ending << 1 | (by_piece > 0)
            own[2] = kind << 8 | length << 4 | form << 1 | (by_piece > 0)
            own[3] = kind << 8 | form << 6 | head << 4 | listed << 2 | stem
            own[4] = kind << 8 | length << 4 | listed
            own[5] = edit << 8 | (form > 0) << 2 | (listed > 0) << 1 | (stem > 0)
            own[6] = outcomes[LAST_2, candidate] ^ following
            own[7] = outcomes[LAST_3, candidate] ^ position
            own[8] = outcomes[LAST_4, candidate]
            own[9] = following << 8 | (edit > 0) << 4 | (form > 0) << 2 | listed
            for column in range(_OWN):
                features[candidate, column] = extend_hash(np.uint64(own[column] * _OWN), column) & mask
            shift = extend_hash(np.uint64(edit), 1 << 20)
            for column in range(surroundings.shape[1]):
                features[candidate, _OWN + column] = (surroundings[piece, column] ^ shift) & mask
    return features


def features_of(
    surroundings: np.ndarray, candidates: Candidates, outcomes: np.ndarray, ranks: np.ndarray, size: int
) -> np.ndarray:
    return _features(surroundings, *candidates, outcomes, ranks, size)
