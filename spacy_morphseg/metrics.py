"""Scores from gold and predicted morphs."""

from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from .text.folding import SEMI_SPACE

Morphs = Sequence[str]
Gold = Mapping[str, Sequence[Morphs]]
Predicted = Mapping[str, Morphs]


class Tally(NamedTuple):
    """What one word adds to the scores. The counts from `spelt` on need both sides to spell the word."""

    words: float
    exact: float
    common_morphs: float
    morphs: float
    spelt: float = 0
    hits: float = 0
    guessed: float = 0
    wanted: float = 0
    precision: float = 0
    recall: float = 0
    letters: float = 0


def score(gold: Gold, predicted: Predicted, weights: Mapping[str, float] | None = None) -> dict[str, float]:
    """All measures, in percent. A word counts once, or as often as `weights` says."""
    return summarize(
        tally(gold, predicted), None if weights is None else [weights.get(word, 0) for word in gold]
    )


def tally(gold: Gold, predicted: Predicted) -> np.ndarray:
    """A row for each gold word, with the columns of `Tally`."""
    rows = [_tally_word(word, analyses, predicted[word]) for word, analyses in gold.items()]
    return np.array(rows, np.float64).reshape(-1, len(Tally._fields))


def summarize(tallies: np.ndarray, weights: Sequence[float] | np.ndarray | None = None) -> dict[str, float]:
    total = Tally(*(tallies.sum(axis=0) if weights is None else np.asarray(weights) @ tallies).tolist())
    precision, recall = _ratio(total.precision, total.spelt), _ratio(total.recall, total.spelt)
    wrong_letters = total.guessed + total.wanted - 2 * total.hits
    measures = {
        "boundary_precision": _ratio(total.hits, total.guessed),
        "boundary_recall": _ratio(total.hits, total.wanted),
        "boundary_f": _ratio(2 * total.hits, total.guessed + total.wanted),
        "bpr_f": _ratio(2 * precision * recall, precision + recall),
        "word_accuracy": _ratio(total.exact, total.words),
        "morph_f": _ratio(2 * total.common_morphs, total.morphs),
        "character_accuracy": _ratio(total.letters - wrong_letters, total.letters),
    }
    return {name: percent(value) for name, value in measures.items()}


def percent(share: float) -> float:
    return round(100 * share, 2)


def _tally_word(word: str, analyses: Sequence[Morphs], prediction: Morphs) -> Tally:
    # Without the semi-space, the cuts on its two sides count as one boundary.
    spelling, guess = word.replace(SEMI_SPACE, ""), _without_semi_spaces(prediction)
    options = [_without_semi_spaces(analysis) for analysis in analyses]
    exact = guess in options
    if exact and len(options) == 1 and len(spelling) > 1 and "".join(guess) == spelling:
        gaps = len(guess) - 1
        return Tally(1, 1, len(guess), 2 * len(guess), 1, gaps, gaps, gaps, 1, 1, len(spelling))

    overlaps = [(_longest_common(option, guess), len(option)) for option in options]
    common, length = max(overlaps, key=lambda overlap: 2 * overlap[0] - overlap[1])
    morph_counts = (1, exact, common, length + len(guess))
    truths = [_boundaries(option) for option in options if "".join(option) == spelling]
    if not truths or "".join(guess) != spelling or len(spelling) < 2:
        return Tally(*morph_counts)
    cuts = _boundaries(guess)
    nearest = min(truths, key=lambda truth: (len(truth ^ cuts), -len(truth & cuts)))
    precision = max(len(truth & cuts) / len(cuts) if cuts else 1 for truth in truths)
    recall = max(len(truth & cuts) / len(truth) if truth else 1 for truth in truths)
    return Tally(
        *morph_counts, 1, len(nearest & cuts), len(cuts), len(nearest), precision, recall, len(spelling)
    )


def _without_semi_spaces(morphs: Morphs) -> list[str]:
    return [morph.replace(SEMI_SPACE, "") for morph in morphs if morph != SEMI_SPACE]


def _boundaries(morphs: Morphs) -> set[int]:
    return set(accumulate(map(len, morphs[:-1])))


def _longest_common(first: Morphs, second: Morphs) -> int:
    """The length of the longest common subsequence."""
    lengths = [0] * (len(second) + 1)
    for morph in first:
        diagonal = 0
        for at, other in enumerate(second, 1):
            longest = diagonal + 1 if morph == other else max(lengths[at], lengths[at - 1])
            diagonal, lengths[at] = lengths[at], longest
    return lengths[-1]


def _ratio(part: float, whole: float) -> float:
    return part / whole if whole else 0.0
