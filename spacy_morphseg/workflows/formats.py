"""Running text with its morphs, in each output format."""

import json
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, compress
from operator import attrgetter

import numpy as np

from ..analysis import Analysis
from ..data.sheets import guard_cell
from ..model.tokenizing import tokenize_chunks
from ..segmenter import Segmenter
from ..text.batch import grouped, offsets_of
from ..text.separators import Separator
from ..text.tokens import WHITESPACE

# Stands for a line end among rendered chunks, which may hold line ends of their own.
_LINE_MARK = "\r"


class Format(ABC):
    """Renders each chunk apart from its neighbours, so that it can be cached, and then finishes lines."""

    header = ""

    def __init__(self, segmenter: Segmenter, separator: Separator) -> None:
        self.segmenter = Segmenter(segmenter.model, cache_size=0)
        self.separator = separator

    def render(self, chunks: Sequence[str]) -> list[str]:
        """A chunk is a space, a line end, or the text between those, which may hold rarer white space."""
        # White space is unprintable, but for the space.
        spaced = {
            at: WHITESPACE.split(chunk)
            for at, chunk in enumerate(chunks)
            if chunk == " " or not chunk.isprintable()
        }
        solid = ["" if at in spaced else chunk for at, chunk in enumerate(chunks)] if spaced else chunks
        rendered = self._render_solid([*solid, *(part for parts in spaced.values() for part in parts[::2])])
        inner = iter(rendered[len(chunks) :])
        for at, parts in spaced.items():
            rendered[at] = "".join(
                self._space(part) if n % 2 else next(inner) for n, part in enumerate(parts)
            )
        return rendered[: len(chunks)]

    def finish(self, rendered: str, lines: str, first_number: int) -> str:
        """The output for `lines`, from the renderings of their chunks in a row."""
        return rendered

    def _render_solid(self, chunks: Sequence[str]) -> list[str]:
        tokens = tokenize_chunks(self.segmenter.model, chunks)
        flat = list(chain.from_iterable(tokens))
        distinct = list(dict.fromkeys(flat))
        rendered = map(dict(zip(distinct, self._render_tokens(distinct), strict=True)).__getitem__, flat)
        return self._join(grouped(rendered, offsets_of(np.fromiter(map(len, tokens), np.int64))))

    @abstractmethod
    def _render_tokens(self, tokens: Sequence[str]) -> Iterable[str]: ...

    def _join(self, chunks: list[tuple[str, ...]]) -> list[str]:
        return list(map("".join, chunks))

    def _space(self, space: str) -> str:
        return _LINE_MARK if space == "\n" else ""


class Text(Format):
    """The text as it was, with a separator at each cut."""

    def render(self, chunks: Sequence[str]) -> list[str]:
        return list(map(self.separator.protect_end, super().render(chunks)))

    def _render_tokens(self, tokens: Sequence[str]) -> Iterable[str]:
        return self.separator.mark_all(self.segmenter.segment(tokens))

    def _space(self, space: str) -> str:
        return self.separator.escape(space)


class Tsv(Format):
    """A row for each token."""

    header = "word\tmorphs\ttypes\tforms\tstem\tconfidence\n"

    def _space(self, space: str) -> str:
        return ""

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

    def finish(self, rendered: str, lines: str, first_number: int) -> str:
        return "".join(
            f'{{"text": {_json(line)}, "tokens": [{tokens.removesuffix(", ")}]}}\n'
            for line, tokens in _by_line(lines, rendered)
        )

    def _render_tokens(self, tokens: Sequence[str]) -> Iterable[str]:
        return (f"{_json(_fields(analysis))}, " for analysis in self.segmenter.analyze(tokens))


_json = json.JSONEncoder(ensure_ascii=False).encode


def _fields(analysis: Analysis) -> dict[str, object]:
    fields = {"text": analysis.text, **analysis._asdict(), "stem": analysis.stem}
    if analysis.tags is None:
        del fields["tags"]
    return fields


class Conllu(Format):
    """A sentence for each line that has tokens, with the analysis in the MISC column."""

    def finish(self, rendered: str, lines: str, first_number: int) -> str:
        sentences = []
        for number, (line, rows) in enumerate(_by_line(lines, rendered), first_number):
            if rows:
                numbered = rows % tuple(range(1, rows.count("\n") + 1))
                sentences.append(f"# sent_id = {number}\n# text = {' '.join(line.split())}\n{numbered}\n")
        return "".join(sentences)

    def _render_tokens(self, tokens: Sequence[str]) -> Iterable[str]:
        return map(_conllu_row, self.segmenter.analyze(tokens))

    def _join(self, chunks: list[tuple[str, ...]]) -> list[str]:
        return ["".join([*map(_without_space_after, rows[:-1]), *rows[-1:]]) for rows in chunks]


def _conllu_row(analysis: Analysis) -> str:
    """A line with %d for the token's number."""
    misc = "_"
    if set(analysis.types) != {"other"}:
        # MSeg's own separator is the hyphen, so a hyphen of the word is not written a second time.
        kept = [morph != "-" for morph in analysis.morphs]
        forms, morphs, types = (
            "-".join(compress(column, kept)) for column in (analysis.forms, analysis.morphs, analysis.types)
        )
        items = f"MForms={forms}", f"MSeg={morphs}", f"MStem={analysis.stem}", f"MTypes={types}"
        misc = "|".join(item.replace("\\", "\\\\").replace("|", "\\p") for item in items)
    return "%d\t" + f"{analysis.text}\t_\t_\t_\t_\t_\t_\t_\t{misc}\n".replace("%", "%%")


def _without_space_after(row: str) -> str:
    return f"{row[:-2]}SpaceAfter=No\n" if row.endswith("\t_\n") else f"{row[:-1]}|SpaceAfter=No\n"


def _by_line(lines: str, rendered: str) -> Iterator[tuple[str, str]]:
    """Each line, without its end, and its rendered chunks."""
    texts = (line.removesuffix("\r") for line in lines.removesuffix("\n").split("\n"))
    return zip(texts, rendered.split(_LINE_MARK), strict=False)


FORMATS: dict[str, type[Format]] = {"text": Text, "tsv": Tsv, "jsonl": Jsonl, "conllu": Conllu}
