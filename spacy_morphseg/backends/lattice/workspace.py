"""The arrays that a pass of training reads and writes."""

from typing import NamedTuple

import numpy as np

from .chart import Chart, Sums, new_chart, new_sums
from .counting import Summaries
from .lessons import Morphs
from .network import UNITS
from .scoring import ROLES
from .strings import Matches


class Weights(NamedTuple):
    strings: np.ndarray  # [row of the lexicon's table, role]
    trust: np.ndarray  # [kind of string, role]: the weight of its counted odds
    traits: np.ndarray  # [trait, state]; the first are the shapes
    transitions: np.ndarray
    inputs: np.ndarray  # this and the next are the network's
    outputs: np.ndarray


class Lessons(NamedTuple):
    """The marked words of a lexicon, as all that the model sees of them."""

    starts: np.ndarray
    morphs: Morphs
    strings: Matches
    kinds: np.ndarray  # [row of `strings`]
    views: Summaries  # [without the word or without its family, match of `strings`]
    profile_traits: np.ndarray  # [profile]: its traits
    heads: Matches  # in the word list
    head_traits: np.ndarray  # [row of `heads`]: its traits
    evidence: np.ndarray


class Pace(NamedTuple):
    """The settings of the steps, chosen on the development data of ten lexicons together."""

    string_rate: np.float32 = np.float32(0.07)
    trust_rate: np.float32 = np.float32(0.03)
    trait_rate: np.float32 = np.float32(0.025)
    network_rate: np.float32 = np.float32(0.04)
    string_dropout: np.float32 = np.float32(0.1)
    unit_dropout: np.float32 = np.float32(0.2)
    margin: np.float32 = np.float32(1.5)  # the cost of a wrong gap
    shared: np.float32 = np.float32(0.5)  # how much of a string's slope all states follow


class Desk(NamedTuple):
    """Room for the work on one word."""

    chart: Chart
    right: Chart  # the same, but only right morphs are possible
    slopes: Chart
    sums: Sums
    strings: Matches  # the word's own, with rows in `weights`
    weights: np.ndarray
    learning: np.ndarray  # [match]: the row whose own weights take part, or ABSENT
    trust: np.ndarray  # the slopes of the weights of that name
    traits: np.ndarray  # [i, j]: the number of a span's traits, and then the traits
    known: np.ndarray  # [i, j]: whether other words have the span as a morph
    measures: np.ndarray  # [gap, measure]: the evidence
    hidden: np.ndarray  # [gap, unit]
    roles: np.ndarray


def new_desk(lessons: Lessons, weights: Weights) -> Desk:
    longest = np.diff(lessons.starts).max()
    chart = new_chart(longest, weights.transitions)
    most_traits = lessons.profile_traits.shape[1] + lessons.head_traits.shape[1]
    return Desk(
        chart=chart,
        right=chart._replace(spans=chart.spans.copy()),
        slopes=new_chart(longest, np.zeros_like(weights.transitions)),
        sums=new_sums(longest),
        strings=Matches(np.arange(longest**2, dtype=np.uint32), np.zeros(longest + 1, np.int64)),
        weights=np.zeros((longest**2, ROLES), np.float32),
        learning=np.zeros(longest**2, np.uint32),
        trust=np.zeros_like(weights.trust),
        traits=np.zeros((longest, longest, 1 + most_traits), np.uint16),
        known=np.zeros((longest, longest), np.bool_),
        measures=np.zeros((longest, lessons.evidence.shape[1]), np.float32),
        hidden=np.zeros((longest, UNITS), np.float32),
        roles=np.zeros(ROLES, np.float32),
    )
