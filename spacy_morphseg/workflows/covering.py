"""Choosing the words whose labels would settle the most doubt in a word list.

Every n-gram holds the model's doubt about the gaps inside it, summed over the list. A word is worth the doubt
that its n-grams hold, as far as it is doubtful there itself, and per letter, as long words take longer to
label. Labelling it settles most of that doubt, so words like it lose their worth.
"""

import heapq
from collections.abc import Sequence
from itertools import chain

import numpy as np

from ..text.batch import Words, hash_spans, offsets_of, places_in

_NGRAM_SIZES = (2, 3, 4, 5)
_UNSETTLED_SHARE = 0.25  # of an n-gram's doubt, after one more word with it is labelled
_LEAST_DOUBT = 1e-3  # so a model without probabilities still gets frequent words that are unlike each other


def pick_covering(
    words: Sequence[str],
    probabilities: Sequence[Sequence[float]],
    weights: Sequence[float] | np.ndarray,
    labelled: Sequence[str],
    n: int,
) -> list[int]:
    """The rows of up to `n` words. `probabilities` has, for each letter, that of a cut in front of it."""
    batch = Words.of([f" {word} " for word in chain(words, labelled)])
    chances = np.zeros(len(batch.codes))
    letters = places_in(batch.starts[: len(words)] + 1, batch.starts[1 : len(words) + 1] - 1)
    chances[letters] = np.fromiter(chain.from_iterable(probabilities), np.float64)
    doubt_before = np.append(0, np.cumsum(chances * (1 - chances) + _LEAST_DOUBT))

    starts, ends = _ngram_spans(batch)
    owners = batch.word_at(starts)
    _, ngrams = np.unique(hash_spans(batch.codes, starts, ends), return_inverse=True)
    mean_doubts = (doubt_before[ends] - doubt_before[starts + 1]) / (ends - starts - 1)
    doubts = np.bincount(ngrams, mean_doubts * np.append(weights, np.zeros(len(labelled)))[owners])
    doubts = doubts * _UNSETTLED_SHARE ** np.bincount(ngrams, owners >= len(words))
    shares = np.sqrt(mean_doubts) / batch.lengths[owners]
    return _greedy(doubts, ngrams, shares, offsets_of(np.bincount(owners))[: len(words) + 1], n)


def _ngram_spans(batch: Words) -> tuple[np.ndarray, np.ndarray]:
    ends = np.arange(len(batch.codes))[:, None] + np.array(_NGRAM_SIZES)
    inside = ends <= np.repeat(batch.starts[1:], batch.lengths)[:, None]
    return np.nonzero(inside)[0].copy(), ends[inside]


def _greedy(
    doubts: np.ndarray, ngrams: np.ndarray, shares: np.ndarray, firsts: np.ndarray, n: int
) -> list[int]:
    """A word's worth only falls, so it is computed again only when its old worth would be the best."""
    worths = np.add.reduceat((doubts[ngrams] * shares)[: firsts[-1]], firsts[:-1])
    heap = [(-worth, row) for row, worth in enumerate(worths.tolist())]
    heapq.heapify(heap)
    chosen: list[int] = []
    while heap and len(chosen) < n:
        _, row = heapq.heappop(heap)
        own = slice(firsts[row], firsts[row + 1])
        worth = float(doubts[ngrams[own]] @ shares[own])
        if heap and worth < -heap[0][0]:
            heapq.heappush(heap, (-worth, row))
        else:
            chosen.append(row)
            doubts[ngrams[own]] *= _UNSETTLED_SHARE
    return chosen
