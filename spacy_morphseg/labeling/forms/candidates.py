"""Which edits are worth weighing for a piece: those seen with it, and with endings like its own."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...compiled import kernel
from .. import contexts as fact
from ..edits import AS_IS, Edit
from ..index import Index
from ..pieces import Pieces

# An edit is filed under the whole piece, and under the first letter that it touches.
_PROPOSERS = fact.Templates(
    [fact.PIECE],
    *([letter, fact.NEXT_LETTER] for letter in fact.ENDING),
)
_MAX_CANDIDATES = 24
_MIN_SHARE = 0.004
# A piece seen this often gets only the edits that it was seen with.
_FAMILIAR = 12
_COUNT_STEPS = np.array([2, 3, 6, _FAMILIAR])
_SHARE_STEPS = np.array([0.01, 0.03, 0.1, 0.3, 0.6, 0.9, 0.999])
# A level numbers a pair of steps: how often the context was seen, and how often with this edit. 0 is never.
_FAMILIAR_LEVEL = 1 + len(_COUNT_STEPS) * (len(_SHARE_STEPS) + 1)


class Candidates(NamedTuple):
    """The edits of piece `p` lie from offsets[p] to offsets[p + 1]. The first is always KEEP."""

    offsets: np.ndarray
    edits: np.ndarray
    levels: np.ndarray  # two for each: how well the whole piece and how well its ending speak for it


class Proposals(NamedTuple):
    """For each context, the edits seen there, with a level that says how often."""

    contexts: Index
    edits: np.ndarray
    levels: np.ndarray

    def candidates(self, pieces: Pieces) -> Candidates:
        found = self.contexts.find(_PROPOSERS.keys(pieces))
        # An ending may not reach a piece's first letter, so that no form comes out empty.
        found[np.arange(len(_PROPOSERS)) >= pieces.lengths[:, None]] = -1
        return Candidates(*_gather(found, self.contexts.keys, self.edits, self.levels))


class Sightings:
    """The edits of a lexicon in their contexts, numbered so that any part of it is quickly counted."""

    def __init__(self, pieces: Pieces, edit_ids: np.ndarray, edits: Sequence[Edit]) -> None:
        keys = _PROPOSERS.keys(pieces)
        reach = np.array(list(map(_reach, edits)))[edit_ids]
        by_ending = np.flatnonzero((reach > 0) & (reach < len(_PROPOSERS)))
        self.pieces = np.append(np.arange(len(keys)), by_ending)
        columns = np.append(np.zeros(len(keys), np.int64), reach[by_ending])
        self.keys = np.unique(keys)
        self.contexts = Index.of(self.keys).find(keys)
        pairs = self.contexts[self.pieces, columns].astype(np.int64) * len(edits) + edit_ids[self.pieces]
        distinct, first, self.pairs = np.unique(pairs, return_index=True, return_inverse=True)
        self.pair_contexts, self.pair_edits = np.divmod(distinct, len(edits))
        self.of_whole_piece = columns[first] == 0

    def proposals(self, chosen: np.ndarray) -> Proposals:
        """What the `chosen` pieces teach."""
        counts = np.bincount(self.pairs[chosen[self.pieces]], minlength=len(self.pair_edits))
        totals = np.bincount(self.contexts[chosen, 0], minlength=len(self.keys))
        # Endings have to speak for unfamiliar pieces, so only those are counted.
        rare = chosen & (totals[self.contexts[:, 0]] < 4 * _FAMILIAR)
        rare_counts = np.bincount(self.pairs[rare[self.pieces]], minlength=len(counts))
        totals += np.bincount(self.contexts[rare, 1:].ravel(), minlength=len(self.keys))
        counts, totals = np.where(self.of_whole_piece, counts, rare_counts), totals[self.pair_contexts]
        shares = counts / np.maximum(totals, 1)
        # That a rare piece is always left as it is follows from its being a known form.
        telling = (self.pair_edits > 0) | (counts < totals) | (totals >= _FAMILIAR)
        kept = np.flatnonzero((shares >= _MIN_SHARE) & telling & (self.of_whole_piece | (counts > 1)))
        kept = kept[np.lexsort((-counts[kept], self.pair_contexts[kept]))]
        levels = np.digitize(totals[kept], _COUNT_STEPS) * (len(_SHARE_STEPS) + 1)
        levels += 1 + np.digitize(shares[kept], _SHARE_STEPS)
        contexts = Index.of(self.keys[self.pair_contexts[kept]])
        return Proposals(contexts, self.pair_edits[kept].astype(np.int32), levels.astype(np.uint8))


def _reach(edit: Edit) -> int:
    """How many letters of the ending an edit is filed under. Capitals are never guessed from an ending."""
    return max(edit.splices[0][0], 1) if edit.splices and edit.case == AS_IS else 0


@kernel
def _gather(
    found: np.ndarray, keys: np.ndarray, edits: np.ndarray, levels: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The fields of Candidates. found[p] holds where each of piece p's contexts starts in `keys`, or -1."""
    offsets = np.zeros(len(found) + 1, np.int64)
    chosen = np.empty(len(found) * _MAX_CANDIDATES, np.int32)
    support = np.empty((len(chosen), 2), np.uint8)
    count = 0
    for piece in range(len(found)):
        first = count
        chosen[first] = support[first, 0] = support[first, 1] = 0
        count += 1
        for column in range(found.shape[1]):
            start = at = found[piece, column]
            while 0 <= at < len(keys) and keys[at] == keys[start] and count - first < _MAX_CANDIDATES:
                place = first
                while place < count and chosen[place] != edits[at]:
                    place += 1
                if place == count:
                    chosen[place], support[place, 0], support[place, 1] = edits[at], 0, 0
                    count += 1
                support[place, min(column, 1)] = levels[at]
                at += 1
            if column == 0 and start >= 0 and levels[start] >= _FAMILIAR_LEVEL:
                break
        offsets[piece + 1] = count
    return offsets, chosen[:count], support[:count]
