"""The stages of training: the word list, a first model's cuts of it, weights, sharpness and size."""

from dataclasses import replace
from itertools import islice
from math import ceil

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

# A first model cuts the word list. It cuts the words that it was trained on too well, so it gets only a share
# of the lexicon, none of which is in the exam, and it keeps no rare strings.
_FIRST_SHARE, _FIRST_WORDS, _FIRST_EPOCHS, _FIRST_COUNT = 0.4, 5000, 10, 10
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
    examinable = order
    if data.word_counts:
        taught, examinable = np.split(order, [min(ceil(_FIRST_SHARE * len(order)), _FIRST_WORDS)])
        _add_word_list(course, data, taught, max_bytes and max_bytes // _BYTES_PER_HEAD, rng)

    examined = examinable[:_EXAM_WORDS]
    if len(order) >= _LARGE_LEXICON:
        weights = course.train(np.setdiff1d(order, examined), track(passes, "Training"), rng)
        trials = [(weights, examined)]
    else:
        weights = course.train(order, track(passes, "Training"), rng)
        size = ceil(len(order) / _FOLDS)
        folds = track([examined[at : at + size] for at in range(0, len(examined), size)], "Calibrating")
        trials = [(course.train(np.setdiff1d(order, fold), passes, rng), fold) for fold in folds]
    factor = sharpness_factor((*course.exam(trial, fold), data.lexicon.take(fold)) for trial, fold in trials)
    model = course.model(weights)
    model = replace(model, sharpness=np.float32(model.sharpness * factor).item())
    return _within(model, course.ranked_rows(model), max_bytes)


def _add_word_list(
    course: Course, data: TrainingData, taught: np.ndarray, max_heads: int | None, rng: np.random.Generator
) -> None:
    listing = measure_list(data.word_counts, data.vectors, data.lexicon, max_heads)
    course.add(listing)
    first = course.model(course.train(taught, range(_FIRST_EPOCHS), rng))
    first = with_rows(first, np.union1d(ABSENT, np.flatnonzero(course.counts >= _FIRST_COUNT)))
    words = Words.of(list(islice(data.word_counts, _CUT_WORDS)))
    batches = np.array_split(np.arange(len(words)), ceil(len(words) / _WORDS_AT_ONCE))
    cuts = [first.cut(first.find(words.take(batch))) for batch in track(batches, "Cutting the word list")]
    course.add(with_cuts(listing, words, np.concatenate(cuts)))


def _within(model: Model, rows: np.ndarray, max_bytes: int | None) -> Model:
    """The model with as many of the first `rows` as fit."""
    smaller = with_rows(model, rows)
    while max_bytes and len(rows) > 1 and (size := saved_size(smaller)) > max_bytes:
        rest = saved_size(with_rows(model, rows[:1]))
        rows = rows[: max(int(0.99 * len(rows) * (max_bytes - rest) / (size - rest)), 1)]
        smaller = with_rows(model, rows)
    return smaller
