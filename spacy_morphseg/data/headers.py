"""Finding a table's header: a row near the top that has known names and is not a word with its morphs."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import islice

from .readings import alike_columns, spelling_readings
from .sheets import is_own_header, unguard
from .tables import Cells, Table, most

_MAX_TITLE_ROWS = 20
_NAMES = {
    "word": "word wordform form token surface surfaceform orthography spelling headword term",
    "morphs": "morph morpheme segmentation segment segmented analysis analyses split parse breakdown "
    "break boundaries decomposition mseg seg",
    "canonical": "canonical underlying",
    "alternatives": "alternative alt",
    "part": "prefix prefixes root stem interfix suffix suffixes ending",
    "labels": "label bl",
    "types": "type",
    "count": "count frequency freq occurrence",
    "gloss": "gloss glosses",
    "unused": "id rank index length year page",
}
_ROLES = {name: role for role, names in _NAMES.items() for name in names.split()}
_QUALIFIERS = {"gold", "correct", "manual", "surface", "word", "token", "morph", "morpheme", "morphological"}
_CONTENTS = {"morphs", "canonical", "labels", "count"}
# Above a single column, only a name that would itself be cut is sure to be no entry.
_LONE_NAME = re.compile(r"(\w+ )?(analys[ie]s|segmentations?|segmented|segments|morphs|morphemes)", re.I)


@dataclass(frozen=True)
class Headed:
    """A table's header, which may be empty, and the rows below it."""

    table: Table
    header: Cells
    rows_to_skip: int = 0

    @cached_property
    def last_line(self) -> int:
        """The number of the header's line."""
        return max((number for number, _ in islice(self.table.rows(), self.rows_to_skip)), default=-1)

    def rows(self, table: Table | None = None) -> Iterator[tuple[int, Cells]]:
        """The rows of the table, or of a part of it. Files joined with `cat` repeat their header."""
        header, last_line = self.header, self.last_line
        rows = (row for row in (table or self.table).rows() if row[0] > last_line and row[1] != header)
        return ((number, unguard(cells)) for number, cells in rows) if self.is_guarded else rows

    @cached_property
    def sample(self) -> list[Cells]:
        rows = [cells for cells in self.table.sample[self.rows_to_skip :] if cells != self.header]
        return list(map(unguard, rows)) if self.is_guarded else rows

    @property
    def is_guarded(self) -> bool:
        return self.table.delimiter is not None and is_own_header(self.header)

    def columns(self, *roles: str) -> list[int]:
        return [column for column, name in enumerate(self.header) if _role(name) in roles]

    def column(self, role: str) -> int | None:
        return next(iter(self.columns(role)), None)

    @cached_property
    def word_columns(self) -> list[int]:
        """Where the word may be: in the columns named so, or else in any that is no gloss."""
        width = max(map(len, self.sample), default=0)
        return self.columns("word") or [at for at in range(width) if at not in self.columns("gloss")]

    @cached_property
    def analysis_columns(self) -> list[int]:
        """The columns that the header names as the analysis. Our own name comes before its synonyms."""
        own = [column for column, name in enumerate(self.header) if name.lower() == "morphs"]
        return own or self.columns("morphs") or self.columns("canonical")

    def span_from(self, start: int) -> slice:
        """The cells of an analysis that starts in a named column: `morph 1`, `morph 2` go together."""
        if self.table.delimiter == " ":
            return slice(start, None)
        if not self.header:
            return slice(start, start + 1)
        for column, name in enumerate(self.header[start + 1 :], start + 1):
            if name and not (_role(name) == "part" or (_role(name) == "morphs" and re.search(r"\d", name))):
                return slice(start, column)
        return slice(start, None)


def split_header(table: Table) -> Headed:
    best, best_roles = Headed(table, []), 0
    for at, cells in enumerate(table.sample[:_MAX_TITLE_ROWS]):
        if any(any(map(str.isalpha, cells[reading.word])) for reading in spelling_readings([cells])):
            break
        roles = set(map(_role, cells)) - {""}
        if len(roles) > best_roles and _is_header(cells, roles, table.sample[:at], table.sample[at + 1 :]):
            best, best_roles = Headed(table, _over_columns(cells, table.sample[at + 1 :]), at + 1), len(roles)
        if best_roles > 1:
            break
    return best


def _is_header(cells: Cells, roles: set[str], above: list[Cells], below: list[Cells]) -> bool:
    """Many names are words too, so the fewer there are, the more their surroundings have to show."""
    if "word" in roles and roles & _CONTENTS:
        return True
    under_titles = all(len(row) < len(cells) or " " in row[0] or row[0].endswith(":") for row in above)
    if not under_titles or any(text[:1].isdecimal() for text in cells):
        return False
    if len(cells) == 1:
        is_cut = [not row[0].isalpha() for row in below if len(row) == 1]
        return bool(_LONE_NAME.fullmatch(cells[0])) and 5 * sum(is_cut) >= len(below)
    if roles == {"count"}:
        return most(any(text[:1].isdecimal() for text in row) for row in below)
    return len(roles) > 1 or (roles <= {"word", *_CONTENTS} and not alike_columns([cells]))


def _over_columns(header: Cells, below: list[Cells]) -> Cells:
    """R writes no name for its column of row numbers."""
    numbered = most(len(row) > len(header) and row[0].isdecimal() for row in below)
    return ["", *header] if numbered and _role(header[0]) == "word" else header


@lru_cache(maxsize=1024)
def _role(name: str) -> str:
    """What a column of this name holds: "morphs" for `Gold segmentation`."""
    words = re.findall(r"[^\W\d_]+", re.sub(r"\(.*", "", name[:80]).lower())
    while words:
        joined = "".join(words)
        if role := _ROLES.get(joined) or _ROLES.get(joined.removesuffix("s")):
            return role
        if words[0] in ("canonical", "underlying", "alternative", "segmented"):
            return _ROLES[words[0]]
        if words.pop(0) not in _QUALIFIERS:
            break
    return ""
