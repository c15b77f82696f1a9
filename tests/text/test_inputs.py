"""The rules about text, through the API, the command line and the spaCy component."""

import json
import unicodedata
from unittest import mock

import numpy as np
import pytest
import regex
import spacy
from hypothesis import given
from spacy.tokens import Doc

from spacy_morphseg import Segmenter, train
from spacy_morphseg.backends.base import Backend
from tests.strategies import tokens


class Everywhere(Backend):
    """Cuts at every gap, which shows where the rules allow a cut."""

    @classmethod
    def fit(cls, data, options):
        return cls()

    def cut(self, words):
        return np.ones(len(words.codes), np.bool_)

    def save(self, folder):
        pass

    @classmethod
    def load(cls, folder, options):
        return cls()


def rows(*analyses):
    return {analysis.replace("|", ""): analysis.split("|") for analysis in analyses}


def cutting_everywhere(*analyses, **keywords):
    with mock.patch("spacy_morphseg.training.backend_class", return_value=Everywhere):
        return train(rows(*analyses), backend="everywhere", **keywords)


def marked(segmenter, *words):
    return ["|".join(morphs) for morphs in segmenter.segment(words)]


@pytest.fixture(scope="module")
def every_door(segmenter, model_folder, run_cli):
    """Gives a token's morphs, after checking that all interfaces agree on them."""
    component = spacy.blank("xx").add_pipe("morphseg", config={"model": str(model_folder)})

    def morphs(token):
        (found,) = segmenter.segment([token])
        assert component(Doc(spacy.vocab.Vocab(), [token]))[0]._.morphs == found
        assert run_cli("segment", "-m", model_folder, stdin=token).out == "|".join(found)
        return "|".join(found)

    return morphs


@pytest.mark.parametrize(
    "expected",
    [
        "un|tazom|ing|lar",
        "Un|tazom|ing|lar",
        "UN|TAZOM|ING|LAR",
        "un|tazo\u0301m|ing|lar\u0301",
        "un|ta\u00adzom|ing|lar",
        "tazom|ing|-|un|vomak",
        "tazom|ing|\u2010|un|vomak",
        "tazom|ing|\u200c|un|vomak",
        "tazom|ing|'s",
        "tazom|ing|’s",
    ],
)
def test_spellings_of_an_unseen_word_get_the_same_cuts(every_door, expected):
    assert every_door(expected.replace("|", "")) == expected


@pytest.mark.parametrize(
    "token",
    [
        *["3,14", "2027", ":-)", ":-D", "…", " ", "\t\n", "\0", "👨‍👩‍👧", "U.S.", "книгами", "व्ये"],
        *["https://unbaking.org/mozing?ful=ness", "www.unbaking.org", "unbaking@mozing.org", "unbaking.txt"],
        "unbaking" * 33,
    ],
)
def test_what_is_no_word_is_one_piece(every_door, segmenter, token):
    assert every_door(token) == token
    (analysis,) = segmenter.analyze([token])
    assert (analysis.types, analysis.forms, analysis.stem) == (("other",), (token,), token)


def test_a_listed_number_or_sign_is_cut_as_listed(segmenter, run_cli, model_folder, tmp_path):
    listed = rows("20|27", ":-|)", "c|++")
    assert marked(Segmenter(segmenter.model, overrides=listed), *listed) == ["20|27", ":-|)", "c|++"]
    path = tmp_path / "overrides.tsv"
    path.write_text("word\tmorphs\n2027\t20 27\nc++\tc ++\n")
    result = run_cli("segment", "-m", model_folder, "--overrides", path, stdin="(C++), in 2027.")
    assert result.out == "(C|++), in 20|27."


def test_nothing_gives_nothing(segmenter):
    assert segmenter.segment([""]) == [()]
    assert segmenter.segment([]) == segmenter.analyze([]) == []
    assert segmenter.analyze([""])[0][:4] == ((), (), (), ())


@pytest.mark.parametrize("token", ["[PAD]", "<unk>", "bak\0ing", "bak\ud800ing", "\udfff"])
def test_special_looking_text_is_text(segmenter, token):
    assert "".join(segmenter.segment([token])[0]) == token


def test_words_around_a_space_are_segmented(segmenter):
    (analysis,) = segmenter.analyze(["Tazoming Unvomak"])
    assert analysis.morphs == ("Tazom", "ing", " ", "Un", "vomak")
    assert analysis.types == ("root", "suffix", "sep", "prefix", "root")


