"""A word as pieces, with a mark for each cut that is made, doubted or disputed."""

from collections.abc import Sequence
from typing import NamedTuple

from ..analysis import Analysis
from ..display import escape, is_right_to_left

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
