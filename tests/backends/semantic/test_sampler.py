"""The sampler against Algorithm 2, written out again with exact probabilities."""

from collections import Counter
from itertools import pairwise, product

import numpy as np
import pytest

from spacy_morphseg.backends.semantic.sampler import UNSEEN, Sampler
from spacy_morphseg.text.batch import Words

WORDS = ["abb", "ab", "bab"]
LONGEST = 2
PRIORS = np.random.default_rng(0).uniform(0.2, 1, (len("".join(WORDS)), LONGEST + 1)).astype(np.float32)
PRIORS[:, 0] *= 0.05


def draws(part, priors, others, order, following=""):
    """Each segmentation of `part` with its probability, given the other words' segmentations."""
    roots = Counter(morphs[0] for morphs in others)
    suffixes = Counter(suffix for morphs in others for suffix in ("", *morphs[1:]))
    bigrams = Counter(pair for morphs in others for pair in pairwise(["", *morphs[1:], ""]))

    def after(first, second):
        return (bigrams[first, second] or UNSEEN) / (suffixes[first] + 1)

    weights = {}
    for length in range(min(LONGEST + 1, len(part))):
        left, right = part[: len(part) - length], part[len(part) - length :]
        chained = (after("", right) if right else 1) * after(right, following)
        likelihood = (roots[left] or UNSEEN) * (chained if order == 2 else suffixes[right] or UNSEEN)
        weights[left, right] = float(priors[len(part) - 1, length]) * likelihood
    for (left, right), weight in weights.items():
        for morphs, rest in draws(left, priors, others, order, right) if right else [((left,), 1)]:
            yield (*morphs, right) if right else morphs, rest * weight / sum(weights.values())


def exact_sweep(order):
    """All joint segmentations, and the probability that a sweep leads from each to each."""
    priors = np.split(PRIORS, Words.of(WORDS).starts[1:-1])
    parses = [dict(draws(word, prior, [], order)) for word, prior in zip(WORDS, priors, strict=True)]
    states = list(product(*parses))
    sweep = np.eye(len(states))
    for at, word in enumerate(WORDS):
        step = np.zeros_like(sweep)
        for row, state in enumerate(states):
            for morphs, probability in draws(word, priors[at], state[:at] + state[at + 1 :], order):
                step[row, states.index((*state[:at], morphs, *state[at + 1 :]))] = probability
        sweep = sweep @ step
    return states, sweep


@pytest.mark.parametrize("order", [1, 2])
def test_draws_follow_the_exact_probabilities(order):
    states, sweep = exact_sweep(order)
    words, rng = Words.of(WORDS), np.random.default_rng(order)
    sampler, visited = Sampler(words, PRIORS, order), []
    for _ in range(30_000):
        sampler.sweep(rng)
        visited.append(sampler.cuts.tobytes())
    numbers = {
        cuts: states.index(tuple(words.split(np.frombuffer(cuts, bool).copy()))) for cuts in set(visited)
    }
    moves = np.zeros_like(sweep)
    for before, after in pairwise(visited):
        moves[numbers[before], numbers[after]] += 1

    expected = moves.sum(axis=1, keepdims=True) * sweep
    assert (expected > 20).sum() > 10
    assert (abs(moves - expected) < 4.5 * np.sqrt(expected + 1)).all()
