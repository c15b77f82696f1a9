"""Training's steps, against slopes found by moving each weight a little."""

import numpy as np
import pytest

from spacy_morphseg.backends.lattice.chart import new_sums, sum_paths
from spacy_morphseg.backends.lattice.fitting import PACE, STEP, Course
from spacy_morphseg.backends.lattice.gradient import learn
from spacy_morphseg.backends.lattice.measuring import measure_list
from spacy_morphseg.backends.lattice.workspace import Pace, Weights, new_desk
from tests.backends.lattice.examples import examples_of

STILL = Pace(*np.zeros(len(PACE), np.float32))
WORD = 3


@pytest.fixture(scope="module")
def course(lexicon):
    examples = examples_of(lexicon)
    course = Course(examples, None)
    course.add(measure_list(dict.fromkeys(lexicon, 1.0), None, examples, None))
    return course


@pytest.fixture(scope="module")
def weights(course):
    """Hardly trained, so that the slopes are steep."""
    return course.train(np.arange(10, 13), range(1), np.random.default_rng(0))


def stepped(course, weights, pace, square=1.0):
    """The weights after one step on the word, and before it the log sums of its right paths and of all."""
    weights = Weights(*map(np.copy, weights))
    squares, desk = (
        Weights(*(np.full_like(array, square) for array in weights)),
        new_desk(course.lessons, weights),
    )
    learn(
        weights,
        squares,
        course.lessons,
        np.array([WORD]),
        np.array([0]),
        np.ones(2000, np.float32),
        pace,
        desk,
    )
    right, every = (
        sum_paths(chart, course.words.lengths[WORD] - 1, desk.sums) for chart in (desk.right, desk.chart)
    )
    return weights, right, every


@pytest.mark.parametrize("name", Weights._fields)
def test_a_step_follows_the_slope_of_the_likelihood(course, weights, name):
    # Sums of squares this large turn Adagrad into plain steps, of a thousandth of the slope.
    rates = {rate: np.float32(1) for rate in Pace._fields if rate.endswith("rate")}
    moved, *_ = stepped(course, weights, STILL._replace(**rates), square=1e6)
    slopes = 1000 * (getattr(moved, name) - getattr(weights, name))
    steep = np.flatnonzero(abs(slopes) > 0.05)
    assert len(steep)
    for at in np.random.default_rng(0).permutation(steep)[:25]:
        nudge = np.zeros_like(slopes)
        nudge.flat[at] = 0.005
        up, down = (
            np.subtract(
                *stepped(course, weights._replace(**{name: getattr(weights, name) + change}), STILL)[1:]
            )
            for change in (nudge, -nudge)
        )
        assert slopes.flat[at] == pytest.approx((up - down) / 0.01, abs=0.03, rel=0.05)


def test_decoding_scores_a_word_as_training_does(course, weights, monkeypatch):
    monkeypatch.setattr("spacy_morphseg.backends.lattice.fitting.PACE", STILL)
    monkeypatch.setattr("spacy_morphseg.backends.lattice.fitting.STEP", STEP / 20)
    model, findings = course.exam(weights, np.array([WORD]))
    decoded = sum_paths(model.chart(findings, 0), course.words.lengths[WORD] - 1, new_sums(30))
    assert decoded == pytest.approx(stepped(course, weights, STILL)[2], abs=0.1)
