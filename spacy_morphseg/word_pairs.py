"""The Morpho Challenge metric: do words that share a morpheme on one side share one on the other?

It compares no spellings, so the gold morphemes may be labels such as `+PL`.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from .metrics import percent

Analyses = Sequence[Sequence[str]]


def score_word_pairs(
    gold: Mapping[str, Analyses], predicted: Mapping[str, Sequence[str]]
) -> dict[str, float]:
    """Precision, recall and F in percent, as expectations over all pairs of gold words, not a sample."""
    truth, guess = _Side(list(gold.values())), _Side([[predicted[word]] for word in gold])
    precision, recall = _confirmed(guess, truth), _confirmed(truth, guess)
    f = 2 * precision * recall / (precision + recall) if precision + recall else 0.0
    return {
        "word_pair_precision": percent(precision),
        "word_pair_recall": percent(recall),
        "word_pair_f": percent(f),
    }


class _Side:
    """The gold or the predicted analyses, and who has each morpheme."""

    def __init__(self, words: Sequence[Analyses]) -> None:
        self.words = [[list(dict.fromkeys(analysis)) for analysis in analyses] for analyses in words]
        holders = defaultdict(list)
        for word, analyses in enumerate(self.words):
            for alternative, analysis in enumerate(analyses):
                for morpheme in analysis:
                    holders[morpheme].append((alternative, word))
        self.holders = {morpheme: tuple(np.array(pairs).T) for morpheme, pairs in holders.items()}
        self.partners = {morpheme: np.unique(words) for morpheme, (_, words) in self.holders.items()}
        self.most_alternatives = max(map(len, words), default=1)

    def shared(self, analysis: Sequence[str]) -> np.ndarray:
        """For each word, how many of these morphemes its best alternative has."""
        counts = np.zeros((self.most_alternatives, len(self.words)), np.int16)
        for morpheme in analysis:
            counts[self.holders[morpheme]] += 1
        return counts.max(axis=0)


def _confirmed(side: _Side, other: _Side) -> float:
    """A pair that shares k morphemes on `side` and j on `other` earns min(j, k) / k.

    The mean is over a morpheme's partners, then the morphemes, the alternatives and the words that have any.
    """
    word_scores = []
    for word, analyses in enumerate(side.words):
        there = np.maximum.reduce([other.shared(analysis) for analysis in other.words[word]])
        scores = []
        for analysis in analyses:
            here = side.shared(analysis)
            earned = np.minimum(there, here) / np.maximum(here, 1)
            earned[word] = 0
            groups = [group for morpheme in analysis if len(group := side.partners[morpheme]) > 1]
            if groups:
                scores.append(sum(earned[group].sum() / (len(group) - 1) for group in groups) / len(groups))
        if scores:
            word_scores.append(sum(scores) / len(scores))
    return float(np.mean(word_scores)) if word_scores else 0.0
