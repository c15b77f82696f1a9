"""The ways to read a table as a lexicon, and how well each fits a sample of its rows."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import islice

from ..text.folding import SEPARATORS, fold
from .notation import BOUNDARY_LABELS, MARKS, Notation, find_notation
from .spelling import spell_out
from .tables import Cells, cell, most

_PROBE_SIZE = 30
# These keep the search quick in a wide table whose columns all look alike.
_MAX_COLUMN_PAIRS, _MAX_MORPH_COLUMNS = 24, 16
_LETTER = re.compile(r"[^\W\d_]")
_RUN = re.compile(rf"[^\s{re.escape(SEPARATORS + ''.join(MARKS))}]+")


@dataclass(frozen=True)
class Reading:
    """The word is in one column and its analysis in `cells[span]`: one cell, or one per morph."""

    word: int
    span: slice
    sample: Sequence[Cells]

    def text(self, cells: Cells) -> str:
        return " ".join(cells[self.span]).strip()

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


def alike_columns(
    sample: Sequence[Cells], words: Sequence[int] = (), starts: Sequence[int] = ()
) -> list[tuple[int, int]]:
    """Pairs of a word's column and one where its analysis may start. Empty `words` or `starts` allow any."""
    columns, probe = range(max(map(len, sample), default=0)), _probe(sample)
    pairs = ((word, start) for word in words or columns for start in starts or columns if start != word)
    return list(islice((pair for pair in pairs if _resembles(probe, *pair)), _MAX_COLUMN_PAIRS))


def spelling_readings(
    sample: Sequence[Cells], words: Sequence[int] = (), starts: Sequence[int] = (), *, spaced: bool = False
) -> Iterator[Reading]:
    """The readings that may spell most words. In a `spaced` table an analysis has no fixed last column."""
    width, probe = max(map(len, sample), default=0), _probe(sample)
    for word, start in alike_columns(sample, words, starts):
        end = word if start < word else None
        spans = [slice(start, start + 1)]
        if (end or width) > start + 1:
            fixed = () if spaced else range(start + 2, min(end or width, start + _MAX_MORPH_COLUMNS))
            # A count or a gloss may follow the last morph, or a gloss each morph.
            stops = [end, *fixed, *(() if end else (-1, -2))]
            spans += [slice(start, stop, step) for step in (1, 2)[: 2 - spaced] for stop in stops]
        yield from (Reading(word, span, sample) for span in spans if Reading(word, span, probe).share >= 0.5)


def _probe(sample: Sequence[Cells]) -> Sequence[Cells]:
    return sample[:: len(sample) // _PROBE_SIZE + 1]


def _resembles(probe: Sequence[Cells], word: int, start: int) -> bool:
    """Whether most analyses begin with their word's first letter, or are B/L labels."""
    end = word if start < word else None
    pairs = ((cell(cells, word), " ".join(cells[start:end]).strip()) for cells in probe)
    return most(_initial(a[:20]) == _initial(b[:20]) or _are_labels(a, b) for a, b in pairs if a and b)


@lru_cache(maxsize=4096)
def _initial(text: str) -> str:
    letter = _LETTER.search(fold(text).replace("ı", "i"))
    return letter[0] if letter else text[0]


def _are_labels(word: str, text: str) -> bool:
    labels = BOUNDARY_LABELS.match(text)
    return labels is not None and len(labels[0].replace(" ", "")) >= len(word)
