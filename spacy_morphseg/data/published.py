"""Published formats that are more than a column of words and a column of morphs."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from ..errors import MorphsegError, warn
from .notation import Marked
from .rows import Kind, Row, Source, forced_kind
from .schema import Entry, Parse
from .spelling import spell_out, with_details
from .tags import typed_parse

_Lines = Iterator[tuple[int, str]]

_PAIRED_LABELS = re.compile(r"\[(\S*)\]")


def is_label_lexicon(entries: Sequence[Entry]) -> bool:
    """Whether the entries name their morphemes without saying where they are, as Morpho Challenge does."""
    parses = [(entry.word, parse) for entry in entries for parse in entry.parses]
    uncut = all(parse.morphs == (word,) and parse.morphemes and not parse.forms for word, parse in parses)
    return uncut and any(parse.morphemes != (word,) for word, parse in parses)


def _conllu(name: str, lines: _Lines) -> Iterator[Row]:
    annotated = missing = 0
    for number, line in lines:
        fields = line.split("\t")
        if len(fields) < 10:
            yield number, line, [], None
        elif parses := _misc_parses(fields[1], fields[9]):
            annotated += 1
            yield number, fields[1], parses, 1.0
        else:
            missing += any(map(str.isalpha, fields[1]))
    if not annotated:
        raise MorphsegError(f"{name} is CoNLL-U without morphs: no token has MSeg= in its last column.")
    if missing:
        warn(f"{name}: left out {missing} tokens that have no MSeg.")


def _misc_parses(word: str, misc: str) -> list[Parse]:
    """The analysis in MSeg, with the forms and types that `morphseg segment` writes beside it."""
    items = (item.partition("=") for item in misc.split("|"))
    values = {key: re.sub(r"\\([\\p])", lambda m: m[1].replace("p", "|"), value) for key, _, value in items}
    morphs, forms, types = (values.get(key, "").split("-") for key in ("MSeg", "MForms", "MTypes"))
    exact = "MTypes" in values and all(morphs) and spell_out(word, with_details(morphs, forms, types))
    return [exact] if exact else Marked("-").read(word, values.get("MSeg", "").strip())


def _useg(name: str, lines: _Lines) -> Iterator[Row]:
    for number, line in lines:
        word, _, _, analysis, details, *_ = *line.split("\t"), "", "", "", ""
        morphs = analysis.split(" + ")
        try:
            pieces = sorted(json.loads(details)["segmentation"], key=lambda piece: piece["span"])
            tags = [str(piece["type"]) for piece in pieces]
        except (ValueError, LookupError, TypeError, RecursionError):
            tags = []
        parse = typed_parse(morphs, tags) if len(tags) == len(morphs) else Parse(tuple(morphs))
        yield number, word, [parse] if all(morphs) else [], None


def _morfessor_model(name: str, lines: _Lines) -> Iterator[Row]:
    for number, line in lines:
        match = re.fullmatch(r"(\d{1,30}) (.+)", line)
        morphs = tuple(filter(None, match[2].split(" + "))) if match else ()
        # FlatCat adds a category to each morph.
        tagged = [re.fullmatch(r"(.+)/(PRE|STM|SUF|ZZZ)", morph) for morph in morphs]
        parse = Parse(morphs)
        if morphs and all(tagged):
            parse = typed_parse([tag[1] for tag in tagged if tag], [tag[2] for tag in tagged if tag])
        yield number, "".join(parse.morphs) or line, [parse] if morphs else [], match and float(match[1])


def _challenge_labels(name: str, lines: _Lines) -> Iterator[Row]:
    for number, line in lines:
        word, _, field = line.partition("\t")
        analyses = [tuple(_labels(analysis)) for analysis in field.split(", ")]
        yield number, word, [Parse((word,), morphemes=labels) for labels in analyses if labels], None


def _labels(analysis: str) -> list[str]:
    """A word-pair file gives, after each partner, the labels that the word shares with it."""
    shared = _PAIRED_LABELS.findall(analysis)
    return list(dict.fromkeys(",".join(shared).split(","))) if shared else analysis.split()


class _Format(NamedTuple):
    read: Callable[[str, _Lines], Iterator[Row]]
    kind: Kind
    most_lines: str
    some_line: str = ""


PUBLISHED = {
    "conllu": _Format(_conllu, Kind.NAMED, r"\d+([-.]\d+)?(\t[^\t]+){5}\t[\d_]+(\t[^\t]+){3}$"),
    "useg": _Format(_useg, Kind.NAMED, r"([^\t]*\t){4}\{.*\"segmentation\""),
    "morfessor-model": _Format(_morfessor_model, Kind.SURFACE, r"\d+ \S+( \+ \S+)*$", r" \+ "),
    "morpho-challenge-labels": _Format(
        _challenge_labels,
        Kind.SURFACE,
        r"[^\t]+\t(?=[^\t:]*$)(?!.*@@).*(\w_[A-Zps]+\b|[ \[]\+\w*[A-Z])",
        r"[a-z]",
    ),
}


def read_published(name: str, lines: list[str], format: str | None) -> Source | None:
    """The rows of a file in the format that is named, or that its lines show. None for other files."""
    sample = [line[:2000] for _, line in islice(_content(lines), 1000)]
    forced = forced_kind(format)
    for key, (read, kind, most_lines, some_line) in PUBLISHED.items():
        if key == format or (
            (format is None or forced)
            and sum(bool(re.match(most_lines, line)) for line in sample) > len(sample) / 2
            and any(map(re.compile(some_line).search, lines))
        ):
            return Source(name, read(name, _content(lines)), forced or kind)
    return None


def _content(lines: list[str]) -> _Lines:
    stripped = enumerate(map(str.strip, lines), 1)
    return ((number, line) for number, line in stripped if line and not line.startswith("#"))
