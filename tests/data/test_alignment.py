import unicodedata
from itertools import combinations_with_replacement, pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_morphseg.data.alignment import align
from tests.strategies import tokens


@pytest.mark.parametrize(
    ("morphemes", "morphs", "forms"),
    [
        ("teach er s", "teach|er|s", None),
        ("un happy ness", "un|happi|ness", "un|happy|ness"),
        ("run ing", "runn|ing", "run|ing"),
        ("conserve ation", "conserv|ation", "conserve|ation"),
        ("keep ed", "kep|t", "keep|ed"),
        ("in possible", "im|possible", "in|possible"),
        ("алдах сан", "алд|сан", "алдах|сан"),
        # A morpheme without letters shares a piece, and takes no stray letter.
        ("go ed", "went", "go+ed"),
        ("give ed", "gave", "give+ed"),
        ("semi lavoro are ato i", "semi|lavor|at|i", "semi|lavoro+are|ato|i"),
        # An accent stays with its morph.
        ("nominar ando te", "nomin|ándo|te", "nominar|ando|te"),
        # Case does not count, and the forms keep the lexicon's.
        ("bridge water", "Bridge|water", "bridge|water"),
        ("anti Christ", "anti|christ", "anti|Christ"),
        ("strasse n", "Straße|n", "strasse|n"),
        # Separators are pieces, whether or not the analysis has them.
        ("coin op", "coin|-|op", None),
        ("co- work er", "co|-|work|er", None),
        ("ice cream s", "ice| |cream|s", None),
        ("email s", "e|-|mail|s", None),
    ],
)
def test_aligns(morphemes, morphs, forms):
    parse = align(morphs.replace("|", ""), morphemes.split())
    assert "|".join(parse.morphs) == morphs
    assert (parse.forms and "|".join(parse.forms)) == forms


def test_a_decomposed_word_is_cut_like_a_composed_one():
    parse = align(unicodedata.normalize("NFD", "implosés"), ["in", "ploser", "é", "s"])
    assert [unicodedata.normalize("NFC", morph) for morph in parse.morphs] == ["im", "plos", "é", "s"]


def test_a_huge_analysis_is_not_searched():
    assert align("abc", ["x" * 100_000, "y"]).morphs == ("abc",)


@given(tokens, st.lists(tokens, max_size=4))
def test_any_word_is_cut_into_slices_with_a_form_each(word, morphemes):
    parse = align(word, morphemes)
    assert "".join(parse.morphs) == word
    assert all(parse.morphs)
    assert parse.forms is None or (len(parse.forms) == len(parse.morphs) and all(parse.forms))


def distance(first, second):
    if not first or not second:
        return len(first + second)
    if first[0] == second[0]:
        return distance(first[1:], second[1:])
    return 1 + min(distance(first[1:], second), distance(first, second[1:]), distance(first[1:], second[1:]))


@given(st.lists(st.tuples(*[st.text("ab", max_size=2)] * 2), min_size=2, max_size=3))
def test_no_other_cuts_need_fewer_edits(endings):
    # Each morph keeps its morpheme's first letter, so the rule against unrelated slices has no say.
    morphemes = [first + ending for first, (ending, _) in zip("xyz", endings, strict=False)]
    word = "".join(first + ending for first, (_, ending) in zip("xyz", endings, strict=False))
    fewest = min(
        sum(map(distance, (word[start:end] for start, end in pairwise([0, *cuts, len(word)])), morphemes))
        for cuts in combinations_with_replacement(range(len(word) + 1), len(morphemes) - 1)
    )
    parse = align(word, morphemes)
    forms = [form.split("+") for form in parse.forms or parse.morphs]
    assert [morpheme for form in forms for morpheme in form] == morphemes
    edits = sum(map(distance, parse.morphs, map("".join, forms)))
    assert edits <= fewest
