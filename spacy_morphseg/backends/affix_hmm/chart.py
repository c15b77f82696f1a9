"""Sums over all readings of one word. Training and cutting both go through here."""

from typing import Any, NamedTuple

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
    after: np.ndarray  # [place, kind]: the same, if a morph of this kind ends here


def empty_chart(longest_word: int) -> Chart:
    spans, places = (longest_word, LONGEST_MORPH + 1), (longest_word + 1, KINDS)
    shapes = (spans, (*spans, KINDS), (*spans, KINDS), places, places, places, places)
    return Chart(np.zeros(spans, np.uint64), *map(np.zeros, shapes))


@inline
def _slot_of(keys: np.ndarray, key: np.uint64) -> int:
    """Where `key` is, or the free slot where it would go."""
    slot: Any = np.int64(((key >> np.uint64(32)) * np.uint64(len(keys))) >> np.uint64(32))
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

    closed[j, k] = sum over i of opened[i, k] * weights[i, length, k]
    opened[j, k] = gap_weights[j] * sum over h of closed[j, h] * transitions[h, k]

    `rest` and `after` are the same sums from the word's end.
    """
    n, transitions = len(gap_weights), grammar.transitions
    novelty, by_length = grammar.novelty, grammar.by_length
    _, spellings, weights, shares, closed, opened, rest, after = chart
    if n <= LONGEST_MORPH:
        weights[0, n, ROOT] *= WHOLE_SHARE
    for place in range(n + 1):
        _put(closed, place, (0.0, 0.0, 0.0))
    for start in range(n):
        entering = _row(transitions, EDGE)
        if start:
            entering = _stepped(_row(closed, start), transitions, gap_weights[start])
        _put(opened, start, entering)
        for length in span_lengths(n - start):
            spelling = spellings[start, length]
            for kind in range(KINDS):
                weight = (weights[start, length, kind] + novelty[kind] * spelling) * by_length[length, kind]
                weights[start, length, kind] = weight
                closed[np.uint64(start) + length, kind] += entering[kind] * weight
    total = _dot(_row(closed, n), _row(transitions.T, EDGE))
    # A freak of some hundred letters can leave the range of a float. All its shares are then 0.
    if not 1e-290 < total < 1e290:
        closed[:], opened[:], shares[:], rest[:] = 0, 0, 0, 0
        return 1.0
    for kind in range(KINDS):
        after[n, kind] = transitions[kind, EDGE] / total
    for start in range(n - 1, -1, -1):
        entering, prefix, root, suffix = _row(opened, start), 0.0, 0.0, 0.0
        for length in span_lengths(n - start):
            end = np.uint64(start) + length
            onward = (
                weights[start, length, PREFIX] * after[end, PREFIX],
                weights[start, length, ROOT] * after[end, ROOT],
                weights[start, length, SUFFIX] * after[end, SUFFIX],
            )
            prefix, root, suffix = prefix + onward[PREFIX], root + onward[ROOT], suffix + onward[SUFFIX]
            for kind in range(KINDS):
                shares[start, length, kind] = entering[kind] * onward[kind]
        _put(rest, start, (prefix, root, suffix))
        _put(after, start, _stepped((prefix, root, suffix), transitions.T, gap_weights[start]))
    return total


@inline
def span_lengths(letters_left: int) -> range:
    """Unsigned, which spares each lookup the check for a negative index."""
    return range(np.uint64(1), np.uint64(min(letters_left, LONGEST_MORPH) + 1))


# One weight for each kind. As a tuple it stays in registers.
Triple = tuple[float, float, float]


@inline
def _row(table: np.ndarray, row: int) -> Triple:
    return table[row, PREFIX], table[row, ROOT], table[row, SUFFIX]


@inline
def _put(table: np.ndarray, row: int, values: Triple) -> None:
    table[row, PREFIX], table[row, ROOT], table[row, SUFFIX] = values


@inline
def _dot(first: Triple, second: Triple) -> float:
    return first[PREFIX] * second[PREFIX] + first[ROOT] * second[ROOT] + first[SUFFIX] * second[SUFFIX]


@inline
def _stepped(values: Triple, steps: np.ndarray, scale: float) -> Triple:
    """scale * values @ steps"""
    return (
        scale * _dot(values, _row(steps.T, PREFIX)),
        scale * _dot(values, _row(steps.T, ROOT)),
        scale * _dot(values, _row(steps.T, SUFFIX)),
    )
