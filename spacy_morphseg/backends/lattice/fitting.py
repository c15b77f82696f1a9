"""From a lexicon and a word list to weights, and from weights to a model."""

from collections.abc import Iterable
from dataclasses import replace
from functools import reduce

import numpy as np

from ...text.batch import places_in
from ..base import Examples
from .chart import STATES
from .counting import KINDS, KNOWN_MORPH, LEVELS, ODDS_UNIT, Summaries, string_traits, summarize_strings
from .gradient import learn
from .lessons import choose_strings, read_morphs
from .measuring import Listing
from .model import Findings, Model, Scores
from .network import Network, new_network, whiten
from .scoring import MORPH, ROLES, SHAPES
from .strings import ABSENT, Matches, StringTable, inherited, marked, most_important, storage_order
from .workspace import Lessons, Pace, Weights, new_desk

PACE = Pace()
_FIRST_SQUARE = 0.1  # Adagrad's sums start here, so that a slight slope makes a slight step
# A model counts scores in steps of this size, so that a weight fits in a byte.
STEP = 1 / 6


class Course:
    """A lexicon, made ready for training on any part of it."""

    def __init__(self, examples: Examples, new_roots: float | None) -> None:
        self.examples, self.words = examples, marked(examples.words)
        morphs, families = read_morphs(examples, self.words)
        self.table, self.parents = choose_strings(self.words, morphs)
        strings = self.table.find(self.words)
        self.counts = np.bincount(strings.rows, minlength=len(self.table))
        kinds, self.summaries, views = summarize_strings(
            self.words, morphs, families, strings, len(self.table)
        )
        traits = _number_traits(string_traits(), SHAPES)
        no_heads = Matches(strings.rows[:0], np.zeros_like(strings.offsets))
        no_evidence = np.zeros((0, 0), np.int8)
        self.lessons = Lessons(
            self.words.starts, morphs, strings, kinds, views, traits, no_heads, traits[:0], no_evidence
        )
        self.listing: Listing | None = None
        self.whitening = np.eye(0, dtype=np.float32)
        self.new_roots = _usual_new_roots(families) if new_roots is None else new_roots

    def add(self, listing: Listing) -> None:
        """Train with this word list from now on."""
        self.listing = listing
        evidence, self.whitening = whiten(listing.word_list.evidence(self.words))
        self.lessons = self.lessons._replace(
            heads=listing.word_list.heads.find(self.words),
            head_traits=_number_traits(listing.morph_traits, int(self.lessons.profile_traits.max()) + 1),
            evidence=evidence,
        )

    def train(self, chosen: np.ndarray, epochs: Iterable[int], rng: np.random.Generator) -> Weights:
        """On the words numbered `chosen`. The result is a mean in which later epochs count more."""
        lessons = self.lessons
        trait_count = int(lessons.head_traits.max(initial=lessons.profile_traits.max())) + 1
        shapes = (len(self.table), ROLES), (KINDS, ROLES), (trait_count, STATES), (STATES, STATES)
        strings, trust, traits, transitions = (np.zeros(shape, np.float32) for shape in shapes)
        weights = Weights(strings, trust, traits, transitions, *new_network(len(self.whitening), rng))
        squares = Weights(*(np.full_like(array, _FIRST_SQUARE) for array in weights))
        mean, desk = Weights(*map(np.copy, weights)), new_desk(lessons, weights)
        noise = rng.random(2 * (len(desk.weights) + desk.hidden.size + 20_000), np.float32)
        for epoch in epochs:
            views = (rng.random(len(chosen)) < self.new_roots).astype(np.int64)
            learn(weights, squares, lessons, rng.permutation(chosen), views, noise, PACE, desk)
            for average, array in zip(mean, weights, strict=True):
                average += (array - average) * np.float32(3 / (epoch + 3))
        return mean

    def model(self, weights: Weights) -> Model:
        """With a row for each of the course's strings. Traits are summed into the rows, once and for all."""
        heads = _in_steps(_trait_sums(weights.traits, self.lessons.head_traits))
        heads[: ABSENT + 1] = 0
        strings = self._roles(weights, np.arange(len(self.table)), self.summaries)
        inputs = weights.inputs @ self.whitening.T
        return Model(
            self.table,
            Scores(strings, heads, weights.traits[:SHAPES] / STEP, weights.transitions / STEP),
            self.listing and self.listing.word_list,
            Network(inputs, weights.outputs * (1 - PACE.unit_dropout) / STEP),
            STEP,
        )

    def exam(self, weights: Weights, chosen: np.ndarray) -> tuple[Model, Findings]:
        """A model that sees the words numbered `chosen` as it would if none of its counts included them."""
        model, (rows, offsets), starts = self.model(weights), self.lessons.strings, self.words.starts
        matches = places_in(offsets[starts[chosen]], offsets[starts[chosen + 1]])
        roles = self._roles(
            weights, rows[matches], Summaries(*(part[0, matches] for part in self.lessons.views))
        )
        findings = model.find(self.examples.words.take(chosen))
        own_rows = findings.strings._replace(rows=np.arange(len(matches), dtype=np.uint32))
        return replace(model, scores=model.scores._replace(strings=roles)), findings._replace(
            strings=own_rows
        )

    def ranked_rows(self, model: Model) -> np.ndarray:
        """The rows of a model's strings that weigh anything, by how much they are likely to matter."""
        sizes = np.linalg.norm(model.scores.strings.astype(np.float32), axis=1)
        # The further a string goes on as the only one of its kind, the less likely a new word has it.
        chances = np.maximum(self.counts - 0.5, 0)
        for _ in range(4):
            chances = np.where(self.counts > 1, chances, 0.7 * np.minimum(chances[self.parents], 1))
        return most_important(inherited(sizes * chances**1.25, self.parents))

    def _roles(self, weights: Weights, rows: np.ndarray, summaries: Summaries) -> np.ndarray:
        roles = weights.strings[rows] * (1 - PACE.string_dropout)
        roles += (ODDS_UNIT * weights.trust)[self.lessons.kinds[rows]] * summaries.odds
        as_morph = roles[:, MORPH : MORPH + STATES]
        as_morph *= (summaries.profiles >= KNOWN_MORPH)[:, None]
        as_morph += _trait_sums(weights.traits, self.lessons.profile_traits)[summaries.profiles]
        roles[rows == ABSENT] = 0
        return _in_steps(roles)


