"""Many strings in one flat array, which is what kernels read."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from typing import Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from ..compiled import inline, kernel

T = TypeVar("T")

# One flag per letter of a batch: True (the paper's B) where a boundary stands in front of the letter.
Cuts = NDArray[np.bool_]

EMPTY_HASH = np.uint64(0xCBF29CE484222325)
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


class Words:
    """A batch of strings. Word `i` is the code points `codes[starts[i]:starts[i + 1]]`."""

    def __init__(self, codes: NDArray[np.uint32], starts: NDArray[np.int64]) -> None:
        self.codes = codes
        self.starts = starts

    @classmethod
    def of(cls, strings: Sequence[str]) -> Self:
        return cls(
            encode("".join(strings)), offsets_of(np.fromiter(map(len, strings), np.int64, len(strings)))
        )

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __iter__(self) -> Iterator[str]:
        return iter(self.strings)

    @cached_property
    def strings(self) -> list[str]:
        # Splitting at a mark is several times faster than slicing, but needs a mark that no word holds.
        if len(self) and self.codes.all():
            return decode(_with_nuls(self.codes, self.starts)).split("\0")
        text = decode(self.codes)
        return [text[start:end] for start, end in pairwise(self.starts.tolist())]

    @cached_property
    def lengths(self) -> NDArray[np.int64]:
        return np.diff(self.starts)

    def hashes(self) -> NDArray[np.uint64]:
        return hash_spans(self.codes, self.starts[:-1], self.starts[1:])

    def word_at(self, places: np.ndarray) -> NDArray[np.int64]:
        """The number of the word that holds each of these places in `codes`."""
        return np.searchsorted(self.starts, places, side="right") - 1

    def letters_of(self, rows: np.ndarray) -> NDArray[np.int64]:
        """The places in `codes` of the letters of the words numbered `rows`."""
        return places_in(self.starts[rows], self.starts[rows + 1])

    def take(self, rows: np.ndarray) -> "Words":
        return Words(self.codes[self.letters_of(rows)], offsets_of(self.lengths[rows]))

    def cuts_at(self, positions: Iterable[Iterable[int]]) -> Cuts:
        """Flags from each word's cut positions: [(2,)] for the batch ["goes"] is LLBL."""
        cuts = np.zeros(len(self.codes), np.bool_)
        starts = self.starts[:-1].tolist()
        cuts[[start + at for start, row in zip(starts, positions, strict=True) for at in row]] = True
        return cuts

    def pieces(self, cuts: Cuts) -> tuple["Words", NDArray[np.int64]]:
        """All pieces as one batch, and the number of each word's first piece (then their total)."""
        piece_starts, first_pieces = _piece_starts(cuts, self.starts)
        return Words(self.codes, piece_starts), first_pieces

    def split(self, cuts: Cuts) -> list[tuple[str, ...]]:
        """Each word as the tuple of its pieces."""
        pieces, first_pieces = self.pieces(cuts)
        return grouped(pieces.strings, first_pieces)


class CodeTable:
    """A function from a character to a code point, for whole arrays. It is asked once about each."""

    def __init__(self, function: Callable[[str], int]) -> None:
        self.function = function
        self.answers = np.zeros(0x110000, np.uint32)  # 0 until asked

    def look_up(self, codes: NDArray[np.uint32]) -> NDArray[np.uint32]:
        answers = self.answers.take(codes)
        if answers.all():
            return answers
        for code in np.flatnonzero(np.bincount(codes[answers == 0])).tolist():
            self.answers[code] = self.function(chr(code))
        return self.answers.take(codes)


def encode(text: str) -> NDArray[np.uint32]:
    # A bytearray keeps the array writable: numba compiles a kernel a second time for read-only arrays.
    return np.frombuffer(bytearray(text, "utf-32-le", "surrogatepass"), np.uint32)


def decode(codes: NDArray[np.uint32]) -> str:
    return str(codes.tobytes(), "utf-32-le", "surrogatepass")


def offsets_of(lengths: np.ndarray) -> NDArray[np.int64]:
    """Where consecutive slices of these lengths start, and where the last one ends."""
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=offsets[1:])
    return offsets


def places_in(starts: np.ndarray, ends: np.ndarray) -> NDArray[np.int64]:
    """The ranges from each start to its end, one after another."""
    return _ranges(starts.astype(np.int64), (ends - starts).astype(np.int64))


def grouped(items: Iterable[T], offsets: np.ndarray) -> list[tuple[T, ...]]:
    flat = tuple(items)
    return [flat[start:end] for start, end in pairwise(offsets.tolist())]


@inline
def extend_hash(hashed: np.uint64, code: int) -> np.uint64:
    """The hash of a string with one more letter. Stored models hold these hashes, so it is fixed."""
    mixed = (hashed ^ np.uint64(code)) * _MULTIPLIER
    return mixed ^ (mixed >> np.uint64(32))


@kernel
def hash_spans(codes: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    hashes = np.empty(len(starts), np.uint64)
    for span in range(len(starts)):
        hashed = EMPTY_HASH
        for at in range(starts[span], ends[span]):
            hashed = extend_hash(hashed, codes[at])
        hashes[span] = hashed
    return hashes


@kernel
def _ranges(starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    places, count = np.empty(np.maximum(lengths, 0).sum(), np.int64), 0
    for span in range(len(starts)):
        for step in range(lengths[span]):
            places[count] = starts[span] + step
            count += 1
    return places


@kernel
def _piece_starts(cuts: np.ndarray, starts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    piece_starts = np.empty(len(cuts) + 1, np.int64)
    first_pieces = np.empty(len(starts), np.int64)
    count = 0
    for word in range(len(starts) - 1):
        first_pieces[word] = count
        for at in range(starts[word], starts[word + 1]):
            piece_starts[count] = at
            count += cuts[at] | (at == starts[word])
    first_pieces[-1] = count
    piece_starts[count] = len(cuts)
    return piece_starts[: count + 1], first_pieces


@kernel
def _with_nuls(codes: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """The words with a NUL between each two."""
    marked = np.zeros(len(codes) + len(starts) - 2, np.uint32)
    for word in range(len(starts) - 1):
        for at in range(starts[word], starts[word + 1]):
            marked[at + word] = codes[at]
    return marked
