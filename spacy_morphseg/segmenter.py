"""The Segmenter, through which every interface reaches a model."""

from collections.abc import Callable, Iterable, Sequence
from copy import deepcopy
from dataclasses import replace
from typing import Any, Self, TypeVar

import numpy as np

from .analysis import Analysis
from .backends.base import Backend
from .cache import DEFAULT_CACHE_SIZE, BatchCache
from .data.lexicon import read_entries
from .errors import MorphsegError
from .files import PathLike
from .garbage import collection_paused
from .model.decoding import Decoding
from .model.describing import describe
from .model.lookup import Lookup
from .model.parts import Card, Model
from .model.ranking import rank_analyses
from .model.tokenizing import tokenize_chunks
from .storage import folder, hub, sources
from .text.batch import grouped
from .text.reading import Reading
from .text.tokens import WHITESPACE

T = TypeVar("T")

# Each of a backend's tables should stay in the processor's cache for long, and a batch's arrays be small.
_BATCH_SIZE = 16_384


class Segmenter:
    """Splits tokens into morphs. Make one with `from_pretrained` or `train`. Threads may share it."""

    def __init__(self, model: Model, *, overrides: Any = None, cache_size: int = DEFAULT_CACHE_SIZE) -> None:
        if overrides is not None and overrides != {}:
            rows = Lookup.of(read_entries(overrides, need_cuts=False), model.alphabet)
            model = replace(model, overrides=model.overrides.updated(rows))
        self.model = model
        self._morphs: BatchCache[str, tuple[str, ...]] = BatchCache(cache_size)
        self._analyses: BatchCache[str, Analysis] = BatchCache(cache_size)

    @classmethod
    def from_pretrained(
        cls,
        name: PathLike,
        *,
        overrides: Any = None,
        cache_size: int = DEFAULT_CACHE_SIZE,
        revision: str | None = None,
        token: str | None = None,
    ) -> Self:
        """Load a bundled language ("en"), a model folder, or a repo on the Hub ("user/repo").

        `overrides` is a lexicon whose words come before all else. A `cache_size` of 0 turns the cache off.
        """
        model = folder.load_model(sources.locate(name, revision=revision, token=token))
        return cls(model, overrides=overrides, cache_size=cache_size)

    def segment(self, tokens: Iterable[str]) -> list[tuple[str, ...]]:
        """The morphs of each token. They join back to it."""
        return self._morphs.get(_as_list(tokens), lambda new: _in_batches(self._segment, new))

    def analyze(self, tokens: Iterable[str]) -> list[Analysis]:
        """The morphs of each token, with their offsets, types, forms and the model's confidence."""
        return self._analyses.get(_as_list(tokens), lambda new: _in_batches(self._analyze, new))

    def nbest(self, tokens: Iterable[str], n: int = 5) -> list[list[Analysis]]:
        """Up to `n` analyses of each token, the best first. A listed word has one."""
        if not isinstance(n, int) or n < 1:
            raise MorphsegError(f"n must be a whole number, 1 or more, not {n!r}.")
        return _in_batches(
            lambda batch: [rank_analyses(self.model, one, n) for one in batch], _as_list(tokens)
        )

    def boundary_probabilities(self, tokens: Iterable[str]) -> list[tuple[float, ...]]:
        """For each character of each token, the probability of a cut in front of it."""
        return _in_batches(self._boundary_probabilities, _as_list(tokens))

    def tokenize(self, text: str) -> list[str]:
        """The tokens of running text, white space included, as the command line finds them."""
        if not isinstance(text, str):
            raise MorphsegError(f"tokenize takes one string, not {type(text).__name__}.")
        chunks = list(filter(None, WHITESPACE.split(text)))
        return [token for tokens in tokenize_chunks(self.model, chunks) for token in tokens]

    def with_lexicon(self, lexicon: Any) -> Self:
        """A copy that also looks up the words of `lexicon`, without training on them."""
        rows = Lookup.of(read_entries(lexicon, need_cuts=False), self.model.alphabet)
        return self._with_rows(self.model.lexicon.updated(rows))

    def without_learnt_rows(self, lexicon: Any) -> Self:
        """A copy that looks up only those words of `lexicon` that the model alone would get wrong."""
        words = [entry.word for entry in read_entries(lexicon, need_cuts=False)]
        reading, table = Reading(words, self.model.alphabet), self.model.lexicon
        rows = table.rows_of(reading)
        # A name keeps its exact row and its folded one, and the lower-case word is tried too.
        tried, rows = words + reading.folded.strings, np.hstack([rows, np.stack([rows[0], rows[0]])])
        wanted = self.analyze(tried)
        kept = ~np.isin(np.arange(len(table)), rows)
        # A kept row also serves other words, such as a capitalised one, so go on until all are right.
        while True:
            smaller = self._with_rows(table.take(np.flatnonzero(kept)))
            pairs = zip(smaller.analyze(tried), wanted, strict=True)
            needed = rows[:, [found[:4] != right[:4] for found, right in pairs]]
            if kept[needed[needed >= 0]].all():
                return smaller
            kept[needed[needed >= 0]] = True

    def save_pretrained(self, path: PathLike) -> None:
        """Write the model folder, overrides included. An older model there stays until this one is whole."""
        folder.save_model(self.model, path)

    def push_to_hub(self, repo_id: str, *, private: bool = True, token: str | None = None) -> str:
        """Upload the model folder and return the commit's id. `private` applies to a new repo."""
        return hub.push_model(self.model, repo_id, private=private, token=token)

    @property
    def language(self) -> str | None:
        return self.model.alphabet.language

    @property
    def backend(self) -> Backend:
        return self.model.backend

    @property
    def card(self) -> Card:
        return self.model.card

    @property
    def fingerprint(self) -> str:
        """A digest that changes with anything that can change an answer."""
        return folder.fingerprint(self.model)

    def __repr__(self) -> str:
        return f"Segmenter(backend={self.model.backend_name!r}, language={self.language!r})"

    def _with_rows(self, lexicon: Lookup) -> Self:
        model = replace(self.model, lexicon=lexicon, card=deepcopy(self.card))
        return type(self)(model, cache_size=self._morphs.size)

    def _segment(self, tokens: Sequence[str]) -> list[tuple[str, ...]]:
        decoding = Decoding(self.model, tokens)
        return decoding.reading.tokens.split(decoding.cuts())

    def _analyze(self, tokens: Sequence[str]) -> list[Analysis]:
        decoding = Decoding(self.model, tokens)
        return describe(decoding, *decoding.cuts_with_confidence())

    def _boundary_probabilities(self, tokens: Sequence[str]) -> list[tuple[float, ...]]:
        decoding = Decoding(self.model, tokens)
        probabilities, batch = decoding.boundary_probabilities(), decoding.reading.tokens
        probabilities[batch.starts[:-1][batch.lengths > 0]] = 0
        return grouped(probabilities.astype(np.float64).round(4).tolist(), batch.starts)


def as_segmenter(model: Any) -> Segmenter:
    """For an argument that is a Segmenter or the name of one."""
    return model if isinstance(model, Segmenter) else Segmenter.from_pretrained(model)


def _as_list(tokens: Iterable[str]) -> list[str]:
    if isinstance(tokens, str):
        raise MorphsegError(
            f"Expected a list of tokens, not a bare string. Pass [{tokens[:30]!r}], or call tokenize(text)."
        )
    if not isinstance(tokens, Iterable):
        raise MorphsegError(f"Expected a list of tokens, not {type(tokens).__name__}.")
    tokens = tokens if isinstance(tokens, list) else list(tokens)
    for kind in set(map(type, tokens)):
        if not issubclass(kind, str):
            raise MorphsegError(f"Every token must be a string, but one is {kind.__name__}.")
    return tokens


def _in_batches(function: Callable[[Sequence[str]], list[T]], tokens: Sequence[str]) -> list[T]:
    results: list[T] = []
    for start in range(0, len(tokens), _BATCH_SIZE):
        with collection_paused():
            results += function(tokens[start : start + _BATCH_SIZE])
    return results
