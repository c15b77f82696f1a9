"""Running text with its morphs, in each output format."""

import json
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, compress, islice
from operator import attrgetter

import numpy as np

from ..analysis import Analysis
from ..cache import DEFAULT_CACHE_SIZE, BatchCache
from ..data.sheets import guard_cell
from ..garbage import collection_paused
from ..model.tokenizing import tokenize_chunks
from ..segmenter import Segmenter
from ..text.batch import grouped, offsets_of
from ..text.separators import Separator
from ..text.tokens import WHITESPACE


class Format(ABC):
    """Renders whole lines. The unit of work, and of the cache, is a chunk: text between white space."""

    header = ""

    def __init__(self, segmenter: Segmenter, separator: Separator) -> None:
        self.segmenter = Segmenter(segmenter.model, cache_size=0)
        self.separator = separator
        self._chunks: BatchCache[str, str] = BatchCache(DEFAULT_CACHE_SIZE)
        self._tokens: BatchCache[str, str] = BatchCache(DEFAULT_CACHE_SIZE)

    @abstractmethod
    def render(self, lines: str, first_number: int) -> str: ...

    @abstractmethod
    def _render_new(self, chunks: Sequence[str]) -> list[str]: ...

    @abstractmethod
    def _render_tokens(self, tokens: Sequence[str]) -> Iterable[str]: ...

    def _rendered(self, chunks: Sequence[str]) -> list[str]:
        with collection_paused():
            return self._chunks.get(chunks, self._render_new)

    def _by_chunk(self, chunks: Sequence[str]) -> list[tuple[str, ...]]:
        """Each chunk's rendered tokens. A word comes with all kinds of punctuation, so it is cached too."""
        tokens = tokenize_chunks(self.segmenter.model, chunks)
        rendered = self._tokens.get(
            list(chain.from_iterable(tokens)), lambda new: list(self._render_tokens(new))
        )
        return grouped(rendered, offsets_of(np.fromiter(map(len, tokens), np.int64)))


class Text(Format):
    """The text as it was, with a separator at each cut."""

    def render(self, lines: str, first_number: int) -> str:
        # Splitting at spaces alone is many times faster than at all white space, and other kinds are rare.
        chunks = lines.replace("\n", " \n ").split(" ")
        space = self.separator.escape(" ")
        return space.join(self._rendered(chunks)).replace(f"{space}\n{space}", "\n")

    def _render_new(self, chunks: Sequence[str]) -> list[str]:
        # White space is unprintable, but for the space.
        spaced = {at: WHITESPACE.split(chunk) for at, chunk in enumerate(chunks) if not chunk.isprintable()}
        marked = list(map("".join, self._by_chunk([*chunks, *chain.from_iterable(spaced.values())])))
        parts = iter(marked[len(chunks) :])
        for at, row in spaced.items():
            marked[at] = "".join(islice(parts, len(row)))
        return list(map(self.separator.protect_end, marked[: len(chunks)]))

    def _render_tokens(self, tokens: Sequence[str]) -> Iterable[str]:
        return self.separator.mark_all(self.segmenter.segment(tokens))


class Tsv(Format):
    """A row for each token."""

    header = "word\tmorphs\ttypes\tforms\tstem\tconfidence\n"

    def render(self, lines: str, first_number: int) -> str:
        return "".join(self._rendered(lines.split()))

    def _render_new(self, chunks: Sequence[str]) -> list[str]:
        return list(map("".join, self._by_chunk(chunks)))

    def _render_tokens(self, tokens: Sequence[str]) -> Iterable[str]:
        analyses = self.segmenter.analyze(tokens)
        lists = (
            self.separator.mark_all(list(map(attrgetter(name), analyses)))
            for name in ("morphs", "types", "forms")
        )
        for token, *marked, analysis in zip(tokens, *lists, analyses, strict=True):
            cells = (
                token,
                *marked,
                analysis.stem,
                "" if analysis.confidence is None else str(analysis.confidence),
            )
            yield "\t".join(map(_cell, cells)) + "\n"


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
        return list(map(", ".join, self._by_chunk(chunks)))

    def _render_tokens(self, tokens: Sequence[str]) -> Iterable[str]:
        return map(_json, map(_fields, self.segmenter.analyze(tokens)))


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
            "\n".join([*map(_without_space_after, rows[:-1]), rows[-1]]) for rows in self._by_chunk(chunks)
        ]

    def _render_tokens(self, tokens: Sequence[str]) -> Iterable[str]:
        return map(_conllu_row, self.segmenter.analyze(tokens))


def _conllu_row(analysis: Analysis) -> str:
    """All columns but the token's number."""
    misc = "_"
    if set(analysis.types) != {"other"}:
        # MSeg's own separator is the hyphen, so a hyphen of the word is not written a second time.
        kept = [morph != "-" for morph in analysis.morphs]
        forms, morphs, types = (
            "-".join(compress(column, kept)) for column in (analysis.forms, analysis.morphs, analysis.types)
        )
        items = f"MForms={forms}", f"MSeg={morphs}", f"MStem={analysis.stem}", f"MTypes={types}"
        misc = "|".join(item.replace("\\", "\\\\").replace("|", "\\p") for item in items)
    return f"{analysis.text}\t_\t_\t_\t_\t_\t_\t_\t{misc}"


def _without_space_after(row: str) -> str:
    return f"{row[:-1]}SpaceAfter=No" if row.endswith("\t_") else f"{row}|SpaceAfter=No"


def _by_line(format: Format, lines: str) -> Iterator[tuple[str, list[str]]]:
    """Each line, without its end, and its rendered chunks."""
    texts = [line.removesuffix("\r") for line in lines.removesuffix("\n").split("\n")]
    chunks = [text.split() for text in texts]
    rendered = iter(format._rendered(list(chain.from_iterable(chunks))))
    return ((text, list(islice(rendered, len(row)))) for text, row in zip(texts, chunks, strict=True))


FORMATS: dict[str, type[Format]] = {"text": Text, "tsv": Tsv, "jsonl": Jsonl, "conllu": Conllu}
