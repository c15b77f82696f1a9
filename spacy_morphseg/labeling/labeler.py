"""Types and forms for the pieces of cut words."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import numpy as np

from ..arrays import load_arrays, require, save_arrays
from ..data.schema import MORPH_TYPES, Entry, Parse
from ..text.batch import Cuts, Words, offsets_of
from .edits import KEEP, Edit, number_edits
from .forms.model import ARRAYS as FORM_ARRAYS
from .forms.model import FormModel
from .pieces import Pieces
from .types.classes import Class, infer_types, learn_types
from .types.tagger import ARRAYS as TAGGER_ARRAYS
from .types.tagger import Tagger


@dataclass(frozen=True, eq=False)
class Labeler:
    """Gives each piece of a clean, folded word its class and the edit that makes its canonical form."""

    classes: list[Class]  # the tagger's, then the one for separators
    tagger: Tagger
    edits: list[Edit]  # KEEP first. A surface lexicon has no other, and no `form_model`
    form_model: FormModel | None

    @classmethod
    def fit(cls, entries: Sequence[Entry], word_counts: Mapping[str, float], seed: int) -> "Labeler":
        """Learn from each entry's preferred analysis. `word_counts` has the most frequent word first."""
        parses = [entry.parses[0] for entry in entries]
        morphs = list(chain.from_iterable(parse.morphs for parse in parses))
        sizes = np.array([len(parse.morphs) for parse in parses], np.int64)
        pieces = Pieces.of(Words.of(morphs), offsets_of(sizes))
        if any(parse.types or parse.tags for parse in parses):
            labels = _column(parses, "types"), _column(parses, "tags")
            classes, tagger = learn_types(pieces, *labels, word_counts, seed)
        else:
            classes, tagger = infer_types(pieces, word_counts)
        if any(parse.forms for parse in parses):
            edits, edit_ids = number_edits(morphs, _column(parses, "forms"))
            if edit_ids[pieces.places].any():
                form_model = FormModel.fit(pieces, edit_ids[pieces.places], edits, word_counts, seed)
                return cls(classes, tagger, edits, form_model)
        return cls(classes, tagger, [KEEP], None)

    def label(self, words: Words, cuts: Cuts) -> tuple[np.ndarray, np.ndarray]:
        """For each of `words.pieces(cuts)`, its number in `classes` and its number in `edits`."""
        morphs, first_morphs = words.pieces(cuts)
        pieces = Pieces.of(morphs, first_morphs)
        class_ids, edit_ids = np.full(len(morphs), len(self.classes) - 1), np.zeros(len(morphs), np.int64)
        class_ids[pieces.places] = self.tagger.tag(pieces)
        if self.form_model:
            edit_ids[pieces.places] = self.form_model.choose(pieces)
        return class_ids, edit_ids

    def save(self, folder: Path) -> None:
        names = {"classes": self.classes, "edits": self.edits[1:]}
        (folder / "labeler.json").write_text(json.dumps(names, separators=(",", ":")), "utf-8")
        arrays = self.tagger.arrays() | (self.form_model.arrays() if self.form_model else {})
        save_arrays(folder / "labeler.safetensors", **arrays)

    @classmethod
    def load(cls, folder: Path) -> "Labeler":
        names = json.loads((folder / "labeler.json").read_text("utf-8"))
        classes = [(kind, tag) for kind, tag in names["classes"]]
        require(all(kind in MORPH_TYPES for kind, _ in classes), "a morph type is unknown")
        require(all(isinstance(tag, str | None) for _, tag in classes), "a tag is no text")
        edits = [KEEP, *map(Edit.from_json, names["edits"])]
        has_forms = len(edits) > 1
        expected = TAGGER_ARRAYS | (FORM_ARRAYS if has_forms else {})
        arrays = load_arrays(folder / "labeler.safetensors", **expected)
        require(len(classes) == len(arrays["slots"]) + 1, "the labeler has the wrong number of classes")
        form_model = FormModel.from_arrays(arrays, edits) if has_forms else None
        return cls(classes, Tagger.from_arrays(arrays), edits, form_model)


def _column(parses: Sequence[Parse], name: str) -> list[str | None]:
    """The forms, types or tags of all pieces, with None where a row has none."""
    rows = (getattr(parse, name) or [None] * len(parse.morphs) for parse in parses)
    return list(chain.from_iterable(rows))
