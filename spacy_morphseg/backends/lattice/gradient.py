"""One pass of Adagrad over a lexicon, up the slope of each word's

    log sum over its right paths of exp(score)  -  log sum over all paths of exp(score + wrong gaps)

The added cost of wrong gaps asks for a margin (Gimpel and Smith's softmax-margin).
"""

from functools import partial

import numpy as np

from ...compiled import inline, kernel
from .chart import (
    ANY,
    CUT,
    ENDS,
    GAP_SCORES,
    IMPOSSIBLE,
    STARTS,
    STATES,
    add_expectations,
    fill_spans,
    sum_paths,
)
from .counting import KNOWN_MORPH, KNOWN_STRING, ODDS_UNIT
from .lessons import Morphs
from .network import WHITENED_UNIT, Network, score_gap
from .scoring import (
    CLOSES,
    CUT_AFTER,
    CUT_BEFORE,
    LETTER_AND_MORPH,
    MORPH,
    MORPH_AND_LETTER,
    OPENS,
    reset_span,
    score_strings,
    shape_of,
)
from .strings import ABSENT
from .workspace import Desk, Lessons, Pace, Weights

_ONE = np.float32(1)
_SMALL = np.float32(2e-3)  # a smaller slope is not worth a step


@partial(kernel, fastmath=True)
def learn(
    weights: Weights,
    squares: Weights,
    lessons: Lessons,
    order: np.ndarray,
    views: np.ndarray,
    noise: np.ndarray,
    pace: Pace,
    desk: Desk,
) -> None:
    """`squares` holds Adagrad's sums of squared slopes. Each word reads the uniform `noise` elsewhere."""
    for turn in range(len(order)):
        word, chances = order[turn], noise[turn * 7919 % (len(noise) // 2) :]
        first = lessons.starts[word]
        last = lessons.starts[word + 1] - first - 1
        _score(weights, lessons, first, last, views[turn], chances, pace, desk)
        if _find_slopes(lessons.morphs, word, last, pace.margin, desk) > 5 * _SMALL:
            _step_traits(weights, squares, last, pace.trait_rate, desk)
            _step_strings(weights, squares, lessons, first, last, views[turn], pace, desk)
            if len(lessons.evidence):
                _step_network(weights, squares, last, pace.network_rate, desk)


@inline
def _score(
    weights: Weights,
    lessons: Lessons,
    first: int,
    last: int,
    view: int,
    chances: np.ndarray,
    pace: Pace,
    desk: Desk,
) -> None:
    """Fill the chart as if the word, or with `view` 1 its family, were not in the lexicon."""
    (rows, offsets), heads, spans = lessons.strings, lessons.heads, desk.chart.spans
    base = offsets[first]
    for place in range(last + 2):
        desk.strings.offsets[place] = offsets[first + place] - base
    for match in range(offsets[first + last + 1] - base):
        is_private = (view == 1) & (lessons.views.profiles[view, base + match] < KNOWN_STRING)
        row, kind = rows[base + match], lessons.kinds[rows[base + match]]
        desk.learning[match] = row = ABSENT if is_private | (chances[match] < pace.string_dropout) else row
        for role in range(len(desk.roles)):
            odds = ODDS_UNIT * lessons.views.odds[view, base + match, role]
            desk.weights[match, role] = weights.strings[row, role] + weights.trust[kind, role] * odds
    score_strings(desk.weights, weights.traits, desk.strings, 0, last, desk.chart)

    for start in range(1, last):
        for end in range(start + 1, last + 1):
            count, match = 0, offsets[first + start] + end - start - 1
            profile = lessons.views.profiles[view, match] if match < offsets[first + start + 1] else 0
            desk.known[start, end] = profile >= KNOWN_MORPH
            if profile < KNOWN_MORPH:
                reset_span(weights.traits, start, end, last, spans)
            if profile >= KNOWN_STRING:
                count = _add_traits(weights.traits, lessons.profile_traits, profile, start, end, count, desk)
            match = heads.offsets[first + start] + end - start - 1
            if match < heads.offsets[first + start + 1]:
                count = _add_traits(
                    weights.traits, lessons.head_traits, heads.rows[match], start, end, count, desk
                )
            desk.traits[start, end, 0] = count

    if len(lessons.evidence):
        network, hidden = Network(weights.inputs, weights.outputs), desk.hidden
        for gap in range(2, last):
            for unit in range(hidden.shape[1]):
                hidden[gap, unit] = (
                    IMPOSSIBLE if chances[gap * hidden.shape[1] + unit] < pace.unit_dropout else 0
                )
            for at in range(desk.measures.shape[1]):
                desk.measures[gap, at] = WHITENED_UNIT * lessons.evidence[first + gap, at]
            score_gap(network, desk.measures[gap], hidden[gap], desk.chart.gaps[gap])


@inline
def _add_traits(
    weights: np.ndarray, traits: np.ndarray, row: int, start: int, end: int, count: int, desk: Desk
) -> int:
    for at in range(traits.shape[1]):
        desk.traits[start, end, count + at + 1] = trait = traits[row, at]
        for state in range(STATES):
            desk.chart.spans[start, end, state] += weights[trait, state]
    return count + traits.shape[1]


@inline
def _find_slopes(morphs: Morphs, word: int, last: int, margin: float, desk: Desk) -> np.float32:
    """How much more the right paths use each score than all paths do. Returns the largest at any gap."""
    chart, right, slopes, sums = desk.chart, desk.right, desk.slopes, desk.sums
    fill_spans(slopes.spans, last, np.float32(0))
    slopes.gaps[: last + 4] = 0
    slopes.transitions[:] = 0
    fill_spans(right.spans, last, IMPOSSIBLE)
    for morph in range(morphs.offsets[word], morphs.offsets[word + 1]):
        start, end, state = morphs.starts[morph], morphs.ends[morph], morphs.states[morph]
        right.spans[start, end, state] = chart.spans[start, end, state]
        right.spans[start, end, ANY] = chart.spans[start, end, ANY]
    sum_paths(right, last, sums)
    add_expectations(sums, last, _ONE, slopes)
    for gap in range(2, last):
        chart.gaps[gap, CUT] += margin * (1 - 2 * slopes.gaps[gap, CUT])
    sum_paths(chart, last, sums)
    add_expectations(sums, last, -_ONE, slopes)
    largest = np.float32(0)
    for gap in range(1, last + 1):
        for column in range(GAP_SCORES):
            largest = max(largest, abs(slopes.gaps[gap, column]))
    return largest


@inline
def _step(weights: np.ndarray, squares: np.ndarray, row: int, column: int, slope: float, rate: float) -> None:
    squares[row, column] += slope * slope
    weights[row, column] += rate * slope / np.sqrt(squares[row, column])


@inline
def _step_traits(weights: Weights, squares: Weights, last: int, rate: float, desk: Desk) -> None:
    spans, _, transitions = desk.slopes
    for before in range(STATES):
        for state in range(STATES):
            _step(weights.transitions, squares.transitions, before, state, transitions[before, state], rate)
    for start in range(1, last):
        for end in range(start + 1, last + 1):
            for state in range(STATES):
                slope = spans[start, end, state]
                if abs(slope) > _SMALL:
                    _step(weights.traits, squares.traits, shape_of(start, end, last), state, slope, rate)
                    for at in range(1, desk.traits[start, end, 0] + 1):
                        _step(weights.traits, squares.traits, desk.traits[start, end, at], state, slope, rate)
            if not desk.known[start, end]:
                for column in range(STATES + 1):
                    spans[start, end, column] = 0


@inline
def _step_strings(
    weights: Weights,
    squares: Weights,
    lessons: Lessons,
    first: int,
    last: int,
    view: int,
    pace: Pace,
    desk: Desk,
) -> None:
    """The mirror of `score_strings`."""
    (rows, offsets), (spans, gaps, _), roles = lessons.strings, desk.slopes, desk.roles
    desk.trust[:] = 0
    for start in range(last + 1):
        end = start
        for match in range(offsets[first + start], offsets[first + start + 1]):
            end += 1
            for state in range(STATES):
                roles[OPENS + state] = gaps[start, STARTS + state] + pace.shared * gaps[start, CUT]
                roles[CLOSES + state] = gaps[end, ENDS + state] + pace.shared * gaps[end, CUT]
                roles[MORPH + state] = spans[start, end, state] + pace.shared * spans[start, end, ANY]
            for step in range(1, 4):
                roles[CUT_AFTER + step] = gaps[start + step, CUT] if start + step < end else 0
            for step in range(1, 3):
                roles[CUT_BEFORE + step] = gaps[end - step, CUT] if end - step > start + 3 else 0
            roles[LETTER_AND_MORPH] = spans[start + 1, end, ANY]
            roles[MORPH_AND_LETTER] = spans[start, end - 1, ANY]
            row, kind = desk.learning[match - offsets[first]], lessons.kinds[rows[match]]
            for role in range(len(roles)):
                desk.trust[kind, role] += roles[role] * ODDS_UNIT * lessons.views.odds[view, match, role]
            if row != ABSENT:
                for role in range(len(roles)):
                    _step(weights.strings, squares.strings, row, role, roles[role], pace.string_rate)
    for kind in range(len(desk.trust)):
        for role in range(len(roles)):
            _step(weights.trust, squares.trust, kind, role, desk.trust[kind, role], pace.trust_rate)


@inline
def _step_network(weights: Weights, squares: Weights, last: int, rate: float, desk: Desk) -> None:
    gaps, hidden, measures = desk.slopes.gaps, desk.hidden, desk.measures
    for gap in range(2, last):
        for unit in range(hidden.shape[1]):
            slope = np.float32(0)
            for column in range(GAP_SCORES):
                slope += gaps[gap, column] * weights.outputs[column, unit]
            if hidden[gap, unit] > 0 and abs(slope) > _SMALL:
                for column in range(GAP_SCORES):
                    _step(
                        weights.outputs,
                        squares.outputs,
                        column,
                        unit,
                        gaps[gap, column] * hidden[gap, unit],
                        rate,
                    )
                for at in range(measures.shape[1]):
                    _step(weights.inputs, squares.inputs, unit, at, slope * measures[gap, at], rate)
