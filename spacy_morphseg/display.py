"""The colours of morph types, users' text made safe to show, and an analysis in a notebook."""

import html
import re
import unicodedata
from collections.abc import Sequence

# type: (its background in HTML, its style in a terminal). The hues stay apart for colour-blind readers.
COLOURS = {
    "prefix": ("#bfe0f7", "blue"),
    "root": ("#fde9a9", "bold"),
    "suffix": ("#b5e6d4", "green"),
    "link": ("#f0cbe0", "magenta"),
    "sep": ("#e4e4e4", "dim"),
}

# Control characters would steer a terminal, and a lone surrogate cannot be written at all.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


def printable(text: str) -> str:
    return _UNPRINTABLE.sub("\ufffd", text)


def escape(text: str) -> str:
    return html.escape(printable(text))


def is_right_to_left(text: str) -> bool:
    directions = (unicodedata.bidirectional(character) for character in text)
    return next((direction for direction in directions if direction in ("L", "R", "AL")), "L") != "L"


def analysis_html(
    morphs: Sequence[str],
    types: Sequence[str],
    labels: Sequence[str],
    forms: Sequence[str],
    confidence: float | None,
) -> str:
    """A small table for a notebook: the morphs, their labels and, where they differ, their forms."""

    def row(texts: Sequence[str], style: str) -> str:
        cells = (
            f'<td style="text-align:center;padding:2px 8px;color:#111;{style};'
            f'background:{COLOURS.get(kind, COLOURS["sep"])[0]}">{escape(text)}</td>'
            for text, kind in zip(texts, types, strict=True)
        )
        return f"<tr>{''.join(cells)}</tr>"

    rows = row(morphs, "font-size:130%") + row(labels, "font-size:80%")
    if "".join(forms).lower() != "".join(morphs).lower():
        rows += row(forms, "font-style:italic")
    if confidence is not None:
        rows = f'<caption style="caption-side:bottom;font-size:80%">{confidence:.0%}</caption>{rows}'
    side = "rtl" if is_right_to_left("".join(morphs)) else "ltr"
    return f'<table dir="{side}" style="border-collapse:separate;border-spacing:2px 0">{rows}</table>'
