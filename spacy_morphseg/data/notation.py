"""How an analysis is written in a cell: `teach er s`, `teach-er-s`, `LLLLLBLB` or `teach:ROOT/er:SUFF`."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, pairwise

from .schema import Parse
from .spelling import spell_out
from .tags import challenge_parse, named_type, typed_parse

# What may stand between morphs, besides white space, which always does. A zero morph counts as a mark.
MARKS = ("@@", *"-+/|·=‧•⋅–—_.~#<>[]∅Ø")
CLITIC_MARK = "="
_R_PADDING = "NA"  # fills the columns after a word's last morph

MAX_ANALYSIS_LENGTH = 4096

_BETWEEN_ANALYSES = re.compile("(?:,|; )(?! ?@@)")
BOUNDARY_LABELS = re.compile(r"[BL]( ?[BL])*|[bl]( ?[bl])*")
_TAGGED_MORPH = re.compile(r"(?:^|(?<=[\s/]))((?:\\.|[^\s/:\\])++):([^\s/]+)")
_LISTED_MORPH = re.compile(r"'([^']+)'|\"([^\"]+)\"")
_ESCAPE = re.compile(r"\\(?:u([0-9a-f]{4})|(.))")  # Python writes a semi-space as \u200c


class Notation:
    """Reads the cells of one column."""

    def read(self, word: str, text: str) -> list[Parse]:
        """The analyses in a cell, as they are written. Commas part them, unless the word has one."""
        if not 0 < len(text) <= MAX_ANALYSIS_LENGTH:
            return []
        if ("," not in text and "; " not in text) or "," in word or ";" in word:
            return [self.parse(word, text)]
        parses = [self.parse(word, part.strip()) for part in _BETWEEN_ANALYSES.split(text) if part.strip()]
        # In `teach, er, s` the commas part morphs.
        together = Parse(tuple(chain.from_iterable(parse.morphs for parse in parses)))
        is_one = len(parses) > 1 and len("".join(together.morphs)) <= len(word) and spell_out(word, together)
        return [together] if is_one else parses

    def parse(self, word: str, text: str) -> Parse:
        raise NotImplementedError


@dataclass(frozen=True)
class Marked(Notation):
    mark: str = " "

    def parse(self, word: str, text: str) -> Parse:
        parse = Parse(tuple(text.replace(self.mark, " ").split()))
        if "".join(parse.morphs) == word:
            return parse
        # Linguists mix marks, such as = before a clitic. One that the word lacks can only be a cut.
        others = [mark for mark in (*MARKS, _R_PADDING) if mark in text and mark not in word]
        if others or self.mark in word or CLITIC_MARK in word:
            for marks in ([self.mark, *others], [self.mark, *others, CLITIC_MARK]):
                if spelt := spell_out(word, Parse(_split(text, marks)), "".join(marks)):
                    return spelt
        return Parse(_split(text, [self.mark, CLITIC_MARK])) if CLITIC_MARK in others else parse


class Sigmorphon(Notation):
    """`happy @@ness`. The morphemes stay as that task's scorer reads them, empty ones included."""

    def parse(self, word: str, text: str) -> Parse:
        return Parse(_split(text, ["@@"]) or (text,), morphemes=tuple(text.replace(" @@", " ").split(" ")))


class Labels(Notation):
    def parse(self, word: str, text: str) -> Parse:
        labels = text.replace(" ", "").upper()
        if len(labels) != len(word) or labels.strip("BL"):
            return Parse(())
        return Parse(cut_at_labels(word, [label == "B" for label in labels]))


@dataclass(frozen=True)
class Tagged(Notation):
    names_types: bool  # if not, the tags are Morpho Challenge's

    def parse(self, word: str, text: str) -> Parse:
        pairs = _TAGGED_MORPH.findall(text)
        if not pairs:
            return Parse(tuple(text.split()))
        morphs = [re.sub(r"\\(.)", r"\1", morph) for morph, _ in pairs]
        return (typed_parse if self.names_types else challenge_parse)(morphs, [tag for _, tag in pairs])


class Listed(Notation):
    """`['teach', 'er', 's']`, as pandas and datasets write a list to CSV."""

    def read(self, word: str, text: str) -> list[Parse]:
        lists = map(_LISTED_MORPH.findall, re.split(r"\]\)?,?\s+(?:array\()?\[", text[:MAX_ANALYSIS_LENGTH]))
        return [
            Parse(tuple(_ESCAPE.sub(_unescaped, a or b) for a, b in quoted)) for quoted in lists if quoted
        ]


def _unescaped(escape: re.Match[str]) -> str:
    return escape[2] or chr(int(escape[1], 16))


def find_notation(pairs: Sequence[tuple[str, str]]) -> Notation:
    """The notation of a column, from a sample of words and their cells."""
    half = len(pairs) / 2
    if sum(text != word and bool(BOUNDARY_LABELS.fullmatch(text)) for word, text in pairs) > half:
        return Labels()
    if sum(text.startswith(("['", '["')) and text != word for word, text in pairs) > half:
        return Listed()
    if sum(text.count(":") > word.count(":") for word, text in pairs) > half:
        tags = [tag for _, text in pairs for _, tag in _TAGGED_MORPH.findall(text.replace(", ", " "))]
        return Tagged(names_types=sum(named_type(tag) is not None for tag in tags) > len(tags) / 2)
    if any(" @@" in text and "@@" not in word for word, text in pairs):
        return Sigmorphon()
    # The mark is what analyses have more of than their words.
    uses = Counter(
        mark
        for word, text in pairs
        for mark in (*MARKS, " ")
        if mark in text and text.count(mark) > word.count(mark)
    )
    mark = max(MARKS, key=uses.__getitem__)
    return Marked(mark if 2 * uses[mark] > uses[" "] else " ")


def cut_at_labels(word: str, starts_morph: Sequence[bool]) -> tuple[str, ...]:
    cuts = [at for at in range(1, len(word)) if starts_morph[at]]
    return tuple(word[start:end] for start, end in pairwise([0, *cuts, len(word)]))


def _split(text: str, marks: Sequence[str]) -> tuple[str, ...]:
    for mark in marks:
        text = text.replace(mark, " ")
    return tuple(text.split())
