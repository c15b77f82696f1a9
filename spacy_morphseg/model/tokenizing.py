"""Running text as tokens, where a listed word such as C++ or etc. stays one token."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import compress, pairwise

import numpy as np

from ..text.alphabet import Alphabet
from ..text.folding import MAX_WORD_LENGTH
from ..text.reading import Reading
from ..text.shapes import by_shape
from ..text.tokens import token_ends
from .parts import Model

_OPENING = "([{\"'“‘„«¿¡"
_CLOSING = ")]}\"'”’»,;:!?…"


def tokenize_chunks(model: Model, chunks: Sequence[str]) -> list[Sequence[str]]:
    """The tokens of each chunk of text."""
    tokens: list[Sequence[str]] = list(zip(chunks))
    cores: list[tuple[int, str]] = []
    mixed = [row for row, chunk in enumerate(chunks) if not chunk.isalpha()]
    all_spans = _span_finder(model.alphabet)([chunks[row] for row in mixed])
    for row, (token_spans, core_spans) in zip(mixed, all_spans, strict=True):
        tokens[row] = list(map(chunks[row].__getitem__, token_spans))
        for span in core_spans:
            cores.append((row, chunks[row][span]))
    if cores:
        reading = Reading([core for _, core in cores], model.alphabet)
        rows = np.vstack([table.rows_of(reading) for table in (model.lexicon, model.overrides)])
        for row, core in compress(cores, rows.max(axis=0) >= 0):
            tokens[row] = list(filter(None, chunks[row].partition(core)))
    return tokens


@lru_cache(maxsize=32)
def _span_finder(alphabet: Alphabet) -> Callable[[Sequence[str]], list[tuple[list[slice], list[slice]]]]:
    def spans_of(chunk: str) -> tuple[list[slice], list[slice]]:
        """Its tokens, and the other stretches of it that may be listed."""
        tokens = list(pairwise([0, *token_ends(chunk, alphabet.letters)]))
        cores = _cores(chunk) if len(tokens) > 1 and len(chunk) <= MAX_WORD_LENGTH else []
        return [slice(*span) for span in tokens], [slice(*span) for span in cores if span not in tokens]

    return by_shape(spans_of, alphabet)


def _cores(chunk: str) -> list[tuple[int, int]]:
    """The chunk with more or less of a sentence's punctuation taken off. The longest comes last, to win."""
    opening = len(chunk) - len(chunk.lstrip(_OPENING))
    trims = [(opening, _CLOSING + "."), (opening, _CLOSING), (opening, ",."), (0, ",."), (0, "")]
    spans = dict.fromkeys((start, len(chunk.rstrip(closing))) for start, closing in trims)
    return [(start, end) for start, end in spans if start < end]
