"""Sums over all readings of one word. Training and cutting both go through here."""

from typing import NamedTuple

import numpy as np

from ...compiled import inline, kernel
from ...text.batch import EMPTY_HASH, extend_hash

PREFIX, ROOT, SUFFIX, EDGE = range(4)  # the three kinds of morph, and the start or end of a word
KINDS = 3
LONGEST_MORPH = 24
# That longer words are built on a word hardly shows that it has no parts, so it keeps this much of its count.
WHOLE_SHARE = 0.04


class Grammar(NamedTuple):
    """A morph m of kind k weighs (count[m, k] + novelty[k] * spelling(m)) * by_length[len(m), k]."""

    keys: np.ndarray  # a hash table of morphs, with 0 in its free slots
    counts: np.ndarray  # [slot, kind]
    bigrams: np.ndarray  # [letter, next letter], which give spelling(m); letter 0 is the edge of a morph
    novelty: np.ndarray  # [kind]
    by_length: np.ndarray  # [length, kind]
    transitions: np.ndarray  # [kind, next kind]


class Chart(NamedTuple):
    """Room to work in. Spans are indexed [start, length]."""

    keys: np.ndarray
    spellings: np.ndarray
    weights: np.ndarray  # [start, length, kind]
    shares: np.ndarray  # [start, length, kind]: the probability that the word has this morph
    closed: np.ndarray  # [place, kind]: the weight of all up to here, if a morph of this kind ends here
    opened: np.ndarray  # [place, kind]: the same, if one starts here
    rest: np.ndarray  # [place, kind]: the weight of all from here on, over that of all readings


def empty_chart(longest_word: int) -> Chart:
    spans, places = (longest_word, LONGEST_MORPH + 1), (longest_word + 1, KINDS)
    shapes = (spans, (*spans, KINDS), (*spans, KINDS), places, places, places)
    return Chart(np.zeros(spans, np.uint64), *map(np.zeros, shapes))


@inline
def _slot_of(keys: np.ndarray, key: np.uint64) -> int:
    """Where `key` is, or the free slot where it would go."""
    slot = np.int64(((key >> np.uint64(32)) * np.uint64(len(keys))) >> np.uint64(32))
    while keys[slot] != key and keys[slot] != 0:
        slot = slot + 1 if slot + 1 < len(keys) else 0
    return slot


@kernel
def hash_table(keys: np.ndarray, counts: np.ndarray, size: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """`size` slots, more than there are keys: each slot's key, its summed counts, and each row's slot."""
    table, sums = np.zeros(size, np.uint64), np.zeros((size, KINDS), np.float32)
    slots = np.empty(len(keys), np.int64)
    for row in range(len(keys)):
        slot = slots[row] = _slot_of(table, keys[row])
        table[slot] = keys[row]
        for kind in range(KINDS):
            sums[slot, kind] += counts[row, kind]
    return table, sums, slots


@kernel
def look_up_spans(codes: np.ndarray, letters: np.ndarray, grammar: Grammar, chart: Chart) -> None:
    """Note each span's key and the probability of its spelling, and put its counts in `weights`."""
    keys, counts, bigrams = grammar.keys, grammar.counts, grammar.bigrams
    span_keys, spellings, weights = chart.keys, chart.spellings, chart.weights
    for start in range(len(codes)):
        key, spelling, before = EMPTY_HASH, 1.0, 0
        for length in range(1, min(len(codes) - start, LONGEST_MORPH) + 1):
            letter = letters[start + length - 1]
            key = extend_hash(key, codes[start + length - 1])
            spelling, before = spelling * bigrams[before, letter], letter
            span_keys[start, length], spellings[start, length] = key, spelling * bigrams[letter, 0]
            slot = _slot_of(keys, key)
            for kind in range(KINDS):
                weights[start, length, kind] = counts[slot, kind]


@kernel
def sum_readings(gap_weights: np.ndarray, grammar: Grammar, chart: Chart) -> float:
    """Turn counts into weights and shares, and return the weight of all readings. With j = i + length:

    closed[j, k] = gap_weights[j] * sum over i of opened[i, k] * weights[i, length, k]
    opened[j, k] = sum over h of closed[j, h] * transitions[h, k]
    """
    n, transitions = len(gap_weights), grammar.transitions
    novelty, by_length = grammar.novelty, grammar.by_length
    _, spellings, weights, shares, closed, opened, rest = chart
    if n <= LONGEST_MORPH:
        weights[0, n, ROOT] *= WHOLE_SHARE
    for kind in range(KINDS):
        opened[0, kind] = transitions[EDGE, kind]
    for end in range(1, n + 1):
        gap = gap_weights[end] if end < n else 1.0
        prefix = root = suffix = 0.0
        for length in range(1, min(end, LONGEST_MORPH) + 1):
            start = end - length
            for kind in range(KINDS):
                count = weights[start, length, kind] + novelty[kind] * spellings[start, length]
                weights[start, length, kind] = count * by_length[length, kind]
            prefix += opened[start, PREFIX] * weights[start, length, PREFIX]
            root += opened[start, ROOT] * weights[start, length, ROOT]
            suffix += opened[start, SUFFIX] * weights[start, length, SUFFIX]
        closed[end, PREFIX], closed[end, ROOT], closed[end, SUFFIX] = gap * prefix, gap * root, gap * suffix
        for kind in range(KINDS):
            opened[end, kind] = _entering(closed, end, transitions, kind)
    total = _entering(closed, n, transitions, EDGE)
    # A freak of some hundred letters can leave the range of a float. All its shares are then 0.
    if not 1e-290 < total < 1e290:
        closed[:], opened[:], shares[:], rest[:] = 0, 0, 0, 0
        return 1.0
    rest[:n] = 0
    for end in range(n, 0, -1):
        for kind in range(KINDS):
            if end == n:
                after = transitions[kind, EDGE] / total
            else:
                after = 0.0
                for following in range(KINDS):
                    after += gap_weights[end] * transitions[kind, following] * rest[end, following]
            for length in range(1, min(end, LONGEST_MORPH) + 1):
                onward = weights[end - length, length, kind] * after
                rest[end - length, kind] += onward
                shares[end - length, length, kind] = opened[end - length, kind] * onward
    return total


@inline
def _entering(closed: np.ndarray, place: int, transitions: np.ndarray, kind: int) -> float:
    return (
        closed[place, PREFIX] * transitions[PREFIX, kind]
        + closed[place, ROOT] * transitions[ROOT, kind]
        + closed[place, SUFFIX] * transitions[SUFFIX, kind]
    )
