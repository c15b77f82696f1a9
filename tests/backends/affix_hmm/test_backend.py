import random

import numpy as np
import pytest
from gensim.models import KeyedVectors

from spacy_morphseg import MorphsegError, Segmenter, evaluate, train
from tests import toy

LEXICON = toy.make_lexicon(2200)
WORDS, UNSEEN = list(LEXICON)[:2000], dict(list(LEXICON.items())[2000:])


@pytest.fixture(scope="module")
def model():
    return train(words=WORDS)


def count_morphs(segmenter, words=UNSEEN):
    return sum(map(len, segmenter.segment(words)))


def keyed(rows):
    vectors = KeyedVectors(len(next(iter(rows.values()))))
    vectors.add_vectors(list(rows), np.array(list(rows.values()), np.float32))
    return vectors


def test_it_is_the_default_and_finds_the_morphs_of_new_words(model):
    assert model.model.backend_name == "affix-hmm"
    assert evaluate(model, UNSEEN)["bpr_f"] > 95


def test_a_few_hundred_words_are_enough(lexicon, held_out):
    assert evaluate(train(words=list(lexicon)), held_out)["bpr_f"] > 90


def test_prefixes_compounds_and_new_roots(model):
    first, second = [word for word in WORDS if LEXICON[word] == (word,) and len(word) == 5][:2]
    words = [("un", first, "ful"), (first, second, "ing"), ("tozap", "ness")]
    assert model.segment(map("".join, words)) == words


def test_a_language_of_prefixes():
    words, unseen = (
        [word[::-1] for word in WORDS],
        {word[::-1]: [morph[::-1] for morph in morphs[::-1]] for word, morphs in UNSEEN.items()},
    )
    assert evaluate(train(words=words), unseen)["bpr_f"] > 90


def test_a_language_in_which_no_stem_is_a_word():
    rng, roots = random.Random(0), toy.make_roots(400)
    rows = [(rng.choice(roots), rng.choice(["us", "i", "e", "is", "um"])) for _ in range(1500)]
    assert evaluate(train(words=map("".join, rows)), {"".join(row): row for row in rows})["bpr_f"] > 85


def test_a_script_whose_morphs_have_one_or_two_signs():
    rng = random.Random(0)
    signs = [chr(0xAC00 + 28 * at) for at in range(399)]
    roots, suffixes = ["".join(rng.sample(signs, 2)) for _ in range(400)], signs[:12]
    rows = [(rng.choice(roots), rng.choice(suffixes)) for _ in range(2000)]
    assert evaluate(train(words=map("".join, rows)), {"".join(row): row for row in rows})["bpr_f"] > 95


def test_an_affix_is_learnt_behind_a_separator():
    words = [word.replace("lar", "\u200clar") for word in WORDS]
    root = next(word for word in WORDS if LEXICON[word] == (word,))
    found = train(words=words).segment([f"{root}lar", f"un{root}\u200clared"])
    assert found == [(root, "lar"), ("un", root, "\u200c", "lar", "ed")]


def test_a_final_apostrophe_is_a_morph_unless_the_language_spells_with_it(model):
    root = next(word for word in WORDS if LEXICON[word] == (word,) and word.endswith("k"))
    assert model.segment([f"{root}lar'"]) == [(root, "lar", "'")]
    ejective = root.replace("k", "k'")
    assert train(words=[word.replace("k", "k'") for word in WORDS]).segment([ejective]) == [(ejective,)]


def test_cut_bias_cuts_more_or_less():
    counts = [count_morphs(train(words=WORDS[:300], cut_bias=bias)) for bias in (-10, -4, 0, 4)]
    assert len(UNSEEN) == counts[0] < counts[1] < counts[2] < counts[3]


