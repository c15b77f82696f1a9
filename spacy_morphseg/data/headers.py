"""Finding a table's header: a row near the top that has known names and is not a word with its morphs."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from .readings import readings
from .sheets import OWN_HEADER, unguard
from .tables import Cells, Table

_MAX_TITLE_ROWS = 20
_NAMES = {
    "word": "word wordform form token surface surfaceform orthography spelling headword term",
    "morphs": "morph morpheme segmentation segment segmented analysis analyses split parse breakdown "
    "decomposition mseg seg",
    "canonical": "canonical underlying",
    "alternatives": "alternative alt",
    "part": "prefix prefixes root stem suffix suffixes ending",
    "labels": "label bl",
    "types": "type",
    "count": "count frequency freq occurrence",
}
_ROLES = {name: role for role, names in _NAMES.items() for name in names.split()}
_QUALIFIERS = {"gold", "correct", "manual", "surface", "word", "token", "morph", "morpheme", "morphological"}


@dataclass(frozen=True)
class Headed:
    """A table's header, which may be empty, and the rows below it."""

    table: Table
    header: Cells
    rows_to_skip: int

    def rows(self) -> Iterator[tuple[int, Cells]]:
        rows = islice(self.table.rows(), self.rows_to_skip, None)
        return ((number, unguard(cells)) for number, cells in rows) if self._is_guarded else rows

    @cached_property
    def sample(self) -> list[Cells]:
        rows = self.table.sample[self.rows_to_skip :]
        return list(map(unguard, rows)) if self._is_guarded else rows

    def columns(self, *roles: str) -> list[int]:
        return [column for column, name in enumerate(self.header) if _role(name) in roles]

    @cached_property
    def analysis_columns(self) -> list[int]:
        """The columns that the header names as the analysis. Our own name comes before its synonyms."""
        own = [column for column, name in enumerate(self.header) if name.lower() == "morphs"]
        return own or self.columns("morphs") or self.columns("canonical")

    def span_end(self, start: int) -> int | None:
        """Where an analysis ends that starts in a named column: `morph 1`, `morph 2` go together."""
        if not self.header:
            return start + 1
        for column, name in enumerate(self.header[start + 1 :], start + 1):
            if name and not (_role(name) == "morphs" and re.search(r"\d", name)):
                return column
        return None

    @property
    def _is_guarded(self) -> bool:
        return self.table.delimiter is not None and self.header[: len(OWN_HEADER)] == OWN_HEADER


def split_header(table: Table) -> Headed:
    best, best_roles = Headed(table, [], 0), 0
    for at, cells in enumerate(table.sample[:_MAX_TITLE_ROWS]):
        roles = {_role(name) for name in cells} - {None}
        alike = list(readings([cells]))
        if any(reading.spelt and not cells[reading.word].isdecimal() for reading in alike):
            break
        # Many names are words too. One name alone must stand under titles only, and look like no entry.
        is_header = len(roles) > 1 or (
            roles <= {"word", "morphs", "canonical", "count"}
            and not alike
            and all(len(title) < len(cells) or " " in title[0] for title in table.sample[:at])
            and (roles != {"word"} or len(cells) > 1)
            and not any(text[:1].isdecimal() for text in cells)
        )
        if is_header and len(roles) > best_roles:
            best, best_roles = Headed(table, cells, at + 1), len(roles)
        if best_roles > 1:
            break
    return best


def _role(name: str) -> str | None:
    """What a column of this name holds: "morphs" for `Gold segmentation`."""
    words = re.findall(r"[^\W\d_]+", re.sub(r"\(.*", "", name[:80]).lower())
    while words:
        joined = "".join(words)
        if role := _ROLES.get(joined) or _ROLES.get(joined.removesuffix("s")):
            return role
        if _ROLES.get(words[0]) == "canonical":
            return "canonical"
        if words.pop(0) not in _QUALIFIERS:
            break
    return None
