"""From a model's weights to a word's chart. Training and decoding both score words here."""

import numpy as np

from ...compiled import inline
from .chart import ANY, CUT, ENDS, GAP_SCORES, PREFIX, ROOT, STARTS, STATES, SUFFIX, Chart, word_kernel
from .strings import Matches

# A string has a weight for each role that it can play in a word.
OPENS = 0  # + state: a morph starts where the string starts
CLOSES = 3  # + state: a morph ends where the string ends
MORPH = 6  # + state: the string is a morph
CUT_AFTER = 8  # + 1, 2 or 3: there is a cut after that many of its letters
CUT_BEFORE = 11  # + 1 or 2: there is a cut before that many last letters
LETTER_AND_MORPH = 14
MORPH_AND_LETTER = 15
ROLES = 16

_LENGTHS = 14  # longer morphs share a weight
SHAPES = 4 * _LENGTHS


@inline
def shape_of(start: int, end: int, last: int) -> int:
    """A number for a morph's length, and whether it opens and closes the word."""
    return 4 * (min(end - start, _LENGTHS) - 1) + 2 * (start == 1) + (end == last)


@inline
def reset_span(shapes: np.ndarray, start: int, end: int, last: int, spans: np.ndarray) -> None:
    for state in range(STATES):
        spans[start, end, state] = shapes[shape_of(start, end, last), state]
    spans[start, end, ANY] = 0


@word_kernel
def score_strings(
    weights: np.ndarray, shapes: np.ndarray, matches: Matches, first: int, last: int, chart: Chart
) -> None:
    """Start the chart of the word at place `first`. A role that a string is too short for weighs 0."""
    rows, offsets = matches
    spans, gaps, _ = chart
    for gap in range(1, last + 1):
        for column in range(GAP_SCORES):
            gaps[gap, column] = 0
        for start in range(1, gap):
            reset_span(shapes, start, gap, last, spans)
    for start in range(last + 1):
        prefix = root = suffix = one = two = three = np.float32(0)
        end = np.uint32(start)
        for row in rows[offsets[first + start] : offsets[first + start + 1]]:
            before, end = end, np.uint32(end + 1)
            prefix += weights[row, OPENS + PREFIX]
            root += weights[row, OPENS + ROOT]
            suffix += weights[row, OPENS + SUFFIX]
            one += weights[row, CUT_AFTER + 1]
            two += weights[row, CUT_AFTER + 2]
            three += weights[row, CUT_AFTER + 3]
            for state in range(STATES):
                gaps[end, ENDS + state] += weights[row, CLOSES + state]
                spans[start, end, state] += weights[row, MORPH + state]
            gaps[before, CUT] += weights[row, CUT_BEFORE + 1]
            gaps[before - 1, CUT] += weights[row, CUT_BEFORE + 2]
            spans[start + 1, end, ANY] += weights[row, LETTER_AND_MORPH]
            spans[start, before, ANY] += weights[row, MORPH_AND_LETTER]
        gaps[start, STARTS + PREFIX] += prefix
        gaps[start, STARTS + ROOT] += root
        gaps[start, STARTS + SUFFIX] += suffix
        gaps[start + 1, CUT] += one
        gaps[start + 2, CUT] += two
        gaps[start + 3, CUT] += three
