"""What a lexicon's rows say about their pieces, as numbers."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import chain

import numpy as np

from ..data.schema import Parse
from .edits import KEEP, Edit
from .grammar import EDGE, MAY_FOLLOW, PREFIX, ROOT, SLOT_TYPES, SUFFIX, neighbours
from .pieces import Pieces
from .tagger import MAX_CLASSES

Class = tuple[str, str | None]  # a type and the lexicon's finer tag


def column(parses: Sequence[Parse], name: str) -> list[str | None]:
    """The forms, types or tags of all pieces, with None where a row has none."""
    rows = (getattr(parse, name) or [None] * len(parse.morphs) for parse in parses)
    return list(chain.from_iterable(rows))


def edits_of(morphs: Sequence[str], forms: Sequence[str | None]) -> tuple[list[Edit], np.ndarray, np.ndarray]:
    """The edits without their case, KEEP first, then each piece's number among them and its case."""
    numbers = {KEEP: 0}

    @cache
    def number_and_case(morph: str, form: str | None) -> tuple[int, int]:
        splices, case = Edit.between(morph, form or morph)
        return numbers.setdefault(Edit(splices), len(numbers)), case

    edit_ids, cases = np.array(list(map(number_and_case, morphs, forms))).T
    return list(numbers), edit_ids, cases


def slots_of(types: Sequence[str | None], pieces: Pieces) -> np.ndarray:
    """The slot of each piece, or -1 throughout a word that has no types or ill-formed ones."""
    numbers = {None: -1, "other": EDGE, **{kind: slot for slot, kind in enumerate(SLOT_TYPES)}}
    slots = np.array([numbers.get(kind, -1) for kind in types], np.int64)
    words = pieces.word_numbers
    # A piece of type `other` stands where a prefix or a suffix would.
    roots_so_far = np.append(0, np.cumsum(slots == ROOT))
    after_root = roots_so_far[:-1] > roots_so_far[pieces.firsts[words]]
    slots = np.where(slots == EDGE, np.where(after_root, SUFFIX, PREFIX), slots)
    before, after = neighbours(slots, pieces.firsts, EDGE)
    fits = (slots >= 0) & MAY_FOLLOW[before, slots] & MAY_FOLLOW[slots, after]
    return np.where(np.logical_and.reduceat(fits, pieces.firsts[:-1])[words], slots, -1)


def classes_of(labels: Sequence[tuple[int, str, str | None]], complete: bool) -> tuple[list, list[int]]:
    """The distinct (slot, type, tag) and each label's number among them.

    Only the commonest tags are kept. Unless the labels are `complete`, every slot gets a class.
    """
    spare = 2 * len(SLOT_TYPES)
    common = {label for label, _ in Counter(labels).most_common(MAX_CLASSES - spare)}
    numbers: dict[tuple[int, str, str | None], int] = {}
    ids = [
        numbers.setdefault(label if label in common else (*label[:2], None), len(numbers)) for label in labels
    ]
    taken = {slot for slot, _, _ in numbers}
    missing = (
        [] if complete else [(slot, kind, None) for slot, kind in enumerate(SLOT_TYPES) if slot not in taken]
    )
    return [*numbers, *missing], ids
