"""Lexicons that are structured already: mappings, the rows of a Dataset, and JSON."""

import json
import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from numbers import Real
from typing import Any

from ..errors import MorphsegError
from .files import is_json
from .layout import read_table
from .notation import cut_at_labels, find_notation
from .rows import Kind, Row, Source, forced_kind
from .schema import Parse
from .spelling import with_details
from .tables import MAX_COLUMNS, Table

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
            parses = notation.read(word, value.strip())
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
    return read_table([record_table(name, records)], format)


def record_table(name: str, records: Sequence[Record]) -> Table:
    keys = list(dict.fromkeys(key for record in records for key in record))[:MAX_COLUMNS]
    rows = [[_as_cell(record.get(key)) for key in keys] for record in records]
    return Table(name, [list(map(str, keys)), *rows], first_number=0)


def json_values(name: str, lines: list[str]) -> list[Any]:
    """The values of JSON Lines, or the items of one JSON document. Nothing if the file is something else."""
    first = next(filter(_is_content, lines), "").strip()
    if not first.startswith(("{", "[")):
        return []
    try:
        json.loads(first)
        texts = [(number, line) for number, line in enumerate(lines, 1) if _is_content(line)]
    except (ValueError, RecursionError):
        if not is_json(name) and not re.match(r'[\[{] *(["{\[]|$)[^\t]*$', first):
            return []
        texts = [(1, "\n".join(line * _is_content(line) for line in lines))]
    values = [_parse_json(name, number, text) for number, text in texts]
    is_document = len(values) == 1 and _is_list(values[0]) and not any(isinstance(v, str) for v in values[0])
    return values[0] or [{}] if is_document else values


def _is_content(line: str) -> bool:
    return bool(line.strip()) and not line.startswith(("#", "//", "```"))


def read_json(name: str, values: list[Any], format: str | None, need_cuts: bool) -> Source:
    if all(map(_is_list, values)):
        return read_table([Table(name, [list(map(_as_cell, row)) for row in values])], format, need_cuts)
    if not all(isinstance(value, dict) for value in values):
        raise MorphsegError(f'{name} must hold objects such as {{"word": "cats", "morphs": ["cat", "s"]}}.')
    kind = forced_kind(format)
    if all(value.keys() == {"text", "tokens"} and _holds_records(value["tokens"]) for value in values):
        # What `morphseg segment --format jsonl` writes.
        values = [
            {**one, "word": one.get("text"), "frequency": 1} for line in values for one in line["tokens"]
        ]
    elif len(values) == 1:
        values = next((inner for inner in values[0].values() if inner and _holds_records(inner)), values)
    if not values or _is_record(values[0]) or (len(values) > 1 and values[0].keys() & values[1].keys()):
        return read_records(name, values, format, kind or Kind.NAMED)
    return read_mapping(name, (pair for value in values for pair in value.items()), kind or Kind.TRUSTED)


def _holds_records(value: Any) -> bool:
    return _is_list(value) and all(isinstance(item, dict) for item in value)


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
        parses = [_checked_parse(name, word, morphs or _cut(name, word, labels), map(record.get, DETAILS))]
        for at, other in enumerate(_listed(record.get("alternatives"))):
            columns = (_listed(record.get(f"alternative_{key}")) for key in DETAILS)
            parses.append(_checked_parse(name, word, other, (v[at] if at < len(v) else () for v in columns)))
        count = record.get("frequency", record.get("count"))
        is_count = isinstance(count, int | float) and 0 <= count < 1e300
        yield number, word, parses, float(count) if is_count else None


def _checked_parse(name: str, word: str, morphs: Any, details: Iterable[Any]) -> Parse:
    lists = [items if items and _is_list(items) and _are_strings(items) else () for items in details]
    return (
        with_details(_morphs(name, word, morphs), *lists)
        if any(lists)
        else Parse(_morphs(name, word, morphs))
    )


def _are_strings(items: Sequence[Any]) -> bool:
    return all(isinstance(item, str) for item in items)


def _cut(name: str, word: str, labels: Any) -> tuple[str, ...]:
    if not _is_list(labels) or len(labels) != len(word) or any(v not in (0, 1, "L", "B") for v in labels):
        raise MorphsegError(
            f"{name}: {word!r} needs a label for each letter, L (0) or B (1), not {labels!r:.60}."
        )
    return cut_at_labels(word, [label in (1, "B") for label in labels])


def _morphs(name: str, word: str, morphs: Any) -> tuple[str, ...]:
    if not (_is_list(morphs) and morphs and _are_strings(morphs) and all(morphs)):
        raise MorphsegError(
            f"{name}: the morphs of {word!r} must be a list of strings, none of them empty, "
            f'such as ["cat", "s"], not {morphs!r:.60}.'
        )
    return tuple(morphs)


def _as_cell(value: Any) -> str:
    if _is_list(value):
        analyses = value if all(map(_is_list, value)) else [value]
        return ", ".join(" ".join(morph for morph in morphs if isinstance(morph, str)) for morphs in analyses)
    return "" if value is None or (isinstance(value, float) and math.isnan(value)) else str(value)


def _plain(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else value


def _listed(value: Any) -> Sequence[Any]:
    return value if _is_list(value) else ()


def _is_list(value: Any) -> bool:
    return isinstance(value, list | tuple)
