"""Everything that is known about one token."""

from collections.abc import Iterable
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

from .display import analysis_html

Span = tuple[int, int]


def offsets_from(lengths: Iterable[int]) -> tuple[Span, ...]:
    return tuple(pairwise(accumulate(lengths, initial=0)))


class Analysis(NamedTuple):
    """A token's morphs, with an offset, a type and a canonical form for each."""

    morphs: tuple[str, ...]
    offsets: tuple[Span, ...]
    types: tuple[str, ...]
    forms: tuple[str, ...]
    confidence: float | None
    tags: tuple[str, ...] | None = None  # the lexicon's own labels, where it has finer ones than the types

    @classmethod
    def of(cls, morphs: tuple[str, ...], *labels: Any) -> "Analysis":
        """An analysis from all its fields but the offsets, which follow from the morphs."""
        return cls(morphs, offsets_from(map(len, morphs)), *labels)

    @property
    def text(self) -> str:
        return "".join(self.morphs)

    @property
    def roots(self) -> tuple[tuple[str, Span], ...]:
        """Each root with its offsets: the parts of a compound."""
        pieces = zip(self.morphs, self.offsets, self.types, strict=True)
        return tuple((morph, span) for morph, span, kind in pieces if kind == "root")

    @property
    def stem(self) -> str:
        """The text from the first root to the last, or all of it if there is no root."""
        if "root" not in self.types:
            return self.text
        end = len(self.types) - self.types[::-1].index("root")
        return "".join(self.morphs[self.types.index("root") : end])

    def _repr_html_(self) -> str:
        return analysis_html(self.morphs, self.types, self.tags or self.types, self.forms, self.confidence)
