"""Tells affixes from roots by how they are spread over a lexicon that has no types.

Each word has a core, its most root-like piece. A prefix starts many words and is the core of few;
a suffix follows many different cores. A piece that is neither stays a root, as in a compound.
"""

from collections.abc import Mapping
from itertools import islice

import numpy as np

from ..text.batch import Words
from .grammar import LINK, PREFIX, ROOT, SUFFIX, neighbours
from .pieces import Pieces

# Scores are against a root's 0. One setting serves all languages: it was fitted to Russian, English,
# Finnish, Turkish and Hungarian lexicons at once, of 700 to 42,000 words.
NEVER = -100.0
AFTER_HYPHEN = np.array([0, 0, -3.0, NEVER])
PREFIX_INSIDE = -0.15
_COMMON_WORDS = 5000
A,B,C=0,0,.7


def length_scores(lengths: np.ndarray) -> np.ndarray:
    """What its length alone says for a piece as prefix, root, suffix and link."""
    capped, short = np.minimum(lengths, 8), lengths <= 2
    scores = np.zeros((len(lengths), 4))
    scores[:, PREFIX] = -1.0 - 0.16 * capped + 1.4 * short
    scores[:, SUFFIX] = 0.85 - 0.45 * capped + 1.0 * short
    scores[:, LINK] = np.where(lengths == 1, scores[:, SUFFIX] + 1.0, NEVER)
    return scores


def spread_scores(pieces: Pieces, morphs: np.ndarray, count: int, word_counts: Mapping[str, float]) -> tuple[np.ndarray, np.ndarray]:
    """The morphs whose spread matters, and what it adds to their scores.

    `morphs` gives each piece's number among the `count` different ones.
    """
    before, after = neighbours(morphs, pieces.firsts, count)
    words, by_length = pieces.word_numbers, length_scores(pieces.lengths)
    starts_words = _variety(morphs, after, before == count, count)
    rootness = 0.3 * np.minimum(pieces.lengths, 6) - np.log(np.bincount(morphs)[morphs])
    # In a large lexicon even a root joins many others (sun, sea, man), above all if it is a common word.
    is_word = np.isin(pieces.hashes, Words.of(list(islice(word_counts, _COMMON_WORDS))).hashes())
    doubt = np.zeros(count)
    doubt[morphs] = (pieces.lengths > 2) * (A + B * is_word) * np.log1p(len(pieces.firsts) / 500)
    scores = np.zeros((count, 4))
    for _ in range(2):  # the first scores find better cores than rarity does
        cores = _best_in_word(rootness, pieces.firsts, words)[words]
        is_core = _variety(morphs, after, np.arange(len(morphs)) == cores, count)
        follows_cores = _variety(morphs, morphs[cores], np.arange(len(morphs)) > cores, count)
        scores[:, PREFIX] = 1.0 * starts_words - C * is_core - doubt
        scores[:, SUFFIX] = 1.1 * follows_cores - 0.9 * is_core - 0.6 * starts_words - doubt
        total = scores[morphs] + by_length
        rootness = total[:, ROOT] - np.maximum(
            np.where(after == count, NEVER, total[:, PREFIX]),
            np.where(before == count, NEVER, total[:, SUFFIX]),
        )
    scores[:, LINK] = np.maximum(scores[:, PREFIX], scores[:, SUFFIX])
    # Most morphs are roots with or without these scores, and need no room in the model.
    could_be_affix = np.maximum(scores[morphs], 0) + by_length > 0
    telling = np.flatnonzero(np.bincount(morphs[could_be_affix.any(axis=1)], minlength=count))
    return telling, scores[telling]


def _variety(morphs: np.ndarray, partners: np.ndarray, chosen: np.ndarray, count: int) -> np.ndarray:
    """For each morph, the log of how many different partners it has among the chosen pieces."""
    pairs = np.sort(morphs[chosen] * (count + 1) + partners[chosen])
    return np.log1p(np.bincount(pairs[np.diff(pairs, prepend=-1) > 0] // (count + 1), minlength=count))


def _best_in_word(scores: np.ndarray, firsts: np.ndarray, words: np.ndarray) -> np.ndarray:
    best = np.flatnonzero(scores == np.maximum.reduceat(scores, firsts[:-1])[words])
    return best[np.searchsorted(best, firsts[:-1])]
