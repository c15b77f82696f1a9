from collections import Counter

import pytest

from spacy_morphseg import MorphsegError
from spacy_morphseg.data.lexicon import read_entries
from spacy_morphseg.data.splits import nested_sample, split_lexicon
from tests import toy


def words_in(entries):
    return [entry.word for entry in entries]


def test_every_eighth_word_by_frequency_is_held_out(lexicon):
    by_frequency = sorted(lexicon)
    counts = {word.upper(): 1000 - rank for rank, word in enumerate(by_frequency)}
    counted = [entry._replace(frequency=counts[entry.word.upper()]) for entry in read_entries(lexicon)]
    for split in (split_lexicon(lexicon, counts=counts), split_lexicon(counted)):
        assert words_in(split.test) == by_frequency[0::8]
        assert words_in(split.dev) == by_frequency[1::8]


def test_a_paradigm_of_eight_rows_does_not_put_one_ending_in_the_test_words():
    paradigms = {root + ending: (root, ending) for root in toy.make_roots(30) for ending in "defghijl"}
    assert len({word[-1] for word in words_in(split_lexicon(paradigms).test)}) > 4


@pytest.mark.parametrize("by", ["frequency", "root"])
def test_the_parts_divide_the_lexicon_as_the_seed_says(by, lexicon):
    split = split_lexicon(lexicon, by)
    assert sorted(words_in(split.train + split.dev + split.test)) == sorted(lexicon)
    assert [len(part) for part in split] == pytest.approx([300, 50, 50], abs=15)
    assert split == split_lexicon(lexicon, by) != split_lexicon(lexicon, by, seed=1)


@pytest.mark.parametrize("by", ["frequency", "root"])
def test_spellings_of_one_word_stay_together(by, lexicon):
    capitals = {word.upper(): [morph.upper() for morph in morphs] for word, morphs in lexicon.items()}
    for part in split_lexicon(lexicon | capitals, by):
        assert set(Counter(word.lower() for word in words_in(part)).values()) == {2}


def test_no_root_is_in_two_parts(lexicon):
    parts = split_lexicon(lexicon, "root")
    morphs = [{morph for word in words_in(part) for morph in lexicon[word]} for part in parts]
    assert morphs[0] & (morphs[1] | morphs[2]) | morphs[1] & morphs[2] == {*toy.PREFIXES, *toy.SUFFIXES}


def test_a_canonical_lexicon_keeps_the_spellings_of_a_root_together(tmp_path):
    rows = [f"{root}y\t{root}y\n{root}iness\t{root}y @@ness\n" for root in toy.make_roots(24)]
    (tmp_path / "canonical.tsv").write_text("".join(rows))
    for part in split_lexicon(tmp_path / "canonical.tsv", "root"):
        assert set(Counter(entry.parses[0].morphs[0][:-1] for entry in part).values()) == {2}


def test_smaller_samples_lie_within_larger_ones(lexicon):
    entries = read_entries(lexicon)
    eighth, half = nested_sample(entries, 1 / 8), nested_sample(entries, 1 / 2)
    assert (len(eighth), len(half)) == (50, 200)
    assert set(eighth) < set(half)
    assert nested_sample(entries, 1) == entries


@pytest.mark.parametrize(
    ("by", "message"), [("frequency", "too few words"), ("root", "too few roots"), ("roots", "mean 'root'")]
)
def test_what_cannot_be_split_is_refused(by, message):
    with pytest.raises(MorphsegError, match=message):
        split_lexicon({"goes": ["go", "es"], "going": ["go", "ing"]}, by)
