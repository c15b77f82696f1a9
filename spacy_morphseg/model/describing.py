"""From cuts to whole analyses: offsets, types, forms and tags."""

from itertools import repeat

import numpy as np

from ..analysis import Analysis
from ..labeling.edits import KEEP
from ..text.batch import Cuts, Words, grouped
from ..text.layout import IN_WORD, SEPARATOR
from .decoding import Decoding
from .lookup import Label


def describe(decoding: Decoding, cuts: Cuts, confidences: np.ndarray | None) -> list[Analysis]:
    reading = decoding.reading
    morphs, first_morphs = reading.tokens.pieces(cuts)
    folded = Words(reading.folded.codes, reading.fold_offsets(morphs.starts))
    types, tags, edits = _predicted_labels(decoding, folded)
    listed, labels = _listed_labels(decoding, morphs)
    forms = Words(reading.alphabet.respell(reading.folded).codes, folded.starts).strings

    for piece, label in zip(listed, labels, strict=True):
        edits[piece] = label.edit
        if label.type is not None:
            types[piece], tags[piece] = label.type, label.tag
        elif types[piece] == "other" and any(map(str.isalpha, morphs.strings[piece])):
            types[piece] = "root"
    forms = [
        morph if kind in ("sep", "other") and edit == KEEP else form if edit is KEEP else edit.apply(form)
        for morph, form, kind, edit in zip(morphs.strings, forms, types, edits, strict=True)
    ]

    token_starts = np.repeat(reading.tokens.starts[:-1], np.diff(first_morphs))
    starts, ends = morphs.starts[:-1] - token_starts, morphs.starts[1:] - token_starts
    has_tags = any(tag for _, tag in decoding.model.labeler.classes)
    columns = (
        grouped(morphs.strings, first_morphs),
        grouped(zip(starts.tolist(), ends.tolist(), strict=True), first_morphs),
        grouped(types, first_morphs),
        grouped(forms, first_morphs),
        # Rounded, because a network's last digits vary with the size of its batch.
        repeat(None) if confidences is None else confidences.round(4).tolist(),
        grouped((tag or kind for tag, kind in zip(tags, types, strict=True)), first_morphs)
        if has_tags
        else repeat(None),
    )
    return list(map(Analysis._make, zip(*columns, strict=False)))


def _predicted_labels(decoding: Decoding, pieces: Words) -> tuple[list, list, list]:
    """A type, a tag and an edit for each folded piece: the labeler's inside words, else by its role."""
    reading, labeler = decoding.reading, decoding.model.labeler
    labels = [*labeler.classes, ("sep", None), ("other", None)]
    separator, other = len(labels) - 2, len(labels) - 1
    starts = pieces.starts[:-1]
    class_ids, edit_ids = np.full(len(pieces), other), np.full(len(pieces), len(labeler.edits))
    lettered = np.flatnonzero(pieces.lengths)
    class_ids[lettered[reading.having(SEPARATOR)[starts[lettered]]]] = separator

    words = reading.stretches(IN_WORD)
    if len(words.words):
        piece_at = np.full(len(reading.roles), -1)
        piece_at[starts[lettered]] = lettered
        piece_at = piece_at[words.places]
        cuts = piece_at >= 0
        predicted_classes, predicted_edits = labeler.label(words.words, cuts)
        owners = piece_at[words.words.pieces(cuts)[0].starts[:-1]]
        # A listed piece can open before a word does, as in 3-D, and then it is not the labeler's.
        known = owners >= 0
        class_ids[owners[known]], edit_ids[owners[known]] = predicted_classes[known], predicted_edits[known]
    types, tags = (_choose(column, class_ids) for column in zip(*labels, strict=True))
    return types, tags, _choose([*labeler.edits, KEEP], edit_ids)


def _listed_labels(decoding: Decoding, morphs: Words) -> tuple[list[int], list[Label]]:
    """The pieces that lie wholly in a listed word, and what its row says about them."""
    label_ids = decoding.listed_labels[morphs.starts[:-1]]
    inside = (morphs.lengths == 1) | decoding.given[morphs.starts[1:] - 1]
    pieces = np.flatnonzero((label_ids >= 0) & inside)
    labels = decoding.model.lexicon.labels + decoding.model.overrides.labels
    return pieces.tolist(), _choose(labels, label_ids[pieces])


def _choose(items: list | tuple, indices: np.ndarray) -> list:
    return list(map(items.__getitem__, indices.tolist()))
