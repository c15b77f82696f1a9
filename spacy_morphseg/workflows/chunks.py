"""A compiled cache of rendered chunks. A chunk is a space, a line end, or the bytes between those.

Nearly all the chunks of a long text have come before. A dict would take ten times the time and the memory.
"""

import numpy as np

from ..compiled import inline, kernel
from ..text.batch import EMPTY_HASH, extend_hash

MAX_CHUNKS = 1 << 20
MAX_BYTES = 24 << 20

_SPACE, _LINE_END = b" \n"


class ChunkTable:
    """Chunk `n` is `keys[key_ends[n - 1]:key_ends[n]]`, counting from 1. Its rendering is kept likewise.

    A chunk gets its number at once and its rendering later, so that other processes can work on that.
    """

    def __init__(self, first_block: bytes = b"") -> None:
        # Each byte could be a chunk. Pages that are never written take no memory.
        room = max(MAX_CHUNKS, len(first_block))
        self._slots = np.zeros(1 << (2 * room - 1).bit_length(), np.uint32)
        self._keys = np.empty(MAX_BYTES + len(first_block), np.uint8)
        self._key_ends, self._value_ends = np.zeros(room + 1, np.uint32), np.zeros(room + 1, np.int64)
        self._values = bytearray()
        self._numbered = self._rendered = 0

    def has_room_for(self, block: bytes) -> bool:
        size = int(self._key_ends[self._numbered]) + len(self._values) + len(block)
        return size <= MAX_BYTES and self._numbered + len(block) <= MAX_CHUNKS

    def number(self, block: bytes) -> tuple[np.ndarray, bytes, np.ndarray]:
        """The number of each chunk of `block`; then the new chunks in a row, and the offsets of those."""
        first, text = self._numbered, np.frombuffer(block, np.uint8)
        numbers, self._numbered = _number(text, self._slots, self._keys, self._key_ends, first)
        ends = self._key_ends[first : self._numbered + 1]
        return numbers, self._keys[ends[0] : ends[-1]].tobytes(), ends - ends[0]

    def learn(self, renderings: bytes, offsets: np.ndarray) -> None:
        """Take the renderings of the new chunks, block after block."""
        self._value_ends[self._rendered : self._rendered + len(offsets)] = len(self._values) + offsets
        self._rendered += len(offsets) - 1
        self._values += renderings

    def spell(self, numbers: np.ndarray) -> np.ndarray:
        """The renderings of these chunks in a row."""
        return _spell(numbers, np.frombuffer(self._values, np.uint8), self._value_ends)


@kernel
def _number(
    text: np.ndarray, slots: np.ndarray, keys: np.ndarray, key_ends: np.ndarray, count: int
) -> tuple[np.ndarray, int]:
    numbers = np.empty(len(text), np.uint32)
    found = start = 0
    while start < len(text):
        end, hashed = start + 1, extend_hash(EMPTY_HASH, text[start])
        while end < len(text) and not _stands_alone(text[start]) and not _stands_alone(text[end]):
            end, hashed = end + 1, extend_hash(hashed, text[end])
        slot = np.int64(hashed) & (len(slots) - 1)
        while slots[slot] and not _is_key(text, start, end, keys, key_ends, slots[slot]):
            slot = (slot + 1) & (len(slots) - 1)
        if not slots[slot]:
            for at in range(start, end):
                keys[key_ends[count] + at - start] = text[at]
            count += 1
            slots[slot], key_ends[count] = count, key_ends[count - 1] + end - start
        numbers[found] = slots[slot]
        found, start = found + 1, end
    return numbers[:found], count


@inline
def _stands_alone(byte: int) -> bool:
    return (byte == _SPACE) | (byte == _LINE_END)


@inline
def _is_key(
    text: np.ndarray, start: int, end: int, keys: np.ndarray, key_ends: np.ndarray, number: int
) -> bool:
    first, at = key_ends[number - 1] - start, start
    if key_ends[number] == first + end:
        while at < end and keys[first + at] == text[at]:
            at += 1
    return at == end


@kernel
def _spell(numbers: np.ndarray, values: np.ndarray, value_ends: np.ndarray) -> np.ndarray:
    size = 0
    for number in numbers:
        size += value_ends[number] - value_ends[number - 1]
    text, size = np.empty(size, np.uint8), 0
    for number in numbers:
        for at in range(value_ends[number - 1], value_ends[number]):
            text[size] = values[at]
            size += 1
    return text
