"""A page of marked words and tables, which shows itself in a terminal, a notebook or an HTML file."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from rich.table import Table as RichTable
from rich.text import Text

from ..display import COLOURS, escape, printable
from ..errors import MorphsegError
from ..files import PathLike, check_output, replacing
from .marks import MARKS, Piece, word_html

_TERMINAL_ROWS = 30
_MARK_STYLES = {"cut": "dim", "wrong": "bold red", "missed": "bold cyan"}

# Padding or a border inside a word would unjoin Arabic letters, so marks are backgrounds.
_STYLE = """
.morphseg { font: 15px/1.5 system-ui, sans-serif; color: #111; background: #fff; padding: 12px 20px }
.morphseg p.text { font-size: 21px; line-height: 1.7; margin: 4px 0; white-space: pre-wrap;
  overflow-wrap: anywhere; min-height: 8px; text-align: start }
.morphseg p.legend > span { margin-inline-end: 12px; white-space: nowrap }
.morphseg h2 { font-size: 16px; margin: 18px 0 4px }
.morphseg table { border-collapse: collapse }
.morphseg th, .morphseg td { padding: 3px 20px 3px 0; text-align: left; border-bottom: 1px solid #ddd }
.morphseg td .word { font-size: 19px }
.morphseg .ltr { --side: left }
.morphseg .rtl { --side: right }
.morphseg .word span { background-repeat: no-repeat; background-position: var(--side);
  background-size: 2px 100% }
.morphseg .word .cut { background-image: linear-gradient(#777, #777); background-size: 1px 100% }
.morphseg .doubtful { background-image: linear-gradient(#d55e00, #d55e00) }
.morphseg .possible { background-image: repeating-linear-gradient(#d55e00 0 3px, #0000 3px 6px) }
.morphseg .wrong { background-image: linear-gradient(#d00, #d00) }
.morphseg .missed { background-image: repeating-linear-gradient(#04c 0 3px, #0000 3px 6px) }
""" + "".join(
    f".morphseg .{kind} {{ background-color: {colour} }}\n" for kind, (colour, _) in COLOURS.items()
)

_DOCUMENT = """<!DOCTYPE html>
<html><head><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{title}</title></head>
<body style="max-width: 60em; margin: auto">{body}</body></html>
"""


class Word(NamedTuple):
    pieces: Sequence[Piece]
    tooltip: str = ""


Line = Sequence[Word | str]


class Table(NamedTuple):
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[Line | str]]
    folded: bool = False  # in HTML it opens on a click, and a terminal leaves it out


@dataclass(frozen=True, repr=False)
class Page:
    """Print it with `rich.print`, `save` it, or leave it as the value of a notebook's cell."""

    title: str
    marks: Sequence[str]  # the keys of `MARKS` that the legend explains
    lines: Sequence[Line] = ()
    tables: Sequence[Table] = ()

    def save(self, path: PathLike) -> None:
        """Write one HTML file, which has no script and loads nothing."""
        check_page_output(path)
        with replacing(path) as file:
            file.write_text(_DOCUMENT.format(title=escape(self.title), body=self._repr_html_()), "utf-8")

    def legend(self) -> Text:
        types = [Text(kind, style) for kind, (_, style) in COLOURS.items()]
        return Text("  ").join(types + [_sign(mark) + Text(f" {MARKS[mark][1]}") for mark in self.marks])

    def __repr__(self) -> str:
        return f"Page({self.title!r})"

    def __rich_console__(self, *_: object) -> Iterator[Text | RichTable]:
        yield from map(_line_text, self.lines)
        for table in self.tables:
            if table.rows and not table.folded:
                shown = RichTable(*table.header, box=None, pad_edge=False)
                for column in shown.columns:
                    column.overflow = "fold"
                for row in table.rows[:_TERMINAL_ROWS]:
                    shown.add_row(*map(_line_text, row))
                cut_short = f" (the first {_TERMINAL_ROWS})" * (len(table.rows) > _TERMINAL_ROWS)
                yield from (Text(f"\n{table.title}{cut_short}", "bold"), shown)

    def _repr_html_(self) -> str:
        keys = [word_html([Piece(kind, kind)]) for kind in COLOURS]
        keys += [
            f"<span>{word_html([Piece('a', 'root'), Piece('b', 'root', mark)])} {MARKS[mark][1]}</span>"
            for mark in self.marks
        ]
        parts = [f"<style>{_STYLE}</style>", f'<p class="legend">{" ".join(keys)}</p>']
        parts += [f'<p class="text" dir="auto">{_line_html(line)}</p>' for line in self.lines]
        parts += [_table_html(table) for table in self.tables if table.rows]
        return '<div class="morphseg">' + "\n".join(parts) + "</div>"


def check_page_output(path: PathLike, *inputs: object) -> None:
    if Path(path).suffix.lower() not in (".html", ".htm"):
        raise MorphsegError(f"A page is an HTML file, so {path} must end in .html.")
    check_output(path, *inputs)


def _items(line: Line | str) -> Line:
    return [line] if isinstance(line, str) else line


def _sign(mark: str) -> Text:
    return Text(MARKS[mark][0], _MARK_STYLES.get(mark, "bold yellow"))


def _line_text(line: Line | str) -> Text:
    text = Text()
    for item in _items(line):
        for piece in [Piece(item, "other")] if isinstance(item, str) else item.pieces:
            if piece.mark:
                text.append(_sign(piece.mark))
            text.append(printable(piece.text), COLOURS[piece.type][1] if piece.type in COLOURS else None)
    return text


def _line_html(line: Line | str) -> str:
    return "".join(escape(item) if isinstance(item, str) else word_html(*item) for item in _items(line))


def _table_html(table: Table) -> str:
    header = "".join(f"<th>{escape(name)}</th>" for name in table.header)
    rows = ("".join(f"<td><bdi>{_line_html(cell)}</bdi></td>" for cell in row) for row in table.rows)
    body = "<table>" + "\n".join(f"<tr>{row}</tr>" for row in (header, *rows)) + "</table>"
    if table.folded:
        return f"<h2></h2><details><summary>{escape(table.title)}</summary>{body}</details>"
    return f"<h2>{escape(table.title)}</h2>{body}"
