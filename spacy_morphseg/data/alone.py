"""Lexicons with no column for the word: `teach-er-s` stands for teachers."""

import re
from collections.abc import Iterator

from ..errors import MorphsegError, warn
from .columns import part_types
from .counts import count_reader, is_number
from .headers import Headed, split_header
from .notation import CLITIC_MARK, MAX_ANALYSIS_LENGTH, Listed, Marked, Notation, Tagged, find_notation
from .rows import CANONICAL_CURE, SPELT_SHARE, Kind, Row, Source
from .spelling import with_details
from .tables import Table, cell, filled_columns, most

_MARKS = ("@@", *"-+/|·", CLITIC_MARK)
# Beside hyphens, the Leipzig Glossing Rules mark reduplication, infixes and zero morphs.
_LEIPZIG_MARKS = "~<>∅"
# Spaces alone also part the words of a sentence, and a word from its class.
_SPACED_MORPHS = re.compile(r"(?=.{,60}$)[^\s\d.,;:!?]+( [^\s\dA-Z.,;:!?]+)*")


def shows_analyses_alone(headed: Headed) -> bool:
    """Whether the first column of text is cut already, so that a column like it is a gloss."""
    headed = _in_columns(headed)
    analyses = [text for at in _text_columns(headed)[:1] for text in filled_columns(headed.sample)[at]]
    is_cut = any(
        most(mark in text for text in analyses) and not most(_spaced(analyses, mark)) for mark in _MARKS
    )
    is_canonical = any(" @@" in text for cells in headed.sample for text in cells[1:])
    return (is_cut and not is_canonical) or _has_parts_alone(headed)


def read_alone(headed: Headed, forced: bool = False) -> Source:
    """The rows of a file in which one separator stands in most rows, or that is said to hold analyses."""
    headed, table = _in_columns(headed), headed.table
    texts = _text_columns(headed)
    columns = (headed.analysis_columns or headed.columns("word") or texts or [0])[:1]
    analyses = [text for cells in headed.sample if (text := cell(cells, columns[0]))]
    is_told = forced or bool(headed.analysis_columns)
    # A column named `word` holds words, unless they are glossed morph by morph.
    is_word_list = headed.columns("word") and not headed.columns("gloss") and not is_told
    notation = None if is_word_list else _notation(table.name, analyses, is_told, len(texts))
    if _has_parts_alone(headed):
        columns, notation = headed.columns("part"), Marked("-")
    elif notation is None:
        raise _refusal(table.name, analyses, len(texts))
    elif notation == Marked(" ") and not any(" " in text for text in analyses):
        columns = headed.analysis_columns or texts or columns  # a morph in each
    return Source(table.name, _rows(headed, columns, notation), Kind.SURFACE)


def _in_columns(headed: Headed) -> Headed:
    """Here a space parts columns only between an analysis and its count."""
    table = headed.table
    is_counted = most(len(row) == 2 and any(map(is_number, row)) for row in headed.sample)
    return (
        headed if table.delimiter != " " or is_counted else split_header(Table(table.name, table.lines, "\t"))
    )


def _spaced(analyses: list[str], mark: str) -> list[bool]:
    """Which analyses have a space that stands beside no mark."""
    return [" " in re.sub(rf" ?({re.escape(mark)}|=) ?|, ", "", " ".join(text.split())) for text in analyses]


def _text_columns(headed: Headed) -> list[int]:
    columns = enumerate(filled_columns(headed.sample))
    return [at for at, column in columns if most(any(map(str.isalpha, text)) for text in column)]


def _has_parts_alone(headed: Headed) -> bool:
    """Whether each column of text is named as a part of the word, or as its gloss."""
    parts = headed.columns("part")
    return len(parts) > 1 and set(_text_columns(headed)) <= set(headed.columns("part", "gloss"))


def _notation(name: str, analyses: list[str], is_told: bool, text_columns: int) -> Notation | None:
    notation = find_notation([("", text) for text in analyses])
    if isinstance(notation, Listed) or (isinstance(notation, Tagged) and notation.names_types):
        return notation
    uses = {mark: sum(mark in text for text in analyses) for mark in _MARKS}
    mark = max(uses, key=uses.__getitem__)
    spaced = _spaced(analyses, mark)
    is_marked = most(mark in text or CLITIC_MARK in text for text in analyses)
    if is_told:
        is_marked = uses[mark] > sum(spaced)
    elif most(":" in text for text in analyses):
        return None
    elif most(spaced):
        return (
            _spaced_notation(name, analyses) if text_columns == 1 and 2 * uses[mark] < len(analyses) else None
        )
    if not is_marked:
        return Marked(" ") if is_told else None
    for other in "+/|·":
        if other != mark and uses[other] > len(analyses) / 50:
            warn(f"{name}: {mark!r} parts the morphs, so {other!r} is a letter. If not, replace it.")
    return Marked(mark)


def _spaced_notation(name: str, analyses: list[str]) -> Notation | None:
    like_morphs = sum(bool(_SPACED_MORPHS.fullmatch(text)) for text in analyses)
    if like_morphs < SPELT_SHARE * len(analyses) or len({text.count(" ") for text in analyses}) == 1:
        return None
    example = next(text for text in analyses if " " in text)
    warn(
        f"{name} has no column of words, so {example!r} is read as the morphs of "
        f"{example.replace(' ', '')!r}. Pass format='analysis' to confirm that."
    )
    return Marked(" ")


def _rows(headed: Headed, columns: list[int], notation: Notation) -> Iterator[Row]:
    counts, has_types = headed.column("count"), columns == headed.columns("part")
    read_count = count_reader(cell(cells, counts) for cells in headed.sample)
    mark = notation.mark if isinstance(notation, Marked) else " "
    may_be_title = not headed.header
    for number, cells in headed.rows():
        text = mark.join(filter(None, (cell(cells, at).strip("-" * has_types) for at in columns)))
        word = _word(text, notation) if len(text) <= MAX_ANALYSIS_LENGTH else text
        may_be_title = may_be_title and " " in word
        parses = [] if may_be_title and not isinstance(notation, Listed) else notation.read(word, text)
        if has_types and parses:
            parses[0] = with_details(parses[0].morphs, types=part_types(headed, columns, cells, notation))
        yield number, word, parses, read_count(cell(cells, counts))


def _word(text: str, notation: Notation) -> str:
    if not isinstance(notation, Marked):
        return "".join(morph for parse in notation.read("", text)[:1] for morph in parse.morphs)
    first, mark = text.partition(", ")[0], notation.mark
    if mark == " ":
        return "".join(first.split())
    others = CLITIC_MARK + _LEIPZIG_MARKS * (mark == "-")
    # A doubled mark is the word's own, as in co--work-er.
    cuts = rf" ?(?:(?:{re.escape(mark)}|[{others}]) ?)+"
    return (
        re.sub(cuts, lambda cut: mark * (mark * 2 in cut[0].replace(" ", "")), " ".join(first.split()))
        or text
    )


def _refusal(name: str, analyses: list[str], text_columns: int) -> MorphsegError:
    if text_columns <= 1 and not most(" " in text for text in analyses):
        return MorphsegError(
            f"{name} looks like a word list: most of its rows show no morphs. Give it as words= (--words), "
            "or add the morphs, as in `cats<TAB>cat s`. If it holds analyses alone, pass format='analysis'."
        )
    return MorphsegError(
        f"{name} has no column of morphs that spell the words of another, as in `cats<TAB>cat s`. "
        f"{CANONICAL_CURE} If it holds analyses alone, pass format='analysis'. Give running text as text=."
    )
