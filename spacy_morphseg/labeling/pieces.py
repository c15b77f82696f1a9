"""A batch of cut words, as the labeling kernels read it."""

from typing import NamedTuple

import numpy as np

from ..compiled import kernel
from ..text.batch import EMPTY_HASH, Words, extend_hash, offsets_of, places_in
from ..text.folding import SEMI_SPACE, is_separator

# What stands between a piece and the one before it.
NOTHING, HYPHEN, JOINER, SPACE = range(4)


def _joint(character: str) -> int:
    if not is_separator(character):
        return NOTHING
    return SPACE if character.isspace() else JOINER if character == SEMI_SPACE else HYPHEN


# By code point. The last item stands for all higher ones, none of which is a separator.
_JOINTS = np.array([_joint(chr(code)) for code in range(0x3002)], np.uint8)


class Pieces(NamedTuple):
    """The pieces that are not separators. Piece `p` is `codes[starts[p]:ends[p]]`.

    A space starts a new word. Word `w` has the pieces from `firsts[w]` to `firsts[w + 1]`, at least one.
    """

    codes: np.ndarray
    starts: np.ndarray
    ends: np.ndarray
    hashes: np.ndarray
    joints: np.ndarray
    places: np.ndarray  # each piece's number among all pieces, separators included
    firsts: np.ndarray

    @classmethod
    def of(cls, morphs: Words, first_morphs: np.ndarray) -> "Pieces":
        """From what `Words.pieces` returns."""
        return cls(morphs.codes, *_without_separators(morphs.codes, morphs.starts, first_morphs, _JOINTS))

    def take(self, words: np.ndarray) -> "Pieces":
        starts, ends = self.firsts[words], self.firsts[words + 1]
        chosen = places_in(starts, ends)
        return Pieces._make(
            [self.codes, *(column[chosen] for column in self[1:-1]), offsets_of(ends - starts)]
        )

    @property
    def lengths(self) -> np.ndarray:
        return self.ends - self.starts

    @property
    def word_count(self) -> int:
        return len(self.firsts) - 1

    @property
    def word_numbers(self) -> np.ndarray:
        return np.repeat(np.arange(self.word_count), np.diff(self.firsts))

    @property
    def positions(self) -> np.ndarray:
        """For each piece, 1 if it starts its word plus 2 if it ends it."""
        positions = np.zeros(len(self.starts), np.int64)
        positions[self.firsts[:-1]] = 1
        positions[self.firsts[1:] - 1] += 2
        return positions


@kernel
def _without_separators(
    codes: np.ndarray, offsets: np.ndarray, first_morphs: np.ndarray, joint_of: np.ndarray
) -> tuple[np.ndarray, ...]:
    size = len(offsets) - 1
    starts, ends, places = np.empty(size, np.int64), np.empty(size, np.int64), np.empty(size, np.int64)
    hashes, joints, firsts = np.empty(size, np.uint64), np.empty(size, np.int64), np.empty(size + 1, np.int64)
    count = words = 0
    for word in range(len(first_morphs) - 1):
        joint = SPACE
        for place in range(first_morphs[word], first_morphs[word + 1]):
            hashed, kind = EMPTY_HASH, SPACE
            for at in range(offsets[place], offsets[place + 1]):
                hashed = extend_hash(hashed, codes[at])
                kind = min(kind, joint_of[min(codes[at], len(joint_of) - 1)])
            if kind != NOTHING:
                joint = max(joint, kind)
                continue
            firsts[words] = count
            words += joint == SPACE
            starts[count], ends[count], places[count] = offsets[place], offsets[place + 1], place
            hashes[count], joints[count] = hashed, joint
            count += 1
            joint = NOTHING
    firsts[words] = count
    return starts[:count], ends[:count], hashes[:count], joints[:count], places[:count], firsts[: words + 1]
