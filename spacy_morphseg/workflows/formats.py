"""Running text with its morphs, in each output format."""

import json
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from itertools import chain, islice

from ..analysis import Analysis
from ..cache import DEFAULT_CACHE_SIZE, BatchCache
from ..data.sheets import guard_cell
from ..model.tokenizing import tokenize_chunks
from ..segmenter import Segmenter
from ..text.separators import Separator
from ..text.tokens import WHITESPACE


class Format(ABC):
    """Renders whole lines. The unit of work, and of the cache, is a chunk: text between white space."""

    header = ""

    def __init__(self, segmenter: Segmenter, separator: Separator) -> None:
        self.segmenter = segmenter
        self.separator = separator
        self._cache: BatchCache[str, str] = BatchCache(DEFAULT_CACHE_SIZE)

    @abstractmethod
    def render(self, lines: str, first_number: int) -> str: ...

    @abstractmethod
    def _render_new(self, chunks: Sequence[str]) -> list[str]: ...

    def _rendered(self, chunks: Sequence[str]) -> list[str]:
        return self._cache.get(chunks, self._render_new)

    def _analyses(self, chunks: Sequence[str]) -> Iterator[list[Analysis]]:
        tokens = tokenize_chunks(self.segmenter.model, chunks)
        analyses = iter(self.segmenter.analyze(chain.from_iterable(tokens)))
        return (list(islice(analyses, len(row))) for row in tokens)

    def _marked(self, pieces: Sequence[str]) -> str:
        return self.separator.text.join(map(self.separator.escape, pieces))


class Text(Format):
    """The text as it was, with a separator at each cut."""

    def render(self, lines: str, first_number: int) -> str:
        # Splitting at spaces alone is many times faster than at all white space, and other kinds are rare.
        chunks = lines.replace("\n", " \n ").split(" ")
        space = self.separator.escape(" ")
        return space.join(self._rendered(chunks)).replace(f"{space}\n{space}", "\n")

    def _render_new(self, chunks: Sequence[str]) -> list[str]:
        is_word = [chunk.isalpha() and self.separator.escape(chunk) == chunk for chunk in chunks]
        words = [chunk for chunk, plain in zip(chunks, is_word, strict=True) if plain]
        others = [chunk for chunk, plain in zip(chunks, is_word, strict=True) if not plain]
        marked_words = map(self.separator.text.join, self.segmenter.segment(words))
        marked_others = self._mark_mixed(others)
        return [next(marked_words if plain else marked_others) for plain in is_word]

    def _mark_mixed(self, chunks: Sequence[str]) -> Iterator[str]:
        parts = [WHITESPACE.split(chunk) for chunk in chunks]
        tokens = tokenize_chunks(self.segmenter.model, list(chain.from_iterable(parts)))
        marked = map(self._marked, self.segmenter.segment(chain.from_iterable(tokens)))
        counts = map(len, tokens)
        for row in parts:
            yield self.separator.protect_end("".join(islice(marked, sum(islice(counts, len(row))))))


class Tsv(Format):
    """A row for each token."""

    header = "word\tmorphs\ttypes\tforms\tstem\tconfidence\n"

    def render(self, lines: str, first_number: int) -> str:
        return "".join(self._rendered(lines.split()))

    def _render_new(self, chunks: Sequence[str]) -> list[str]:
        return ["".join(map(self._row, analyses)) for analyses in self._analyses(chunks)]

    def _row(self, analysis: Analysis) -> str:
        lists = map(self._marked, (analysis.morphs, analysis.types, analysis.forms))
        confidence = "" if analysis.confidence is None else str(analysis.confidence)
        return "\t".join(map(_cell, (analysis.text, *lists, analysis.stem, confidence))) + "\n"


def _cell(text: str) -> str:
    return '"' + guard_cell(text).replace('"', '""') + '"' if '"' in text else guard_cell(text)


class Jsonl(Format):
    """An object for each line, with its text and its tokens."""

    def render(self, lines: str, first_number: int) -> str:
        return "".join(
            f'{{"text": {_json(line)}, "tokens": [{", ".join(rendered)}]}}\n'
            for line, rendered in _by_line(self, lines)
        )

    def _render_new(self, chunks: Sequence[str]) -> list[str]:
        return [", ".join(_json(_fields(one)) for one in analyses) for analyses in self._analyses(chunks)]


_json = json.JSONEncoder(ensure_ascii=False).encode


def _fields(analysis: Analysis) -> dict[str, object]:
    fields = {"text": analysis.text, **analysis._asdict(), "stem": analysis.stem}
    if analysis.tags is None:
        del fields["tags"]
    return fields


class Conllu(Format):
    """A sentence for each line that has tokens, with the analysis in the MISC column."""

    def render(self, lines: str, first_number: int) -> str:
        sentences = []
        for number, (line, rendered) in enumerate(_by_line(self, lines), first_number):
            if rendered:
                rows = "".join(f"{at}\t{row}\n" for at, row in enumerate("\n".join(rendered).split("\n"), 1))
                sentences.append(f"# sent_id = {number}\n# text = {' '.join(line.split())}\n{rows}\n")
        return "".join(sentences)

    def _render_new(self, chunks: Sequence[str]) -> list[str]:
        return [
            "\n".join(_conllu_row(one, at == len(analyses)) for at, one in enumerate(analyses, 1))
            for analyses in self._analyses(chunks)
        ]


_MISC_ESCAPES = str.maketrans({"\\": "\\\\", "|": "\\p"})


def _conllu_row(analysis: Analysis, space_after: bool) -> str:
    misc = []
    if set(analysis.types) != {"other"}:
        # MSeg's own separator is the hyphen, so a hyphen of the word is not written a second time.
        kept = [at for at, morph in enumerate(analysis.morphs) if morph != "-"]
        columns = {"MForms": analysis.forms, "MSeg": analysis.morphs, "MTypes": analysis.types}
        misc = [f"{name}={'-'.join(column[at] for at in kept)}" for name, column in columns.items()]
        misc.insert(2, f"MStem={analysis.stem}")
    if not space_after:
        misc.append("SpaceAfter=No")
    return "\t".join(
        [analysis.text, *"_" * 7, "|".join(item.translate(_MISC_ESCAPES) for item in misc) or "_"]
    )


def _by_line(format: Format, lines: str) -> Iterator[tuple[str, list[str]]]:
    """Each line, without its end, and its rendered chunks."""
    texts = [line.removesuffix("\r") for line in lines.removesuffix("\n").split("\n")]
    chunks = [text.split() for text in texts]
    rendered = iter(format._rendered(list(chain.from_iterable(chunks))))
    return ((text, list(islice(rendered, len(row)))) for text, row in zip(texts, chunks, strict=True))


FORMATS: dict[str, type[Format]] = {"text": Text, "tsv": Tsv, "jsonl": Jsonl, "conllu": Conllu}
