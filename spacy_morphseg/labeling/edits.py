"""How a piece of a word becomes its canonical form."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from ..arrays import require

AS_IS, CAPITALISED, UPPER = range(3)

# (how many letters before the piece's end it starts, how many it drops, what it puts there)
Splice = tuple[int, int, str]


class Edit(NamedTuple):
    """Changes counted from a piece's end, so that one edit serves happi, tri and beauti."""

    splices: tuple[Splice, ...] = ()  # from left to right
    case: int = AS_IS

    @classmethod
    def between(cls, piece: str, form: str) -> "Edit":
        """The edit that turns the folded `piece` into `form`."""
        if piece == form:
            return KEEP
        for case, plain in (CAPITALISED, form[:1].lower() + form[1:]), (UPPER, form.lower()):
            if plain != form and _in_case(plain, case) == form and (case == UPPER or not form[1:].isupper()):
                return cls(_splices(piece, plain), case)
        return cls(_splices(piece, form))

    @classmethod
    def from_json(cls, stored: Any) -> "Edit":
        """The edit that `json` wrote as `stored`, which may be a stranger's."""
        require(_is_list_of(stored, list, int) and AS_IS <= stored[1] <= UPPER, "an edit is malformed")
        splices, case = stored
        require(all(_is_list_of(splice, int, int, str) for splice in splices), "an edit is malformed")
        limit = 1 << 30
        for back, dropped, _ in splices:
            require(0 <= dropped <= back <= limit, "an edit's changes overlap")
            limit = back - dropped
        return cls(tuple(map(tuple, splices)), case)

    def apply(self, piece: str) -> str:
        form, done = "", 0
        for back, dropped, added in self.splices:
            start = max(len(piece) - back, done)
            form += piece[done:start] + added
            done = start + dropped
        return _in_case(form + piece[done:], self.case)


KEEP = Edit()


def number_edits(morphs: Sequence[str], forms: Sequence[str | None]) -> tuple[list[Edit], np.ndarray]:
    """The different edits that lead from morphs to their forms, KEEP first, and each morph's number."""
    numbers = {KEEP: 0}

    @cache
    def number(morph: str, form: str | None) -> int:
        return numbers.setdefault(Edit.between(morph, form or morph), len(numbers))

    edit_ids = np.fromiter(map(number, morphs, forms), np.int32)
    return list(numbers), edit_ids


def _in_case(text: str, case: int) -> str:
    if case == AS_IS:
        return text
    return text.upper() if case == UPPER else text[:1].upper() + text[1:]


def _splices(piece: str, form: str) -> tuple[Splice, ...]:
    shared = min(len(piece), len(form))
    while piece[:shared] != form[:shared]:
        shared -= 1
    old, new = piece[shared:], form[shared:]
    if set(old).isdisjoint(new):
        return ((len(old), len(old), new),) if old or new else ()
    steps = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    return tuple((len(old) - i, j - i, new[k:m]) for step, i, j, k, m in steps if step != "equal")


def _is_list_of(stored: Any, *kinds: type) -> bool:
    return isinstance(stored, list) and tuple(map(type, stored)) == kinds
