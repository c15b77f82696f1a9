"""A stored labeler may be a stranger's, and its kernels check no bounds."""

import json

import numpy as np
import pytest
from safetensors.numpy import load_file, save_file

from spacy_morphseg import MorphsegError
from spacy_morphseg.data.schema import Entry, Parse
from spacy_morphseg.labeling.labeler import Labeler
from spacy_morphseg.text.batch import Words


def types_of(morphs):
    return ("root",) + ("suffix",) * (len(morphs) - 1)


def fit(lexicon, seed=0):
    entries = [
        Entry(word, (Parse(morphs, tuple(m.replace("o", "oe") for m in morphs), types_of(morphs)),))
        for word, morphs in lexicon.items()
    ]
    return Labeler.fit(entries, dict.fromkeys(lexicon, 1), seed)


@pytest.fixture(scope="module")
def labeler(lexicon):
    return fit(lexicon)


def test_the_same_seed_gives_the_same_files(labeler, lexicon, tmp_path_factory):
    first, second = tmp_path_factory.mktemp("first"), tmp_path_factory.mktemp("second")
    labeler.save(first)
    fit(lexicon).save(second)
    for path in first.iterdir():
        assert path.read_bytes() == (second / path.name).read_bytes()


@pytest.mark.parametrize("rows", [{}, {"o": ("o",)}, {"-": ("-",)}, {"bo": ("b", "o"), "ko": ("ko",)}])
def test_the_smallest_lexicons_give_a_labeler(rows, tmp_path):
    fit(rows).save(tmp_path)
    labeler, words = Labeler.load(tmp_path), Words.of(["mak-zyzyva"])
    class_ids, edit_ids = labeler.label(words, words.cuts_at([(3, 4)]))
    assert [labeler.classes[number][0] for number in class_ids] == ["root", "sep", "root"]
    assert edit_ids.tolist() == [0, 0, 0]


@pytest.mark.parametrize(
    ("name", "damage"),
    [
        *((name, lambda array: array[:-1]) for name in ("features", "weights", "transitions", "slots")),
        *((name, lambda array: array[:-1]) for name in ("contexts", "proposed", "levels", "edit_weights")),
        *((name, lambda array: array[:0]) for name in ("known_forms", "listed_words", "templates")),
        *((name, lambda array: array[::-1]) for name in ("features", "contexts")),
        *((name, lambda array: array + 1000) for name in ("slots", "proposed", "templates")),
        *((name, lambda array: array - 1000) for name in ("slots", "proposed")),
        ("slots", np.zeros_like),
        ("weights", lambda array: np.full_like(array, np.nan)),
        ("transitions", lambda array: array + 1e308),
        ("levels", lambda array: array.astype(np.int64)),
    ],
)
def test_damaged_arrays_are_refused(labeler, tmp_path, name, damage):
    labeler.save(tmp_path)
    arrays = load_file(tmp_path / "labeler.safetensors")
    save_file({**arrays, name: damage(arrays[name]).copy()}, tmp_path / "labeler.safetensors")
    with pytest.raises(MorphsegError, match="damaged"):
        Labeler.load(tmp_path)


@pytest.mark.parametrize(
    ("name", "first"),
    [
        ("classes", ["verb", None]),
        ("classes", ["root", 3]),
        ("edits", [[[-1, 0, "a"]], 0]),
        ("edits", [[[1, 2, "a"]], 0]),
        ("edits", [[[2**70, 0, "a"]], 0]),
        ("edits", [[[1, 1, "a"], [2, 1, "b"]], 0]),
        ("edits", [[[1, 1, 5]], 0]),
        ("edits", [[], 9]),
        ("edits", "drop"),
    ],
)
def test_damaged_names_are_refused(labeler, tmp_path, name, first):
    labeler.save(tmp_path)
    names = json.loads((tmp_path / "labeler.json").read_text())
    names[name][0] = first
    (tmp_path / "labeler.json").write_text(json.dumps(names))
    with pytest.raises(MorphsegError, match="damaged"):
        Labeler.load(tmp_path)
