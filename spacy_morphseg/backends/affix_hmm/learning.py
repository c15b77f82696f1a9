"""Expectation maximisation in which each word is read by the counts of all the others.

Plain EM would make each word a morph of its own. Left out of the counts, a word has to be explained.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...compiled import kernel
from ...progress import track
from ...text.batch import Words
from .chart import EDGE, KINDS, LONGEST_MORPH, ROOT, Chart, Grammar, empty_chart, look_up_spans, sum_readings
from .counts import K, Counts, common_letters, summed

_WORDS_AT_ONCE = 4096


class Uses(NamedTuple):
    """The spans that may be morphs, word by word, with the probability of each kind."""

    starts: np.ndarray
    lengths: np.ndarray
    keys: np.ndarray
    shares: np.ndarray


def learn(words: Words, gap_weights: np.ndarray, iterations: int) -> Counts:
    """At first each word is one root, and any string may be an affix."""
    nothing = np.zeros((0, KINDS), np.float32)
    transitions = len(words) * np.array([[0, 0.1*K["t0"], 0, 0], [0.02, 0.05, 0.6, 0.4], [0.01, 0.02, 0.15, 0.6], [0.1*K["t0"], 0.9, 0, 0]])
    counts = Counts(common_letters(words.codes), np.zeros(0, np.uint64), nothing, nothing, transitions)
    letters, chart = counts.number_letters(words.codes), empty_chart(words.lengths.max())
    rows = np.flatnonzero(words.lengths <= LONGEST_MORPH)
    shares = np.zeros((len(rows), KINDS), np.float32)
    shares[:, ROOT] = 1
    uses = Uses(words.starts[rows], words.lengths[rows].astype(np.uint8), words.hashes()[rows], shares)
    counts = _recounted(counts, uses, letters)
    for iteration in track(range(iterations), "Finding morphs"):
        grammar = counts.grammar(K["aS"] if iteration else K["first"] * len(words) / 5e4)
        transitions, parts = np.zeros((KINDS + 1, KINDS + 1)), []
        for first in range(0, len(words), _WORDS_AT_ONCE):
            starts = words.starts[first : first + _WORDS_AT_ONCE + 1]
            parts.append(_read(words.codes, letters, starts, gap_weights, grammar, chart, uses, transitions, K["keep"], float(K["dS"])))
        uses = Uses(*map(np.concatenate, zip(*parts, strict=True)))
        counts = _recounted(replace(counts, transitions=transitions.astype(np.float32)), uses, letters)
    return counts


def _recounted(counts: Counts, uses: Uses, letters: np.ndarray) -> Counts:
    keys, sums, slots = summed(uses.keys, uses.shares, len(uses.keys) * 5 // 4 + 1)
    # A root is spelt once, however many words use it.
    spelt = uses.shares[:, ROOT] / np.maximum(sums[slots, ROOT], 1)
    size, ends = len(counts.letters) + 2, uses.starts + uses.lengths
    opening = np.bincount(uses.starts, spelt, len(letters))
    closing = np.bincount(ends - 1, spelt, len(letters))
    going_on = np.maximum(np.cumsum(opening - closing)[:-1], 0)
    pairs = letters[:-1].astype(np.int64) * size + letters[1:]
    bigrams = np.bincount(pairs, going_on, size * size).reshape(size, size).astype(np.float32)
    bigrams[0], bigrams[:, 0] = np.bincount(letters, opening, size), np.bincount(letters, closing, size)
    taken = np.flatnonzero(keys)
    return replace(counts, keys=keys[taken], morphs=sums[taken], bigrams=bigrams)


@kernel
def _read(
    codes: np.ndarray,
    letters: np.ndarray,
    starts: np.ndarray,
    gap_weights: np.ndarray,
    grammar: Grammar,
    chart: Chart,
    old: Uses,
    transitions: np.ndarray,
    keep, discount,
) -> Uses:
    """The words' new uses, each word with its `old` ones left out. Adds to the counts of `transitions`."""
    room = (starts[-1] - starts[0]) * LONGEST_MORPH
    new = Uses(
        np.empty(room, np.int64), np.empty(room, np.uint8), np.empty(room, np.uint64), np.empty((room, KINDS), np.float32)
    )
    weights, shares = chart.weights, chart.shares
    used, own = 0, np.searchsorted(old.starts, starts[0])
    for word in range(len(starts) - 1):
        first, end = starts[word], starts[word + 1]
        look_up_spans(codes[first:end], letters[first:end], grammar, chart)
        while own < len(old.starts) and old.starts[own] < end:
            start, length = old.starts[own] - first, old.lengths[own]
            for kind in range(KINDS):
                weights[start, length, kind] = max(weights[start, length, kind] - old.shares[own, kind], 0.0)
            own += 1
        for start in range(end - first):
            for length in range(1, min(end - first - start, 6) + 1):
                weights[start, length, 0] = max(weights[start, length, 0] - discount, 0.0)
                weights[start, length, 2] = max(weights[start, length, 2] - discount, 0.0)
        total = sum_readings(gap_weights[first:end], grammar, chart)
        if total == np.inf:
            continue
        for kind in range(KINDS):
            transitions[EDGE, kind] += chart.opened[0, kind] * chart.rest[0, kind]
            transitions[kind, EDGE] += chart.closed[end - first, kind] * grammar.transitions[kind, EDGE] / total
            for at in range(1, end - first):
                for after in range(KINDS):
                    step = grammar.transitions[kind, after]
                    transitions[kind, after] += chart.closed[at, kind] * step * chart.rest[at, after]
        for start in range(end - first):
            for length in range(1, min(end - first - start, LONGEST_MORPH) + 1):
                if shares[start, length, 0] + shares[start, length, 1] + shares[start, length, 2] > keep:
                    new.starts[used], new.lengths[used] = first + start, length
                    new.keys[used] = chart.keys[start, length]
                    for kind in range(KINDS):
                        new.shares[used, kind] = shares[start, length, kind]
                    used += 1
    return Uses(new.starts[:used].copy(), new.lengths[:used].copy(), new.keys[:used].copy(), new.shares[:used].copy())
