"""How a word's morphs look, in HTML and in a terminal. Users' text is escaped here, and only here."""

import html
import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from .analysis import Analysis

# type: (its background in HTML, its style in a terminal). The hues stay apart for colour-blind readers.
COLOURS = {
    "prefix": ("#bfe0f7", "blue"),
    "root": ("#fde9a9", "bold"),
    "suffix": ("#b5e6d4", "green"),
    "link": ("#f0cbe0", "magenta"),
    "sep": ("#e4e4e4", "dim"),
}
# A gap is doubtful when the model gives the other decision at least this probability.
DOUBT = 0.2

# What may stand between two pieces: its sign in a terminal, and its meaning.
MARKS = {
    "cut": ("|", "cut"),
    "doubtful": ("¦", "doubtful cut"),
    "possible": ("·", "possible cut, not made"),
    "wrong": ("×", "wrong cut"),
    "missed": ("^", "missed cut"),
}

# Control characters would steer a terminal, and a lone surrogate cannot be written at all.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


class Piece(NamedTuple):
    """Letters of one morph, with the key in `MARKS` of what stands in front of them, if anything does."""

    text: str
    type: str
    mark: str = ""


def pieces_of(analysis: Analysis, marks: dict[int, str] | None = None) -> list[Piece]:
    """The morphs, split further wherever `marks` names an offset."""
    marks = {start: "cut" for start, _ in analysis.offsets[1:]} | (marks or {})
    text, pieces = analysis.text, []
    for (start, end), kind in zip(analysis.offsets, analysis.types, strict=True):
        starts = [start, *(at for at in sorted(marks) if start < at < end)]
        for left, right in zip(starts, [*starts[1:], end], strict=True):
            pieces.append(Piece(text[left:right], kind, marks.get(left, "")))
    return pieces


def doubts(analysis: Analysis, probabilities: Sequence[float]) -> dict[int, str]:
    cuts = {start for start, _ in analysis.offsets}
    return {
        at: "doubtful" if at in cuts else "possible"
        for at, probability in enumerate(probabilities)
        if at and (1 - probability if at in cuts else probability) >= DOUBT
    }


def printable(text: str) -> str:
    return _UNPRINTABLE.sub("\ufffd", text)


def escape(text: str) -> str:
    return html.escape(printable(text))


def is_right_to_left(text: str) -> bool:
    directions = (unicodedata.bidirectional(character) for character in text)
    return next((direction for direction in directions if direction in ("L", "R", "AL")), "L") != "L"


def word_html(pieces: Sequence[Piece], title: str = "") -> str:
    """A word for a page that styles its classes. Marks are painted on, so Arabic letters stay joined."""
    if all(piece.type == "other" and not piece.mark for piece in pieces):
        return escape("".join(piece.text for piece in pieces))
    side = "rtl" if is_right_to_left("".join(piece.text for piece in pieces)) else "ltr"
    spans = "".join(
        f'<span class="{escape(f"{kind} {mark}".strip())}">{escape(text)}</span>'
        for text, kind, mark in pieces
    )
    tooltip = f' title="{escape(title)}"' if title else ""
    return f'<span class="word {side}"{tooltip}>{spans}</span>'


def analysis_html(analysis: Analysis) -> str:
    """A small table for a notebook: the morphs, their types and, where they differ, their forms."""

    def row(texts: Sequence[str], style: str) -> str:
        cells = (
            f'<td style="text-align:center;padding:2px 8px;color:#111;{style};'
            f'background:{COLOURS.get(kind, COLOURS["sep"])[0]}">{escape(text)}</td>'
            for text, kind in zip(texts, analysis.types, strict=True)
        )
        return f"<tr>{''.join(cells)}</tr>"

    rows = row(analysis.morphs, "font-size:130%") + row(analysis.tags or analysis.types, "font-size:80%")
    if "".join(analysis.forms).lower() != analysis.text.lower():
        rows += row(analysis.forms, "font-style:italic")
    if analysis.confidence is not None:
        rows = f'<caption style="caption-side:bottom;font-size:80%">{analysis.confidence:.0%}</caption>{rows}'
    side = "rtl" if is_right_to_left(analysis.text) else "ltr"
    return f'<table dir="{side}" style="border-collapse:separate;border-spacing:2px 0">{rows}</table>'
