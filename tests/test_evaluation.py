import runpy

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_morphseg import MorphsegError, evaluate, train
from spacy_morphseg.metrics import score


@pytest.fixture(scope="module")
def listed():
    return train({"teachers": ["teach", "ers"], "cats": ["cat", "s"], "corner": ["corn", "er"]})


GOLD = {"teachers": ["teach", "er", "s"], "cats": ["cat", "s"], "corner": ["corner"]}


def test_scores_worked_out_by_hand(listed):
    assert evaluate(listed, GOLD) == {
        "boundary_precision": 66.67,
        "boundary_recall": 66.67,
        "boundary_f": 66.67,
        "bpr_f": 74.07,  # from a mean precision of 2/3 and a mean recall of 5/6
        "word_accuracy": 33.33,
        "morph_f": 50.0,
        "character_accuracy": 88.89,  # 2 wrong labels on 18 letters
    }


def test_weights_count_each_word_as_often_as_it_occurs(listed):
    assert evaluate(listed, GOLD, weights={"Cats": 2, "cats": 1, "corner": 1})["word_accuracy"] == 75
    with pytest.raises(MorphsegError, match="None of the gold words"):
        evaluate(listed, GOLD, weights={"kissa": 1})


def test_any_alternative_is_right(listed, tmp_path):
    (tmp_path / "gold.tsv").write_text("teachers\tteach er s, teach ers\ncats\tcat s\n")
    assert evaluate(listed, tmp_path / "gold.tsv")["word_accuracy"] == 100


def test_canonical_gold_scores_the_forms_in_the_words_case(tmp_path):
    (tmp_path / "train.tsv").write_text("happiness\thappy @@ness\nwent\tgo @@ed\ncoin-op\tcoin @@op\n")
    (tmp_path / "gold.tsv").write_text("Happiness\tHappy @@ness\nwent\tgo @@ed\ncoin-op\tcoin @@op\n")
    assert evaluate(train(tmp_path / "train.tsv"), tmp_path / "gold.tsv")["morph_f"] == 100
    surface = train({"happiness": ["happi", "ness"], "went": ["went"], "coin-op": ["coin", "-", "op"]})
    assert evaluate(surface, tmp_path / "gold.tsv")["word_accuracy"] == 33.33


def test_typed_gold_scores_the_types(tmp_path):
    (tmp_path / "train.tsv").write_text("undo\tun:PREF/do:ROOT\ncats\tcat:ROOT/s:END\n")
    (tmp_path / "gold.tsv").write_text("undo\tun:ROOT/do:ROOT\ncats\tcat:ROOT/s:END\n")
    scores = evaluate(train(tmp_path / "train.tsv"), tmp_path / "gold.tsv")
    assert (scores["word_accuracy"], scores["typed_word_accuracy"]) == (100, 50)


def test_swapped_arguments_are_an_error(listed):
    with pytest.raises(MorphsegError, match="Segmenter first"):
        evaluate(GOLD, listed)


@pytest.fixture(scope="module")
def reference(shared):
    return runpy.run_path(str(shared / "tools" / "score.py"))["score"]


@st.composite
def scored_words(draw):
    word = draw(st.text("ab\u200c", min_size=1, max_size=6))

    def analysis():
        spelling = draw(st.sampled_from([word, word, word, word + "a"]))
        return "".join(letter + draw(st.sampled_from(["", " "])) for letter in spelling).split()

    return word, [analysis() for _ in range(draw(st.integers(1, 3)))], analysis()


@given(rows=st.lists(scored_words(), min_size=1, max_size=6))
def test_scores_equal_the_reference_scorers(reference, rows):
    gold, predicted = {word: analyses for word, analyses, _ in rows}, {word: guess for word, _, guess in rows}
    expected = reference(gold, predicted)
    assert {name: score(gold, predicted)[name] for name in expected} == pytest.approx(expected, abs=0.011)
