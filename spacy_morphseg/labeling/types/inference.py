"""Tells affixes from roots by how they are spread over a lexicon that has no types.

A prefix starts many words and a suffix ends many, while a root is often the rarest piece of its word.
Scores are against a root's 0, so a piece that looks like no affix stays a root, as in a compound.
"""

from collections.abc import Mapping
from itertools import islice

import numpy as np

from ...text.batch import Words
from ..pieces import Pieces
from .grammar import EDGE, PREFIX, ROOT, neighbours

# One table serves all languages. It is a conditional random field, fitted at once to English, Finnish,
# French, German, Hungarian, Mongolian, Russian and Turkish, on 700 to 93,000 words each.
# Each row holds what one feature says for a prefix and for a suffix.
_SPREAD_WEIGHTS = np.array(
    [
        [2.32, -3.09],  # how many different pieces follow it where it starts a word, as a log
        [-1.18, 1.09],  # how many precede it where it ends one
        [-2.49, -1.64],  # how many follow it where it is the word's core
        [-0.64, 2.39],  # how often it occurs
        [0.64, -0.71],  # the same, times its length
        [-1.97, -1.66],  # it is a common word of three letters or more
        [0.35, -0.21],  # the size of the lexicon, as a log
    ]
)
# A row for each length from 1 on. The last stands for all greater ones.
_LENGTH_WEIGHTS = np.array(
    [
        [1.2, 3.2],
        [0.5, 2.3],
        [-2.2, -0.2],
        [-3.0, -1.6],
        [-3.6, -2.3],
        [-4.2, -3.1],
        [-4.8, -3.8],
        [-5.4, -4.6],
    ]
)
_COMMON_WORDS = 5000

AFTER_HYPHEN = np.array([0, 0, -3.0, -3.0])
TRANSITIONS = np.zeros((EDGE + 1, EDGE + 1))
TRANSITIONS[ROOT, PREFIX] = -0.9


def length_scores(lengths: np.ndarray) -> np.ndarray:
    """What its length alone says for a piece in each slot."""
    # A link is a suffix of one letter, and wins wherever a further root lets it stand.
    by_length = _LENGTH_WEIGHTS[np.minimum(lengths, len(_LENGTH_WEIGHTS)) - 1]
    return _in_slots(by_length, link_bonus=np.where(lengths == 1, 0.1, -1.0))


def spread_scores(
    pieces: Pieces, morphs: np.ndarray, word_counts: Mapping[str, float]
) -> tuple[np.ndarray, np.ndarray]:
    """The morphs whose spread matters, and what it adds to their score in each slot.

    `morphs` numbers the different pieces from 0 on.
    """
    counts = np.bincount(morphs)
    edge = len(counts)
    lengths, hashes = np.empty(edge, np.int64), np.empty(edge, np.uint64)
    lengths[morphs], hashes[morphs] = pieces.lengths, pieces.hashes
    before, after = neighbours(morphs, pieces.firsts, edge)
    is_core = _is_best_in_word((0.3 * np.minimum(lengths, 6) - np.log(counts))[morphs], pieces)
    common_words = Words.of(list(islice(word_counts, _COMMON_WORDS))).hashes()
    features = [
        _variety(morphs, after, before == edge, edge),
        _variety(morphs, before, after == edge, edge),
        _variety(morphs, after, is_core, edge),
        np.log1p(counts),
        np.log1p(counts) * np.minimum(lengths, 6) / 6,
        np.isin(hashes, common_words) & (lengths > 2),
        np.full(edge, np.log1p(pieces.word_count / 500)),
    ]
    scores = _in_slots(np.column_stack(features) @ _SPREAD_WEIGHTS, link_bonus=0.0)
    # Most morphs are clearly roots with or without these scores, and need no room in the model.
    as_affix = np.delete(np.maximum(scores, 0) + length_scores(lengths), ROOT, axis=1)
    telling = np.flatnonzero(as_affix.max(axis=1) > TRANSITIONS.min())
    return telling, scores[telling]


def _in_slots(scores: np.ndarray, link_bonus: np.ndarray | float) -> np.ndarray:
    as_prefix, as_suffix = scores.T
    return np.column_stack([as_prefix, np.zeros(len(scores)), as_suffix, as_suffix + link_bonus])


def _variety(morphs: np.ndarray, partners: np.ndarray, chosen: np.ndarray, count: int) -> np.ndarray:
    """For each of `count` morphs, the log of how many different partners it has in the chosen pieces."""
    pairs = np.sort(morphs[chosen] * (count + 1) + partners[chosen])
    return np.log1p(np.bincount(pairs[np.diff(pairs, prepend=-1) > 0] // (count + 1), minlength=count))


def _is_best_in_word(scores: np.ndarray, pieces: Pieces) -> np.ndarray:
    return scores == np.maximum.reduceat(scores, pieces.firsts[:-1])[pieces.word_numbers]
