import pytest

from spacy_morphseg import evaluate, train
from spacy_morphseg.word_pairs import score_word_pairs

GOLD = {
    "access": [["access_N"]],
    "accesses": [["access_N", "+PL"]],
    "books": [["book_N", "+PL"]],
}


def scores(gold, predicted):
    return tuple(score_word_pairs(gold, {word: text.split() for word, text in predicted.items()}).values())


def test_only_the_sharing_counts_and_not_the_spelling():
    assert scores(GOLD, {"access": "x", "accesses": "x y", "books": "z y"}) == (100, 100, 100)


def test_the_papers_example():
    """acces+s is right to share with accesses and wrong to share with books, so it earns a half."""
    found = scores(GOLD, {"access": "acces s", "accesses": "acces ses", "books": "book s"})
    assert found[:2] == pytest.approx([100 * (1 / 2 + 1 + 0) / 3, 100 * (1 + 1 / 2 + 0) / 3], abs=0.01)


def test_a_pair_that_shares_too_much_earns_its_part():
    gold = {"ab": [["a", "b"]], "ac": [["a", "c"]]}
    assert scores(gold, {"ab": "x y", "ac": "x y"})[:2] == (50, 100)


def test_the_best_alternative_confirms_a_pair_and_recall_averages_over_them():
    gold = {"ab": [["a"], ["b"]], "a": [["a"]], "b": [["b"]]}
    assert scores(gold, {"ab": "x", "a": "x", "b": "y"})[:2] == (100, 50)


def test_words_left_whole_score_nothing():
    assert scores(GOLD, {word: word for word in GOLD}) == (0, 0, 0)


def test_evaluate_scores_a_published_label_file(shared):
    folder = shared / "data/as-published/morpho-challenge"
    knows_all = train(folder / "goldstd_combined.segmentation.eng", backend="frequent-suffix")
    found = evaluate(knows_all, folder / "goldstd_combined.labels.eng")
    assert set(found) == {"word_pair_precision", "word_pair_recall", "word_pair_f"}
    assert found["word_pair_f"] > 75
