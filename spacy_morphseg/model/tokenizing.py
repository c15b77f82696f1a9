"""Running text as tokens, where a listed word such as C++ or etc. stays one token."""

from collections.abc import Sequence

from ..text.folding import MAX_WORD_LENGTH
from ..text.tokens import split_tokens
from .decoding import Decoding
from .parts import Model

_OPENING = "([{\"'“‘„«¿¡"
_CLOSING = ")]}\"'”’»,;:!?…"


def tokenize_chunks(model: Model, chunks: Sequence[str]) -> list[Sequence[str]]:
    """The tokens of each chunk of text."""
    letters = model.alphabet.letters
    tokens: list[Sequence[str]] = [
        (chunk,) if chunk.isalpha() else split_tokens(chunk, letters) for chunk in chunks
    ]
    # The longest core comes last, so that it wins.
    cores = [
        (row, core)
        for row, chunk in enumerate(chunks)
        if len(tokens[row]) > 1 and len(chunk) <= MAX_WORD_LENGTH
        for core in _cores(chunk)
        if core and core not in tokens[row]
    ]
    if cores:
        decoding = Decoding(model, [core for _, core in cores])
        batch = decoding.reading.tokens
        for (row, core), is_listed in zip(
            cores, decoding.listed[batch.starts[:-1]] == batch.lengths, strict=True
        ):
            if is_listed:
                tokens[row] = list(filter(None, chunks[row].partition(core)))
    return tokens


def _cores(chunk: str) -> dict[str, None]:
    """The chunk with more or less of the punctuation of a sentence taken off."""
    opened = chunk.lstrip(_OPENING)
    cores = (
        opened.rstrip(_CLOSING + "."),
        opened.rstrip(_CLOSING),
        opened.rstrip(",."),
        chunk.rstrip(",."),
        chunk,
    )
    return dict.fromkeys(cores)
