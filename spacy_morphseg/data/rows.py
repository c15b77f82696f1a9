"""From rows as they are written to entries: checking the spelling, aligning, and merging repeats."""

from collections.abc import Iterable, Sequence
from enum import Enum, auto
from typing import NamedTuple

from ..errors import MorphsegError, warn
from ..progress import track
from ..text.folding import MAX_WORD_LENGTH
from .schema import Entry, Parse
from .spelling import spell_out

SPELT_SHARE = 0.9

CANONICAL_CURE = (
    "If the morphemes are canonical, as in happy ness for happiness, add the header `word<TAB>canonical` "
    "or pass format='canonical' (--format on the command line)."
)
_MAX_NAMED_ROWS = 100

# The number of a line, its word, its analyses as they are written, and the word's frequency.
Row = tuple[int, str, Sequence[Parse], float | None]


class Kind(Enum):
    """What it means when a row's morphs do not spell its word."""

    SURFACE = auto()  # a typo
    GUESSED = auto()  # a typo if such rows are rare, and otherwise that the file was misread
    NAMED = auto()  # a typo if such rows are rare, and otherwise that the file is canonical
    CANONICAL = auto()  # nothing: every row is aligned
    TRUSTED = auto()  # that this one row is canonical


class Source(NamedTuple):
    name: str
    rows: Iterable[Row]
    kind: Kind
    unit: str = "line"


def collect(source: Source) -> list[Entry]:
    """An entry for each word. Rows that cannot be used are named in a warning."""
    rows, unusable = _usable(source.rows)
    kind = source.kind
    if kind is not Kind.CANONICAL:
        misspelt = _respell(rows)
        if len(rows) - len(misspelt) < SPELT_SHARE * len(rows):
            kind = _kind_of_misspelt(source, len(misspelt), len(rows), rows[misspelt[0]])
    if kind is Kind.CANONICAL:
        rows = [
            (n, word, [_align(word, p) for p in parses], f) for n, word, parses, f in track(rows, "Aligning")
        ]
    else:
        typos = [rows[at] for at in misspelt] if kind is not Kind.TRUSTED else []
        for at in range(len(rows)):
            number, word, parses, frequency = rows[at]
            spelt = [
                spell_out(word, p) or (_align(word, p) if kind is Kind.TRUSTED else None) for p in parses
            ]
            rows[at] = number, word, [parse for parse in spelt if parse], frequency
        report(source.name, source.unit, "whose morphs do not spell the word", typos)
    entries = _merge(rows)
    if not entries:
        raise MorphsegError(f"{source.name} has no row with a word and its morphs, as in `cats<TAB>cat s`.")
    reason = f"without a word of up to {MAX_WORD_LENGTH} characters and its analysis"
    report(source.name, source.unit, reason, unusable)
    return entries


def report(name: str, unit: str, reason: str, rows: Sequence[tuple]) -> None:
    """Say which rows are left out, given their numbers and words."""
    if rows:
        named = ", ".join(f"{unit} {row[0]} ({row[1][:30]!r})" for row in rows[:_MAX_NAMED_ROWS])
        more = f" and {len(rows) - _MAX_NAMED_ROWS} more" if len(rows) > _MAX_NAMED_ROWS else ""
        warn(f"{name}: left out {len(rows)} row{'s' * (len(rows) > 1)} {reason}: {named}{more}.")


def _usable(rows: Iterable[Row]) -> tuple[list[Row], list[Row]]:
    usable: list[Row] = []
    unusable: list[Row] = []
    for row in rows:
        (usable if 0 < len(row[1]) <= MAX_WORD_LENGTH and row[2] else unusable).append(row)
    return usable, unusable


def _respell(rows: list[Row]) -> list[int]:
    return [at for at, (_, word, parses, _) in enumerate(rows) if not all(spell_out(word, p) for p in parses)]


def _kind_of_misspelt(source: Source, count: int, total: int, example: Row) -> Kind:
    finding = (
        f"{source.name}: in {count} of {total} rows the morphs do not spell the word, "
        f"as in {source.unit} {example[0]} ({example[1]!r})."
    )
    if source.kind is Kind.GUESSED:
        raise MorphsegError(f"{finding} {CANONICAL_CURE} If those rows are typos, pass format='surface'.")
    if source.kind is Kind.NAMED:
        warn(f"{finding} It is read as canonical. If those rows are typos, pass format='surface'.")
        return Kind.CANONICAL
    return source.kind


def _align(word: str, parse: Parse) -> Parse:
    from .alignment import align  # numba takes a second to import

    aligned = align(word, parse.morphs)._replace(morphemes=parse.morphemes or parse.morphs)
    # Labels carry over only where each morpheme has a piece of its own.
    if parse.types and (aligned.forms or aligned.morphs) == parse.morphs:
        return aligned._replace(types=parse.types, tags=parse.tags)
    return aligned


def _merge(rows: list[Row]) -> list[Entry]:
    entries: dict[str, Entry] = {}
    for _, word, parses, frequency in rows:
        if earlier := entries.get(word):
            parses = [*earlier.parses, *parses]
            if earlier.frequency is not None:
                frequency = earlier.frequency + (frequency or 0)
        if parses:
            entries[word] = Entry(
                word, tuple(dict.fromkeys(parses) if len(parses) > 1 else parses), frequency
            )
    return list(entries.values())
