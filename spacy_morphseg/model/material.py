"""What the user gives a model to learn from, before it is cleaned."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..backends.base import Backend
from ..data.lexicon import is_label_lexicon, read_entries
from ..data.schema import Entry
from ..data.word_lists import count_words, read_word_counts
from ..errors import MorphsegError

if TYPE_CHECKING:
    from ..data.vectors import Vectors

HOW_TO_GIVE = {
    "lexicon": "a lexicon of segmented words",
    "words": "words= or text= (--words, --text)",
    "vectors": "vectors= or, to train some, text= (--vectors, --text)",
}
_STAND_INS = {"words": {"text", "vectors", "lexicon"}, "vectors": {"text"}}


@dataclass(frozen=True)
class Material:
    """The keywords of `train` of the same names. What was not given is None."""

    lexicon: Any
    words: Any
    text: Any
    vectors: Any
    base: Any

    def check(self, name: str, kind: type[Backend]) -> None:
        """Refuse what the backend cannot use, and ask for what it lacks."""
        given = {source for source, value in vars(self).items() if value is not None}
        usable = kind.needs | kind.accepts | {"lexicon"}  # any backend looks a lexicon's words up
        for source in sorted(given):
            if ("words" if source == "text" else source) not in usable:
                raise MorphsegError(f"The {name} backend makes no use of {source}=. Leave it out.")
        for need in sorted(kind.needs - given):
            if not given & _STAND_INS.get(need, set()):
                also = "" if given or need == "lexicon" else f", or train on {HOW_TO_GIVE['lexicon']}"
                raise MorphsegError(f"The {name} backend needs {HOW_TO_GIVE[need]}{also}.")

    def read_raw(
        self, kind: type[Backend], language: str | None, letters: str, seed: int, encoding: str
    ) -> "tuple[dict[str, float], Vectors | None]":
        """The counts of the raw words, and the vectors."""
        counts = {} if self.words is None else read_word_counts(self.words, encoding=encoding)
        text, vectors = self.text, None
        if self.vectors is not None:
            from ..data.vectors import load_vectors

            vectors = load_vectors(self.vectors, language)
        elif text is not None and "vectors" in kind.needs:
            from ..data.vectors import train_vectors

            text = list(text) if isinstance(text, Iterator) else text  # it is read more than once
            vectors = train_vectors(text, language=language, seed=seed, encoding=encoding)
            if counts:  # the user has chosen the words, so the text is for their vectors alone
                return counts, vectors
        if text is not None:
            counts = _merged(counts, count_words(text, encoding=encoding, letters=letters))
        if not counts and vectors is not None:
            counts = dict.fromkeys(vectors.words, 1.0)
        return counts, vectors

    def describe(self, lexicon_size: int, list_size: int) -> str:
        """For the card. Only a file's name is kept, as its path may be private."""

        def named(*sources: Any) -> str:
            names = [Path(source).name for source in sources if isinstance(source, str | os.PathLike)]
            return f" ({', '.join(names)})" if names else ""

        descriptions = [
            lexicon_size and f"{lexicon_size:,} segmented words{named(self.lexicon)}",
            list_size and f"{list_size:,} raw words{named(self.words, self.text)}",
            self.vectors is not None and f"word vectors{named(self.vectors)}",
            self.base is not None and f"an earlier model{named(self.base)}",
        ]
        return "; ".join(description for description in descriptions if isinstance(description, str))


def segmented_entries(lexicon: Any, encoding: str) -> list[Entry]:
    entries = [] if lexicon is None else read_entries(lexicon, encoding=encoding)
    if entries and is_label_lexicon(entries):
        raise MorphsegError("A file of labels says nowhere where to cut. Use the segmentation file instead.")
    return entries


def _merged(first: Mapping[str, float], second: Mapping[str, float]) -> dict[str, float]:
    """Two word lists as one, in which each has the same weight."""
    if not first or not second:
        return {**first, **second}
    scale = sum(second.values()) / (sum(first.values()) or 1)
    return {word: first.get(word, 0) * scale + second.get(word, 0) for word in {**first, **second}}
