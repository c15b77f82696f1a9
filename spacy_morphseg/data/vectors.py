"""Word vectors of any origin, looked up by folded word."""

import os
from collections.abc import Callable, Iterable
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from ..errors import MorphsegError, needs_extra
from ..progress import track
from ..text.batch import Words, hash_spans
from ..text.folding import fold
from .vector_files import read_vector_file

_PAIRS_AT_ONCE = 4096
_WORDS_IN_MEAN = 50_000


class Vectors:
    """A row of `table` for each folded word. Of several spellings the first, which is the commonest, wins.

    fastText and floret can also `compose` a vector for any string, but one that resembles the string's
    neighbours in spelling whatever it means. So only words that `covering` vouches for get such a vector.
    """

    def __init__(
        self,
        rows: dict[str, int],
        table: np.ndarray,
        compose: Callable[[list[str]], np.ndarray] | None = None,
    ) -> None:
        self.rows = rows
        self.table = table
        self.compose = compose

    @property
    def words(self) -> list[str]:
        """The words that have a vector, most frequent first. floret lists none."""
        return list(self.rows)

    def covering(self, words: Iterable[str]) -> "Vectors":
        """These vectors, and composed ones for the attested `words` that have none."""
        if self.compose is None or not (new := [word for word in words if word not in self.rows]):
            return self
        rows = self.rows | {word: row for row, word in enumerate(new, len(self.table))}
        return Vectors(rows, np.concatenate([self.table, self.compose(new)]), self.compose)

    def rows_of(self, hashes: np.ndarray) -> np.ndarray:
        """The row of each word, given by its `Words` hash; -1 where it has none."""
        known, rows = self._rows_by_hash
        return values_at(known, rows, hashes, -1)

    def row_cosines(self, first: np.ndarray, second: np.ndarray, centre: bool = True) -> np.ndarray:
        """The cosine of each pair of rows; NaN where the vectors say nothing about the pair.

        `centre` subtracts the mean vector, so that unrelated words score about 0.
        """
        cosines = np.full(len(first), np.nan, np.float32)
        # A pruned table gives many words one row, which is no evidence that they are related.
        pairs = np.flatnonzero((first >= 0) & (second >= 0) & (first != second))
        for start in range(0, len(pairs), _PAIRS_AT_ONCE):
            some = pairs[start : start + _PAIRS_AT_ONCE]
            left, right = (self._directions(rows[some], centre) for rows in (first, second))
            cosines[some] = np.einsum("ij,ij->i", left, right)
        return cosines

    def prefix_rows(self, words: Words) -> np.ndarray:
        """For each letter, the row of the word's part that ends with it; -1 where that has none."""
        return self.rows_of(prefix_hashes(words))

    def _directions(self, rows: np.ndarray, centre: bool) -> np.ndarray:
        """Each row at length 1. A row of zeros stands for no vector, and becomes NaN."""
        found = self.table[rows].astype(np.float32, copy=False)
        vectors = found - self._mean if centre else found
        lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
        return vectors / np.where(found.any(axis=1) & (lengths > 0), lengths, np.nan)[:, None]

    @cached_property
    def _mean(self) -> np.ndarray:
        rows = np.fromiter(self.rows.values(), np.int64)
        sample = self.table[rows[:: len(rows) // _WORDS_IN_MEAN + 1]]
        return np.nanmean(sample.astype(np.float32), axis=0)

    @cached_property
    def _rows_by_hash(self) -> tuple[np.ndarray, np.ndarray]:
        hashes = Words.of(self.words).hashes()
        order = np.argsort(hashes)
        return hashes[order], np.fromiter(self.rows.values(), np.int64)[order]


def prefix_hashes(words: Words) -> np.ndarray:
    """For each letter, the hash of its word up to and including it."""
    word_starts = np.repeat(words.starts[:-1], words.lengths)
    return hash_spans(words.codes, word_starts, np.arange(1, len(words.codes) + 1))


def values_at(keys: np.ndarray, values: np.ndarray, wanted: np.ndarray, default: float) -> np.ndarray:
    """For each of `wanted`, the value beside it in the sorted `keys`, or `default`."""
    if not len(keys):
        return np.full(wanted.shape, default, values.dtype)
    places = np.searchsorted(keys, wanted) % len(keys)
    return np.where(keys[places] == wanted, values[places], default)


def load_vectors(source: Any, language: str | None = None) -> Vectors:
    """Take vectors from a file, a gensim model or KeyedVectors, or a spaCy pipeline or Vocab."""
    if isinstance(source, Vectors):
        return source
    if isinstance(source, str | os.PathLike):
        source = read_vector_file(Path(source))
    source = getattr(source, "wv", source)
    if hasattr(source, "index_to_key"):
        vectors = _from_gensim(source, language)
    elif hasattr(vocab := getattr(source, "vocab", source), "strings"):
        vectors = _from_spacy(vocab, language)
    else:
        raise MorphsegError(
            f"vectors must be a path, gensim vectors or a spaCy Vocab, not {type(source).__name__}."
        )
    if not vectors.rows and vectors.compose is None:
        raise MorphsegError("There are no word vectors in this source. Of spaCy's pipelines, use md or lg.")
    return vectors


def _from_gensim(keyed: Any, language: str | None) -> Vectors:
    rows = _folded(keyed.key_to_index.items(), language)
    return Vectors(rows, keyed.vectors, keyed.__getitem__ if getattr(keyed, "bucket", 0) else None)


def _from_spacy(vocab: Any, language: str | None) -> Vectors:
    table = np.asarray(vocab.vectors.data)
    if vocab.vectors.mode == "floret":
        return Vectors({}, table[:0], vocab.vectors.get_batch)
    by_row = sorted(vocab.vectors.key2row.items(), key=lambda item: item[1])
    named = ((vocab.strings[key], row) for key, row in by_row if key in vocab.strings)
    return Vectors(_folded(named, language), table)


def _folded(named_rows: Iterable[tuple[Any, int]], language: str | None) -> dict[str, int]:
    rows: dict[str, int] = {}
    for word, row in named_rows:
        rows.setdefault(fold(str(word), language), row)
    return rows


def train_vectors(
    text: Any,
    *,
    language: str | None = None,
    seed: int = 0,
    encoding: str = "utf-8",
    dimensions: int = 100,
    epochs: int = 5,
    min_count: int = 3,
    subwords: bool = False,
) -> Vectors:
    """Train skip-gram word2vec, or fastText if `subwords`, on raw text: a path or an iterable of strings."""
    with needs_extra("unsupervised"):
        from gensim.models import FastText, Word2Vec
    from ..text.tokens import find_words
    from .word_lists import text_lines

    # More than one worker would make the result depend on timing.
    model = (FastText if subwords else Word2Vec)(
        vector_size=dimensions, sg=1, sample=1e-4, min_count=min_count, seed=seed, workers=1
    )
    with TemporaryDirectory() as folder:
        # gensim reads the text once per epoch, so it is split into words once, onto the disk.
        corpus = Path(folder, "words.txt")
        with corpus.open("w", encoding="utf-8", errors="replace") as file:
            for line in text_lines(text, encoding=encoding):
                print(fold(" ".join(find_words(line)), language), file=file)
        model.build_vocab(corpus_file=str(corpus))
        if not len(model.wv):
            raise MorphsegError(
                f"The text is too short to train vectors on: no word occurs {min_count} times. "
                "Give more text, or ready-made vectors."
            )
        rates = np.linspace(model.alpha, model.min_alpha, epochs + 1)
        for start, end in track(pairwise(rates), "Training vectors", epochs):
            model.train(
                corpus_file=str(corpus),
                total_words=model.corpus_total_words,
                epochs=1,
                start_alpha=start,
                end_alpha=end,
            )
    return load_vectors(model, language)
