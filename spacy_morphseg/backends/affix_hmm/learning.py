"""Expectation maximisation in which each word is read by the counts of all the others.

Plain EM would make each word a morph of its own. Left out of the counts, a word has to be explained.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...compiled import inline, kernel
from ...progress import track
from ...text.batch import Words
from .chart import (
    EDGE,
    KINDS,
    LONGEST_MORPH,
    ROOT,
    Chart,
    Grammar,
    empty_chart,
    hash_table,
    look_up_spans,
    span_lengths,
    sum_readings,
)
from .counts import Counts, common_letters, number_letters
from .grammar import USUAL_TRANSITIONS, make_grammar, pruned

# For each word of the list, the weight of roots not yet counted, and of such affixes in the first round.
_NEW_ROOTS = 1.5
_FIRST_AFFIXES = 1.0
_ROUNDS_WITHOUT_BIGRAMS = 2
_LEAST_SHARE = 1e-4
_WORDS_AT_ONCE = 1024


class Uses(NamedTuple):
    """The spans that may be morphs, word by word, with the probability of each kind."""

    starts: np.ndarray
    lengths: np.ndarray
    keys: np.ndarray
    shares: np.ndarray


def learn(words: Words, gap_weights: np.ndarray, iterations: int) -> Counts:
    """At first each word is one root, and any string may be an affix."""
    uses, alphabet = _whole_words(words), common_letters(words.codes)
    transitions = len(words) * USUAL_TRANSITIONS
    letters = number_letters(words.codes, alphabet)
    counts = _counted(uses, transitions, alphabet, letters)
    for iteration in track(range(iterations), "Finding morphs"):
        if iteration < _ROUNDS_WITHOUT_BIGRAMS:
            counts = _without_bigrams(counts)
        grammar = make_grammar(counts, _NEW_ROOTS, 0.0 if iteration else _FIRST_AFFIXES)
        uses, transitions = _read_all(words, letters, gap_weights, grammar, uses)
        counts = _counted(uses, transitions, alphabet, letters)
    return pruned(counts)


def _whole_words(words: Words) -> Uses:
    rows = np.flatnonzero(words.lengths <= LONGEST_MORPH)
    shares = np.zeros((len(rows), KINDS), np.float32)
    shares[:, ROOT] = 1
    return Uses(words.starts[rows], words.lengths[rows].astype(np.uint8), words.hashes()[rows], shares)


def _without_bigrams(counts: Counts) -> Counts:
    """Whole words' bigrams explain their endings too well: where no stem is a word, nothing is cut."""
    firsts, seconds = counts.bigrams.sum(axis=1), counts.bigrams.sum(axis=0)
    return replace(counts, bigrams=np.outer(firsts, seconds / max(seconds.sum(), 1)))


def _counted(uses: Uses, transitions: np.ndarray, alphabet: np.ndarray, letters: np.ndarray) -> Counts:
    keys, morphs, slots = hash_table(uses.keys, uses.shares, len(uses.keys) * 5 // 4 + 1)
    # A root is spelt once, however many words use it.
    spelt = uses.shares[:, ROOT] / np.maximum(morphs[slots, ROOT], 1)
    opening = np.bincount(uses.starts, spelt, len(letters))
    closing = np.bincount(uses.starts + uses.lengths - 1, spelt, len(letters))
    going_on = np.maximum(np.cumsum(opening - closing)[:-1], 0)
    size = len(alphabet) + 2
    pairs = letters[:-1].astype(np.int64) * size + letters[1:]
    bigrams = np.bincount(pairs, going_on, size * size).reshape(size, size).astype(np.float32)
    bigrams[0], bigrams[:, 0] = np.bincount(letters, opening, size), np.bincount(letters, closing, size)
    taken = np.flatnonzero(keys)
    return Counts(alphabet, keys[taken], morphs[taken], bigrams, transitions.astype(np.float32))


def _read_all(
    words: Words, letters: np.ndarray, gap_weights: np.ndarray, grammar: Grammar, old: Uses
) -> tuple[Uses, np.ndarray]:
    """The expectation step: the new uses, and the counts of transitions."""
    chart, transitions = empty_chart(words.lengths.max()), np.zeros_like(grammar.transitions)
    blocks = [words.starts[at : at + _WORDS_AT_ONCE + 1] for at in range(0, len(words), _WORDS_AT_ONCE)]
    most_spans = LONGEST_MORPH * max(starts[-1] - starts[0] for starts in blocks)
    room, found = Uses(*(np.empty((most_spans, *part.shape[1:]), part.dtype) for part in old)), []
    for starts in blocks:
        own = np.searchsorted(old.starts, starts[0])
        used = _read(words.codes, letters, starts, gap_weights, grammar, chart, old, own, room, transitions)
        found.append([part[:used].copy() for part in room])
    return Uses(*map(np.concatenate, zip(*found, strict=True))), transitions


@kernel
def _read(
    codes: np.ndarray,
    letters: np.ndarray,
    starts: np.ndarray,
    gap_weights: np.ndarray,
    grammar: Grammar,
    chart: Chart,
    old: Uses,
    own: int,
    new: Uses,
    transitions: np.ndarray,
) -> int:
    """Write the words' `new` uses and return their number. Their `old` ones start at row `own`."""
    weights, shares, used = chart.weights, chart.shares, 0
    for word in range(len(starts) - 1):
        first, end = starts[word], starts[word + 1]
        look_up_spans(codes[first:end], letters[first:end], grammar, chart)
        while own < len(old.starts) and old.starts[own] < end:
            start, length = old.starts[own] - first, old.lengths[own]
            for kind in range(KINDS):
                weights[start, length, kind] = max(weights[start, length, kind] - old.shares[own, kind], 0.0)
            own += 1
        total = sum_readings(gap_weights[first:end], grammar, chart)
        _count_transitions(gap_weights[first:end], total, grammar.transitions, chart, transitions)
        for start in range(end - first):
            for length in span_lengths(end - first - start):
                share = 0.0
                for kind in range(KINDS):
                    new.shares[used, kind] = shares[start, length, kind]
                    share += shares[start, length, kind]
                new.starts[used], new.lengths[used] = first + start, length
                new.keys[used] = chart.keys[start, length]
                used += share > _LEAST_SHARE
    return used


@inline
def _count_transitions(
    gap_weights: np.ndarray, total: float, steps: np.ndarray, chart: Chart, counts: np.ndarray
) -> None:
    opened, closed, rest, n = chart.opened, chart.closed, chart.rest, len(gap_weights)
    for kind in range(KINDS):
        counts[EDGE, kind] += opened[0, kind] * rest[0, kind]
        counts[kind, EDGE] += closed[n, kind] * steps[kind, EDGE] / total
        for at in range(1, n):
            for following in range(KINDS):
                counts[kind, following] += (
                    closed[at, kind] * gap_weights[at] * steps[kind, following] * rest[at, following]
                )
