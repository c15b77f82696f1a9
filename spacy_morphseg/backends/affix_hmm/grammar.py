"""From counts to the weights that a chart reads. All that the model believes beforehand is here.

The constants were chosen together on Turkish, English, German and Finnish, and serve every language.
"""

from dataclasses import replace

import numpy as np

from .chart import KINDS, LONGEST_MORPH, PREFIX, ROOT, SUFFIX, Grammar, hash_table
from .counts import Counts

# Some weights by length, between which the rest lie. Short strings recur by chance, so they weigh less.
_BY_LENGTH = {
    PREFIX: {1: 1e-3, 2: 1, 6: 1, 7: 0},
    ROOT: {1: 1e-8, 2: 1e-4, 3: 0.2, 4: 0.5, 5: 1},
    SUFFIX: {1: 0.25, 2: 1, 6: 1, 7: 0},
}
_BITS_IN_A_LETTER = 4.3
# For each word of the list: the uses of an affix that are put down to chance, and the fewest worth storing.
_DISCOUNTS = np.array([4e-5, 0, 4e-5], np.float32)
_RAREST = 2e-6
_NEW_AFFIXES = 10.0
# Unaided, the model learns a run of suffixes as one, and takes a long new root for two.
_SUFFIX_CHAIN_BONUS = 3.0
_NEW_LETTER_BONUS = 1.35
_BIGRAM_SMOOTHING = 10.0
# How often in a word a prefix, a root, a suffix and the start (rows) lead to each of them and the end.
USUAL_TRANSITIONS = np.array(
    [[0.005, 0.1, 0, 0], [0.02, 0.05, 0.6, 0.4], [0.01, 0.02, 0.15, 0.6], [0.1, 0.9, 0, 0]]
)
_USUAL_WORDS = 1000


def make_grammar(counts: Counts, new_roots: float, new_affixes: float = 0.0) -> Grammar:
    """`new_roots` and `new_affixes` are the weight, for each word of the list, of morphs not yet counted."""
    singles = counts.bigrams.sum(axis=0, dtype=np.float64) + 0.1
    singles /= singles.sum()
    bigrams = _NEW_LETTER_BONUS * _normalized(counts.bigrams + _BIGRAM_SMOOTHING * singles)

    totals = counts.transitions.sum(axis=0, dtype=np.float64) + 1
    novelty = np.full(KINDS, _NEW_AFFIXES + new_affixes * counts.word_count)
    novelty[ROOT] = new_roots * counts.word_count
    transitions = _normalized(counts.transitions + _USUAL_WORDS * USUAL_TRANSITIONS)
    transitions[SUFFIX, SUFFIX] *= _SUFFIX_CHAIN_BONUS

    by_length = _length_weights(singles[1:] / singles[1:].sum()) / (totals[:KINDS] + novelty)
    # Most spans are no morphs, and in a sparse table they find that out at once.
    keys, morphs, _ = hash_table(counts.keys, _discounted(counts), 4 * len(counts.keys) + 1)
    return Grammar(keys, morphs, bigrams, novelty, by_length, transitions)


def pruned(counts: Counts) -> Counts:
    """Without the morphs that are too rare to matter."""
    kept = _discounted(counts).max(axis=1) > _RAREST * counts.word_count
    return replace(counts, keys=counts.keys[kept], morphs=counts.morphs[kept])


def _discounted(counts: Counts) -> np.ndarray:
    return np.maximum(counts.morphs - _DISCOUNTS * counts.word_count, 0)


def _normalized(rows: np.ndarray) -> np.ndarray:
    return rows / rows.sum(axis=1, keepdims=True)


def _length_weights(letter_shares: np.ndarray) -> np.ndarray:
    bits_per_letter = -(letter_shares * np.log2(letter_shares)).sum()
    lengths = np.arange(LONGEST_MORPH + 1)
    # A sign for a syllable or a word tells as much as two or three letters, and counts as that many.
    stretched = lengths * max(1, round(bits_per_letter / _BITS_IN_A_LETTER))
    weights = [np.interp(stretched, list(some), list(some.values())) for some in _BY_LENGTH.values()]
    # All readings of a word gain the same from this, which keeps long words within a float's range.
    return np.stack(weights, axis=1) * 2 ** (0.8 * bits_per_letter * lengths[:, None])
