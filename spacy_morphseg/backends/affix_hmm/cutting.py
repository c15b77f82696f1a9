"""The probability of a boundary at each gap: between a word's morphs, and inside those that have parts."""

import numpy as np

from ...compiled import kernel
from .chart import LONGEST_MORPH, PREFIX, ROOT, SUFFIX, Chart, Grammar, look_up_spans, sum_readings


@kernel
def boundary_shares(
    codes: np.ndarray, letters: np.ndarray, starts: np.ndarray, gap_weights: np.ndarray, grammar: Grammar, chart: Chart, P
) -> np.ndarray:
    boundaries = np.zeros(len(codes), np.float32)
    for word in range(len(starts) - 1):
        first, end = starts[word], starts[word + 1]
        look_up_spans(codes[first:end], letters[first:end], grammar, chart)
        if sum_readings(gap_weights[first:end], grammar, chart) == np.inf:
            continue
        opened, rest = chart.opened, chart.rest
        for at in range(1, end - first):
            for kind in range(3):
                boundaries[first + at] += opened[at, kind] * rest[at, kind]
        _open_morphs(boundaries[first:end], gap_weights[first:end], grammar, chart, P)
    return boundaries


@kernel
def _open_morphs(boundaries: np.ndarray, gap_weights, grammar: Grammar, chart: Chart, P) -> None:
    n, weights, shares, steps = len(boundaries), chart.weights, chart.shares, grammar.transitions
    ia, inner, sk, e1, is1, irr, ipp, known = P
    for length in range(min(n, LONGEST_MORPH), 1, -1):
        for start in range(n - length + 1):
            for kind in (ROOT, SUFFIX):
                share = shares[start, length, kind]
                if share < 0.02:
                    continue
                spelt = chart.spellings[start, length] * grammar.by_length[length, kind]
                if kind == ROOT:
                    spelt *= grammar.novelty[ROOT]
                    share *= inner * (1 - known * spelt / weights[start, length, ROOT])
                    total = spelt * ia
                else:
                    total = spelt * grammar.novelty[ROOT] / sk
                for turn in range(2):
                    for left in range(1, length):
                        at, right = start + left, length - left
                        if kind == ROOT:
                            a = weights[start, left, ROOT] * steps[ROOT, SUFFIX] * weights[at, right, SUFFIX] * (is1 if right == 1 else 1)
                            b = weights[start, left, ROOT] * steps[ROOT, ROOT] * weights[at, right, ROOT] * irr
                            c = weights[start, left, PREFIX] * steps[3, PREFIX] * weights[at, right, ROOT] * ipp
                        else:
                            a = weights[start, left, SUFFIX] * weights[at, right, SUFFIX] * (e1 if right == 1 else 1)
                            b = c = 0.0
                        if turn == 0:
                            total += (a + b + c) * gap_weights[at]
                        else:
                            unit = share * gap_weights[at] / total
                            boundaries[at] += (a + b + c) * unit
                            shares[start, left, kind] += (a + b) * unit
                            shares[at, right, SUFFIX] += a * unit
                            shares[at, right, ROOT] += (b + c) * unit
