"""The rows of a table, once it is known which column holds what."""

import re
from collections.abc import Iterator

from ..text.folding import is_separator
from .counts import count_reader
from .headers import Headed
from .notation import Notation
from .readings import Reading
from .rows import SPELT_SHARE, Row
from .schema import Parse
from .spelling import with_details
from .tables import Cells, Table, cell
from .tags import named_type


class Columns:
    """A reading of the words and their morphs, and the columns that add to it."""

    def __init__(self, headed: Headed, reading: Reading) -> None:
        self.headed, self.reading = headed, reading
        self.counts, self.types = headed.column("count"), headed.column("types")
        self.forms = next((at for at in headed.columns("canonical") if at != reading.span.start), None)
        self.parts = [at for at in headed.columns("part") if at in range(len(headed.header))[reading.span]]
        self.alternatives = _alternative_columns(headed, reading)
        self.has_details = self.types is not None or self.forms is not None or bool(self.parts)

    def __iter__(self) -> Iterator[Row]:
        return self.rows(self.headed.table)

    def rows(self, table: Table) -> Iterator[Row]:
        """The rows of the table, or of a copy of it in which lines are blanked out."""
        read, word_at, span = self.reading.notation.read, self.reading.word, self.reading.span
        read_count = count_reader(cell(cells, self.counts) for cells in self.headed.sample)
        for number, cells in self.headed.rows(table):
            word = cell(cells, word_at)
            parses = read(word, " ".join(cells[span]).strip())
            if self.has_details and parses:
                parses[0] = self._detailed(word, parses[0], cells)
            for column in self.alternatives:
                parses += read(word, cell(cells, column))
            count = None if self.counts is None else read_count(cell(cells, self.counts))
            yield (number, word, parses, count) if word else (number, " ".join(cells).strip(), [], None)

    def _detailed(self, word: str, parse: Parse, cells: Cells) -> Parse:
        notation = self.reading.notation
        types = [named_type(name) or "" for name in _names(cell(cells, self.types))]
        types = [kind for kind in types if kind != "sep"] or part_types(
            self.headed, self.parts, cells, notation
        )
        forms = [form for other in notation.read(word, cell(cells, self.forms))[:1] for form in _bare(other)]
        # The separators come back when the spelling is checked.
        detailed = with_details(_bare(parse), forms, types, morphemes=parse.morphemes or ())
        return detailed if (detailed.forms or detailed.types) and not parse.types else parse


def part_types(headed: Headed, parts: list[int], cells: Cells, notation: Notation) -> list[str]:
    """A type for each morph in the columns that are named `prefix`, `root`, `suffix 1` and the like."""
    return [
        named_type(_names(headed.header[at])[0].lower().replace("xes", "x").removesuffix("s")) or ""
        for at in parts
        for parse in notation.read("", cell(cells, at))[:1]
        for morph in parse.morphs
        for _ in re.findall(r"[^-+=]+", morph)
    ]


def _names(text: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", text)


def _bare(parse: Parse) -> list[str]:
    return [morph for morph in parse.morphs if not is_separator(morph)]


def _alternative_columns(headed: Headed, reading: Reading) -> list[int]:
    """Further columns of analyses: named so, or without a header, filled for just some of the words."""
    if headed.header or reading.span.stop != reading.span.start + 1:
        return headed.columns("alternatives")
    later = range(reading.span.stop, max(map(len, headed.sample)))
    others = [Reading(reading.word, slice(at, at + 1), headed.sample) for at in later if at != reading.word]
    return [other.span.start for other in others if other.share >= SPELT_SHARE and other.cuts_something]
