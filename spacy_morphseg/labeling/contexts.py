"""The surroundings of each piece, hashed. Stored models hold these hashes, so they are fixed."""

from collections.abc import Sequence

import numpy as np

from ..compiled import kernel
from ..text.batch import EMPTY_HASH, extend_hash
from .pieces import Pieces

# The facts about a piece that a template can combine.
PIECE, LENGTH, JOINT, IS_FIRST, IS_LAST, PREVIOUS, NEXT = range(7)
AFTER_NEXT, PREVIOUS_LENGTH, NEXT_LENGTH, NEXT_JOINT, NEXT_LETTER = range(7, 12)
_ENDING = 12
ENDING = tuple(range(_ENDING, _ENDING + 6))  # the word's letters, backwards from the piece's last
_FACTS = _ENDING + len(ENDING)

LONGEST = 10  # greater lengths count as this one


class Templates:
    """Combinations of facts: (PIECE, NEXT) gives a key that stands for a piece before another."""

    def __init__(self, *templates: Sequence[int]) -> None:
        self.facts = np.full((len(templates), max(map(len, templates)) + 1), -1)
        for row, template in zip(self.facts, templates, strict=True):
            row[: len(template)] = template

    def __len__(self) -> int:
        return len(self.facts)

    def keys(self, pieces: Pieces, count: int | None = None) -> np.ndarray:
        """A row for each piece, with a 32-bit key for each of the first `count` templates."""
        codes, starts, ends, hashes, joints, _, firsts = pieces
        return _keys(codes, starts, ends, hashes, joints, firsts, self.facts[:count])


@kernel
def _keys(
    codes: np.ndarray,
    starts: np.ndarray,
    ends: np.ndarray,
    hashes: np.ndarray,
    joints: np.ndarray,
    firsts: np.ndarray,
    templates: np.ndarray,
) -> np.ndarray:
    keys = np.empty((len(starts), len(templates)), np.uint32)
    facts = np.empty(_FACTS, np.uint64)
    for word in range(len(firsts) - 1):
        first, last = firsts[word], firsts[word + 1] - 1
        for piece in range(first, last + 1):
            before, after = max(piece - 1, first), min(piece + 1, last)
            facts[PIECE], facts[JOINT] = hashes[piece], joints[piece]
            facts[LENGTH] = min(ends[piece] - starts[piece], LONGEST)
            facts[IS_FIRST], facts[IS_LAST] = piece == first, piece == last
            facts[PREVIOUS] = hashes[before] * np.uint64(before < piece)
            facts[NEXT] = hashes[after] * np.uint64(after > piece)
            facts[AFTER_NEXT] = hashes[min(piece + 2, last)] * np.uint64(piece + 2 <= last)
            facts[PREVIOUS_LENGTH] = min(ends[before] - starts[before], 5) * (before < piece)
            facts[NEXT_LENGTH] = min(ends[after] - starts[after], 5) * (after > piece)
            facts[NEXT_JOINT] = joints[after] * (after > piece)
            facts[NEXT_LETTER] = codes[starts[after]] * (after > piece)
            for back in range(_FACTS - _ENDING):
                at = ends[piece] - 1 - back
                facts[_ENDING + back] = codes[at] if at >= starts[first] else 0
            for template in range(len(templates)):
                hashed, step = extend_hash(EMPTY_HASH, template << 24), 0
                while templates[template, step] >= 0:
                    hashed = extend_hash(hashed, facts[templates[template, step]])
                    step += 1
                keys[piece, template] = hashed >> np.uint64(32)
    return keys
