"""The ways to read a table as a lexicon, and how well each fits a sample of its rows."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from ..text.folding import SEPARATORS, fold
from .notation import BOUNDARY_LABELS, MARKS, Notation, find_notation
from .spelling import spell_out
from .tables import Cells, cell

_PROBE_SIZE = 30
_LETTER = re.compile(r"[^\W\d_]")
_RUN = re.compile(rf"[^\s{re.escape(SEPARATORS + ''.join(MARKS))}]+")


@dataclass(frozen=True)
class Reading:
    """The word is in one column and its analysis in `cells[start:stop]`: one cell, or one per morph."""

    word: int
    start: int
    stop: int | None
    sample: Sequence[Cells]

    def text(self, cells: Cells) -> str:
        return " ".join(cells[self.start : self.stop]).strip()

    @cached_property
    def pairs(self) -> dict[int, tuple[str, str]]:
        """The word and the analysis of each sampled row that has both."""
        pairs = ((cell(cells, self.word), self.text(cells)) for cells in self.sample)
        return {at: pair for at, pair in enumerate(pairs) if all(pair)}

    @cached_property
    def notation(self) -> Notation:
        return find_notation(list(self.pairs.values()))

    @cached_property
    def spelt(self) -> dict[int, tuple[str, ...]]:
        """The morphs of each sampled row in which they spell the word."""
        spelt = {}
        for at, (word, text) in self.pairs.items():
            for written in self.notation.read(word, text)[:1]:
                if parse := spell_out(word, written):
                    spelt[at] = parse.morphs
        return spelt

    @property
    def share(self) -> float:
        return len(self.spelt) / max(len(self.pairs), 1)

    @cached_property
    def cuts_something(self) -> bool:
        """Whether any word is cut at a place that its own hyphens and spaces do not show."""
        return any(
            len(_RUN.findall(" ".join(morphs))) > len(_RUN.findall("".join(morphs)))
            for morphs in self.spelt.values()
        )

    def disagreement(self, other: "Reading") -> tuple[tuple[str, ...], tuple[str, ...]] | None:
        both = ((morphs, other.spelt[at]) for at, morphs in self.spelt.items() if at in other.spelt)
        return next(((a, b) for a, b in both if fold("\n".join(a)) != fold("\n".join(b))), None)


def readings(
    sample: Sequence[Cells], words: Sequence[int] = (), starts: Sequence[int] = (), *, spaced: bool = False
) -> Iterator[Reading]:
    """Every reading whose analyses look like their words. Empty `words` or `starts` allow any column.

    In a `spaced` table the cells are no columns, so a span has no fixed end.
    """
    width = max(map(len, sample), default=0)
    probe = sample[:: len(sample) // _PROBE_SIZE + 1]
    for word in words or range(width):
        for start in starts or range(width):
            end = word if start < word else None
            if start == word or not _resembles(probe, word, start, end):
                continue
            fixed = () if spaced else range(start + 2, end or width)
            ragged = (-1, -2) if end is None and width > start + 2 else ()
            stops = [start + 1, end, *fixed, *ragged] if (end or width) > start + 1 else [start + 1]
            yield from (Reading(word, start, stop, sample) for stop in stops)


def _resembles(probe: Sequence[Cells], word: int, start: int, end: int | None) -> bool:
    """Whether most analyses begin with their word's first letter, or are B/L labels."""
    pairs = [(cell(cells, word), " ".join(cells[start:end]).strip()) for cells in probe]
    pairs = [(word, text) for word, text in pairs if word and text]
    alike = sum(_initial(word) == _initial(text) or _are_labels(word, text) for word, text in pairs)
    return alike > len(pairs) / 2


def _initial(text: str) -> str:
    letter = _LETTER.search(fold(text[:20]).replace("ı", "i"))
    return letter[0] if letter else text[0]


def _are_labels(word: str, text: str) -> bool:
    labels = BOUNDARY_LABELS.match(text)
    return labels is not None and len(labels[0].replace(" ", "")) >= len(word)
