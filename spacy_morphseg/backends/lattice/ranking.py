"""The likeliest segmentations of one word, by a beam search over its chart."""

import numpy as np

from .chart import ANY, CUT, ENDS, STARTS, STATES, Chart


def likeliest_cuts(chart: Chart, last: int, count: int) -> list[tuple[int, ...]]:
    """At least the `count` best, in no order. A segmentation's score sums over its morphs' states.

    At each gap the beam keeps the `count` best beginnings for each state that may follow.
    """
    spans, gaps, transitions = chart
    beginnings: list[tuple[int, ...]] = [()]
    starts, entering = np.array([1]), gaps[1:2, STARTS : STARTS + STATES]
    for end in range(2, last):
        leaving = entering + spans[starts, end, :STATES] + spans[starts, end, ANY:] + gaps[end, ENDS:CUT]
        arriving = np.logaddexp.reduce(leaving[:, :, None] + transitions, axis=1)
        kept = np.unique(np.argsort(-arriving, axis=0, kind="stable")[:count])
        beginnings += [(*beginnings[at], end - 1) for at in kept.tolist()]
        starts = np.append(starts, np.full(len(kept), end))
        entering = np.vstack([entering, arriving[kept] + gaps[end, CUT] + gaps[end, STARTS:ENDS]])
    leaving = entering + spans[starts, last, :STATES] + spans[starts, last, ANY:] + gaps[last, ENDS:CUT]
    best = np.argsort(-np.logaddexp.reduce(leaving, axis=1), kind="stable")[:count]
    return [beginnings[at] for at in best.tolist()]
