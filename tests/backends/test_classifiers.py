from functools import cache

import numpy as np
import pytest
from safetensors.numpy import load_file
from sklearn.ensemble import AdaBoostClassifier, RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import BernoulliNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from spacy_morphseg import MorphsegError, Segmenter, evaluate, train
from spacy_morphseg.arrays import save_arrays
from spacy_morphseg.backends.classifiers.features import SPANS, Gaps, follows_gap, gap_ngrams
from spacy_morphseg.backends.classifiers.linear import Weights
from spacy_morphseg.backends.classifiers.overlap import Neighbors, SupportVectors
from spacy_morphseg.backends.classifiers.scorer import sigmoid
from spacy_morphseg.backends.classifiers.trees import FEATURE_COUNT, Trees
from spacy_morphseg.data.schema import cut_positions
from spacy_morphseg.text.batch import Words
from tests import toy

VARIANTS = [
    ("svm", {"kernel": "linear"}),
    ("svm", {"degree": 5}),
    ("svm", {"kernel": "rbf"}),
    ("logistic", {"solver": "sag"}),
    ("logistic", {"solver": "liblinear"}),
    ("logistic", {}),
    ("knn", {"neighbors": 5}),
    ("adaboost", {"estimators": 20}),
    ("tree", {}),
    ("forest", {"estimators": 10}),
    ("naive-bayes", {}),
    ("perceptron", {}),
]


@pytest.fixture(scope="module")
def gaps(lexicon):
    """Toy gaps with a tenth of the labels wrong, so that no classifier is sure of them all."""
    words = Words.of(list(lexicon)[:100])
    labels = words.cuts_at(cut_positions(lexicon[word]) for word in words)[follows_gap(words)]
    labels ^= np.random.default_rng(0).random(len(labels)) < 0.1
    return Gaps(gap_ngrams(words), labels, np.repeat(np.arange(len(words)), words.lengths - 1))


@pytest.fixture(scope="module")
def new_ngrams(held_out):
    return gap_ngrams(Words.of(list(held_out)[:30]))


@pytest.fixture(scope="module")
def saved(lexicon, tmp_path_factory):
    """For a backend's name: a function that stores arrays and loads the backend, and its own arrays."""

    @cache
    def save(name):
        backend = train(lexicon, backend=name, sample=400).backend
        folder = tmp_path_factory.mktemp(name)
        backend.save(folder)
        (path,) = folder.iterdir()

        def load(arrays, folder):
            save_arrays(folder / path.name, **arrays)
            return backend.load(folder, backend.Options())

        return load, load_file(path)

    return save


def one_hot(gaps, ngrams):
    return np.array([np.isin(gaps.numbered()[0], row) for row in ngrams], float)


def test_gaps_share_a_hash_exactly_when_they_share_the_ngram():
    words = ["hopeless", "a", "hopeful", "less", "ho", "\0op"]
    padded = [("_" * 6 + word + "_" * 6, 6 + at) for word in words for at in range(1, len(word))]
    ngrams = [(start, end, word[at + start : at + end]) for word, at in padded for start, end in SPANS]
    hashes = gap_ngrams(Words.of(words)).ravel().tolist()
    assert len(set(zip(ngrams, hashes, strict=True))) == len(set(ngrams)) == len(set(hashes))


@pytest.mark.parametrize(
    ("estimator", "fit"),
    [(LogisticRegression(), Weights.of_linear_model), (BernoulliNB(), Weights.of_naive_bayes)],
)
def test_weights_answer_as_scikit_learn_does(estimator, fit, gaps, new_ngrams):
    scores = fit(estimator, gaps).scores(new_ngrams)
    assert scores == pytest.approx(estimator.predict_proba(one_hot(gaps, new_ngrams))[:, 1], abs=1e-4)


@pytest.mark.parametrize("kernel", ["poly", "rbf"])
def test_support_vectors_answer_as_scikit_learn_does(kernel, gaps):
    svc = SVC(kernel=kernel, gamma=0.02, coef0=1)
    scores = SupportVectors.of_svc(svc, gaps, threshold=-0.2).scores(gaps.ngrams)
    assert scores == pytest.approx(sigmoid(svc.decision_function(gaps.one_hot()[1]) + 0.2), abs=1e-4)


@pytest.mark.parametrize(
    "estimator", [DecisionTreeClassifier(min_samples_leaf=5), RandomForestClassifier(5, random_state=0)]
)
def test_trees_answer_as_scikit_learn_does(estimator, gaps, new_ngrams):
    trees = Trees.of_average(estimator, gaps)
    expected = estimator.predict_proba(trees.features(new_ngrams))[:, 1]
    assert trees.scores(new_ngrams) == pytest.approx(expected, abs=1e-5)


def test_boosted_trees_answer_as_scikit_learn_does(gaps, new_ngrams):
    estimator = AdaBoostClassifier(n_estimators=15, random_state=0)
    trees = Trees.of_boosting(estimator, gaps)
    margins = estimator.decision_function(trees.features(new_ngrams))
    assert trees.scores(new_ngrams) == pytest.approx(0.5 + margins / 4, abs=1e-5)


