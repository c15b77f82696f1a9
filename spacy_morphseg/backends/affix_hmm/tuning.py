"""How much to cut, judged by a few labelled words."""

from itertools import pairwise

import numpy as np

from ...metrics import score
from ..base import Examples

_BIASES = np.linspace(-4, 4, 33)
_MOST_WORDS = 1000
# The points of BPR, times the words, that a bias of 1 must gain. A handful of words may mislead.
_CAUTION = 20.0


def best_bias(dev: Examples, log_odds: np.ndarray) -> float:
    """The bias that gives the best BPR on `dev`, whose gaps have these log odds without one."""
    step = -(-len(dev.words) // _MOST_WORDS)
    rows = np.arange(0, len(dev.words), step)
    log_odds, dev = log_odds[dev.words.letters_of(rows)], dev.take(rows)
    gold = {
        word: [[word[start:end] for start, end in pairwise([0, *cuts, len(word)])] for cuts in alternatives]
        for word, alternatives in zip(dev.words, dev.analyses, strict=True)
    }
    guesses = (dict(zip(dev.words, dev.words.split(log_odds > -bias), strict=True)) for bias in _BIASES)
    scores = [score(gold, guess)["bpr_f"] for guess in guesses]
    smoothed = np.convolve(np.pad(scores, 1, "edge"), [0.25, 0.5, 0.25], "valid")
    return float(_BIASES[np.argmax(smoothed - _CAUTION * _BIASES**2 / len(rows))])
