"""One pass of Adagrad over a lexicon, up the slope of each word's

    log sum over its right paths of exp(score)  -  log sum over all paths of exp(score + wrong gaps)

The added cost of wrong gaps asks for a margin (Gimpel and Smith's softmax-margin).
"""

from functools import partial
from typing import NamedTuple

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
    Chart,
    Sums,
    add_expectations,
    fill_spans,
    sum_paths,
)
from .lessons import KNOWN_MORPH, KNOWN_STRING, Morphs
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
from .strings import ABSENT, Matches

_ONE = np.float32(1)
_SMALL = np.float32(2e-3)  # a smaller slope is not worth a step


class Weights(NamedTuple):
    strings: np.ndarray  # [row of the lexicon's table, role]
    traits: np.ndarray  # [trait, state]; the first are the shapes
    transitions: np.ndarray
    inputs: np.ndarray  # this and the next are the network's
    outputs: np.ndarray


class Lessons(NamedTuple):
    """The marked words of a lexicon, as all that the model sees of them."""

    starts: np.ndarray
    morphs: Morphs
    strings: Matches
    profiles: np.ndarray  # [without the word or without its family, match of `strings`]
    profile_traits: np.ndarray  # [profile]: its traits
    heads: Matches  # in the word list
    head_traits: np.ndarray  # [row of `heads`]: its traits
    evidence: np.ndarray


class Pace(NamedTuple):
    string_rate: np.float32
    trait_rate: np.float32
    network_rate: np.float32
    string_dropout: np.float32
    unit_dropout: np.float32
    margin: np.float32
    shared: np.float32  # how much of what one state learns about a string the others learn too


class Desk(NamedTuple):
    """Room for the work on one word."""

    chart: Chart
    right: Chart  # the same, but only right morphs are possible
    slopes: Chart
    sums: Sums
    seen: Matches  # the word's strings that are not hidden from it
    traits: np.ndarray  # [i, j]: the number of a span's traits, and then the traits
    known: np.ndarray  # [i, j]: whether other words have the span as a morph
    hidden: np.ndarray  # [gap, unit]
    roles: np.ndarray
    units: np.ndarray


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
    """`squares` holds Adagrad's sums of squared slopes. `noise` is uniform, and read from a new place per word."""
    for turn in range(len(order)):
        word, chances = order[turn], noise[turn * 7919 % (len(noise) // 2) :]
        first = lessons.starts[word]
        last = lessons.starts[word + 1] - first - 1
        _score(weights, lessons, first, last, views[turn], chances, pace, desk)
        if _find_slopes(lessons.morphs, word, last, pace.margin, desk) > 5 * _SMALL:
            _step_traits(weights, squares, last, pace.trait_rate, desk)
            _step_strings(weights.strings, squares.strings, last, pace, desk)
            if len(weights.inputs):
                _step_network(weights, squares, lessons.evidence[first:], last, pace.network_rate, desk)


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
    (rows, offsets), heads, seen, spans = lessons.strings, lessons.heads, desk.seen, desk.chart.spans
    base = offsets[first]
    for place in range(last + 2):
        seen.offsets[place] = offsets[first + place] - base
    for match in range(seen.offsets[last + 1]):
        is_private = (view == 1) & (lessons.profiles[view, base + match] < KNOWN_STRING)
        seen.rows[match] = (
            ABSENT if is_private | (chances[match] < pace.string_dropout) else rows[base + match]
        )
    score_strings(weights.strings, _ONE, weights.traits, seen, 0, last, desk.chart)

    for start in range(1, last):
        for end in range(start + 1, last + 1):
            count, match = 0, offsets[first + start] + end - start - 1
            profile = lessons.profiles[view, match] if match < offsets[first + start + 1] else 0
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

    if len(weights.inputs):
        network, hidden = Network(weights.inputs, weights.outputs), desk.hidden
        for gap in range(2, last):
            for unit in range(hidden.shape[1]):
                hidden[gap, unit] = (
                    IMPOSSIBLE if chances[gap * hidden.shape[1] + unit] < pace.unit_dropout else 0
                )
            score_gap(
                network, lessons.evidence[first + gap], WHITENED_UNIT, hidden[gap], desk.chart.gaps[gap]
            )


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
def _find_slopes(morphs: Morphs, word: int, last: int, margin: float, desk: Desk) -> float:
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
def _step_strings(weights: np.ndarray, squares: np.ndarray, last: int, pace: Pace, desk: Desk) -> None:
    """The mirror of `score_strings`."""
    (rows, offsets), (spans, gaps, _), roles = desk.seen, desk.slopes, desk.roles
    for start in range(last + 1):
        end = start
        for match in range(offsets[start], offsets[start + 1]):
            end += 1
            if rows[match] == ABSENT:
                continue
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
            for role in range(len(roles)):
                _step(weights, squares, rows[match], role, roles[role], pace.string_rate)


@inline
def _step_network(
    weights: Weights, squares: Weights, evidence: np.ndarray, last: int, rate: float, desk: Desk
) -> None:
    gaps, hidden, units = desk.slopes.gaps, desk.hidden, desk.units
    for gap in range(2, last):
        total = np.float32(0)
        for column in range(GAP_SCORES):
            total += abs(gaps[gap, column])
        if total < 5 * _SMALL:
            continue
        units[:] = 0
        for column in range(GAP_SCORES):
            slope = gaps[gap, column]
            for unit in range(len(units)):
                units[unit] += slope * weights.outputs[column, unit] * (hidden[gap, unit] > 0)
                _step(weights.outputs, squares.outputs, column, unit, slope * hidden[gap, unit], rate)
        for measure in range(len(weights.inputs)):
            value = WHITENED_UNIT * evidence[gap, measure]
            for unit in range(len(units)):
                _step(weights.inputs, squares.inputs, measure, unit, value * units[unit], rate)
