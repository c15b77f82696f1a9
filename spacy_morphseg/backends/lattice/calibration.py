"""How sharp a model's probabilities may be, judged on words that it has not seen."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise

import numpy as np

from ..base import Examples
from .model import Findings, Model

_FACTORS = np.geomspace(0.3, 1.5, 7)
# What a model gets when there are few words to judge by: training with a margin makes it too sure.
_USUAL_FACTOR, _WORDS_BEHIND_USUAL = 0.7, 20


def sharpness_factor(exams: Iterable[tuple[Model, Findings, Examples]]) -> float:
    """The factor at which the confidences of the answers add up to the number of right ones."""
    expected, right, count = np.zeros(len(_FACTORS)), 0, 0
    for model, findings, examples in exams:
        cuts = model.cut(findings)
        sharpened = (replace(model, sharpness=model.sharpness * factor) for factor in _FACTORS)
        expected += [one.probabilities(findings, cuts).sum() for one in sharpened]
        for (start, end), analyses in zip(pairwise(examples.words.starts), examples.analyses, strict=True):
            right += tuple(np.flatnonzero(cuts[start:end])[1:].tolist()) in analyses
        count += len(examples.words)
    # Half an error is granted, so that a faultless exam does not ask for certainty.
    found = np.interp(right - 0.5, np.maximum.accumulate(expected), _FACTORS)
    return float(np.average([found, _USUAL_FACTOR], weights=[count, _WORDS_BEHIND_USUAL]))
