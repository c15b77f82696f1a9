"""The measures of a word list's heads and tails: from its spelling, its vectors, and a first model's cuts."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np

from ...text.batch import Cuts, Words
from ..base import Examples
from .strings import ABSENT, StringTable, collect, marked, marked_cuts, most_important, storage_order
from .word_list import WordList, gap_rows

if TYPE_CHECKING:
    from ...data.vectors import Vectors

_STEPS = 2  # per unit of a measure, all of which lie between 0 and about 20
_SHORT = 3  # any string of up to this many letters is a word in some list


class Listing(NamedTuple):
    word_list: WordList
    head_lengths: np.ndarray
    morph_traits: list[list[np.ndarray]]  # for each head, combinations of digits that weigh on it as a morph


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
    counts: Mapping[str, float], vectors: "Vectors | None", lexicon: Examples, limit: int | None
) -> Listing:
    """At most `limit` heads and half as many tails."""
    words, fame = Words.of(list(counts)), _fame(counts)
    heads, tails = _Side.of(words, fame), _Side.of(_reversed(words), fame[::-1])
    gaps = np.delete(np.arange(len(words.codes)), words.starts[:-1])
    lefts, rights = heads.rows[gaps - 1].astype(np.int64), tails.rows[::-1][gaps].astype(np.int64)

    def over_tails(values: np.ndarray) -> np.ndarray:
        """For each head, the sum over the tails that complete it to a word."""
        return np.bincount(lefts, values[rights], len(heads.keys))

    def over_heads(values: np.ndarray) -> np.ndarray:
        return np.bincount(rights, values[lefts], len(tails.keys))

    endings = gap_rows(StringTable(heads.keys[:1]), StringTable(tails.keys), marked(lexicon.words)).right
    seen = np.bincount(endings, minlength=len(tails.keys))
    # One example is discounted, as it may be the very word that training asks about.
    is_suffix = np.maximum(
        np.bincount(endings, marked_cuts(lexicon.words, lexicon.cuts), len(seen)) - 1, 0
    ) / (seen + 1)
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
    if vectors is not None:
        head_measures += _kinship(heads, words, vectors.covering(counts))
    # A head that one word alone has tells nothing, unless it is that word or nearly so.
    kept_heads = _kept(heads, (heads.words > 1) | (heads.fame > 0) | (next_fame > 0), top_fame, limit)
    kept_tails = _kept(tails, (tails.words > 1) | (tails.fame > 0), tails.fame, limit and limit // 2)
    word_list = WordList(
        StringTable(heads.keys[kept_heads]),
        _in_bytes([measure[kept_heads] for measure in head_measures]),
        StringTable(tails.keys[kept_tails]),
        _in_bytes([measure[kept_tails] for measure in tail_measures]),
    )
    lengths = np.clip(heads.lengths[kept_heads] - 1, 0, 7)
    return Listing(word_list, lengths, _morph_traits(word_list.head_measures, lengths))


def _kinship(heads: _Side, words: Words, vectors: "Vectors") -> list[np.ndarray]:
    """How close in meaning a head's commonest word is to its parent, and to a word one letter longer.

    For "corne" these compare "corner" with "corn", and with the commonest of "corns", "corny" and so on.
    """
    count, whole = len(words), heads.rows[words.starts[1:] - 1]
    rows = np.append(vectors.rows_of(words.hashes()), -1)
    own, sibling, commonest = np.full((3, len(heads.keys)), count)
    own[whole] = np.arange(count)
    np.minimum.at(sibling, heads.parents, own)
    np.minimum.at(commonest, heads.rows, np.repeat(np.arange(count), words.lengths))
    cosines = (vectors.row_cosines(rows[commonest], rows[kin[heads.parents]]) for kin in (own, sibling))
    return [
        measure for cosine in cosines for measure in (np.nan_to_num(20 * cosine), 8.0 * np.isfinite(cosine))
    ]


def with_cuts(listing: Listing, words: Words, cuts: Cuts) -> Listing:
    """With further measures, from how a first model cuts the listed `words`.

    Its mistakes on single words cancel out in the sums over all words of a head or a tail.
    """
    old = listing.word_list
    rows, flags = gap_rows(old.heads, old.tails, marked(words)), marked_cuts(words, cuts)
    inside = marked_cuts(words, np.ones_like(cuts))

    def cut_measures(parts: np.ndarray, size: int) -> list[np.ndarray]:
        hits = np.bincount(parts[flags], minlength=size)
        return [16 * hits / (np.bincount(parts[inside], minlength=size) + 1), 2 * _log(hits)]

    morphs = marked(words.pieces(cuts)[0])
    as_morph = np.bincount(
        gap_rows(old.heads, old.tails, morphs).left[morphs.starts[1:] - 1], minlength=len(old.heads)
    )
    anywhere = np.maximum(np.bincount(old.heads.find(words).rows, minlength=len(old.heads)), as_morph)
    heads = _in_bytes([*cut_measures(rows.left, len(old.heads)), 2 * _log(as_morph)])
    tails = _in_bytes(cut_measures(rows.right, len(old.tails)))
    new = replace(
        old,
        head_measures=np.hstack([old.head_measures, heads]),
        tail_measures=np.hstack([old.tail_measures, tails]),
    )
    level = _digit(heads[:, -1], 5)
    traits = [[level, listing.head_lengths], [level, 8 * as_morph // (anywhere + 1)]]
    return Listing(new, listing.head_lengths, listing.morph_traits + traits)


def _log(counts: np.ndarray) -> np.ndarray:
    return np.log2(1 + np.maximum(counts, 0), dtype=np.float32)


def _kept(side: _Side, telling: np.ndarray, fame: np.ndarray, limit: int | None) -> np.ndarray:
    importance = np.minimum(8 * (fame + 2 * _log(side.words)), 255).astype(np.uint8)
    rows = most_important(importance * telling, limit)
    return rows[storage_order(side.keys[rows])]


def _in_bytes(measures: list[np.ndarray]) -> np.ndarray:
    table = np.stack([np.clip(np.rint(_STEPS * one), 0, 127).astype(np.int8) for one in measures], axis=1)
    table[ABSENT] = 0
    return table


def _digit(measure: np.ndarray, width: int) -> np.ndarray:
    """From 0, which only 0 has, to 7."""
    return np.clip(-(-measure // width), 0, 7)


def _morph_traits(measures: np.ndarray, length: np.ndarray) -> list[list[np.ndarray]]:
    count, fame, next_fame, _, top_fame, suffixes, precedes, _, entropy, suffix_share, *_ = measures.T
    return [
        [_digit(fame, 4), length],
        [_digit(next_fame, 4), length],
        [_digit(suffixes, 3), length],
        [_digit(entropy, 4), length],
        [_digit(count, 3), length],
        [_digit(fame, 6), _digit(suffixes, 4)],
        [_digit(top_fame - fame, 3), _digit(fame, 8)],
        [_digit(suffix_share, 4), _digit(count, 4)],
        [_digit(precedes, 4), _digit(count, 4)],
    ]
