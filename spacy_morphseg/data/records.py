"""Lexicons that are structured already: mappings, the rows of a Dataset, and JSON."""

import json
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from numbers import Real
from typing import Any

from ..errors import MorphsegError
from .layout import read_table
from .notation import cut_at_labels, find_notation
from .rows import Kind, Row, Source
from .schema import MORPH_TYPES, Parse
from .tables import Table

DETAILS = Parse._fields[1:]

Record = Mapping[Any, Any]


def read_mapping(name: str, pairs: Iterable[tuple[Any, Any]], kind: Kind = Kind.TRUSTED) -> Source:
    """Words, each with its morphs, a list of such analyses, or a string such as "teach er s"."""
    items = list(pairs)
    notation = find_notation([(w, text) for w, text in items if isinstance(w, str) and isinstance(text, str)])
    rows: list[Row] = []
    for number, (word, value) in enumerate(items, 1):
        if not isinstance(word, str) or not word:
            raise MorphsegError(f"{name}: a word must be a string that is not empty, not {word!r:.60}.")
        if isinstance(value, Real):
            raise MorphsegError(f"{name} gives {word!r} a number, as a word list does. Give it as words=.")
        if isinstance(value, str) and value.strip():
            parses = notation.read(word, value)
        else:
            value = _plain(value)
            nested = _is_list(value) and value and all(_is_list(item) for item in value)
            parses = [Parse(_morphs(name, word, morphs)) for morphs in (value if nested else [value])]
        rows.append((number, word, parses, None))
    return Source(name, rows, kind, "entry")


def read_records(name: str, records: Sequence[Record], format: str | None, kind: Kind) -> Source:
    """Rows with named fields. Those of `load_lexicon` are taken exactly, and others are read as a table."""
    first = records[0] if records else {}
    field = "morphs" if "morphs" in first else "labels"
    if "word" in first and _is_list(first.get(field)) and not any(map(_is_list, first[field])):
        return Source(name, _exact_rows(name, records), kind, "row")
    header = list(dict.fromkeys(key for record in records for key in record))
    rows = [[_as_cell(record.get(key)) for key in header] for record in records]
    return read_table([Table(name, [list(map(str, header)), *rows], first_number=0)], format)


def read_json(name: str, lines: list[str], format: str | None) -> Source | None:
    """The rows of JSON Lines or of one JSON document. None if the file is something else."""
    filled = [(number, line) for number, line in enumerate(lines, 1) if line.strip()]
    try:
        values = [json.loads(line) for _, line in filled[:1]]
    except (ValueError, RecursionError):
        filled = [(1, "\n".join(lines))]
        if not name.lower().endswith((".json", ".jsonl")):
            return None
    values = [_parse_json(name, number, text) for number, text in filled]
    if len(values) == 1 and _is_list(values[0]) and not any(isinstance(item, str) for item in values[0]):
        values = values[0]
    kind = {"surface": Kind.SURFACE, "canonical": Kind.CANONICAL}.get(format or "", Kind.NAMED)
    if all(map(_is_list, values)):
        return read_table([Table(name, [list(map(_as_cell, row)) for row in values])], format)
    if not all(isinstance(value, dict) for value in values):
        raise MorphsegError(f'{name} must hold objects such as {{"word": "cats", "morphs": ["cat", "s"]}}.')
    if len(values) > 1 and values[0].keys() & values[1].keys() or _is_record(values[0]):
        return read_records(name, values, format, kind)
    pairs = [pair for value in values for pair in value.items()]
    return read_mapping(name, pairs, kind if format else Kind.TRUSTED)


def _is_record(value: Record) -> bool:
    """Whether "word" is the name of a field here, and not a word that a mapping gives morphs to."""
    word = {str(key).lower(): item for key, item in value.items()}.get("word")
    return isinstance(word, str) and word != "word"


def _parse_json(name: str, number: int, text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        line = number + getattr(error, "lineno", 1) - 1
        raise MorphsegError(f"Line {line} of {name} is not JSON: {getattr(error, 'msg', error)}.") from error


def _exact_rows(name: str, records: Sequence[Record]) -> Iterator[Row]:
    for number, record in enumerate(records, 1):
        word, morphs, labels = record.get("word"), record.get("morphs"), record.get("labels")
        if not isinstance(word, str) or not (morphs or labels):
            yield number, word if isinstance(word, str) else "", [], None
            continue
        analyses = [morphs or _cut(name, word, labels), *_listed(record.get("alternatives"))]
        details = [[record.get(key), *_listed(record.get(f"alternative_{key}"))] for key in DETAILS]
        parses = [
            checked_parse(
                name, word, analysis, *(column[at] if at < len(column) else None for column in details)
            )
            for at, analysis in enumerate(analyses)
        ]
        count = record.get("frequency", record.get("count"))
        is_count = isinstance(count, int | float) and 0 <= count < 1e300
        yield number, word, parses, float(count) if is_count else None  # type: ignore[arg-type]


def checked_parse(name: str, word: str, morphs: Any, *details: Any) -> Parse:
    """A Parse from untrusted fields. Details that do not fit the morphs belong to some other scheme."""
    pieces = _morphs(name, word, morphs)
    forms, types, tags, morphemes = (
        tuple(items) if _is_list(items) and items and all(isinstance(item, str) for item in items) else None
        for items in details
    )
    forms, types, tags = (
        items if items and len(items) == len(pieces) else None for items in (forms, types, tags)
    )
    return Parse(pieces, forms, types if set(types or ()) <= set(MORPH_TYPES) else None, tags, morphemes)


def _cut(name: str, word: str, labels: Any) -> tuple[str, ...]:
    if not _is_list(labels) or len(labels) != len(word) or any(v not in (0, 1, "L", "B") for v in labels):
        raise MorphsegError(
            f"{name}: {word!r} needs a label for each letter, L (0) or B (1), not {labels!r:.60}."
        )
    return cut_at_labels(word, [label in (1, "B") for label in labels])


def _morphs(name: str, word: str, morphs: Any) -> tuple[str, ...]:
    if not (_is_list(morphs) and morphs and all(isinstance(morph, str) and morph for morph in morphs)):
        raise MorphsegError(
            f'{name}: the morphs of {word!r} must be a list of strings, none of them empty, such as ["cat", "s"], '
            f"not {morphs!r:.60}."
        )
    return tuple(morphs)


def _as_cell(value: Any) -> str:
    if _is_list(value):
        return (", " if any(map(_is_list, value)) else " ").join(map(_as_cell, value))
    return "" if value is None or (isinstance(value, float) and math.isnan(value)) else str(value)


def _plain(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else value


def _listed(value: Any) -> Sequence[Any]:
    return value if _is_list(value) else ()


def _is_list(value: Any) -> bool:
    return isinstance(value, list | tuple)
