"""Lexicons with no column for the word: `teach-er-s` stands for teachers."""

import re
from collections.abc import Iterator

from ..errors import MorphsegError, warn
from .counts import count_reader, is_number
from .headers import Headed, split_header
from .notation import CLITIC_MARK, Listed, Marked, Notation, Tagged, find_notation
from .rows import CANONICAL_CURE, SPELT_SHARE, Kind, Row, Source
from .tables import Table, cell

_MARKS = ("@@", *"-+/|·", CLITIC_MARK)
# Spaces alone also part the words of a sentence, and a word from its class.
_SPACED_MORPHS = re.compile(r"(?=.{,60}$)[^\s\d.,;:!?]+( [^\s\dA-Z.,;:!?]+)*")


def read_alone(headed: Headed, forced: bool = False) -> Source:
    """The rows of a file in which one separator stands in most rows, or that is said to hold analyses."""
    table, sample = headed.table, headed.sample
    if table.delimiter == " " and not _most([len(row) == 2 and any(map(is_number, row)) for row in sample]):
        headed = split_header(Table(table.name, table.lines, "\t"))
    columns = range(max(map(len, headed.sample), default=0))
    texts = [at for at in columns if _most([_has_letter(cell(cells, at)) for cells in headed.sample])]
    column = (headed.analysis_columns or texts or [0])[0]
    analyses = [text for cells in headed.sample if (text := cell(cells, column))]
    told = forced or bool(headed.analysis_columns)
    notation = _notation(table.name, analyses, told) if told or not headed.columns("word") else None
    if notation is None:
        raise _refusal(table.name, analyses, len(texts))
    return Source(table.name, _rows(headed, column, notation), Kind.SURFACE)


def _notation(name: str, analyses: list[str], told: bool) -> Notation | None:
    notation = find_notation([("", text) for text in analyses])
    if isinstance(notation, Listed) or (isinstance(notation, Tagged) and notation.names_types):
        return notation
    uses = {mark: sum(mark in text for text in analyses) for mark in _MARKS}
    mark = max(uses, key=uses.__getitem__)
    spaced = [" " in re.sub(rf"\s*({re.escape(mark)}|=)\s*", "", text) for text in analyses]
    if told:
        return Marked(mark if uses[mark] > sum(spaced) else " ")
    if not _most(spaced):
        marked = [mark in text or CLITIC_MARK in text for text in analyses]
        return Marked(mark) if _most(marked) and not _most([":" in text for text in analyses]) else None
    like_morphs = sum(bool(_SPACED_MORPHS.fullmatch(text)) for text in analyses) >= SPELT_SHARE * len(
        analyses
    )
    if like_morphs and 2 * uses[mark] < len(analyses) and len({text.count(" ") for text in analyses}) > 1:
        example = next(text for text in analyses if " " in text)
        warn(
            f"{name} has no column of words, so {example!r} is read as the morphs of "
            f"{example.replace(' ', '')!r}. Pass format='analysis' to confirm that."
        )
        return Marked(" ")
    return None


def _rows(headed: Headed, column: int, notation: Notation) -> Iterator[Row]:
    counts = next(iter(headed.columns("count")), None)
    read_count = count_reader(cell(cells, counts) for cells in headed.sample)
    is_first = not headed.header
    for number, cells in headed.rows():
        text = cell(cells, column)
        word = _word(text, notation)
        is_title, is_first = is_first and word == text and " " in word, False
        yield number, word, [] if is_title else notation.read(word, text), read_count(cell(cells, counts))


def _word(text: str, notation: Notation) -> str:
    if not isinstance(notation, Marked) or notation.mark == " ":
        return (
            "".join(morph for parse in notation.read("", text)[:1] for morph in parse.morphs)
            if not isinstance(notation, Marked)
            else "".join(text.partition(", ")[0].split())
        )
    # A doubled mark is the word's own, as in co--work-er.
    marks = re.compile(rf"\s*(?:(?:{re.escape(notation.mark)}|{CLITIC_MARK})\s*)+")
    return (
        marks.sub(lambda run: notation.mark * (run[0].count(notation.mark) > 1), text.partition(", ")[0])
        or text
    )


def _refusal(name: str, analyses: list[str], text_columns: int) -> MorphsegError:
    if text_columns <= 1 and not _most([" " in text for text in analyses]):
        return MorphsegError(
            f"{name} looks like a word list: most of its rows show no morphs. Give it as words= (--words), "
            "or add the morphs, as in `cats<TAB>cat s`. If it holds analyses alone, pass format='analysis'."
        )
    return MorphsegError(
        f"{name} has no column of morphs that spell the words of another, as in `cats<TAB>cat s`. "
        f"{CANONICAL_CURE} If it holds analyses alone, pass format='analysis'. Give running text as text=."
    )


def _has_letter(text: str) -> bool:
    return any(map(str.isalpha, text))


def _most(answers: list[bool]) -> bool:
    return sum(answers) > len(answers) / 2
