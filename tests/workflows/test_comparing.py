import pytest

from spacy_morphseg import MorphsegError, MorphsegWarning, evaluate, train
from spacy_morphseg.data.splits import split_lexicon
from spacy_morphseg.workflows import comparing
from spacy_morphseg.workflows.comparing import compare
from spacy_morphseg.workflows.curves import draw_curves

WEAK = {"backend": "logistic", "sample": 40}


@pytest.fixture
def trainings(monkeypatch):
    """The keywords of each call to `train`."""
    calls = []
    monkeypatch.setattr(
        comparing, "train", lambda *given, **named: calls.append(named) or train(*given, **named)
    )
    return calls


@pytest.mark.parametrize("split", ["frequency", "root"])
@pytest.mark.parametrize("weighted", [False, True])
def test_scores_are_those_of_train_and_evaluate(split, weighted, lexicon):
    counts = {word: rank**2 for rank, word in enumerate(lexicon)} if weighted else None
    parts = split_lexicon(lexicon, split, counts=counts, seed=3)
    (result,) = compare(lexicon, {"weak": WEAK}, split=split, weights=counts, seed=3).results
    assert result.scores == evaluate(train(parts.train, seed=3, **WEAK), parts.test, weights=counts)
    assert result.training_words == len(parts.train)
    low, high = result.intervals["boundary_f"]
    assert low < result.scores["boundary_f"] < high


def test_the_interval_is_as_wide_as_theory_says(lexicon, held_out):
    (result,) = compare(lexicon, {"weak": WEAK}, test=held_out).results
    accuracy, (low, high) = result.scores["word_accuracy"], result.intervals["word_accuracy"]
    assert high - low == pytest.approx(
        2 * 1.96 * (accuracy * (100 - accuracy) / len(held_out)) ** 0.5, rel=0.15
    )


def test_results_are_ranked_and_real_differences_marked(lexicon):
    results = compare(lexicon, {"weak": WEAK, "logistic": {}, "twin": {"backend": "logistic"}}).results
    assert [(row.name, row.close_to_best) for row in results] == [
        ("logistic", True),
        ("twin", True),
        ("weak", False),
    ]


def test_each_backend_gets_only_what_it_can_use(lexicon, trainings):
    compare(lexicon, ["logistic", "frequent-suffix"], words=iter(lexicon))
    assert [call.get("words") for call in trainings] == [None, list(lexicon)]


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"backends": ["logistic", "forrest"]}, "forest"),
        ({"backends": {"logistic": {}, "svm": {"kernal": "rbf"}}}, "kernel"),
        ({"sizes": [0.5, 2]}, "share"),
        ({"measure": "word_acuracy"}, "word_accuracy"),
        ({"split": "root", "test": {"goes": ["go", "es"]}}, "either test or split"),
    ],
)
def test_a_slip_is_found_before_any_training(keywords, message, lexicon, trainings):
    with pytest.raises(MorphsegError, match=message):
        compare(lexicon, **keywords)
    assert not trainings


def test_a_backend_that_fails_does_not_cost_the_others(lexicon):
    with pytest.warns(MorphsegWarning, match="mle is left out.*vectors"):
        assert [result.name for result in compare(lexicon, ["logistic", "mle"]).results] == ["logistic"]
    with pytest.warns(MorphsegWarning), pytest.raises(MorphsegError, match="nothing to compare"):
        compare(lexicon, ["mle"])


def test_test_words_in_the_lexicon_are_pointed_out(lexicon, held_out):
    with pytest.warns(MorphsegWarning, match="400 of the 500 test words"):
        compare(lexicon, "naive-bayes", test=lexicon | held_out)


def test_a_canonical_lexicon_is_ranked_by_its_morphemes(lexicon, tmp_path):
    rows = [f"{word}iness\t{' @@'.join(morphs)}y @@ness\n" for word, morphs in lexicon.items()]
    (tmp_path / "canonical.tsv").write_text("".join(rows[:100]))
    assert compare(tmp_path / "canonical.tsv", ["logistic"]).measure == "morph_f"


def test_curves_show_each_backend_at_each_size(lexicon, tmp_path):
    comparison = compare(lexicon, ["logistic", "naive-bayes"], sizes=[1, 0.05])
    figure = draw_curves(comparison, tmp_path / "curves.png")
    drawn = {(line.get_label(), *point) for line in figure.axes[0].lines for point in line.get_xydata()}
    assert drawn == {(row.name, row.training_words, row.scores["boundary_f"]) for row in comparison.results}
    assert [row.training_words for row in comparison.results] == [15, 15, 300, 300]
    assert (tmp_path / "curves.png").read_bytes().startswith(b"\x89PNG")
