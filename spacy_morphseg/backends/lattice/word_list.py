"""What a raw word list says about the gaps and the parts of any word.

A head is a string that begins listed words, and a tail one that ends them. Each has a row of small numbers.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from ...compiled import inline, kernel
from ...text.batch import EMPTY_HASH, Words, extend_hash
from .strings import ABSENT, StringTable, collect, most_important, row_of

HEAD_MEASURES, TAIL_MEASURES = 10, 6
# A constant; the heads and tails at a gap and its two neighbours; the whole word and its rest as heads.
EVIDENCE = 1 + 5 * HEAD_MEASURES + 3 * TAIL_MEASURES
_STEPS = 6  # per unit of a measure, all of which lie between 0 and about 20
_SHORT = 3  # any string of up to this many letters is a word in some list


@dataclass(frozen=True)
class WordList:
    heads: StringTable
    head_measures: np.ndarray
    tails: StringTable
    tail_measures: np.ndarray

    def evidence(self, words: Words) -> np.ndarray:
        """For each place of the marked `words`, the measures of the gap in front of it."""
        tables = self.heads.slots, self.head_measures, self.tails.slots, self.tail_measures
        return _evidence(*tables, words.codes, words.starts)


@dataclass(frozen=True)
class _Side:
    """All heads of a list, or all tails."""

    keys: np.ndarray
    rows: np.ndarray  # for each letter of the list, the head that ends with it
    parents: np.ndarray
    lengths: np.ndarray
    fame: np.ndarray  # the log frequency of the head as a word, or 0
    words: np.ndarray  # how many words have it

    @classmethod
    def of(cls, words: Words, fame: np.ndarray) -> Self:
        depths = np.zeros(len(words.codes), np.int32)
        depths[words.starts[:-1]] = words.lengths
        keys, matches = collect(words, depths)
        lengths, own_fame = np.zeros(len(keys), np.int16), np.zeros(len(keys), np.float32)
        lengths[matches.rows] = matches.lengths()
        own_fame[matches.rows[words.starts[1:] - 1]] = fame
        return cls(keys, matches.rows, matches.parents(), lengths, own_fame, np.bincount(matches.rows))

    def branching(self) -> np.ndarray:
        return np.bincount(self.parents, minlength=len(self.keys))

    def entropy(self) -> np.ndarray:
        """Of the next letter."""
        shares = np.maximum(self.words, 1) / np.maximum(self.words[self.parents], self.words.clip(1))
        return np.bincount(self.parents, -shares * np.log2(shares), len(self.keys))

    def best(self, rows: np.ndarray, values: np.ndarray) -> np.ndarray:
        best = np.zeros(len(self.keys), np.float32)
        np.maximum.at(best, rows, values)
        return best


def _reversed(words: Words) -> Words:
    return Words(words.codes[::-1].copy(), words.starts[-1] - words.starts[::-1])


def _fame(counts: Mapping[str, float]) -> np.ndarray:
    """Ranks make all lists alike. Equal counts share one, unless the order is all that the list tells."""
    values = -np.fromiter(counts.values(), np.float64)
    ranks = np.searchsorted(values, values, "right") if values[0] < values[-1] else np.arange(len(values)) + 1
    return (np.log2(len(values) / ranks) + 2).astype(np.float32)


def measure_list(
    counts: Mapping[str, float], lexicon: Words, cuts: np.ndarray, limit: int | None
) -> tuple[WordList, np.ndarray]:
    """At most `limit` heads and half as many tails, and the heads' lengths. `cuts` are the lexicon's."""
    words, fame = Words.of(list(counts)), _fame(counts)
    heads, tails = _Side.of(words, fame), _Side.of(_reversed(words), fame[::-1])
    gaps = np.delete(np.arange(len(words.codes)), words.starts[:-1])
    lefts, rights = heads.rows[gaps - 1].astype(np.int64), tails.rows[::-1][gaps].astype(np.int64)

    def over_tails(values: np.ndarray) -> np.ndarray:
        """For each head, the sum over the tails that complete it to a word."""
        return np.bincount(lefts, values[rights], len(heads.keys))

    def over_heads(values: np.ndarray) -> np.ndarray:
        return np.bincount(rights, values[lefts], len(tails.keys))

    endings = _tail_rows(StringTable(tails.keys).slots, lexicon.codes, lexicon.starts)
    seen = np.bincount(endings, minlength=len(tails.keys))
    # One example is discounted, as it may be the very word that training asks about.
    is_suffix = np.maximum(np.bincount(endings, cuts, len(seen)) - 1, 0) / (seen + 1)
    long_heads, long_tails = heads.lengths > _SHORT, tails.lengths > _SHORT
    follows_word = over_heads(long_heads & (heads.fame > 0)) / (over_heads(long_heads) + 2)
    precedes_word = over_tails(long_tails & (tails.fame > 0)) / (over_tails(long_tails) + 2)
    suffixes, entropy = over_tails(is_suffix), heads.entropy()
    longer_heads, longer_tails = heads.words - (heads.fame > 0), tails.words - (tails.fame > 0)
    next_fame = heads.best(heads.parents, heads.fame)
    top_fame = heads.best(heads.rows, np.repeat(fame, words.lengths))
    head_measures = [
        _log(longer_heads),
        heads.fame,
        next_fame,
        3 * _log(heads.branching()),
        top_fame,
        3 * _log(suffixes),
        16 * precedes_word,
        3 * _log(over_tails(follows_word * (tails.words > 20))),
        4 * entropy,
        16 * suffixes / (over_tails(seen > 1) + 1),
    ]
    tail_measures = [
        _log(longer_tails),
        3 * _log(tails.branching()),
        16 * follows_word,
        4 * over_heads(_log(suffixes)) / (longer_tails + 1),
        4 * over_heads(entropy) / (longer_tails + 1),
        tails.fame,
    ]
    # A head that one word alone has tells nothing, unless it is that word or nearly so.
    kept_heads = _kept(heads, (heads.words > 1) | (heads.fame > 0) | (next_fame > 0), top_fame, limit)
    kept_tails = _kept(tails, (tails.words > 1) | (tails.fame > 0), tails.fame, limit and limit // 2)
    word_list = WordList(
        StringTable(heads.keys[kept_heads]),
        _in_bytes(head_measures, kept_heads),
        StringTable(tails.keys[kept_tails]),
        _in_bytes(tail_measures, kept_tails),
    )
    return word_list, heads.lengths[kept_heads]


def _log(counts: np.ndarray) -> np.ndarray:
    return np.log2(1 + np.maximum(counts, 0), dtype=np.float32)


def _kept(side: _Side, telling: np.ndarray, fame: np.ndarray, limit: int | None) -> np.ndarray:
    importance = np.minimum(8 * (fame + 2 * _log(side.words)), 255).astype(np.uint8)
    return most_important(importance * telling, limit)


def _in_bytes(measures: list[np.ndarray], rows: np.ndarray) -> np.ndarray:
    columns = [np.clip(np.rint(_STEPS * measure[rows]), 0, 127).astype(np.int8) for measure in measures]
    table = np.stack(columns, axis=1)
    table[ABSENT] = 0
    return table


def head_traits(measures: np.ndarray, lengths: np.ndarray) -> list[list[np.ndarray]]:
    """For each head, the combinations of digits from 0 to 7 that have a weight when it is a morph."""
    count, fame, next_fame, _, top_fame, suffixes, precedes, _, entropy, suffix_share = measures.T
    length = np.clip(lengths - 1, 0, 7)

    def digit(measure: np.ndarray, width: int) -> np.ndarray:
        return np.clip(-(-measure // width), 0, 7)

    return [
        [digit(fame, 12), length],
        [digit(next_fame, 12), length],
        [digit(suffixes, 9), length],
        [digit(entropy, 12), length],
        [digit(count, 9), length],
        [digit(fame, 18), digit(suffixes, 12)],
        [digit(top_fame - fame, 9), digit(fame, 24)],
        [digit(suffix_share, 12), digit(count, 12)],
        [digit(precedes, 12), digit(count, 12)],
    ]


@kernel
def _tail_rows(slots: np.ndarray, codes: np.ndarray, starts: np.ndarray) -> np.ndarray:
    rows = np.zeros(len(codes), np.uint32)
    for word in range(len(starts) - 1):
        hashed = EMPTY_HASH
        for at in range(starts[word + 1] - 2, starts[word], -1):
            hashed = extend_hash(hashed, codes[at])
            rows[at] = row_of(slots, hashed)
    return rows


@inline
def _copy(measures: np.ndarray, row: int, count: int, evidence: np.ndarray, gap: int, column: int) -> int:
    for measure in range(count):
        evidence[gap, column + measure] = measures[row, measure]
    return column + count


@kernel
def _evidence(
    head_slots: np.ndarray,
    head_measures: np.ndarray,
    tail_slots: np.ndarray,
    tail_measures: np.ndarray,
    codes: np.ndarray,
    starts: np.ndarray,
) -> np.ndarray:
    tails = _tail_rows(tail_slots, codes, starts)
    heads, rests = np.zeros(len(codes), np.uint32), np.zeros(len(codes), np.uint32)
    for word in range(len(starts) - 1):
        first, last = starts[word] + 1, starts[word + 1] - 1
        head = EMPTY_HASH
        for gap in range(first + 1, last + 1):
            head, rest = extend_hash(head, codes[gap - 1]), EMPTY_HASH
            for at in range(gap, last):
                rest = extend_hash(rest, codes[at])
            heads[gap], rests[gap] = row_of(head_slots, head), row_of(head_slots, rest)
    evidence = np.zeros((len(codes), EVIDENCE), np.int8)
    for word in range(len(starts) - 1):
        first, last = starts[word] + 1, starts[word + 1] - 1
        for gap in range(first + 1, last):
            evidence[gap, 0] = column = 1
            for near in range(gap - 1, gap + 2):
                column = _copy(head_measures, heads[near], HEAD_MEASURES, evidence, gap, column)
                column = _copy(tail_measures, tails[near], TAIL_MEASURES, evidence, gap, column)
            column = _copy(head_measures, heads[last], HEAD_MEASURES, evidence, gap, column)
            _copy(head_measures, rests[gap], HEAD_MEASURES, evidence, gap, column)
    return evidence
