"""From rows as they are written to entries: checking the spelling, aligning, and merging repeats."""

from collections.abc import Callable, Iterable, Sequence
from enum import Enum, auto
from typing import NamedTuple

from ..errors import MorphsegError, warn
from ..progress import track
from ..text.folding import MAX_WORD_LENGTH, fold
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


def forced_kind(format: str | None) -> Kind | None:
    return {"surface": Kind.SURFACE, "canonical": Kind.CANONICAL}.get(format or "")


def collect(source: Source) -> list[Entry]:
    """An entry for each word, in order. Rows that cannot be used are named in a warning."""
    rows = list(source.rows)
    kind = source.kind
    if kind in (Kind.GUESSED, Kind.NAMED):
        typos, total = misspelt(rows), sum(map(is_usable, rows))
        if kind is Kind.GUESSED and total > 2 and typos and _may_be_header(typos[0], rows):
            typos, total = typos[1:], total - 1
        if total - len(typos) < SPELT_SHARE * total:
            kind = _kind_of_misspelt(source, len(typos), total, typos[0])
    entries = settle(source._replace(rows=rows, kind=kind))
    if not entries:
        raise MorphsegError(f"{source.name} has no row with a word and its morphs, as in `cats<TAB>cat s`.")
    return entries


def _may_be_header(row: Row, rows: list[Row]) -> bool:
    """Names in another language are no sign of a misreading, however few rows stand below them."""
    return row is next(filter(is_usable, rows)) and fold("".join(row[2][0].morphs))[:2] != fold(row[1])[:2]


def is_usable(row: Row) -> bool:
    return 0 < len(row[1]) <= MAX_WORD_LENGTH and bool(row[2])


def misspelt(rows: Iterable[Row]) -> list[Row]:
    return [
        row
        for row in rows
        if row[2]
        and "".join(row[2][0].morphs) != row[1]
        and is_usable(row)
        and not spell_out(row[1], row[2][0])
    ]


def settle(source: Source) -> list[Entry]:
    """The entries of a source whose kind is no longer in doubt."""
    fit = _FITTERS.get(source.kind, spell_out)
    entries: dict[str, Entry] = {}
    repeated: dict[str, dict[Parse | None, None]] = {}
    typos, unusable = [], []
    for row in track(source.rows, "Aligning") if source.kind is Kind.CANONICAL else source.rows:
        _, word, written, frequency = row
        if not is_usable(row):
            unusable.append(row)
            continue
        parses = (fit(word, written[0]),) if len(written) == 1 else tuple(fit(word, p) for p in written)
        entry = Entry(word, parses, frequency)  # type: ignore[arg-type]
        earlier = entries.setdefault(word, entry)
        if earlier is not entry or len(parses) > 1 or parses[0] is None:
            repeated.setdefault(word, dict.fromkeys(earlier.parses)).update(dict.fromkeys(parses))
            if earlier is not entry and frequency is not None:
                entries[word] = Entry(word, (), frequency + (earlier.frequency or 0))
            if None in parses:
                typos.append(row)
    for word, distinct in repeated.items():
        entries[word] = Entry(word, tuple(filter(None, distinct)), entries[word].frequency)
    report(source.name, source.unit, "whose morphs do not spell the word", typos)
    reason = f"without a word of up to {MAX_WORD_LENGTH} characters and its analysis"
    report(source.name, source.unit, reason, unusable)
    return [entry for entry in entries.values() if entry.parses]


def report(name: str, unit: str, reason: str, rows: Sequence[tuple]) -> None:
    """Say which rows are left out, given their numbers and words."""
    if rows:
        named = ", ".join(f"{unit} {row[0]} ({row[1][:30]!r})" for row in rows[:_MAX_NAMED_ROWS])
        more = f" and {len(rows) - _MAX_NAMED_ROWS} more" if len(rows) > _MAX_NAMED_ROWS else ""
        warn(f"{name}: left out {len(rows)} row{'s' * (len(rows) > 1)} {reason}: {named}{more}.")


def _kind_of_misspelt(source: Source, count: int, total: int, example: Row) -> Kind:
    finding = (
        f"{source.name}: in {count} of {total} rows the morphs do not spell the word, "
        f"as in {source.unit} {example[0]} ({example[1]!r})."
    )
    if source.kind is Kind.GUESSED:
        raise MorphsegError(
            f"{finding} {CANONICAL_CURE} If those rows are typos, pass format='surface', and if the file "
            "has no column of words, format='analysis'."
        )
    warn(f"{finding} It is read as canonical. If those rows are typos, pass format='surface'.")
    return Kind.CANONICAL


def _align(word: str, parse: Parse) -> Parse | None:
    from .alignment import align  # numba takes a second to import

    if not parse.morphs:  # a placeholder, such as -
        return None
    aligned = align(word, parse.morphs)._replace(morphemes=parse.morphemes or parse.morphs)
    # Labels carry over only where each morpheme has a piece of its own.
    if parse.types and (aligned.forms or aligned.morphs) == parse.morphs:
        return aligned._replace(types=parse.types, tags=parse.tags)
    return aligned


_FITTERS: dict[Kind, Callable[[str, Parse], Parse | None]] = {
    Kind.CANONICAL: _align,
    Kind.TRUSTED: lambda word, parse: spell_out(word, parse) or _align(word, parse),
}
