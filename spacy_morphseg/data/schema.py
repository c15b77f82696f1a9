"""A lexicon in memory, whatever file it came from."""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

MORPH_TYPES = ("prefix", "root", "suffix", "link", "sep", "other")

# Joins the morphemes of a piece that carries several: the form of "went" is "go+ed".
FORM_JOINER = "+"


class Parse(NamedTuple):
    """One analysis of a word. `forms`, `types` and `tags` have an item per morph, or are None."""

    morphs: tuple[str, ...]  # non-empty slices that join back to the word
    forms: tuple[str, ...] | None = None  # the lexicon's spelling, where that is not the slices'
    types: tuple[str, ...] | None = None  # among MORPH_TYPES
    tags: tuple[str, ...] | None = None  # the lexicon's own, finer labels
    morphemes: tuple[str, ...] | None = None  # in a canonical lexicon, the analysis before alignment


class Entry(NamedTuple):
    """A word with its analyses, the preferred one first."""

    word: str
    parses: tuple[Parse, ...]
    frequency: float | None = None


def cut_positions(morphs: Sequence[str]) -> tuple[int, ...]:
    """Where the boundaries are: (2,) for go+es."""
    return tuple(accumulate(map(len, morphs[:-1])))