def test_turkish_is_folded_by_its_own_rules():
    turkish = train(rows("ılı|k", "il|ik", "izmir|'de", "ev|ler"), language="tr")
    assert marked(turkish, "ILIK", "İLİK", "İzmir'de", "İzmir’de") == [
        "ILI|K",
        "İL|İK",
        "İzmir|'de",
        "İzmir|’de",
    ]
    assert turkish.analyze(["İzmir'de"])[0].offsets == ((0, 5), (5, 8))
    assert turkish.analyze(["ILIK"])[0].forms == ("ılı", "k")
    assert marked(train(rows("ılı|k", "il|ik")), "ILIK") == ["IL|IK"]


def test_sharp_s_and_final_sigma_keep_their_spelling():
    german = train(rows("straß|e", "weg|e"))
    assert marked(german, "STRAẞE", "Straße") == ["STRAẞ|E", "Straß|e"]
    assert german.analyze(["STRAẞE"])[0].forms == ("straß", "e")
    assert train(rows("σοφ|ος", "λογ|ος")).analyze(["ΣΟΦΟΣ"])[0].forms == ("σοφ", "ος")


def test_decomposed_words_are_composed():
    czech = train(rows("pří|klad|ů", "vod|ě"))
    (analysis,) = czech.analyze([unicodedata.normalize("NFD", "Příkladů")])
    assert analysis.morphs == tuple(unicodedata.normalize("NFD", morph) for morph in ("Pří", "klad", "ů"))
    assert analysis.forms == ("pří", "klad", "ů")
    assert marked(train(rows("вод|а", "рук|а")), "вода\u0301", "во\u0301да") == ["вод|а\u0301", "во\u0301д|а"]


def test_clusters_are_cut_only_where_the_lexicon_cuts_them():
    assert marked(cutting_everywhere("काव्ये|त", "घरों|न"), "नव्येकों") == ["न|व्ये|कों"]
    assert marked(cutting_everywhere("काव्ये|त", "घर|ों"), "नव्येकों") == ["न|व्ये|क|ों"]


@given(token=tokens)
def test_no_cut_falls_inside_a_cluster(eager, token):
    (analysis,) = eager.analyze([token.replace("\u200c", "")])
    edges = {match.start() for match in regex.finditer(r"\X", analysis.text)}
    assert {start for start, _ in analysis.offsets} <= edges


@pytest.fixture(scope="module")
def eager():
    return cutting_everywhere("un|bak", "काव्ये|त", "각|각", "café|s")


def test_the_semi_space_is_a_piece_of_its_own():
    persian = train(rows("کتاب|\u200c|ها", "یک|ی", "دست|\u200c|ها"))
    (analysis,) = persian.analyze(["کتاب\u200cها"])
    assert (analysis.morphs, analysis.types[1]) == (("کتاب", "\u200c", "ها"), "sep")
    assert marked(persian, "يكي") == ["يك|ي"]


def test_an_apostrophe_or_colon_before_a_letter_is_inside_the_word():
    segmenter = cutting_everywhere("ev|ler", "el|ler")
    assert segmenter.tokenize("1990'larda EU:n, 'dog's' a: b") == [
        *["1990'larda", " ", "EU:n", ",", " ", "'", "dog's", "'", " ", "a", ":", " ", "b"]
    ]
    assert marked(segmenter, "1990'da", "EU:n") == ["1990|'d|a", "E|U|:n"]


def test_signs_are_letters_where_the_lexicon_or_the_user_says_so():
    assert cutting_everywhere("ma1|ka2", "ta+|na").tokenize("ka2+ na") == ["ka2+", " ", "na"]
    assert marked(cutting_everywhere("ma1|ka2", "ta+|na"), "a++12") == ["a|+|+|1|2"]
    assert marked(cutting_everywhere("ma|ka"), "ka++") == ["k|a|++"]
    assert marked(cutting_everywhere("ma|ka", letters="+"), "ka++") == ["k|a|+|+"]


def test_a_sign_in_a_few_rows_is_no_letter(lexicon):
    assert train({**lexicon, "c++": ["c", "++"]}).tokenize("bak+ing") == ["bak", "+", "ing"]


def test_addresses_stay_whole_in_running_text(run_cli, model_folder):
    text = "Tazoming (https://x.org/tazoming), tazoming@x.org: 3,14 tazoming.\n"
    tokens = json.loads(run_cli("segment", "-m", model_folder, "--format", "jsonl", stdin=text).out)["tokens"]
    assert ["|".join(token["morphs"]) for token in tokens] == [
        *["Tazom|ing", "(", "https://x.org/tazoming", "),", "tazoming@x.org", ":", "3,14", "tazom|ing", "."]
    ]
