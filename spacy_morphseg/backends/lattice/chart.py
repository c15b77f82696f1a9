"""The scores of one word's possible morphs, and the sums and maxima over its paths.

A path runs from gap 1 to gap `last`. Each of its morphs has a state, and its score is

    for each morph (i, j, s):  spans[i, j, s] + spans[i, j, ANY] + gaps[i, STARTS + s] + gaps[j, ENDS + s]
    for each cut g between the states p and s:  gaps[g, CUT] + transitions[p, s]
"""

from functools import partial
from typing import NamedTuple

import numpy as np

from ...compiled import kernel

# Passing a chart to a kernel costs as much as scoring a word, unless the call is inlined.
word_kernel = partial(kernel, fastmath=True, forceinline=True)

PREFIX, ROOT, SUFFIX = range(3)
STATES = 3
ANY = STATES
STARTS, ENDS, CUT = 0, STATES, 2 * STATES
GAP_SCORES = CUT + 1

IMPOSSIBLE = np.float32(-1e20)
# A term that lies this far below the largest of a sum is left out of it.
_NEGLIGIBLE = np.float32(-10)


class Chart(NamedTuple):
    spans: np.ndarray
    gaps: np.ndarray
    transitions: np.ndarray


class Sums(NamedTuple):
    """The forward algorithm's tables."""

    entering: np.ndarray  # [i, s]: the log sum of the paths up to gap i that go on with state s
    leaving: np.ndarray  # [j, s]: that of the paths whose morph of state s ends at gap j
    start_shares: np.ndarray  # [j, s, i]: the share of `leaving[j, s]` whose last morph starts at gap i
    state_shares: np.ndarray  # [i, s, p]: the share of `entering[i, s]` that comes from state p


def new_chart(longest: int, transitions: np.ndarray) -> Chart:
    """For marked words of up to `longest` places, with a margin that scoring may write to."""
    size = longest + 4
    spans, gaps = np.zeros((size, size, STATES + 1), np.float32), np.zeros((size, GAP_SCORES), np.float32)
    return Chart(spans, gaps, transitions)


def new_sums(longest: int) -> Sums:
    shapes = (longest, STATES), (longest, STATES), (longest, STATES, longest), (longest, STATES, STATES)
    return Sums(*(np.zeros(shape, np.float32) for shape in shapes))


@word_kernel
def best_path(chart: Chart, last: int, sums: Sums, cuts: np.ndarray, first: int) -> None:
    """Viterbi: set `cuts[first + g]` for each gap g at which a morph of the best path starts."""
    spans, gaps, transitions = chart
    entering, leaving = sums.entering, sums.leaving
    for state in range(STATES):
        entering[1, state] = gaps[1, STARTS + state]
    for end in range(2, last + 1):
        prefix = root = suffix = IMPOSSIBLE
        for start in range(1, end):
            shared = spans[start, end, ANY]
            prefix = max(prefix, entering[start, PREFIX] + spans[start, end, PREFIX] + shared)
            root = max(root, entering[start, ROOT] + spans[start, end, ROOT] + shared)
            suffix = max(suffix, entering[start, SUFFIX] + spans[start, end, SUFFIX] + shared)
        leaving[end, PREFIX] = prefix = prefix + gaps[end, ENDS + PREFIX]
        leaving[end, ROOT] = root = root + gaps[end, ENDS + ROOT]
        leaving[end, SUFFIX] = suffix = suffix + gaps[end, ENDS + SUFFIX]
        for state in range(STATES):
            best = max(prefix + transitions[PREFIX, state], root + transitions[ROOT, state])
            best = max(best, suffix + transitions[SUFFIX, state])
            entering[end, state] = best + gaps[end, CUT] + gaps[end, STARTS + state]

    # Finding the best choices again on the way back is quicker than noting them all on the way there.
    end, following = last, -1
    while end > 1:
        best, state = IMPOSSIBLE, ROOT
        for other in range(STATES):
            score = leaving[end, other] + (transitions[other, following] if following >= 0 else np.float32(0))
            if score > best:
                best, state = score, other
        best, chosen = IMPOSSIBLE, 1
        for start in range(1, end):
            score = entering[start, state] + spans[start, end, state] + spans[start, end, ANY]
            if score > best:
                best, chosen = score, start
        cuts[first + chosen] = True
        end, following = chosen, state


@word_kernel
def _log_sum(terms: np.ndarray, row: int, column: int, first: int, stop: int) -> np.float32:
    """log sum exp of `terms[row, column, first:stop]`, each of which is replaced by its share of the sum."""
    top = IMPOSSIBLE
    for at in range(first, stop):
        top = max(top, terms[row, column, at])
    total = np.float32(0)
    for at in range(first, stop):
        below = terms[row, column, at] - top
        share = np.float32(0) if below < _NEGLIGIBLE or top <= IMPOSSIBLE else np.exp(below)
        terms[row, column, at] = share
        total += share
    if total <= 1:
        return top
    for at in range(first, stop):
        terms[row, column, at] /= total
    return top + np.log(total)


@word_kernel
def sum_paths(chart: Chart, last: int, sums: Sums) -> np.float32:
    """The forward algorithm: the log of the sum of exp(score) over all paths."""
    spans, gaps, transitions = chart
    entering, leaving, start_shares, state_shares = sums
    for state in range(STATES):
        entering[1, state] = gaps[1, STARTS + state]
    for end in range(2, last + 1):
        for state in range(STATES):
            for start in range(1, end):
                morph = spans[start, end, state] + spans[start, end, ANY]
                start_shares[end, state, start] = entering[start, state] + morph
            leaving[end, state] = _log_sum(start_shares, end, state, 1, end) + gaps[end, ENDS + state]
        if end < last:
            for state in range(STATES):
                for before in range(STATES):
                    state_shares[end, state, before] = leaving[end, before] + transitions[before, state]
                arriving = _log_sum(state_shares, end, state, 0, STATES)
                entering[end, state] = arriving + gaps[end, CUT] + gaps[end, STARTS + state]
    for before in range(STATES):
        state_shares[last, 0, before] = leaving[last, before]
    return _log_sum(state_shares, last, 0, 0, STATES)


@word_kernel
def add_expectations(sums: Sums, last: int, weight: float, counts: Chart) -> None:
    """After `sum_paths`, which it undoes: add `weight` times the probability that a path uses each score."""
    spans, gaps, transitions = counts
    starting, _, start_shares, state_shares = sums
    starting[: last + 1] = 0
    starting[last, 0] = weight
    for end in range(last, 1, -1):
        for state in range(STATES):
            ending = np.float32(0)
            for following in range(STATES):
                flow = starting[end, following] * state_shares[end, following, state]
                ending += flow
                if end < last:
                    transitions[state, following] += flow
                    gaps[end, CUT] += flow
            if ending == 0:
                continue
            gaps[end, ENDS + state] += ending
            for start in range(1, end):
                flow = ending * start_shares[end, state, start]
                starting[start, state] += flow
                spans[start, end, state] += flow
                spans[start, end, ANY] += flow
                gaps[start, STARTS + state] += flow


@word_kernel
def fill_spans(spans: np.ndarray, last: int, value: float) -> None:
    for start in range(last + 2):
        for end in range(last + 2):
            for column in range(STATES + 1):
                spans[start, end, column] = value
