"""A trained lattice: its tables, and what it says about words."""

from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from ...compiled import kernel
from ...text.batch import Cuts, Words
from .chart import (
    CUT,
    GAP_SCORES,
    IMPOSSIBLE,
    STATES,
    Chart,
    Sums,
    add_expectations,
    best_path,
    fill_spans,
    new_chart,
    new_sums,
    sum_paths,
    word_kernel,
)
from .network import Network, score_gap
from .scoring import score_strings
from .strings import Matches, StringTable, marked
from .word_list import WordList


class Scores(NamedTuple):
    """The weights that score a word. The first two are bytes."""

    strings: np.ndarray  # [row of the lexicon's table, role]
    heads: np.ndarray  # [head of the word list, state]
    shapes: np.ndarray
    transitions: np.ndarray


class Findings(NamedTuple):
    """What the tables hold about a batch of marked words. Without a word list, the last two are empty."""

    starts: np.ndarray
    strings: Matches
    heads: Matches
    gaps: np.ndarray  # [place, score]: the network's, for the gap in front of the place


@dataclass(frozen=True)
class Model:
    strings: StringTable
    scores: Scores
    word_list: WordList | None
    network: Network
    sharpness: float  # probabilities follow exp(sharpness * score)

    def find(self, words: Words) -> Findings:
        words = marked(words)
        strings = self.strings.find(words)
        if self.word_list is None:
            nothing = Matches(strings.rows[:0], strings.offsets[:0])
            return Findings(words.starts, strings, nothing, np.zeros((0, GAP_SCORES), np.float32))
        gaps = _score_gaps(self.network, self.word_list.evidence(words))
        return Findings(words.starts, strings, self.word_list.heads.find(words), gaps)

    def cut(self, findings: Findings) -> Cuts:
        return _cut(self.scores, findings, *self._room(findings))

    def probabilities(self, findings: Findings, cuts: Cuts) -> np.ndarray:
        """For each word, the probability of exactly these cuts."""
        (chart, sums), (other, _) = self._room(findings), self._room(findings)
        return _probabilities(self.scores, findings, chart, sums, other, self.sharpness, cuts)

    def boundary_probabilities(self, findings: Findings) -> np.ndarray:
        (chart, sums), (other, _) = self._room(findings), self._room(findings)
        return _boundary_probabilities(self.scores, findings, chart, sums, other, self.sharpness)

    def chart(self, findings: Findings, word: int) -> Chart:
        """One word's scores, times the sharpness."""
        chart, _ = self._room(findings)
        _sharpen(self.scores, _score_word(self.scores, findings, word, chart), self.sharpness, chart)
        return chart

    def _room(self, findings: Findings) -> tuple[Chart, Sums]:
        longest = np.diff(findings.starts).max(initial=0)
        return new_chart(longest, self.scores.transitions.copy()), new_sums(longest)


@partial(kernel, fastmath=True)
def _score_gaps(network: Network, evidence: np.ndarray) -> np.ndarray:
    scores = np.zeros((len(evidence), GAP_SCORES), np.float32)
    measures, hidden = np.zeros(evidence.shape[1], np.float32), np.zeros(len(network.inputs), np.float32)
    for gap in range(len(evidence)):
        if evidence[gap, 0]:
            for at in range(len(measures)):
                measures[at] = evidence[gap, at]
            hidden[:] = 0
            score_gap(network, measures, hidden, scores[gap])
    return scores


@word_kernel
def _score_word(scores: Scores, findings: Findings, word: int, chart: Chart) -> int:
    """Fill the chart, and return the word's last gap."""
    first = findings.starts[word]
    last = findings.starts[word + 1] - first - 1
    score_strings(scores.strings, scores.shapes, findings.strings, first, last, chart)
    if len(findings.gaps) > 0:
        rows, offsets = findings.heads
        for start in range(1, last):
            for column in range(GAP_SCORES):
                chart.gaps[start, column] += findings.gaps[first + start, column]
            end = start
            for match in range(offsets[first + start], offsets[first + start + 1]):
                end += 1
                for state in range(STATES):
                    chart.spans[start, end, state] += scores.heads[rows[match], state]
    return last


@kernel
def _sharpen(scores: Scores, last: int, sharpness: float, chart: Chart) -> None:
    for end in range(1, last + 1):
        for column in range(GAP_SCORES):
            chart.gaps[end, column] *= sharpness
        for start in range(1, end):
            for column in range(STATES + 1):
                chart.spans[start, end, column] *= sharpness
    for before in range(STATES):
        for state in range(STATES):
            chart.transitions[before, state] = sharpness * scores.transitions[before, state]


@kernel
def _cut(scores: Scores, findings: Findings, chart: Chart, sums: Sums) -> np.ndarray:
    count = len(findings.starts) - 1
    cuts = np.zeros(findings.starts[-1] - 2 * count, np.bool_)
    for word in range(count):
        last = _score_word(scores, findings, word, chart)
        best_path(chart, last, sums, cuts, findings.starts[word] - 2 * word - 1)
    return cuts


@kernel
def _probabilities(
    scores: Scores,
    findings: Findings,
    chart: Chart,
    sums: Sums,
    other: Chart,
    sharpness: float,
    cuts: np.ndarray,
) -> np.ndarray:
    probabilities = np.empty(len(findings.starts) - 1)
    chosen = Chart(other.spans, chart.gaps, chart.transitions)
    for word in range(len(probabilities)):
        last = _score_word(scores, findings, word, chart)
        _sharpen(scores, last, sharpness, chart)
        fill_spans(chosen.spans, last, IMPOSSIBLE)
        start, first = 1, findings.starts[word] - 2 * word - 1
        for end in range(2, last + 1):
            if end == last or cuts[first + end]:
                for column in range(STATES + 1):
                    chosen.spans[start, end, column] = chart.spans[start, end, column]
                start = end
        probabilities[word] = min(np.exp(sum_paths(chosen, last, sums) - sum_paths(chart, last, sums)), 1)
    return probabilities


@kernel
def _boundary_probabilities(
    scores: Scores, findings: Findings, chart: Chart, sums: Sums, counts: Chart, sharpness: float
) -> np.ndarray:
    count = len(findings.starts) - 1
    probabilities = np.zeros(findings.starts[-1] - 2 * count)
    for word in range(count):
        last = _score_word(scores, findings, word, chart)
        _sharpen(scores, last, sharpness, chart)
        sum_paths(chart, last, sums)
        counts.gaps[:last] = 0
        add_expectations(sums, last, np.float32(1), counts)
        for gap in range(2, last):
            probabilities[findings.starts[word] - 2 * word + gap - 1] = min(counts.gaps[gap, CUT], 1)
    return probabilities
