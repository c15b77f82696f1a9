"""A lexicon's types and tags as the classes that the tagger tells apart."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from ..pieces import Pieces
from .grammar import EDGE, MAY_FOLLOW, PREFIX, ROOT, SLOT_TYPES, SUFFIX, neighbours
from .tagger import MAX_CLASSES, Tagger

Class = tuple[str, str | None]  # a type and the lexicon's finer tag

# A lexicon that types this share of its pieces has shown all the slots that its language uses.
_NEARLY_ALL = 0.9


def infer_types(pieces: Pieces, word_counts: Mapping[str, float]) -> tuple[list[Class], Tagger]:
    """The classes and the tagger of a lexicon without labels. The last class is that of separators."""
    return [(kind, None) for kind in (*SLOT_TYPES, "sep")], Tagger.infer(pieces, word_counts)


def learn_types(
    pieces: Pieces,
    all_types: Sequence[str | None],
    all_tags: Sequence[str | None],
    word_counts: Mapping[str, float],
    seed: int,
) -> tuple[list[Class], Tagger]:
    """As `infer_types`, given a type and a tag, or None, for each piece and separator."""
    plain_classes, inferred = infer_types(pieces, word_counts)
    types, tags = np.array(all_types, object)[pieces.places], np.array(all_tags, object)[pieces.places]
    # Rows with tags alone have them learned on top of the inferred types.
    only_tagged = ~types.astype(bool) & tags.astype(bool)
    types[only_tagged] = np.array(SLOT_TYPES, object)[inferred.tag(pieces)[only_tagged]]
    slots = _slots_of(types.tolist(), pieces)
    known = slots >= 0
    if not known.any():
        return plain_classes, inferred

    numbers, class_ids = _numbered(list(zip(slots[known].tolist(), types[known], tags[known], strict=True)))
    if known.mean() < _NEARLY_ALL:
        numbers += [(slot, kind, None) for slot, kind in enumerate(SLOT_TYPES) if slot not in slots]
    tagger = inferred.with_classes(np.array([slot for slot, _, _ in numbers]))
    tagger = tagger.taught(pieces.take(np.flatnonzero(known[pieces.firsts[:-1]])), class_ids, seed)
    separator_tags = Counter(filter(None, np.delete(np.array(all_tags, object), pieces.places)))
    separator = "sep", max(separator_tags, key=separator_tags.__getitem__, default=None)
    return [*((kind, tag) for _, kind, tag in numbers), separator], tagger


def _slots_of(types: Sequence[str | None], pieces: Pieces) -> np.ndarray:
    """The slot of each piece, or -1 throughout a word that has no types or ill-formed ones."""
    numbers: dict[str | None, int] = {"other": EDGE, **{kind: slot for slot, kind in enumerate(SLOT_TYPES)}}
    slots = np.array([numbers.get(kind, -1) for kind in types], np.int64)
    words = pieces.word_numbers
    # A piece of type `other` stands where a prefix or a suffix would.
    roots_so_far = np.append(0, np.cumsum(slots == ROOT))
    after_root = roots_so_far[:-1] > roots_so_far[pieces.firsts[words]]
    slots = np.where(slots == EDGE, np.where(after_root, SUFFIX, PREFIX), slots)
    before, after = neighbours(slots, pieces.firsts, EDGE)
    fits = (slots >= 0) & MAY_FOLLOW[before, slots] & MAY_FOLLOW[slots, after]
    return np.where(np.logical_and.reduceat(fits, pieces.firsts[:-1])[words], slots, -1)


def _numbered(labels: Sequence[tuple]) -> tuple[list[tuple], np.ndarray]:
    """The distinct (slot, type, tag), and each label's number among them. Only the commonest tags stay."""
    untagged = 2 * len(SLOT_TYPES)  # the most classes that there can be without a tag
    common = {label for label, _ in Counter(labels).most_common(MAX_CLASSES - untagged)}
    numbers: dict[tuple, int] = {}
    kept = (label if label in common else (*label[:2], None) for label in labels)
    class_ids = np.array([numbers.setdefault(label, len(numbers)) for label in kept])
    return list(numbers), class_ids
