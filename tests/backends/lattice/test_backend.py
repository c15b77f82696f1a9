import random
from itertools import accumulate

import numpy as np
import pytest
from gensim.models import KeyedVectors

from spacy_morphseg import MorphsegError, Segmenter, evaluate, train
from tests import toy


def accuracy(segmenter, gold):
    return evaluate(segmenter, gold)["word_accuracy"]


def compounds(count):
    """Pairs of roots, each in one word only, whose letters do not show where they meet."""
    rng = random.Random(0)
    roots = ["".join(rng.choices("abdeiklmnorstu", k=rng.randint(4, 7))) for _ in range(2 * count)]
    return [(first + second, (first, second)) for first, second in zip(roots[::2], roots[1::2], strict=True)]


def test_new_words_and_new_roots_are_cut(segmenter, lexicon, held_out):
    strangers = {
        word: morphs for word, morphs in toy.make_lexicon(200, seed=5).items() if word not in lexicon
    }
    assert accuracy(segmenter, held_out) == 100
    assert accuracy(segmenter, strangers) >= 95


def test_a_word_list_tells_where_unknown_roots_meet(tmp_path):
    rows = compounds(400)
    lexicon, gold = dict(rows[:300]), dict(rows[300:])
    train(lexicon, words=[root for _, roots in rows for root in roots]).save_pretrained(tmp_path / "model")
    assert accuracy(train(lexicon), gold) < 60
    assert accuracy(Segmenter.from_pretrained(tmp_path / "model"), gold) >= 95


def test_vectors_tell_teacher_from_corner():
    rng = np.random.default_rng(0)
    roots = [word for word, _ in compounds(400)]
    derived = rng.random(len(roots)) < 0.5
    rows = [
        (root + "er", (root, "er") if cut else (root + "er",))
        for root, cut in zip(roots, derived, strict=True)
    ]
    meanings, others = rng.normal(size=(2, len(roots), 32)).astype(np.float32)
    vectors = KeyedVectors(32)
    vectors.add_vectors(
        roots + [word for word, _ in rows], np.vstack([meanings, others + 2 * meanings * derived[:, None]])
    )
    lexicon, gold = dict(rows[:300]), dict(rows[300:])
    assert accuracy(train(lexicon, words=vectors.index_to_key), gold) < 70
    assert accuracy(train(lexicon, vectors=vectors), gold) >= 90


def test_confidences_match_the_share_of_right_answers():
    rng = random.Random(0)
    # A quarter of the words are left whole at random, which no model can foresee.
    rows = [
        (word + "ing", (word, "ing") if rng.random() < 0.75 else (word + "ing",))
        for word, _ in compounds(2000)
    ]
    segmenter, gold = train(dict(rows[:1000])), dict(rows[1000:])
    confidence = np.mean([analysis.confidence for analysis in segmenter.analyze(gold)])
    assert 100 * confidence == pytest.approx(accuracy(segmenter, gold), abs=10)


@pytest.mark.parametrize("word", ["zyx", "tobed", "rekaqing"])
def test_all_analyses_add_up_to_the_boundary_probabilities(segmenter, word):
    (analyses,) = segmenter.nbest([word], 500)
    confidences = [analysis.confidence for analysis in analyses]
    assert analyses[0] == segmenter.analyze([word])[0]
    assert len({analysis.morphs for analysis in analyses}) == len(analyses) == 2 ** (len(word) - 1)
    assert confidences == sorted(confidences, reverse=True)
    assert sum(confidences) == pytest.approx(1, abs=0.01)
    shares = np.zeros(len(word))
    for analysis in analyses:
        shares[list(accumulate(map(len, analysis.morphs[:-1])))] += analysis.confidence
    assert segmenter.boundary_probabilities([word])[0] == pytest.approx(shares, abs=0.01)


def test_any_of_a_words_analyses_may_be_learnt(tmp_path):
    rows = compounds(300)
    # The first analysis of the rows with two is noise; only the second agrees with the other rows.
    lines = [
        f"{word}ing\t{f'{a} {b}ing, ' if at % 4 else ''}{word} ing\n"
        for at, (word, (a, b)) in enumerate(rows[:200])
    ]
    (tmp_path / "lexicon.tsv").write_text("".join(lines))
    assert (
        accuracy(train(tmp_path / "lexicon.tsv"), {word + "ing": (word, "ing") for word, _ in rows[200:]})
        >= 95
    )


@pytest.mark.parametrize("words", [None, ["a"], ["ab", "b" * 256]])
@pytest.mark.parametrize(
    "lexicon", [{"ab": ("a", "b")}, {"a": ("a",), "b" * 256: ("b" * 200, "b" * 56), "bab": ("b", "ab")}]
)
def test_the_smallest_and_longest_inputs_train(lexicon, words, tmp_path):
    train(lexicon, words=words, epochs=2).save_pretrained(tmp_path / "model")
    for analysis in Segmenter.from_pretrained(tmp_path / "model").analyze(["b", "ba", "ab" * 128]):
        assert 0 <= analysis.confidence <= 1


@pytest.mark.parametrize("listed", [False, True])
def test_max_megabytes_bounds_the_file(listed, tmp_path):
    rows = {word + "ing": (word, "ing") for word, _ in compounds(3000)}
    gold = dict(rows.popitem() for _ in range(100))
    sizes = []
    for limit in (None, 0.1):
        segmenter = train(rows, words=list(rows) if listed else None, max_megabytes=limit, epochs=2)
        segmenter.save_pretrained(tmp_path / "model")
        sizes.append((tmp_path / "model" / "lattice.safetensors").stat().st_size)
    assert 90_000 < sizes[1] <= 100_000 < sizes[0]
    assert accuracy(segmenter, gold) >= 95


def test_a_large_lexicon_is_calibrated_without_training_twice(lexicon, held_out, monkeypatch):
    monkeypatch.setattr("spacy_morphseg.backends.lattice.training._LARGE_LEXICON", 300)
    monkeypatch.setattr("spacy_morphseg.backends.lattice.training._EXAM_WORDS", 100)
    analyses = train(lexicon).analyze(held_out)
    assert [analysis.morphs for analysis in analyses] == list(held_out.values())
    assert np.mean([analysis.confidence for analysis in analyses]) > 0.95


@pytest.mark.parametrize("option", [{"epochs": 0}, {"new_roots": 1.5}, {"max_megabytes": 0}])
def test_options_out_of_range_are_refused(lexicon, option):
    with pytest.raises(MorphsegError, match=next(iter(option))):
        train(lexicon, **option)


def test_english_accuracy_on_held_out_training_words(shared):
    from spacy_morphseg.data.lexicon import read_entries

    entries = read_entries(shared / "data/lexicons/eng/train.tsv")
    lexicon, gold = [entry for at, entry in enumerate(entries) if at % 4], entries[::4]
    alone = evaluate(train(lexicon), gold)["bpr_f"]
    assert 85 < alone < evaluate(train(lexicon, words=shared / "data/words/eng.txt"), gold)["bpr_f"]
