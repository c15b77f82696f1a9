"""From cuts to whole analyses: offsets, types, forms and tags."""

from collections.abc import Callable, Iterable, Sequence
from itertools import repeat
from typing import TypeVar

import numpy as np

from ..analysis import Analysis, offsets_from
from ..text.batch import Cuts, Words, grouped
from ..text.layout import IN_WORD, SEPARATOR
from .decoding import Decoding

T = TypeVar("T")


def describe(decoding: Decoding, cuts: Cuts, confidences: np.ndarray | None) -> list[Analysis]:
    labels = decoding.model.labels
    morphs, first_morphs = decoding.reading.tokens.pieces(cuts)
    folded = Words(decoding.reading.folded.codes, decoding.reading.fold_offsets(morphs.starts))
    class_ids, edit_ids = _predicted_labels(decoding, folded)
    _put_listed_labels(decoding, morphs, class_ids, edit_ids)

    all_morphs = grouped(morphs.strings, first_morphs)
    columns = (
        all_morphs,
        _by_pattern(offsets_from, morphs.lengths, first_morphs),
        _by_pattern(labels.types_of, class_ids, first_morphs),
        _forms(decoding, (morphs, folded), (class_ids, edit_ids), first_morphs, all_morphs),
        # Rounded, because a network's last digits vary with the size of its batch.
        repeat(None) if confidences is None else confidences.round(4).tolist(),
        _by_pattern(labels.tags_of, class_ids, first_morphs) if labels.has_tags else repeat(None),
    )
    return list(map(tuple.__new__, repeat(Analysis), zip(*columns, strict=False)))


def _predicted_labels(decoding: Decoding, pieces: Words) -> tuple[np.ndarray, np.ndarray]:
    """A class and an edit for each folded piece: the labeler's inside words, else by its role."""
    reading, labels = decoding.reading, decoding.model.labels
    starts = pieces.starts[:-1]
    class_ids, edit_ids = np.full(len(pieces), labels.other), np.zeros(len(pieces), np.int64)
    lettered = np.flatnonzero(pieces.lengths)
    class_ids[lettered[reading.having(SEPARATOR)[starts[lettered]]]] = labels.separator

    words = reading.stretches(IN_WORD)
    if len(words.words):
        piece_at = np.full(len(reading.roles), -1)
        piece_at[starts[lettered]] = lettered
        piece_at = piece_at[words.places]
        cuts = piece_at >= 0
        predicted_classes, predicted_edits = decoding.model.labeler.label(words.words, cuts)
        owners = piece_at[words.words.pieces(cuts)[0].starts[:-1]]
        # A listed piece can open before a word does, as in 3-D, and then it is not the labeler's.
        known = owners >= 0
        class_ids[owners[known]], edit_ids[owners[known]] = predicted_classes[known], predicted_edits[known]
    return class_ids, edit_ids


def _put_listed_labels(
    decoding: Decoding, morphs: Words, class_ids: np.ndarray, edit_ids: np.ndarray
) -> None:
    """A piece that lies wholly in a listed word gets what its row says about it."""
    labels = decoding.model.labels
    label_ids = decoding.listed_labels[morphs.starts[:-1]]
    inside = (morphs.lengths == 1) | decoding.given[morphs.starts[1:] - 1]
    pieces = np.flatnonzero((label_ids >= 0) & inside)
    for piece in pieces[class_ids[pieces] == labels.other].tolist():
        if any(map(str.isalpha, morphs.strings[piece])):
            class_ids[piece] = labels.root
    edit_ids[pieces], listed_classes = (
        labels.listed_edits[label_ids[pieces]],
        labels.listed_classes[label_ids[pieces]],
    )
    class_ids[pieces] = np.where(listed_classes < 0, class_ids[pieces], listed_classes)


def _forms(
    decoding: Decoding,
    pieces: tuple[Words, Words],
    ids: tuple[np.ndarray, np.ndarray],
    first_morphs: np.ndarray,
    all_morphs: list[tuple[str, ...]],
) -> list[tuple[str, ...]]:
    """Most tokens' forms are their morphs, so only the pieces that differ are written."""
    labels, (morphs, folded), (class_ids, edit_ids) = decoding.model.labels, pieces, ids
    spelt = Words(decoding.reading.alphabet.respell(decoding.reading.folded).codes, folded.starts)
    respelt = (spelt.hashes() != morphs.hashes()) & labels.is_morph[class_ids]
    changed = np.flatnonzero(respelt | labels.changes[edit_ids])
    forms = list(morphs.strings)
    for piece, text, edit in zip(
        changed.tolist(), spelt.take(changed), edit_ids[changed].tolist(), strict=True
    ):
        forms[piece] = labels.edits[edit].apply(text) if edit else text
    all_forms, firsts = list(all_morphs), first_morphs.tolist()
    for token in dict.fromkeys((np.searchsorted(first_morphs, changed, side="right") - 1).tolist()):
        all_forms[token] = tuple(forms[firsts[token] : firsts[token + 1]])
    return all_forms


def _by_pattern(
    function: Callable[[Sequence[int]], T], numbers: np.ndarray, firsts: np.ndarray
) -> Iterable[T]:
    """`function` of each token's numbers. Tokens share few patterns, and each is worked out once."""
    patterns = Words(numbers.astype(np.uint32), firsts)
    _, examples, choices = np.unique(patterns.hashes(), return_index=True, return_inverse=True)
    distinct = patterns.take(examples)
    answers = list(map(function, grouped(distinct.codes.tolist(), distinct.starts)))
    return map(answers.__getitem__, choices.tolist())
