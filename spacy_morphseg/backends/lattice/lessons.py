"""A lexicon as training reads it: its morphs with their states, its strings, and what each word may know."""

from itertools import chain
from typing import NamedTuple

import numpy as np

from ...text.batch import Words, hash_spans, offsets_of
from ..base import Examples
from .chart import PREFIX, ROOT, SUFFIX
from .strings import StringTable, collect, inherited, most_important

# Weights go to morphs, and to all strings and beginnings of words up to these lengths.
_CONTEXT, _BEGINNING = 6, 16
_FEW_STRINGS = 100_000  # among more, inner strings that occur once are not worth their time


class Morphs(NamedTuple):
    """The morphs of all analyses. Those of word `w` are numbered from `offsets[w]`; its gaps from 1."""

    offsets: np.ndarray
    starts: np.ndarray
    ends: np.ndarray
    states: np.ndarray


def read_morphs(examples: Examples, words: Words) -> tuple[Morphs, np.ndarray]:
    """The morphs of the marked `words`, and each word's family: a number for its main root."""
    analyses = list(chain.from_iterable(examples.analyses))
    first_analyses = offsets_of(np.fromiter(map(len, examples.analyses), np.int64))
    offsets = offsets_of(np.fromiter(map(len, analyses), np.int64) + 1)
    owners = np.repeat(np.arange(len(words)), np.diff(offsets[first_analyses]))
    starts, ends = np.ones(offsets[-1], np.int64), words.lengths[owners] - 1
    after_cuts = np.delete(np.arange(offsets[-1]), offsets[:-1])
    starts[after_cuts] = ends[after_cuts - 1] = np.fromiter(chain.from_iterable(analyses), np.int64) + 1
    hashes = hash_spans(words.codes, words.starts[owners] + starts, words.starts[owners] + ends)
    numbers = np.unique(hashes, return_inverse=True)[1]
    states, main_roots = _guess_states(numbers, ends - starts, offsets)
    return Morphs(offsets[first_analyses], starts, ends, states), numbers[main_roots[first_analyses[:-1]]]


def _guess_states(
    numbers: np.ndarray, lengths: np.ndarray, offsets: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Roots are long and rare, and a morph that is mostly its word's main root is a root anywhere."""
    counts = np.bincount(numbers)[numbers]
    analysis = np.repeat(np.arange(len(offsets) - 1), np.diff(offsets))
    position = np.arange(len(numbers))

    def share(flags: np.ndarray) -> np.ndarray:
        return np.bincount(numbers, flags)[numbers] / counts

    def best(scores: np.ndarray) -> np.ndarray:
        tops = np.flatnonzero(scores == np.maximum.reduceat(scores, offsets[:-1])[analysis])
        return tops[np.searchsorted(tops, offsets[:-1])]

    rarity = 2 * np.log(lengths) - np.log(counts)
    main_roots = best(rarity)
    main_roots = best(rarity + 4 * share(position == main_roots[analysis]))
    is_main = position == main_roots[analysis]
    is_root = is_main | (share(is_main) >= 0.4) | ((counts <= 2) & (lengths >= 4))
    roots_before = offsets_of(is_root)
    leading = roots_before[1:] == roots_before[offsets[:-1]][analysis]
    trailing = roots_before[:-1] == roots_before[offsets[1:]][analysis]
    is_prefix = leading | (~trailing & (share(leading) > share(trailing)))
    return np.where(is_root, ROOT, np.where(is_prefix, PREFIX, SUFFIX)), main_roots


def morph_places(morphs: Morphs, words: Words) -> np.ndarray:
    return np.repeat(words.starts[:-1], np.diff(morphs.offsets)) + morphs.starts


def choose_strings(words: Words, morphs: Morphs) -> tuple[StringTable, np.ndarray]:
    """The strings to learn weights for, and each one's parent.

    The commonest come first, which keeps them together in memory.
    """
    places, lengths = morph_places(morphs, words), morphs.ends - morphs.starts
    room = np.repeat(words.starts[1:], words.lengths) - np.arange(len(words.codes))
    depths = np.full(len(room), _CONTEXT)
    depths[words.starts[:-1]] = _BEGINNING
    np.maximum.at(depths, places, lengths)
    keys, matches = collect(words, np.minimum(depths, room))
    counts, parents = np.bincount(matches.rows), matches.parents()
    wanted = counts >= (1 if len(keys) < _FEW_STRINGS else 2)
    wanted[matches.rows[matches.offsets[words.starts[:-1] + 1] - 1]] = True
    wanted[matches.rows[matches.offsets[places] + lengths - 1]] = True
    kept = most_important(
        np.where(inherited(wanted, parents), np.minimum(counts, 2**16 - 1), 0).astype(np.uint16)
    )
    renumbered = np.zeros(len(keys), np.uint32)
    renumbered[kept] = np.arange(len(kept))
    return StringTable(keys[kept]), renumbered[parents[kept]]
