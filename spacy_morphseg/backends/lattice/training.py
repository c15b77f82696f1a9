"""The stages of training: the word list, a first model's cuts of it, weights, sharpness and size."""

from dataclasses import replace
from itertools import islice

import numpy as np

from ...progress import track
from ...text.batch import Words
from ..base import TrainingData
from .calibration import sharpness_factor
from .fitting import Course, with_rows
from .measuring import measure_list, with_cuts
from .model import Model
from .packing import saved_size
from .strings import ABSENT

_EXAM_WORDS = 1000
_FOLDS = 5
# A lexicon of this size can spare the exam's words from the training steps, though not from its counts.
_LARGE_LEXICON = 15_000

_FIRST_MODEL_WORDS, _FIRST_MODEL_EPOCHS = 5000, 4
_FIRST_MODEL_COUNT = 10  # it knows no rarer strings, so that its cuts do not give the lexicon's away
_CUT_WORDS = 150_000
_WORDS_AT_ONCE = 8192

# A limit on the size leaves about two fifths to the word list.
_BYTES_PER_HEAD = 40


def train_model(
    data: TrainingData, epochs: int | None, new_roots: float | None, max_bytes: int | None
) -> Model:
    rng = np.random.default_rng(data.seed)
    course = Course(data.lexicon, new_roots)
    order = rng.permutation(len(data.lexicon.words))
    passes = range(epochs or round(np.clip(16 * (1000 / len(order)) ** 0.3, 3, 30)))
    if data.word_counts:
        listing = measure_list(
            data.word_counts, data.vectors, data.lexicon, max_bytes and max_bytes // _BYTES_PER_HEAD
        )
        course.add(listing)
        first = course.model(course.train(order[:_FIRST_MODEL_WORDS], range(_FIRST_MODEL_EPOCHS), rng))
        first = with_rows(first, np.union1d(ABSENT, np.flatnonzero(course.counts >= _FIRST_MODEL_COUNT)))
        words = Words.of(list(islice(data.word_counts, _CUT_WORDS)))
        batches = np.array_split(np.arange(len(words)), len(words) // _WORDS_AT_ONCE + 1)
        cuts = [first.cut(first.find(words.take(batch))) for batch in track(batches, "Cutting the word list")]
        course.add(with_cuts(listing, words, np.concatenate(cuts)))

    if len(order) >= _LARGE_LEXICON:
        weights = course.train(order[_EXAM_WORDS:], track(passes, "Training"), rng)
        trials = [(weights, order[:_EXAM_WORDS])]
    else:
        weights = course.train(order, track(passes, "Training"), rng)
        size = min(len(order) // _FOLDS, _EXAM_WORDS)
        folds = order[: size * _FOLDS].reshape(_FOLDS, size)[: size and -(-_EXAM_WORDS // size)]
        trials = [
            (course.train(np.setdiff1d(order, fold), passes, rng), fold)
            for fold in track(folds, "Calibrating")
        ]
    factor = sharpness_factor((*course.exam(trial, fold), data.lexicon.take(fold)) for trial, fold in trials)
    model = course.model(weights)
    model = replace(model, sharpness=np.float32(model.sharpness * factor).item())
    return _within(model, course.ranked_rows(model), max_bytes)


def _within(model: Model, rows: np.ndarray, max_bytes: int | None) -> Model:
    """The model with as many of the first `rows` as fit."""
    smaller = with_rows(model, rows)
    while max_bytes and len(rows) > 1 and (size := saved_size(smaller)) > max_bytes:
        rest = saved_size(with_rows(model, rows[:1]))
        rows = rows[: max(int(0.99 * len(rows) * (max_bytes - rest) / (size - rest)), 1)]
        smaller = with_rows(model, rows)
    return smaller
