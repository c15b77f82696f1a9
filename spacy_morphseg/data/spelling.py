"""Whether an analysis spells its word, and where it then cuts the word."""

import unicodedata
from collections.abc import Sequence
from itertools import groupby

from ..text.folding import fold_case, is_separator
from .schema import MORPH_TYPES, Parse

_LEFT_OUT = -1


def spell_out(word: str, parse: Parse, marks: str = "") -> Parse | None:
    """`parse` with slices of `word` as its morphs, or None if it spells something else.

    Letter case and Unicode composition may differ. A separator that the analysis leaves out is put back
    as a piece of its own, and so is one of `marks`, which the file uses between morphs.
    """
    if "".join(parse.morphs) == word:
        return parse
    form = "NFC" if unicodedata.is_normalized("NFC", word) else "NFD"
    # str.lower() turns İ into i and a combining dot.
    pieces = [unicodedata.normalize(form, piece) for piece in parse.morphs]  # type: ignore[arg-type]
    pieces = [piece.replace("i\u0307", "i") for piece in pieces] if "İ" in word else pieces
    for language in (None, "tr") if "I" in word else (None,):
        owners = _owners(fold_case(word, language), [fold_case(piece, language) for piece in pieces], marks)
        if owners is not None:
            return _regroup(word, owners, parse)
    return None


def with_details(
    morphs: Sequence[str],
    forms: Sequence[str] = (),
    types: Sequence[str] = (),
    tags: Sequence[str] = (),
    morphemes: Sequence[str] = (),
) -> Parse:
    """A Parse with those details that fit the morphs. Others are stale, or of another scheme."""
    fit = [
        tuple(items) if len(items) == len(morphs) and all(items) else None for items in (forms, types, tags)
    ]
    return Parse(
        tuple(morphs),
        fit[0] if fit[0] != tuple(morphs) else None,
        fit[1] if set(types) <= set(MORPH_TYPES) else None,
        fit[2],
        tuple(morphemes) or None,
    )


def _owners(word: str, pieces: list[str], marks: str) -> list[int] | None:
    """For each character of the word, the number of the piece that it is in."""
    letters = [(letter, number) for number, piece in enumerate(pieces) for letter in piece][::-1]
    owners = []
    for character in word:
        if letters and letters[-1][0] == character:
            owners.append(letters.pop()[1])
        elif character in marks or is_separator(character):
            owners.append(_LEFT_OUT)
        else:
            return None
    return None if letters else owners


def _regroup(word: str, owners: list[int], parse: Parse) -> Parse:
    characters = iter(word)
    runs = [(owner, "".join(next(characters) for _ in run)) for owner, run in groupby(owners)]

    def spread(items: tuple[str, ...] | None, filler: str | None) -> tuple[str, ...] | None:
        return items and tuple(
            (filler or text) if owner == _LEFT_OUT else items[owner] for owner, text in runs
        )

    morphs = tuple(text for _, text in runs)
    forms, types, tags = spread(parse.forms, None), spread(parse.types, "sep"), spread(parse.tags, "sep")
    return Parse(morphs, None if forms == morphs else forms, types, tags, parse.morphemes)
