import random
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given

from spacy_morphseg import MorphsegError, Segmenter, train
from tests import toy
from tests.strategies import tokens


def test_an_analysis_has_offsets_types_forms_and_a_stem(segmenter):
    (analysis,) = segmenter.analyze(["Untazoming"])
    assert analysis[:4] == (
        ("Un", "tazom", "ing"),
        ((0, 2), (2, 7), (7, 10)),
        ("prefix", "root", "suffix"),
        ("un", "tazom", "ing"),
    )
    assert (analysis.stem, analysis.roots) == ("tazom", (("tazom", (2, 7)),))
    assert 0.5 < analysis.confidence <= 1


@pytest.mark.parametrize(
    ("given_tokens", "message"),
    [("word", "bare string"), (3, "not int"), ([None], "NoneType"), ([b"a"], "bytes")],
)
def test_tokens_must_be_a_list_of_strings(segmenter, given_tokens, message):
    for method in segmenter.segment, segmenter.analyze, segmenter.nbest, segmenter.boundary_probabilities:
        with pytest.raises(MorphsegError, match=message):
            method(given_tokens)


def test_any_iterable_of_strings_will_do(segmenter, held_out):
    expected = segmenter.segment(list(held_out))
    assert segmenter.segment(iter(held_out)) == segmenter.segment(np.array(list(held_out))) == expected


def test_lookup_order():
    segmenter = train(
        {"Polish": ["Pol", "ish"], "polish": ["polish"], "NATO": ["NA", "TO"], "cats": ["cat", "s"]}
    )
    assert segmenter.segment(["Polish", "POLISH", "nato"]) == [("Pol", "ish"), ("POLISH",), ("na", "to")]
    overridden = Segmenter(segmenter.model, overrides={"polish": ["po", "lish"]})
    assert overridden.segment(["Polish", "cats"]) == [("Po", "lish"), ("cat", "s")]
    assert segmenter.segment(["polish"]) == [("polish",)]


def test_listed_words_are_found_inside_longer_tokens(segmenter):
    overridden = Segmenter(segmenter.model, overrides={"tazoming": ["t", "azoming"]})
    assert overridden.segment(["tazoming-tazoming", "Tazoming's"]) == [
        ("t", "azoming", "-", "t", "azoming"),
        ("T", "azoming", "'s"),
    ]


def test_a_canonical_row_keeps_its_forms():
    segmenter = train({"went": ["go", "ed"], "running": ["run", "ing"], "Parisian": ["Paris", "ian"]})
    assert [analysis.forms for analysis in segmenter.analyze(["Went", "RUNNING", "Parisian"])] == [
        ("go+ed",),
        ("run", "ing"),
        ("Paris", "ian"),
    ]
    assert segmenter.segment(["Went", "RUNNING"]) == [("Went",), ("RUNN", "ING")]


def test_overrides_are_saved_with_the_model(segmenter, tmp_path):
    Segmenter(segmenter.model, overrides={"tazoming": ["tazoming"]}).save_pretrained(tmp_path / "model")
    assert Segmenter.from_pretrained(tmp_path / "model").segment(["tazoming"]) == [("tazoming",)]


@pytest.mark.parametrize("size", [0, 1, 7, 1000])
def test_the_cache_is_bounded_and_changes_no_answer(segmenter, held_out, size):
    cached, rng = Segmenter(segmenter.model, cache_size=size), random.Random(size)
    expected = dict(zip(held_out, Segmenter(segmenter.model, cache_size=0).segment(held_out), strict=True))
    for _ in range(20):
        words = rng.choices(list(held_out), k=rng.randrange(30))
        assert cached.segment(words) == [expected[word] for word in words]
        assert len(cached._morphs) <= size


def test_threads_may_share_a_segmenter(segmenter):
    batches = [list(toy.make_lexicon(60, seed)) for seed in range(8)] * 6
    shared = Segmenter(segmenter.model, cache_size=100)
    with ThreadPoolExecutor(6) as threads:
        assert list(threads.map(shared.analyze, batches)) == list(map(segmenter.analyze, batches))


@given(token=tokens)
def test_nbest_starts_with_the_answer_and_repeats_nothing(segmenter, token):
    ((best, *others),) = segmenter.nbest([token], 4)
    assert best[:4] == segmenter.analyze([token])[0][:4]
    assert len({analysis.morphs for analysis in [best, *others]}) == 1 + len(others) <= 4
    assert all(analysis.text == token for analysis in others)
    assert best.confidence + sum(analysis.confidence for analysis in others) <= 1.001


def test_nbest_of_unseen_and_listed_words(segmenter, lexicon):
    unseen, listed = segmenter.nbest(["untazoming", next(iter(lexicon))], 3)
    assert (len(unseen), len(listed)) == (3, 1)
    assert unseen[0].confidence == pytest.approx(segmenter.analyze(["untazoming"])[0].confidence, abs=2e-4)
    assert unseen[0].confidence >= unseen[1].confidence >= unseen[2].confidence


def test_boundary_probabilities_follow_the_rules_and_the_model(segmenter):
    word, number, empty = segmenter.boundary_probabilities(["tazoming-bak", "3,14", ""])
    assert [at for at, probability in enumerate(word) if probability > 0.5] == [5, 8, 9]
    assert (word[8], number, empty) == (1, (0, 0, 0, 0), ())


@given(text=tokens)
def test_tokens_join_back_to_the_text(segmenter, text):
    assert "".join(segmenter.tokenize(text)) == text


def test_learnt_rows_can_be_dropped_without_changing_an_answer(lexicon):
    rows = {**lexicon, "bazbazing": ("b", "azbazi", "ng"), "Kobaking": ("Ko", "baking")}
    full = train(rows)
    small = full.without_learnt_rows(rows)
    assert small.segment(rows) == list(rows.values())
    assert len(small.model.lexicon) < 40


def test_a_further_lexicon_is_looked_up(segmenter):
    assert segmenter.with_lexicon({"tazoming": ["taz", "oming"]}).segment(["Tazoming"]) == [("Taz", "oming")]


def test_the_fingerprint_follows_the_answers_and_not_the_card(segmenter, model_folder):
    loaded = Segmenter.from_pretrained(model_folder)
    loaded.card.licence = "MIT"
    assert loaded.fingerprint == segmenter.fingerprint
    assert Segmenter(loaded.model, overrides={"ab": ["a", "b"]}).fingerprint != segmenter.fingerprint
