from itertools import pairwise, product

import numpy as np
import pytest

from spacy_morphseg.backends.affix_hmm import chart as charts
from spacy_morphseg.backends.affix_hmm.chart import EDGE, KINDS, LONGEST_MORPH, ROOT, WHOLE_SHARE
from spacy_morphseg.text.batch import Words, encode


def readings(word):
    """Every way to cut a word and give its morphs kinds, as lists of (start, end, kind)."""
    for flags in product([False, True], repeat=len(word) - 1):
        spans = list(pairwise([0, *(at for at, cut in enumerate(flags, 1) if cut), len(word)]))
        for kinds in product(range(KINDS), repeat=len(spans)):
            yield [(*span, kind) for span, kind in zip(spans, kinds, strict=True)]


@pytest.mark.parametrize("word", ["a", "ab", "abab", "bbaab"])
def test_shares_are_those_of_all_readings(word):
    rng = np.random.default_rng(len(word))
    counts = {morph: rng.random(KINDS, np.float32) for morph in ["a", "ab", "ba", "baa", "abab"]}
    keys, table, _ = charts.hash_table(Words.of(list(counts)).hashes(), np.array(list(counts.values())), 6)
    shapes = [(3, 3), KINDS, (LONGEST_MORPH + 1, KINDS), (KINDS + 1, KINDS + 1)]
    grammar = charts.Grammar(keys, table, *map(rng.random, shapes))
    letters = np.array([" ab".index(letter) for letter in word], np.int16)
    gap_weights = rng.random(len(word), np.float32) + 0.5

    expected, total = np.zeros((len(word), LONGEST_MORPH + 1, KINDS)), 0
    for reading in readings(word):
        kinds = [EDGE, *(kind for *_, kind in reading), EDGE]
        weight = np.prod([grammar.transitions[step] for step in pairwise(kinds)])
        for start, end, kind in reading:
            count = counts.get(word[start:end], np.zeros(KINDS))[kind]
            count *= WHOLE_SHARE if len(reading) == 1 and kind == ROOT else 1
            spelling = np.prod([grammar.bigrams[pair] for pair in pairwise([0, *letters[start:end], 0])])
            weight *= (count + grammar.novelty[kind] * spelling) * grammar.by_length[end - start, kind]
            weight *= gap_weights[start] if start else 1
        total += weight
        for start, end, kind in reading:
            expected[start, end - start, kind] += weight

    chart = charts.empty_chart(len(word))
    charts.look_up_spans(encode(word), letters, grammar, chart)
    assert charts.sum_readings(gap_weights, grammar, chart) == pytest.approx(total)
    np.testing.assert_allclose(chart.shares, expected / total, rtol=1e-5)
