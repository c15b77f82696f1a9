"""The labeler's and the listed words' labels under one numbering, so that a batch can hold them in arrays."""

from collections.abc import Sequence

import numpy as np

from ..labeling.edits import KEEP
from ..labeling.labeler import Labeler
from .lookup import Label


class Labels:
    """A class is a type with a tag. The labeler's classes and edits keep their numbers; edit 0 is KEEP."""

    def __init__(self, labeler: Labeler, listed: Sequence[Label]) -> None:
        self.separator, self.other, self.root, first_listed = range(
            len(labeler.classes), len(labeler.classes) + 4
        )
        classes = [*labeler.classes, ("sep", None), ("other", None), ("root", None)]
        classes += [(label.type or "other", label.tag) for label in listed]
        self._types = [kind for kind, _ in classes]
        self._tags = [tag or kind for kind, tag in classes]
        self.has_tags = any(tag for _, tag in labeler.classes)
        self.is_morph = np.array([kind not in ("sep", "other") for kind in self._types])

        self.edits = [*labeler.edits, *(label.edit for label in listed)]
        self.changes = np.array([edit != KEEP for edit in self.edits])

        # For each listed label: its edit, and its class or, where the row leaves that open, -1.
        numbers = np.arange(len(listed))
        self.listed_edits = len(labeler.edits) + numbers
        self.listed_classes = np.where([bool(label.type) for label in listed], first_listed + numbers, -1)

    def types_of(self, class_ids: Sequence[int]) -> tuple[str, ...]:
        return tuple(map(self._types.__getitem__, class_ids))

    def tags_of(self, class_ids: Sequence[int]) -> tuple[str, ...]:
        return tuple(map(self._tags.__getitem__, class_ids))