def with_rows(model: Model, rows: np.ndarray) -> Model:
    """The model with only these of its strings, ABSENT among them."""
    rows = np.sort(rows)
    rows = rows[storage_order(model.strings.keys[rows])]
    scores = model.scores._replace(strings=model.scores.strings[rows])
    return replace(model, strings=StringTable(model.strings.keys[rows]), scores=scores)


def _usual_new_roots(families: np.ndarray) -> float:
    """Enough to nearly double the odds of a root that no other word has."""
    alone = np.count_nonzero(np.bincount(families) == 1)
    return min(0.8 * alone / (len(families) - alone + 1), 0.3)


def _in_steps(scores: np.ndarray) -> np.ndarray:
    return np.rint(scores / STEP).clip(-127, 127).astype(np.int8)


def _number_traits(combinations: list[list[np.ndarray]], first_free: int) -> np.ndarray:
    """A column of trait numbers for each combination of digits."""
    numbers = np.empty((len(combinations[0][0]), len(combinations)), np.uint16)
    for column, digits in enumerate(combinations):
        numbers[:, column] = first_free + np.ravel_multi_index(digits, (LEVELS,) * len(digits))
        first_free += LEVELS ** len(digits)
    return numbers


def _trait_sums(weights: np.ndarray, traits: np.ndarray) -> np.ndarray:
    return reduce(np.add, (weights.take(column, axis=0) for column in traits.T))
