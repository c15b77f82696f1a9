"""From a lexicon and a word list to a model."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ..base import Examples
from .chart import STATES, new_chart, new_sums
from .gradient import Desk, Lessons, Pace, Weights, learn
from .lessons import LEVELS, choose_strings, profile_strings, read_morphs, string_traits
from .model import Model, Scores
from .network import UNITS, Network, new_network, whiten
from .scoring import MORPH, ROLES, SHAPES
from .strings import ABSENT, Matches, StringTable, inherited, marked, most_important
from .word_list import WordList, head_traits

PACE = Pace(*np.float32([0.15, 0.02, 0.05, 0.1, 0.2, 1.5, 0.5]))
_FIRST_SQUARE = 0.1  # Adagrad's sums start here, so that a slight slope makes a slight step
_NEGLIGIBLE_WEIGHT = 0.02


class Listing(NamedTuple):
    word_list: WordList
    head_lengths: np.ndarray


def fit_model(
    examples: Examples,
    listing: Listing | None,
    epochs: Iterable[object],
    new_roots: float,
    max_strings: int | None,
    rng: np.random.Generator,
) -> Model:
    """`epochs` has an item for each pass, so that the caller can show progress."""
    words = marked(examples.words)
    morphs, families = read_morphs(examples, words)
    table, parents = choose_strings(words, morphs)
    strings = table.find(words)
    row_profiles, profiles = profile_strings(words, morphs, families, strings, len(table))
    profile_traits, first_free = _number_traits(string_traits(), SHAPES)
    if listing is None:
        heads = Matches(strings.rows[:0], np.zeros_like(strings.offsets))
        row_traits, evidence, whitening = (
            profile_traits[:0],
            np.zeros((0, 0), np.int8),
            np.eye(0, dtype=np.float32),
        )
    else:
        word_list, lengths = listing
        heads = word_list.heads.find(words)
        row_traits, first_free = _number_traits(head_traits(word_list.head_measures, lengths), first_free)
        evidence, whitening = whiten(word_list.evidence(words))
    lessons = Lessons(words.starts, morphs, strings, profiles, profile_traits, heads, row_traits, evidence)
    shapes = (len(table), ROLES), (first_free, STATES), (STATES, STATES)
    start = Weights(*(np.zeros(shape, np.float32) for shape in shapes), *new_network(evidence.shape[1], rng))
    weights = _climb(start, lessons, epochs, new_roots, rng)

    # All that a string's traits say is added to its row, so decoding looks nothing else up.
    roles = weights.strings * (1 - PACE.string_dropout)
    roles[:, MORPH : MORPH + STATES] += _trait_sums(weights.traits, profile_traits)[row_profiles]
    head_scores = _trait_sums(weights.traits, row_traits)
    roles[ABSENT] = head_scores[: ABSENT + 1] = 0
    kept = _rows_worth_keeping(roles, np.bincount(strings.rows, minlength=len(table)), parents, max_strings)
    unit = np.float32(max(abs(roles).max(), abs(head_scores).max(initial=0), 1) / 127)
    in_steps = (np.rint(scores / unit).astype(np.int8) for scores in (roles[kept], head_scores))
    return Model(
        StringTable(table.keys[kept]),
        Scores(*in_steps, unit, weights.traits[:SHAPES].copy(), weights.transitions),
        listing and listing.word_list,
        Network(whitening @ weights.inputs, weights.outputs * (1 - PACE.unit_dropout)),
    )


def _number_traits(combinations: list[list[np.ndarray]], first_free: int) -> tuple[np.ndarray, int]:
    """A column of trait numbers for each combination of digits, and the next free number."""
    numbers = np.empty((len(combinations[0][0]), len(combinations)), np.uint16)
    for column, digits in enumerate(combinations):
        numbers[:, column] = first_free + np.ravel_multi_index(digits, (LEVELS,) * len(digits))
        first_free += LEVELS ** len(digits)
    return numbers, first_free


def _trait_sums(weights: np.ndarray, traits: np.ndarray) -> np.ndarray:
    return sum(weights.take(column, axis=0) for column in traits.T)


def _climb(
    weights: Weights, lessons: Lessons, epochs: Iterable[object], new_roots: float, rng: np.random.Generator
) -> Weights:
    """A running mean of the weights after each pass, in which later passes count more."""
    squares = Weights(*(np.full_like(array, _FIRST_SQUARE) for array in weights))
    mean = Weights(*map(np.copy, weights))
    desk, count = _new_desk(lessons, weights), len(lessons.starts) - 1
    noise = rng.random(2 * (len(desk.seen.rows) + desk.hidden.size + 20_000), np.float32)
    for epoch, _ in enumerate(epochs):
        views = (rng.random(count) < new_roots).astype(np.int64)
        learn(weights, squares, lessons, rng.permutation(count), views, noise, PACE, desk)
        for average, array in zip(mean, weights, strict=True):
            average += (array - average) * np.float32(3 / (epoch + 3))
    return mean


def _new_desk(lessons: Lessons, weights: Weights) -> Desk:
    longest = np.diff(lessons.starts).max()
    chart = new_chart(longest, weights.transitions)
    traits = 1 + lessons.profile_traits.shape[1] + lessons.head_traits.shape[1]
    return Desk(
        chart,
        chart._replace(spans=chart.spans.copy()),
        new_chart(longest, np.zeros_like(weights.transitions)),
        new_sums(longest),
        Matches(np.zeros(longest**2, np.uint32), np.zeros(longest + 1, np.int64)),
        np.zeros((longest, longest, traits), np.uint16),
        np.zeros((longest, longest), np.bool_),
        *(np.zeros(shape, np.float32) for shape in [(longest, UNITS), ROLES, UNITS]),
    )


def _rows_worth_keeping(
    roles: np.ndarray, counts: np.ndarray, parents: np.ndarray, limit: int | None
) -> np.ndarray:
    sizes = np.sqrt(np.einsum("ij,ij->i", roles, roles))
    importance = np.where(sizes > _NEGLIGIBLE_WEIGHT, sizes * np.sqrt(counts), 0)
    return np.sort(most_important(inherited(importance, parents), limit))
