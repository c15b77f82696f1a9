"""Counts of roots, suffixes and suffix bigrams, and the likeliest parse of a word under them."""

from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np

from ...arrays import load_arrays, require, save_arrays
from ...compiled import inline, kernel
from ...data.vectors import values_at
from ...text.batch import EMPTY_HASH, Cuts, Words, extend_hash
from ..base import Backend

_FILE = "morphs.safetensors"
_TABLES = ("root", "suffix", "bigram")
# Suffixes are numbered from 1. Before the first stands the root, and after the last the word's end.
_EDGE = 0

Table = tuple[np.ndarray, np.ndarray]  # sorted keys, and the count of each


class CountedMorphs(Backend):
    """A word is a known root and any known suffixes; one that cannot be read so stays whole."""

    needs = frozenset({"words", "vectors"})

    def __init__(self, order: int, roots: Table, suffixes: Table, bigrams: Table) -> None:
        self.order = order
        self.roots = roots
        self.suffixes = suffixes
        self.bigrams = bigrams  # keyed by first * (number of suffixes + 1) + second

    @classmethod
    def counting(cls, words: Words, cuts: Cuts, order: int, min_count: int = 1) -> Self:
        """Count the morphs of cut words, leaving out the suffixes seen under `min_count` times."""
        pieces, firsts = words.pieces(cuts)
        hashes = pieces.hashes()
        is_root = np.zeros(len(pieces), np.bool_)
        is_root[firsts[:-1]] = True
        keys, counts = _counted(hashes[~is_root])
        keys, counts = keys[counts >= min_count], counts[counts >= min_count]
        symbols = np.where(is_root, _EDGE, values_at(keys, np.arange(1, len(keys) + 1), hashes, -1))
        following = np.append(symbols[1:], _EDGE)
        kept = (symbols >= 0) & (following >= 0)
        bigrams = _counted((symbols * (len(keys) + 1) + following)[kept])
        return cls(order, _counted(hashes[is_root]), (keys, counts), bigrams)

    def cut(self, words: Words) -> Cuts:
        return _viterbi(words.codes, words.starts, *self._scores)

    @cached_property
    def _scores(self) -> tuple[np.ndarray, ...]:
        """Add-one log probabilities, with log p(b | a) written as leaving[a] + entering[b] + bonus[a, b]."""
        (root_keys, root_counts), (suffix_keys, suffix_counts) = self.roots, self.suffixes
        root_counts, suffix_counts = root_counts.astype(np.float64), suffix_counts.astype(np.float64)
        log_total = np.log((root_counts + 1).sum() + (suffix_counts + 1).sum())
        symbol_count = len(suffix_keys) + 1
        bigram_keys, bigram_counts = self.bigrams
        if self.order == 1:
            leaving, entering = np.zeros(symbol_count), np.append(0, np.log1p(suffix_counts) - log_total)
            bigram_keys, bigram_counts = bigram_keys[:0], bigram_counts[:0]
        else:
            leaving = -np.log(np.append(root_counts.sum(), suffix_counts) + symbol_count)
            entering = np.zeros(symbol_count)
        root_scores = np.log1p(root_counts) - log_total
        return root_keys, root_scores, suffix_keys, leaving, entering, bigram_keys, np.log1p(bigram_counts)

    def save(self, folder: Path) -> None:
        arrays: dict[str, np.ndarray] = {}
        for name, (keys, counts) in zip(_TABLES, (self.roots, self.suffixes, self.bigrams), strict=True):
            arrays |= {f"{name}_keys": keys, f"{name}_counts": counts}
        save_arrays(folder / _FILE, **arrays)

    @classmethod
    def load(cls, folder: Path, options: Any) -> Self:
        layout: dict[str, Any] = {f"{name}_keys": (np.uint64, 1) for name in _TABLES}
        arrays = load_arrays(
            folder / _FILE, **layout, **{f"{name}_counts": (np.int64, 1) for name in _TABLES}
        )
        tables = [(arrays[f"{name}_keys"], arrays[f"{name}_counts"]) for name in _TABLES]
        for name, (keys, counts) in zip(_TABLES, tables, strict=True):
            require(len(keys) == len(counts) and (counts > 0).all(), f"the {name} counts are wrong")
            require((keys[:-1] < keys[1:]).all(), f"the {name} keys are out of order")
        require(len(arrays["root_keys"]), "it has no roots")
        return cls(options.order, *tables)


def _counted(keys: np.ndarray) -> Table:
    return np.unique(keys.astype(np.uint64), return_counts=True)


@inline
def _place(keys: np.ndarray, key: np.uint64) -> int:
    low, high = 0, len(keys)
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if keys[middle] < key else (low, middle)
    return low if low < len(keys) and keys[low] == key else -1


@kernel
def _viterbi(
    codes: np.ndarray,
    starts: np.ndarray,
    root_keys: np.ndarray,
    root_scores: np.ndarray,
    suffix_keys: np.ndarray,
    leaving: np.ndarray,
    entering: np.ndarray,
    bigram_keys: np.ndarray,
    bonus: np.ndarray,
) -> np.ndarray:
    """best[i, j] scores the first j letters with the last morph starting at i:

    best[0, j] = log p(root),  best[i, j] = max over h of best[h, i] + log p(morph i:j | morph h:i).
    The empty morph n:n stands for the end of a word of n letters.
    """
    cuts = np.zeros(len(codes), np.bool_)
    for word in range(len(starts) - 1):
        first, n = starts[word], starts[word + 1] - starts[word]
        best = np.full((n + 1, n + 1), -np.inf)
        symbol = np.zeros((n + 1, n + 1), np.int64)
        came_from = np.zeros((n + 1, n + 1), np.int64)
        for i in range(n + 1):
            hashed = EMPTY_HASH
            for j in range(min(i + 1, n), n + 1):
                if i < n:
                    hashed = extend_hash(hashed, codes[first + j - 1])
                    place = _place(suffix_keys if i else root_keys, hashed)
                    if place < 0:
                        continue
                    if i == 0:
                        best[0, j] = root_scores[place]
                    else:
                        symbol[i, j] = place + 1
                for h in range(i):
                    if best[h, i] > -np.inf:
                        before, after = symbol[h, i], symbol[i, j]
                        seen = _place(bigram_keys, np.uint64(before * len(leaving) + after))
                        score = best[h, i] + leaving[before] + entering[after]
                        score += bonus[seen] if seen >= 0 else 0.0
                        if score > best[i, j]:
                            best[i, j], came_from[i, j] = score, h
        i, j = came_from[n, n], n
        while i > 0:
            cuts[first + i] = True
            i, j = came_from[i, j], i
    return cuts
