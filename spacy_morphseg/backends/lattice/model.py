"""A trained lattice: its tables, its files, and what it says about words."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from ...arrays import load_arrays, require, save_arrays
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
)
from .network import UNITS, Network, score_gap
from .scoring import ROLES, SHAPES, score_strings
from .strings import Matches, StringTable, marked
from .word_list import EVIDENCE, HEAD_MEASURES, TAIL_MEASURES, WordList

_LARGEST_WEIGHT = 1000


class Scores(NamedTuple):
    """The weights that score a word. The first two are bytes, which count in steps of `unit`."""

    strings: np.ndarray  # [row of the lexicon's table, role]
    heads: np.ndarray  # [head of the word list, state]
    unit: np.float32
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
    sharpness: float = 1  # probabilities follow exp(sharpness * score)

    def find(self, words: Words) -> Findings:
        words = marked(words)
        strings = self.strings.find(words)
        if self.word_list is None:
            nothing = Matches(strings.rows[:0], strings.offsets[:0])
            return Findings(words.starts, strings, nothing, np.zeros((0, GAP_SCORES), np.float32))
        gaps = _score_gaps(self.network, self.word_list.evidence(words), np.zeros(UNITS, np.float32))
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

    def save(self, path: Path) -> None:
        keys, measures = np.zeros(0, np.uint32), np.zeros((0, 0), np.int8)
        listed = self.word_list
        save_arrays(
            path,
            string_keys=self.strings.keys,
            strings=self.scores.strings,
            heads=self.scores.heads,
            shapes=self.scores.shapes,
            transitions=self.scores.transitions,
            factors=np.array([self.scores.unit, self.sharpness], np.float32),
            head_keys=listed.heads.keys if listed else keys,
            head_measures=listed.head_measures if listed else measures,
            tail_keys=listed.tails.keys if listed else keys,
            tail_measures=listed.tail_measures if listed else measures,
            **self.network._asdict(),
        )

    @classmethod
    def load(cls, path: Path) -> Self:
        arrays = load_arrays(
            path,
            **dict.fromkeys(["string_keys", "head_keys", "tail_keys"], (np.uint32, 1)),
            **dict.fromkeys(["strings", "heads", "head_measures", "tail_measures"], (np.int8, 2)),
            **dict.fromkeys(["shapes", "transitions", "inputs", "outputs"], (np.float32, 2)),
            factors=(np.float32, 1),
        )
        strings, heads, tails = (StringTable(arrays[f"{name}_keys"]) for name in ("string", "head", "tail"))
        require(len(strings) and bool(len(heads)) == bool(len(tails)), "a table of strings is empty")
        shapes = {
            "strings": (len(strings), ROLES),
            "heads": (len(heads), STATES),
            "head_measures": (len(heads), HEAD_MEASURES) if len(heads) else (0, 0),
            "tail_measures": (len(tails), TAIL_MEASURES) if len(heads) else (0, 0),
            "shapes": (SHAPES, STATES),
            "transitions": (STATES, STATES),
            "inputs": (EVIDENCE if len(heads) else 0, UNITS),
            "outputs": (GAP_SCORES, UNITS),
            "factors": (2,),
        }
        for name, shape in shapes.items():
            array = arrays[name]
            require(array.shape == shape, f"{name} has the wrong shape")
            require(array.dtype == np.int8 or (abs(array) < _LARGEST_WEIGHT).all(), f"{name} is out of range")
        unit, sharpness = arrays["factors"]
        require(unit > 0 and sharpness > 0, "factors is out of range")
        return cls(
            strings,
            Scores(arrays["strings"], arrays["heads"], unit, arrays["shapes"], arrays["transitions"]),
            WordList(heads, arrays["head_measures"], tails, arrays["tail_measures"]) if len(heads) else None,
            Network(arrays["inputs"], arrays["outputs"]),
            float(sharpness),
        )


@kernel
def _score_gaps(network: Network, evidence: np.ndarray, hidden: np.ndarray) -> np.ndarray:
    scores = np.zeros((len(evidence), GAP_SCORES), np.float32)
    for gap in range(len(evidence)):
        if evidence[gap, 0]:
            hidden[:] = 0
            score_gap(network, evidence[gap], np.float32(1), hidden, scores[gap])
    return scores


@kernel
def _score_word(scores: Scores, findings: Findings, word: int, chart: Chart) -> int:
    """Fill the chart, and return the word's last gap."""
    first = findings.starts[word]
    last = findings.starts[word + 1] - first - 1
    score_strings(scores.strings, scores.unit, scores.shapes, findings.strings, first, last, chart)
    if len(findings.gaps):
        rows, offsets = findings.heads
        for start in range(1, last):
            for column in range(GAP_SCORES):
                chart.gaps[start, column] += findings.gaps[first + start, column]
            end = start
            for match in range(offsets[first + start], offsets[first + start + 1]):
                end += 1
                for state in range(STATES):
                    chart.spans[start, end, state] += scores.unit * scores.heads[rows[match], state]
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
