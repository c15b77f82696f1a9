"""The paper's Algorithm 2: recursive Gibbs sampling of suffixes, from the right end of each word."""

import numpy as np

from ...compiled import inline, kernel
from ...data.vectors import prefix_hashes
from ...text.batch import Words, hash_spans

UNSEEN = 0.01  # the pseudo-count of a morph or a bigram that no other word has


class Sampler:
    """The words' current cuts, with their counts. Every morph that can occur is numbered beforehand.

    A part of a word is named by its last letter. The empty suffix, which "no cut" emits, stands right after
    the root, so in a bigram it is the start symbol; as a second member it is the word's end.
    """

    def __init__(self, words: Words, priors: np.ndarray, order: int) -> None:
        self.starts, self.priors, self.is_bigram = words.starts, priors, order == 2
        ends, lengths = np.arange(1, len(words.codes) + 1), np.arange(priors.shape[1])
        # Spans that reach out of their word get numbers too, which are never used.
        endings = [hash_spans(words.codes, np.maximum(ends - length, 0), ends) for length in lengths]
        self.roots = _numbered(prefix_hashes(words))
        self.suffixes = _numbered(np.stack(endings, axis=1))  # [letter, length]
        # [last letter of the first, its length, the second's length]
        self.bigrams = np.zeros((0, 0, 0), np.int32)
        if self.is_bigram:
            seconds = np.stack([np.roll(self.suffixes[:, length], -length) for length in lengths], axis=1)
            self.bigrams = _numbered(
                self.suffixes[:, :, None] * np.int64(self.suffixes.size) + seconds[:, None]
            )
        self.cuts = np.zeros(len(words.codes), np.bool_)
        tables = (self.roots, self.suffixes, self.bigrams)
        self.counts = tuple(np.zeros(table.max(initial=0) + 1, np.int32) for table in tables)

    def sweep(self, rng: np.random.Generator) -> None:
        """Draw new cuts for each word in turn. The first sweep draws from the prior alone."""
        numbers = (self.roots, self.suffixes, self.bigrams)
        uniforms = rng.random(len(self.cuts))
        _sweep(self.starts, self.priors, numbers, self.counts, self.cuts, self.is_bigram, uniforms)


def _numbered(keys: np.ndarray) -> np.ndarray:
    return np.unique(keys, return_inverse=True)[1].reshape(keys.shape).astype(np.int32)


@kernel
def _sweep(
    starts: np.ndarray,
    priors: np.ndarray,
    numbers: tuple,
    counts: tuple,
    cuts: np.ndarray,
    is_bigram: bool,
    uniforms: np.ndarray,
) -> None:
    """Split a part into left + right, where right may be empty, in proportion to prior times

    unigram: p(left) p(right);  bigram: p(left) p(right | root) p(the suffix drawn before | right).
    Denominators that all candidates share are left out.
    """
    roots, suffixes, bigrams = numbers
    root_counts, suffix_counts, bigram_counts = counts
    is_counted = suffix_counts[suffixes[0, 0]] > 0
    cumulative = np.empty(priors.shape[1])
    for word in range(len(starts) - 1):
        first, end = starts[word], starts[word + 1]
        if is_counted:
            _count_word(first, end, cuts, numbers, counts, is_bigram, -1)
            cuts[first:end] = False
        per_root = 1 / (suffix_counts[suffixes[0, 0]] + 1)
        last, following = end - 1, 0
        while True:
            choices, weights = min(len(cumulative), last - first + 1), 0.0
            for k in range(choices):
                weight = priors[last, k] * max(root_counts[roots[last - k]], UNSEEN)
                if is_bigram:
                    weight *= max(bigram_counts[bigrams[last, k, following]], UNSEEN)
                    weight /= suffix_counts[suffixes[last, k]] + 1
                    if k > 0:
                        weight *= max(bigram_counts[bigrams[last - k, 0, k]], UNSEEN) * per_root
                else:
                    weight *= max(suffix_counts[suffixes[last, k]], UNSEEN)
                weights += weight if is_counted else priors[last, k]
                cumulative[k] = weights
            following = 0
            for k in range(choices - 1):
                following += cumulative[k] <= uniforms[last] * weights
            if following == 0:
                break
            last -= following
            cuts[last + 1] = True
        _count_word(first, end, cuts, numbers, counts, is_bigram, 1)


@inline
def _count_word(
    first: int, end: int, cuts: np.ndarray, numbers: tuple, counts: tuple, is_bigram: bool, step: int
) -> None:
    """Add `step` to the counts of a word's morphs."""
    roots, suffixes, bigrams = numbers
    root_counts, suffix_counts, bigram_counts = counts
    following = 0
    for at in range(end - 1, first - 1, -1):
        if cuts[at] or at == first:
            length = end - at if at > first else 0
            suffix_counts[suffixes[end - 1, length]] += step
            if is_bigram:
                bigram_counts[bigrams[end - 1, length, following]] += step
            following, end = length, end - length
    root_counts[roots[end - 1]] += step
