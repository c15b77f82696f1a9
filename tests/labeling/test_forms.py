"""Canonical forms, learned from a toy language in which a root's last letter changes before a suffix."""

import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_morphseg import Segmenter, evaluate, train
from spacy_morphseg.labeling.edits import KEEP, Edit
from spacy_morphseg.labeling.forms.outcomes import FORM, HEAD, SIZE, STEM, Speller
from spacy_morphseg.labeling.forms.ranking import best_candidates, learn_weights
from spacy_morphseg.labeling.pieces import Pieces
from spacy_morphseg.text.batch import Words
from tests import toy
from tests.strategies import tokens

ROOTS = toy.make_roots(700)
random.Random(0).shuffle(ROOTS)
# Whether a root has a silent e cannot be told from its letters.
ROOTS = [root + ["y", "e", ""][number % 3] for number, root in enumerate(ROOTS) if root[-1] not in "aoy"]
SEEN, UNSEEN = ROOTS[:-60], ROOTS[-60:]


def spell(root, suffix):
    if suffix == "ing":
        return root.removesuffix("e") + suffix
    return root[:-1] + "i" + suffix if root.endswith("y") else root + suffix


def write(path, roots, suffixes, more=""):
    rows = (
        f"{spell(root, suffix)}\t{root} @@{suffix}\n" for root, suffix in zip(roots, suffixes, strict=False)
    )
    path.write_text("".join(rows) + more, "utf-8")
    return path


@pytest.fixture(scope="module")
def canonical(tmp_path_factory):
    more = "went\tgo @@ed\nunderwent\tunder @@go @@ed\nantizorb\tanti @@Zorb\nprozorb\tpro @@Zorb\n"
    suffixes = ["ing", "ness"] * len(SEEN)
    return write(tmp_path_factory.mktemp("forms") / "train.tsv", SEEN, suffixes, more)


@pytest.fixture(scope="module")
def restorer(canonical):
    return train(canonical)


def test_a_regular_change_is_undone_in_new_roots(restorer):
    roots = [root for root in UNSEEN if root.endswith("y")]
    analyses = restorer.analyze([spell(root, "ness").title() for root in roots])
    assert [analysis.forms for analysis in analyses] == [(root, "ness") for root in roots]
    assert [analysis.stem for analysis in analyses] == [root[:-1].title() + "i" for root in roots]


def test_a_word_list_tells_which_roots_lost_a_letter(canonical, restorer, tmp_path):
    gold = write(tmp_path / "gold.tsv", [root for root in UNSEEN if root[-1] != "y"], ["ing"] * 60)
    assert evaluate(restorer, gold)["word_accuracy"] < 75
    assert evaluate(train(canonical, words=ROOTS), gold)["word_accuracy"] > 90


def test_a_piece_carries_several_morphemes(restorer):
    assert restorer.analyze(["went"])[0].forms == ("go+ed",)


def test_capitals_come_from_the_lexicon_and_not_from_the_input(restorer):
    listed, upper = restorer.analyze(["antizorb", spell(SEEN[0], "ing").upper()])
    assert listed.forms == ("anti", "Zorb")
    assert upper.forms == (SEEN[0], "ing")


def test_a_surface_lexicon_has_its_morphs_as_forms(segmenter, held_out):
    for analysis in segmenter.analyze([word.upper() for word in held_out]):
        assert analysis.forms == tuple(morph.lower() for morph in analysis.morphs)


@given(st.lists(tokens | st.text("bkmaoiyeng-", max_size=9), max_size=6))
def test_no_form_is_empty_or_depends_on_the_batch(restorer, words):
    segmenter = Segmenter(restorer.model, cache_size=0)
    analyses = segmenter.analyze(words)
    assert all(all(analysis.forms) for analysis in analyses)
    assert analyses == [segmenter.analyze([word])[0] for word in words]


def test_a_saved_model_gives_the_same_forms_and_holds_no_root(restorer, tmp_path):
    restorer.save_pretrained(tmp_path / "model")
    words = [spell(root, suffix) for root in ROOTS for suffix in ("ing", "ness")]
    assert Segmenter.from_pretrained(tmp_path / "model").analyze(words) == restorer.analyze(words)
    stored = b"".join(path.read_bytes() for path in (tmp_path / "model").glob("labeler.*"))
    assert not [root for root in ROOTS if len(root) > 4 and root.encode() in stored]


spellings = st.text("abc", min_size=1, max_size=6)


@given(spellings, st.text("abcAB+", min_size=1, max_size=6))
def test_an_edit_leads_from_its_piece_to_its_form(piece, form):
    assert Edit.between(piece, form).apply(piece) == form


def test_one_edit_serves_pieces_that_end_alike():
    assert Edit.between("happi", "happy") == Edit.between("tri", "try") != KEEP


@given(spellings, spellings, st.lists(st.tuples(spellings, st.text("abc+", min_size=1)), min_size=1))
def test_the_kernel_spells_what_the_edits_do(before, piece, pairs):
    edits = [Edit.between(*pair) for pair in pairs]
    pieces = Pieces.of(Words.of([before, piece]), np.array([0, 2]))
    offsets, edit_ids = np.array([0, 0, len(edits)]), np.arange(len(edits), dtype=np.int32)
    outcomes = Speller.of(edits).outcomes(pieces, offsets, edit_ids)
    forms = [edit.apply(piece) for edit in edits]
    heads = [form.partition("+")[0] for form in forms]
    for row, strings in (FORM, forms), (HEAD, heads), (STEM, [before + head for head in heads]):
        assert outcomes[row].tolist() == Words.of(strings).hashes().tolist()
    assert outcomes[SIZE].tolist() == list(map(len, forms))


def test_ranking_learns_a_hidden_linear_rule():
    rng = np.random.default_rng(0)
    hidden, offsets = rng.integers(-100, 100, 16).astype(np.int8), np.arange(0, 6001, 3)
    features = rng.integers(16, size=(6000, 2)).astype(np.uint32)
    best = offsets[:-1] + hidden[features].sum(axis=1).reshape(-1, 3).argmax(axis=1)
    assert best_candidates(features, offsets, hidden).tolist() == best.tolist()
    weights = learn_weights(features, offsets, np.isin(np.arange(6000), best), 16, seed=0)
    assert np.mean(best_candidates(features, offsets, weights) == best) > 0.9
