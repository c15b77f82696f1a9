"""A compiled cache of rendered chunks. A chunk is a space, a line end, or the bytes between those.

Nearly all the chunks of a long text have come before. This holds them without a Python object for each.
"""

import numpy as np

from ..compiled import kernel
from ..text.batch import EMPTY_HASH, extend_hash

MAX_CHUNKS = 1 << 20
MAX_BYTES = 24 << 20

_SPACE, _LINE_END = b" \n"


class ChunkTable:
    """Chunk `n` is `keys[key_ends[n - 1]:key_ends[n]]`, counting from 1. Its rendering is kept likewise.

    A chunk gets its number at once and its rendering later, so that other processes can work on that.
    """

    def __init__(self) -> None:
        # Pages that are never written take no memory.
        self._keys, self._values = np.empty(MAX_BYTES, np.uint8), np.empty(MAX_BYTES, np.uint8)
        self._allocate(MAX_CHUNKS)

    def _allocate(self, count: int) -> None:
        self._slots = np.zeros(1 << (2 * count - 1).bit_length(), np.uint32)
        self._key_ends, self._value_ends = np.zeros(count + 1, np.int32), np.zeros(count + 1, np.int64)
        self._numbered = self._rendered = 0

    def has_room_for(self, block: bytes) -> bool:
        size = int(self._key_ends[self._numbered]) + int(self._value_ends[self._rendered]) + len(block)
        return size <= MAX_BYTES and self._numbered + _most_chunks(block) <= MAX_CHUNKS

    def make_room_for(self, block: bytes) -> None:
        """Forget all chunks. The arrays are kept, as new ones would fragment the memory."""
        self._slots[:] = self._numbered = self._rendered = 0
        self._keys = _at_least(self._keys, len(block))
        if _most_chunks(block) >= len(self._key_ends):
            self._allocate(_most_chunks(block))

    def number(self, block: bytes) -> tuple[np.ndarray, bytes, np.ndarray]:
        """The number of each chunk of `block`; then the new chunks in a row, and the offsets of those."""
        first, text = self._numbered, np.frombuffer(block, np.uint8)
        numbers, self._numbered = _number(text, self._slots, self._keys, self._key_ends, first)
        ends = self._key_ends[first : self._numbered + 1]
        return numbers, self._keys[ends[0] : ends[-1]].tobytes(), ends - ends[0]

    def learn(self, renderings: bytes, offsets: np.ndarray) -> None:
        """Take the renderings of the new chunks, block after block."""
        ends = self._value_ends[self._rendered] + offsets
        self._values = _at_least(self._values, ends[-1])
        self._values[ends[0] : ends[-1]] = np.frombuffer(renderings, np.uint8)
        self._value_ends[self._rendered : self._rendered + len(ends)] = ends
        self._rendered += len(ends) - 1

    def spell(self, numbers: np.ndarray) -> np.ndarray:
        """The renderings of these chunks in a row."""
        return _spell(numbers, self._values, self._value_ends)


def _at_least(array: np.ndarray, size: int) -> np.ndarray:
    return array if size <= len(array) else np.resize(array, size)


def _most_chunks(block: bytes) -> int:
    """A bound on its different chunks. Only 256 can have one byte, and the others have a space after them."""
    return len(block) // 3 + 257


@kernel
def _number(
    text: np.ndarray, slots: np.ndarray, keys: np.ndarray, key_ends: np.ndarray, count: int
) -> tuple[np.ndarray, int]:
    starts, hashes = _find_chunks(text)
    numbers, mask = np.empty(len(hashes), np.uint32), len(slots) - 1
    for chunk in range(len(hashes)):
        start, size, slot = starts[chunk], starts[chunk + 1] - starts[chunk], np.int64(hashes[chunk]) & mask
        while slots[slot]:
            first, same = key_ends[slots[slot] - 1], 0
            if key_ends[slots[slot]] - first == size:
                while same < size and keys[first + same] == text[start + same]:
                    same += 1
            if same == size:
                break
            slot = (slot + 1) & mask
        if not slots[slot]:
            for at in range(size):
                keys[key_ends[count] + at] = text[start + at]
            count += 1
            slots[slot], key_ends[count] = count, key_ends[count - 1] + size
        numbers[chunk] = slots[slot]
    return numbers, count


@kernel
def _find_chunks(text: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Where each chunk starts (then the text's end), and its hash. The loop has no branch to mispredict."""
    starts, hashes = np.empty(len(text) + 1, np.int32), np.empty(len(text) + 1, np.uint64)
    count, hashed, after_space = 0, EMPTY_HASH, True
    for at, byte in enumerate(text):
        is_space = (byte == _SPACE) | (byte == _LINE_END)
        opens = is_space | after_space
        starts[count] = at
        count += opens
        hashes[count] = hashed = extend_hash(EMPTY_HASH if opens else hashed, byte)
        after_space = is_space
    starts[count] = len(text)
    return starts[: count + 1], hashes[1 : count + 1]


@kernel
def _spell(numbers: np.ndarray, values: np.ndarray, value_ends: np.ndarray) -> np.ndarray:
    size = 0
    for number in numbers:
        size += value_ends[number] - value_ends[number - 1]
    text, size = np.empty(size, np.uint8), 0
    for number in numbers:
        for at in range(np.uint64(value_ends[number - 1]), np.uint64(value_ends[number])):
            text[np.uint64(size)] = values[at]
            size += 1
    return text
