"""The forms that candidate edits would give, as hashes, without building any string."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...compiled import kernel
from ...data.schema import FORM_JOINER
from ...text.batch import EMPTY_HASH, Words, extend_hash, offsets_of
from ..edits import Edit
from ..pieces import Pieces

# The rows of an outcome: the form; its first morpheme (lavoro in lavoro+are); the word up to and with
# that morpheme (unhappy in un+happi+ness); the form's length; its last two letters.
FORM, HEAD, STEM, SIZE, LAST_LETTERS = range(5)
_JOINER = ord(FORM_JOINER)


class Speller(NamedTuple):
    """A list of edits in arrays. Their case is left out."""

    first_splices: np.ndarray  # of each edit
    splices: np.ndarray  # rows of (back, dropped)
    added: np.ndarray  # the letters that all splices put in
    added_starts: np.ndarray

    @classmethod
    def of(cls, edits: Sequence[Edit]) -> "Speller":
        splices = [splice for edit in edits for splice in edit.splices]
        added = Words.of([letters for _, _, letters in splices])
        return cls(
            offsets_of(np.array([len(edit.splices) for edit in edits])),
            np.array([splice[:2] for splice in splices], np.int64).reshape(-1, 2),
            added.codes,
            added.starts,
        )

    def outcomes(self, pieces: Pieces, offsets: np.ndarray, edits: np.ndarray) -> np.ndarray:
        """A column for each of `edits`, of which those from offsets[p] on apply to piece p."""
        word_starts = pieces.starts[pieces.firsts[pieces.word_numbers]]
        return _outcomes(pieces.codes, word_starts, pieces.starts, pieces.ends, offsets, edits, *self)


@kernel
def _outcomes(
    codes: np.ndarray,
    word_starts: np.ndarray,
    starts: np.ndarray,
    ends: np.ndarray,
    offsets: np.ndarray,
    edits: np.ndarray,
    first_splices: np.ndarray,
    splices: np.ndarray,
    added: np.ndarray,
    added_starts: np.ndarray,
) -> np.ndarray:
    outcomes = np.empty((LAST_LETTERS + 1, len(edits)), np.uint64)
    form = np.empty(len(codes) + len(added), np.uint32)
    for piece in range(len(starts)):
        opening = EMPTY_HASH
        for at in range(word_starts[piece], starts[piece]):
            opening = extend_hash(opening, codes[at])
        for candidate in range(offsets[piece], offsets[piece + 1]):
            size, done = 0, starts[piece]
            for splice in range(first_splices[edits[candidate]], first_splices[edits[candidate] + 1]):
                while done < ends[piece] - splices[splice, 0]:
                    form[size] = codes[done]
                    size, done = size + 1, done + 1
                for at in range(added_starts[splice], added_starts[splice + 1]):
                    form[size] = added[at]
                    size += 1
                done += splices[splice, 1]
            for at in range(done, ends[piece]):
                form[size] = codes[at]
                size += 1

            whole, head, stem, in_head = EMPTY_HASH, EMPTY_HASH, opening, True
            for at in range(size):
                whole = extend_hash(whole, form[at])
                in_head &= form[at] != _JOINER
                if in_head:
                    head, stem = whole, extend_hash(stem, form[at])
            outcomes[FORM, candidate], outcomes[HEAD, candidate] = whole, head
            outcomes[STEM, candidate], outcomes[SIZE, candidate] = stem, size
            ending = EMPTY_HASH
            for at in range(max(size - 2, 0), size):
                ending = extend_hash(ending, form[at])
            outcomes[LAST_LETTERS, candidate] = ending
    return outcomes
