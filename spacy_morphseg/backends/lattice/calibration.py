"""How sharp a model's probabilities may be, judged on words that it has not seen."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from ..base import Examples
from .model import Model

_SHARPNESSES = np.geomspace(0.3, 1.5, 7)
_FOLDS = 5
_ENOUGH_WORDS = 1000
USUAL = 0.7
_WORDS_BEHIND_USUAL = 20


def held_out_sharpness(
    examples: Examples, fit: Callable[[Examples], Model], rng: np.random.Generator
) -> float:
    """By cross-validation, which stops once enough words have been held out."""
    order = rng.permutation(len(examples.words))
    size = min(len(order) // _FOLDS, _ENOUGH_WORDS)
    if not size:
        return USUAL
    folds = [order[start : start + size] for start in range(0, min(size * _FOLDS, _ENOUGH_WORDS), size)]
    trials = [(fit(examples.take(np.setdiff1d(order, fold))), examples.take(fold)) for fold in folds]
    return sharpness_on(trials)


def sharpness_on(trials: Sequence[tuple[Model, Examples]]) -> float:
    """The sharpness at which the confidences of the models' answers add up to the number of right ones."""
    expected, right, count = np.zeros(len(_SHARPNESSES)), 0, 0
    for model, examples in trials:
        findings = model.find(examples.words)
        cuts = model.cut(findings)
        expected += [
            replace(model, sharpness=one).probabilities(findings, cuts).sum() for one in _SHARPNESSES
        ]
        answers = np.split(cuts, examples.words.starts[1:-1])
        right += sum(
            tuple(np.flatnonzero(flags)[1:].tolist()) in analyses
            for flags, analyses in zip(answers, examples.analyses, strict=True)
        )
        count += len(answers)
    # Half an error is granted, so that a faultless trial does not ask for certainty.
    found = np.interp(right - 0.5, np.maximum.accumulate(expected), _SHARPNESSES)
    return float(np.float32(np.average([found, USUAL], weights=[count, _WORDS_BEHIND_USUAL])))
