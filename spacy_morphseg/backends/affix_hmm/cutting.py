"""How likely a boundary is at each gap: between a word's morphs, and inside those that have parts."""

import numpy as np

from ...compiled import inline, kernel
from .chart import (
    EDGE,
    KINDS,
    LONGEST_MORPH,
    PREFIX,
    ROOT,
    SUFFIX,
    Chart,
    Grammar,
    look_up_spans,
    sum_readings,
)

_LEAST_SHARE = 0.02
# How much more a root and a suffix weigh as one piece than a new root of that spelling would.
_WHOLE_ROOT = 50.0
_WHOLE_SUFFIX = 10.0
_LAST_LETTER_OFF = 0.1


@kernel
def boundary_shares(
    codes: np.ndarray,
    letters: np.ndarray,
    starts: np.ndarray,
    gap_weights: np.ndarray,
    grammar: Grammar,
    chart: Chart,
) -> np.ndarray:
    boundaries = np.zeros(len(codes), np.float32)
    opened, rest, shares = chart.opened, chart.rest, chart.shares
    for word in range(len(starts) - 1):
        first, end = starts[word], starts[word + 1]
        look_up_spans(codes[first:end], letters[first:end], grammar, chart)
        sum_readings(gap_weights[first:end], grammar, chart)
        for at in range(1, end - first):
            for kind in range(KINDS):
                boundaries[first + at] += opened[at, kind] * rest[at, kind]
        # In this order a morph comes before its parts, which may have parts too.
        for start in range(end - first - 1):
            if start and boundaries[first + start] <= _LEAST_SHARE:
                continue
            for length in range(min(end - first - start, LONGEST_MORPH), 1, -1):
                for kind in range(ROOT, SUFFIX + 1):
                    if shares[start, length, kind] > _LEAST_SHARE:
                        _divide(
                            start, length, kind, boundaries[first:end], gap_weights[first:end], grammar, chart
                        )
    return boundaries


@inline
def _divide(
    start: int,
    length: int,
    kind: int,
    boundaries: np.ndarray,
    gap_weights: np.ndarray,
    grammar: Grammar,
    chart: Chart,
) -> None:
    """Hand a morph's share on to the pairs of morphs that spell it, as far as they beat its bare letters.

    A frequent stem or run of suffixes is learnt as one morph, and its count says nothing about its parts.
    """
    weights, shares, steps = chart.weights, chart.shares, grammar.transitions
    total = grammar.novelty[ROOT] * chart.spellings[start, length] * grammar.by_length[length, kind]
    total *= _WHOLE_ROOT if kind == ROOT else _WHOLE_SUFFIX
    for is_summed in (False, True):
        for left in range(1, length):
            at, right = start + left, length - left
            suffixed = weights[start, left, kind] * weights[at, right, SUFFIX]
            compound = prefixed = 0.0
            if kind == ROOT:
                suffixed *= steps[ROOT, SUFFIX]
                compound = weights[start, left, ROOT] * steps[ROOT, ROOT] * weights[at, right, ROOT]
                prefixed = weights[start, left, PREFIX] * steps[EDGE, PREFIX] * weights[at, right, ROOT]
            elif right == 1:
                suffixed *= _LAST_LETTER_OFF
            if is_summed:
                unit = shares[start, length, kind] * gap_weights[at] / total
                boundaries[at] += unit * (suffixed + compound + prefixed)
                shares[start, left, kind] += unit * (suffixed + compound)
                shares[at, right, SUFFIX] += unit * suffixed
                shares[at, right, ROOT] += unit * (compound + prefixed)
            else:
                total += gap_weights[at] * (suffixed + compound + prefixed)