def test_dev_tunes_the_bias_unless_it_is_given(tmp_path):
    coarse = {word: (word,) for word in WORDS[300:500]} | dict(list(LEXICON.items())[:5])
    plain, tuned = train(words=WORDS[:300]), train(words=WORDS[:300], dev=coarse)
    assert count_morphs(tuned) < count_morphs(plain)
    assert train(words=WORDS[:300], dev=coarse, cut_bias=0).segment(UNSEEN) == plain.segment(UNSEEN)
    tuned.save_pretrained(tmp_path / "model")
    assert Segmenter.from_pretrained(tmp_path / "model").segment(UNSEEN) == tuned.segment(UNSEEN)


def test_rare_words_are_left_out_but_never_for_their_place_in_the_list(model):
    junk = {f"{word[::-1]}{word}"[:9]: 1 for word in WORDS}
    frequent = train(words=dict.fromkeys(WORDS, 5) | junk, max_words=len(WORDS))
    uncounted = train(words=WORDS, max_words=len(WORDS) // 3)
    for other in (frequent, uncounted):
        np.testing.assert_array_equal(other.backend.counts.keys, model.backend.counts.keys)


def test_a_long_list_without_counts_is_sampled_from_end_to_end():
    model = train(words=sorted(WORDS), max_words=200)
    assert 700 <= model.backend.counts.word_count <= 900
    assert evaluate(model, UNSEEN)["bpr_f"] > 90


def test_vectors_settle_doubtful_cuts_and_are_not_needed_afterwards(tmp_path):
    lexicon = dict(list(LEXICON.items())[:150])
    settings = {"words": list(lexicon), "cut_bias": -2, "max_words": len(lexicon)}
    plain = train(**settings)
    informed = train(**settings, vectors=toy.make_vectors(LEXICON, dimensions=300))
    assert evaluate(informed, LEXICON)["bpr_f"] > evaluate(plain, LEXICON)["bpr_f"]
    informed.save_pretrained(tmp_path / "model")
    assert Segmenter.from_pretrained(tmp_path / "model").segment(LEXICON) == informed.segment(LEXICON)
    assert (tmp_path / "model" / "meanings.safetensors").stat().st_size < 10 * len(LEXICON)


def test_a_short_list_is_filled_with_the_vectors_words_if_they_fit_it():
    vectors = toy.make_vectors(LEXICON)
    plain, filled = (train(words=WORDS[:40], vectors=some) for some in (None, vectors))
    assert evaluate(filled, UNSEEN)["bpr_f"] > evaluate(plain, UNSEEN)["bpr_f"] + 3
    foreign = [word[::-1] for word in WORDS[:40]]
    assert train(words=foreign, vectors=vectors).backend.counts.word_count == pytest.approx(40)


@pytest.mark.parametrize("kind", ["noise", "zeros", "other words"])
def test_useless_vectors_do_no_harm(model, kind):
    rng = np.random.default_rng(0)
    rows = {word: rng.normal(size=8) * (kind != "zeros") for word in LEXICON}
    vectors = keyed({"-": [1, 0], "été": [0, 1]} if kind == "other words" else rows)
    assert (
        evaluate(train(words=WORDS, vectors=vectors), UNSEEN)["bpr_f"] > evaluate(model, UNSEEN)["bpr_f"] - 1
    )


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize(
    "words", [["a"], ["ab", "ba"], ["x" * 200], ["a-b-c"], ["ab" * 128, "q" + "a" * 255]]
)
def test_odd_lists_give_a_working_model(words):
    tokens = [*words, "abba", "a" * 256, "ab-" * 85]
    assert ["".join(morphs) for morphs in train(words=words).segment(tokens)] == tokens


@pytest.mark.parametrize("option", [{"cut_bias": 11}, {"iterations": 0}, {"max_words": 0}])
def test_options_are_checked(option):
    with pytest.raises(MorphsegError, match=f"{next(iter(option))} must be from"):
        train(words=WORDS, **option)


def test_it_beats_morfessor_on_turkish(shared):
    segmenter = train(words=shared / "data/words/tur.txt", language="tr")
    assert evaluate(segmenter, shared / "data/lexicons/tur/train.tsv")["bpr_f"] > 79
