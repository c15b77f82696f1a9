"""Types and forms for the pieces of cut words."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from pathlib import Path

import numpy as np

from ..arrays import load_arrays, require, require_indices, save_arrays
from ..data.schema import MORPH_TYPES, Entry, Parse
from ..text.batch import Cuts, Words, offsets_of
from . import forms, lessons, tagger
from .edits import AS_IS, KEEP, UPPER, Edit
from .forms import FormModel
from .grammar import SLOT_TYPES
from .index import Index
from .lessons import Class
from .pieces import Pieces
from .tagger import Tagger

_CASES = UPPER + 1
_CASE_ARRAYS = {"cased": (np.uint32, 1), "cases": (np.uint8, 1)}


@dataclass(frozen=True, eq=False)
class Labeler:
    """Gives each piece of a clean, folded word its class and the edit that makes its canonical form."""

    classes: list[Class]  # the tagger's, then the one for separators
    tagger: Tagger
    plain_edits: list[Edit]  # KEEP alone for a surface lexicon, which has no `form_model`
    form_model: FormModel | None
    cased: Index  # the pieces whose forms the lexicon mostly writes with capitals
    cases: np.ndarray

    @cached_property
    def edits(self) -> list[Edit]:
        return [Edit(edit.splices, case) for edit in self.plain_edits for case in range(_CASES)]

    @classmethod
    def fit(cls, entries: Sequence[Entry], word_counts: Mapping[str, float], seed: int) -> "Labeler":
        parses = [entry.parses[0] for entry in entries]
        morphs = list(chain.from_iterable(parse.morphs for parse in parses))
        pieces = Pieces.of(
            Words.of(morphs), offsets_of(np.array([len(parse.morphs) for parse in parses], np.int64))
        )
        classes, typer = _learn_types(parses, pieces, word_counts, seed)
        edits, form_model, cases = [KEEP], None, np.zeros(len(pieces.places), np.int64)
        if any(parse.forms for parse in parses):
            edits, edit_ids, cases = lessons.edits_of(morphs, lessons.column(parses, "forms"))
            cases = cases[pieces.places]
            if len(edits) > 1:
                form_model = FormModel.fit(pieces, edit_ids[pieces.places], edits, word_counts, seed)
        return cls(classes, typer, edits, form_model, *_usual_cases(_case_keys(pieces), cases))

    def label(self, words: Words, cuts: Cuts) -> tuple[np.ndarray, np.ndarray]:
        """For each of `words.pieces(cuts)`, its number in `classes` and its number in `edits`."""
        morphs, first_morphs = words.pieces(cuts)
        pieces = Pieces.of(morphs, first_morphs)
        class_ids, edit_ids = np.full(len(morphs), len(self.classes) - 1), np.zeros(len(morphs), np.int64)
        class_ids[pieces.places] = self.tagger.tag(pieces)
        if self.form_model is not None:
            edit_ids[pieces.places] = _CASES * self.form_model.choose(pieces).astype(np.int64)
        if len(self.cases):
            found = self.cased.find(_case_keys(pieces))
            edit_ids[pieces.places[found >= 0]] += self.cases[found[found >= 0]]
        return class_ids, edit_ids

    def save(self, folder: Path) -> None:
        names = {"classes": self.classes, "edits": self.plain_edits}
        (folder / "labeler.json").write_text(json.dumps(names, separators=(",", ":")), "utf-8")
        arrays = self.tagger.arrays() | {"cased": self.cased.keys, "cases": self.cases}
        save_arrays(
            folder / "labeler.safetensors", **arrays, **(self.form_model.arrays() if self.form_model else {})
        )

    @classmethod
    def load(cls, folder: Path) -> "Labeler":
        names = json.loads((folder / "labeler.json").read_text("utf-8"))
        classes, edits = [tuple(pair) for pair in names["classes"]], list(map(Edit.from_json, names["edits"]))
        require(
            all(kind in MORPH_TYPES and isinstance(tag, str | None) for kind, tag in classes),
            "a class is unknown",
        )
        require(edits[:1] == [KEEP], "the labeler's first edit changes something")
        expected = tagger.ARRAYS | _CASE_ARRAYS | (forms.ARRAYS if len(edits) > 1 else {})
        arrays = load_arrays(folder / "labeler.safetensors", **expected)
        require(len(classes) == len(arrays["slots"]) + 1, "the labeler has the wrong number of classes")
        require(len(arrays["cased"]) == len(arrays["cases"]), "the labeler's tables differ in length")
        require_indices(arrays["cases"], _CASES, "cases")
        form_model = FormModel.from_arrays(arrays, edits) if len(edits) > 1 else None
        return cls(
            classes, Tagger.from_arrays(arrays), edits, form_model, Index.of(arrays["cased"]), arrays["cases"]
        )


def _learn_types(parses: Sequence[Parse], pieces: Pieces, word_counts: Mapping[str, float], seed: int) -> tuple[list[Class], Tagger]:
    inferred = Tagger.infer(pieces, word_counts, np.arange(len(SLOT_TYPES)))
    if not len(pieces.places) or not any(parse.types or parse.tags for parse in parses):
        return [(kind, None) for kind in (*SLOT_TYPES, "sep")], inferred
    all_types, all_tags = (np.array(lessons.column(parses, name), object) for name in ("types", "tags"))
    types, tags = all_types[pieces.places], all_tags[pieces.places]
    # Rows with tags alone have them learned on top of the inferred types.
    only_tagged = ~types.astype(bool) & tags.astype(bool)
    types[only_tagged] = np.array(SLOT_TYPES, object)[inferred.tag(pieces)[only_tagged]]
    slots = lessons.slots_of(types.tolist(), pieces)
    known = slots >= 0
    labels = list(zip(slots[known].tolist(), types[known], tags[known], strict=True))
    distinct, ids = lessons.classes_of(labels, complete=known.mean() > 0.9)
    typer = Tagger.infer(pieces, word_counts, np.array([slot for slot, _, _ in distinct]))
    if labels:
        typer = typer.taught(pieces.take(np.flatnonzero(known[pieces.firsts[:-1]])), np.array(ids), seed)
    separator_tags = Counter(filter(None, np.delete(all_tags, pieces.places)))
    separator = "sep", max(separator_tags, key=separator_tags.__getitem__, default=None)
    return [*((kind, tag) for _, kind, tag in distinct), separator], typer


def _case_keys(pieces: Pieces) -> np.ndarray:
    return pieces.hashes.astype(np.uint32)


def _usual_cases(keys: np.ndarray, cases: np.ndarray) -> tuple[Index, np.ndarray]:
    """The keys that mostly have capitals, and in which way. Capitals are never guessed from spelling."""
    distinct = np.unique(keys[cases != AS_IS])
    found = Index.of(distinct).find(keys)
    counts = np.bincount((found * _CASES + cases)[found >= 0], minlength=len(distinct) * _CASES)
    usual = counts.reshape(-1, _CASES).argmax(axis=1).astype(np.uint8)
    return Index.of(distinct[usual != AS_IS]), usual[usual != AS_IS]
