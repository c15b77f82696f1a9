"""The sums and maxima over a chart, against a list of all its paths."""

from collections import Counter
from itertools import combinations, pairwise, product

import numpy as np
import pytest

from spacy_morphseg.backends.lattice.chart import (
    ANY,
    CUT,
    ENDS,
    STARTS,
    STATES,
    add_expectations,
    best_path,
    new_chart,
    new_sums,
    sum_paths,
)
from spacy_morphseg.backends.lattice.ranking import likeliest_cuts

pytestmark = pytest.mark.parametrize(("last", "seed"), list(product([2, 3, 5, 7], range(3))))


def random_chart(last, seed):
    chart = new_chart(last + 1, np.zeros((STATES, STATES), np.float32))
    for number, array in enumerate(chart):
        array[:] = np.random.default_rng([seed, number]).normal(size=array.shape)
    return chart


def all_paths(chart, last):
    """Each path's cuts, the cells of the chart that it uses, and its score."""
    for count in range(last - 1):
        for cuts, states in product(
            combinations(range(2, last), count), product(range(STATES), repeat=count + 1)
        ):
            cells = [(1, (gap, CUT)) for gap in cuts] + [(2, pair) for pair in pairwise(states)]
            for (start, end), state in zip(pairwise([1, *cuts, last]), states, strict=True):
                cells += [(0, (start, end, state)), (0, (start, end, ANY))]
                cells += [(1, (start, STARTS + state)), (1, (end, ENDS + state))]
            yield cuts, cells, sum(float(chart[array][cell]) for array, cell in cells)


def test_viterbi_finds_the_best_path(last, seed):
    chart, flags = random_chart(last, seed), np.zeros(last, np.bool_)
    best_path(chart, last, new_sums(last + 1), flags, 0)
    cuts, _, _ = max(all_paths(chart, last), key=lambda path: path[2])
    assert np.flatnonzero(flags).tolist() == [1, *cuts]


def test_forward_and_backward_sum_over_all_paths(last, seed):
    chart, sums = random_chart(last, seed), new_sums(last + 1)
    paths = list(all_paths(chart, last))
    total = np.logaddexp.reduce([score for _, _, score in paths])
    assert sum_paths(chart, last, sums) == pytest.approx(total, abs=1e-3)

    found, wanted = (new_chart(last + 1, np.zeros_like(chart.transitions)) for _ in range(2))
    add_expectations(sums, last, np.float32(1), found)
    for _, cells, score in paths:
        for array, cell in cells:
            wanted[array][cell] += np.exp(score - total)
    for one, other in zip(found, wanted, strict=True):
        np.testing.assert_allclose(one, other, atol=1e-3)


def test_the_beam_finds_the_likeliest_cuts(last, seed):
    chart, masses = random_chart(last, seed), Counter()
    for cuts, _, score in all_paths(chart, last):
        masses[tuple(gap - 1 for gap in cuts)] += np.exp(score)
    assert likeliest_cuts(chart, last, 4) == [cuts for cuts, _ in masses.most_common(4)]