def test_neighbors_answer_as_scikit_learn_does_where_none_tie(gaps, new_ngrams):
    reference = KNeighborsClassifier(5, metric="hamming", weights=lambda apart: 0.5 ** (apart * len(SPANS)))
    reference.fit(gaps.ngrams, gaps.is_boundary)
    distances, _ = reference.kneighbors(new_ngrams, 6)
    untied = new_ngrams[distances[:, 4] < distances[:, 5]]
    scores = Neighbors(gaps.ngrams.T, gaps.is_boundary, [5]).scores(untied)
    assert len(untied) > 20
    assert scores == pytest.approx(reference.predict_proba(untied)[:, 1])


def test_tied_neighbors_share_the_vote(new_ngrams):
    examples = np.repeat(new_ngrams[:1], 4, axis=0).T
    for k in (1, 100):
        assert Neighbors(examples, [1, 0, 0, 0], [k]).scores(new_ngrams[:2]) == pytest.approx([0.25, 0.25])


@pytest.mark.parametrize(("backend", "options"), VARIANTS)
def test_each_variant_learns_and_reloads(backend, options, lexicon, held_out, tmp_path):
    segmenter = train(lexicon, backend=backend, sample=1200, **options)
    assert evaluate(segmenter, held_out)["boundary_f"] > 90
    segmenter.save_pretrained(tmp_path / "model")
    assert Segmenter.from_pretrained(tmp_path / "model").analyze(held_out) == segmenter.analyze(held_out)


def test_a_large_batch_gets_the_answers_of_small_ones(lexicon):
    backend = train(lexicon, backend="logistic").backend
    words = ["b", *toy.make_lexicon(2500, seed=1)]
    parts = [
        backend.boundary_probabilities(Words.of(part)) for part in (words[:1], words[1:999], words[999:])
    ]
    assert (backend.boundary_probabilities(Words.of(words)) == np.concatenate(parts)).all()


def test_a_kernel_svm_offers_a_sample_of_a_large_lexicon():
    large = {"".join(morphs) * 12: morphs * 12 for morphs in toy.make_lexicon(600).values()}
    with pytest.raises(MorphsegError, match="sample=30000"):
        train(large, backend="svm")
    assert 0 < len(train(large, backend="svm", sample=300).backend.scorer.weights) <= 300


@pytest.mark.parametrize(
    ("backend", "options", "message"),
    [
        ("svm", {"kernel": "sigmoid"}, "kernel"),
        ("svm", {"degree": 0}, "degree must be"),
        ("logistic", {"c": float("nan")}, "c must be"),
        ("knn", {"neighbors": 0}, "neighbors must be"),
        ("forest", {"sample": -1}, "sample must be"),
    ],
)
def test_options_out_of_range_are_refused(backend, options, message, lexicon):
    with pytest.raises(MorphsegError, match=message):
        train(lexicon, backend=backend, **options)


@pytest.mark.parametrize(
    ("backend", "tiny"), [("logistic", {"ab": ["a", "b"]}), ("adaboost", {"abc": ["a", "bc"]})]
)
def test_too_little_to_learn_from_is_refused(backend, tiny):
    with pytest.raises(MorphsegError, match="Give it more"):
        train(tiny, backend=backend)


def replaced(index, value):
    def change(array):
        array[index] = value
        return array

    return change


@pytest.mark.parametrize(
    ("backend", "name", "change"),
    [
        ("logistic", "keys", np.flip),
        ("logistic", "weights", replaced(0, np.nan)),
        ("forest", "children", replaced((0, 1), 0)),
        ("forest", "children", replaced((0, 1), -1)),
        ("forest", "children", replaced((0, 0), -5)),
        ("forest", "children", replaced((0, 0), 500)),  # a node of another tree
        ("forest", "children", replaced((-1, 0), 2**31 - 1)),
        ("forest", "children", lambda children: children[:, :1]),
        ("forest", "questions", replaced(0, FEATURE_COUNT)),
        ("forest", "questions", replaced(0, -1)),
        ("forest", "roots", replaced(1, 0)),
        ("forest", "roots", replaced(1, 2**62)),
        ("forest", "votes", replaced(-1, 7)),
        ("svm", "examples", lambda examples: examples[:, :-1]),
        ("knn", "k", replaced(0, 0)),
        ("knn", "is_boundary", replaced(0, 2)),
    ],
)
def test_arrays_that_lead_astray_are_refused(backend, name, change, saved, tmp_path):
    load, arrays = saved(backend)
    with pytest.raises(MorphsegError, match="damaged"):
        load({**arrays, name: change(arrays[name].copy())}, tmp_path)


@pytest.mark.parametrize("backend", ["logistic", "forest", "svm", "knn"])
def test_every_array_is_held_to_its_shape_and_type(backend, saved, tmp_path):
    load, arrays = saved(backend)
    assert load(arrays, tmp_path).cut(Words.of(["bamlar"])).tolist() == [0, 0, 0, 1, 0, 0]
    for name, array in arrays.items():
        for wrong in (array[:-1], array[:0], np.concatenate([array, array]), array[None], array > 0):
            with pytest.raises(MorphsegError, match="damaged"):
                load({**arrays, name: wrong}, tmp_path)
