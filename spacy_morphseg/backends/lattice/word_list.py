"""A raw word list as a model keeps it, and its evidence about the gaps of any word.

A head is a string that begins listed words, and a tail one that ends them. Each has a row of measures.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...compiled import inline, kernel
from ...text.batch import EMPTY_HASH, Words, extend_hash
from .strings import StringTable, row_of


class GapRows(NamedTuple):
    """For the gap in front of each place of some marked words, the rows of the word's two parts."""

    left: np.ndarray  # as a head
    right: np.ndarray  # as a tail
    rest: np.ndarray  # the right part as a head


@dataclass(frozen=True)
class WordList:
    heads: StringTable
    head_measures: np.ndarray
    tails: StringTable  # read backwards
    tail_measures: np.ndarray

    @property
    def evidence_size(self) -> int:
        """Rounded up to whole vector registers."""
        return (5 * self.head_measures.shape[1] + 3 * self.tail_measures.shape[1]) // 32 * 32 + 32

    def evidence(self, words: Words) -> np.ndarray:
        """For each place of the marked `words`, the measures of an inner gap in front of it.

        They are a 1, those of the two parts there and at both neighbours, of the whole word, and of the rest.
        """
        evidence = np.zeros((len(words.codes), self.evidence_size), np.int8)
        rows = gap_rows(self.heads, self.tails, words)
        _gather(self.head_measures, self.tail_measures, rows, words.starts, evidence)
        return evidence


def gap_rows(heads: StringTable, tails: StringTable, words: Words) -> GapRows:
    rows = GapRows(*(np.zeros(len(words.codes), np.uint32) for _ in GapRows._fields))
    _look_up(heads.slots, tails.slots, words.codes, words.starts, rows)
    return rows


@kernel
def _look_up(
    heads: np.ndarray, tails: np.ndarray, codes: np.ndarray, starts: np.ndarray, rows: GapRows
) -> None:
    for word in range(len(starts) - 1):
        first, last = starts[word] + 1, starts[word + 1] - 1
        left = right = EMPTY_HASH
        for step in range(last - first):
            left = extend_hash(left, codes[first + step])
            right = extend_hash(right, codes[last - 1 - step])
            rest = EMPTY_HASH
            for at in range(first + step, last):
                rest = extend_hash(rest, codes[at])
            rows.left[first + step + 1] = row_of(heads, left)
            rows.right[last - 1 - step] = row_of(tails, right)
            rows.rest[first + step] = row_of(heads, rest)


@inline
def _copy(measures: np.ndarray, row: int, evidence: np.ndarray, gap: int, column: int) -> int:
    for measure in range(measures.shape[1]):
        evidence[np.uint64(gap), np.uint64(column + measure)] = measures[row, measure]
    return column + measures.shape[1]


@kernel
def _gather(
    heads: np.ndarray, tails: np.ndarray, rows: GapRows, starts: np.ndarray, evidence: np.ndarray
) -> None:
    for word in range(len(starts) - 1):
        first, last = starts[word] + 1, starts[word + 1] - 1
        for gap in range(first + 1, last):
            evidence[gap, 0] = column = 1
            for near in range(gap - 1, gap + 2):
                column = _copy(heads, rows.left[near], evidence, gap, column)
                column = _copy(tails, rows.right[near], evidence, gap, column)
            column = _copy(heads, rows.left[last], evidence, gap, column)
            _copy(heads, rows.rest[gap], evidence, gap, column)
