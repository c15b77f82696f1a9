"""Tables of strings, kept as hashes, and the search for all of them in a batch of words."""

from typing import NamedTuple

import numpy as np

from ...compiled import inline, kernel
from ...text.batch import EMPTY_HASH, Cuts, Words, extend_hash, offsets_of

# The row of every string that a table lacks. Its weights are zero.
ABSENT = 0
# Beyond Unicode, so that no word holds them.
_OPENER, _CLOSER = 0x110000, 0x110001
_HOT_ROWS = 8192
_LONGEST = 32  # no longer string is looked for, so that memory is linear in the length of a word
_HALF = np.uint64(32)


class Matches(NamedTuple):
    """The string of `k` letters from place `p` on has the row `rows[offsets[p] + k - 1]`.

    The strings of a place end in front of the first one that the table lacks.
    """

    rows: np.ndarray
    offsets: np.ndarray

    def parents(self) -> np.ndarray:
        """For each row, the row of its string without the last letter."""
        parents = np.zeros(self.rows.max(initial=ABSENT) + 1, np.uint32)
        parents[self.rows[1:]] = self.rows[:-1]
        parents[self.rows[self.offsets[:-1][np.diff(self.offsets) > 0]]] = ABSENT
        return parents

    def lengths(self) -> np.ndarray:
        firsts = np.repeat(self.offsets[:-1].astype(np.int32), np.diff(self.offsets))
        return np.arange(1, len(self.rows) + 1, dtype=np.int32) - firsts


class StringTable:
    """Row `r` belongs to the string whose 32-bit hash is `keys[r]`."""

    def __init__(self, keys: np.ndarray) -> None:
        self.keys = keys
        self.slots = _empty_slots(len(keys))
        _insert(self.slots, keys[1:], True)

    def __len__(self) -> int:
        return len(self.keys)

    def find(self, words: Words) -> Matches:
        return Matches(*_find(self.slots, words.codes, words.starts))


def marked(words: Words) -> Words:
    """Each word between two edge marks, so that its gaps are numbered from 1 to its length + 1."""
    return Words(_mark(words.codes, words.starts), words.starts + 2 * np.arange(len(words.starts)))


def marked_cuts(words: Words, cuts: Cuts) -> Cuts:
    """The flags of the cuts inside `words`, along the places of the marked words."""
    flags = _mark(cuts.astype(np.uint32), words.starts) == 1
    flags[words.starts[:-1] + 2 * np.arange(len(words)) + 1] = False
    return flags


def collect(words: Words, depths: np.ndarray) -> tuple[np.ndarray, Matches]:
    """The keys of the different strings of up to `depths[p]` letters from each place `p`, and their rows."""
    offsets = offsets_of(depths)
    found = _keys(words.codes, offsets)
    rows = _insert(_empty_slots(len(found) // 2), found, False)
    keys = np.zeros(rows.max(initial=ABSENT) + 1, np.uint32)
    keys[rows] = found
    return keys, Matches(rows, offsets)


def inherited(importance: np.ndarray, parents: np.ndarray) -> np.ndarray:
    """A search reaches a string only through its parent, which therefore matters at least as much."""
    importance = importance.copy()
    rows = np.arange(len(parents))
    while len(rows := rows[importance[rows] > importance[parents[rows]]]):
        np.maximum.at(importance, parents[rows], importance[rows])
        rows = parents[rows]
    return importance


def most_important(importance: np.ndarray, limit: int | None = None) -> np.ndarray:
    """ABSENT and then the rows of any importance, the greatest first. Of equals, a parent comes first."""
    rows = np.flatnonzero(importance[1:]) + 1
    return np.append(ABSENT, rows[np.argsort(importance.max() - importance[rows], kind="stable")])[:limit]


def storage_order(keys: np.ndarray) -> np.ndarray:
    """The first rows stay together for the processor's cache. The rest go by key, which compresses them."""
    return np.append(np.arange(len(keys[:_HOT_ROWS])), _HOT_ROWS + np.argsort(keys[_HOT_ROWS:]))


def _empty_slots(count: int) -> np.ndarray:
    return np.zeros(1 << (2 * count + 1).bit_length(), np.uint64)


@inline
def _slot_of(slots: np.ndarray, key: np.uint64) -> np.uint64:
    """A slot holds a key in its upper half and a row in its lower half, or is 0."""
    mask = np.uint64(len(slots) - 1)
    slot = key & mask
    while (slots[slot] >> _HALF != key) & (slots[slot] != 0):
        slot = (slot + np.uint64(1)) & mask
    return slot


@inline
def row_of(slots: np.ndarray, hashed: np.uint64) -> np.uint32:
    return np.uint32(slots[_slot_of(slots, hashed >> _HALF)])


@kernel
def _insert(slots: np.ndarray, keys: np.ndarray, count_repeats: bool) -> np.ndarray:
    rows = np.empty(len(keys), np.uint32)
    count = 0
    for at in range(len(keys)):
        key = np.uint64(keys[at])
        slot = _slot_of(slots, key)
        if slots[slot] == 0 or count_repeats:
            count += 1
            slots[slot] = key << _HALF | np.uint64(count)
        rows[at] = slots[slot]
    return rows


@kernel
def _keys(codes: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    keys = np.empty(offsets[-1], np.uint32)
    for place in range(len(codes)):
        hashed = EMPTY_HASH
        for step in range(offsets[place + 1] - offsets[place]):
            hashed = extend_hash(hashed, codes[place + step])
            keys[offsets[place] + step] = hashed >> _HALF
    return keys


@kernel
def _find(slots: np.ndarray, codes: np.ndarray, starts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    most = 0
    for word in range(len(starts) - 1):
        size = starts[word + 1] - starts[word]
        most += size * min(size // 2 + 1, _LONGEST)
    rows = np.empty(most, np.uint32)
    offsets = np.zeros(len(codes) + 1, np.int64)
    count = 0
    for word in range(len(starts) - 1):
        for place in range(starts[word], starts[word + 1]):
            hashed = EMPTY_HASH
            for at in range(place, min(starts[word + 1], place + _LONGEST)):
                hashed = extend_hash(hashed, codes[at])
                row = row_of(slots, hashed)
                if row == ABSENT:
                    break
                rows[count] = row
                count += 1
            offsets[place + 1] = count
    return rows[:count], offsets


@kernel
def _mark(codes: np.ndarray, starts: np.ndarray) -> np.ndarray:
    marks = np.empty(len(codes) + 2 * (len(starts) - 1), np.uint32)
    for word in range(len(starts) - 1):
        marks[starts[word] + 2 * word] = _OPENER
        for at in range(starts[word], starts[word + 1]):
            marks[at + 2 * word + 1] = codes[at]
        marks[starts[word + 1] + 2 * word + 1] = _CLOSER
    return marks
