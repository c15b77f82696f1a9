"""Which words to learn from."""

from collections.abc import Mapping
from itertools import islice
from typing import TYPE_CHECKING

import numpy as np

from ...text.folding import MAX_WORD_LENGTH

if TYPE_CHECKING:
    from ...data.vectors import Vectors

_TIES_PER_WORD = 3
_RUN = 100
_LEAST_COVERAGE = 0.5


def most_frequent(word_counts: Mapping[str, float], size: int) -> list[str]:
    """The first `size` words, and those as frequent: a list without counts may be in any order.

    Of very many such ties, evenly spaced runs are kept, which in a sorted list hold whole families.
    """
    words, counts = list(word_counts), np.fromiter(word_counts.values(), np.float64)
    ties = words[size : np.count_nonzero(counts >= counts[:size][-1])]
    starts = np.arange(0, len(ties), max(_RUN, _RUN * len(ties) // (_TIES_PER_WORD * size)))
    return words[:size] + [word for start in starts for word in ties[start : start + _RUN]]


def filled_up(words: list[str], vectors: "Vectors", size: int) -> list[str]:
    """A short list filled up to `size` with the vectors' frequent words, if they are of its language."""
    if len(words) >= size or sum(word in vectors.rows for word in words) < _LEAST_COVERAGE * len(words):
        return words
    known, letters = set(words), set("".join(words))
    others = (word for word in vectors.rows if word not in known and word.isalpha() and letters >= set(word))
    return [*words, *islice((word for word in others if len(word) <= MAX_WORD_LENGTH), size - len(words))]
