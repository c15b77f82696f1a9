from functools import partial

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_morphseg.text.alphabet import Alphabet
from spacy_morphseg.text.layout import lay_out
from spacy_morphseg.text.shapes import by_shape
from spacy_morphseg.text.tokens import token_ends
from tests.strategies import FRAGMENTS

ALPHABETS = [
    Alphabet(scripts=("LATIN",)),
    Alphabet(
        "tr", ("DEVANAGARI", "HANGUL", "LATIN"), letters="'2", separators="-", joiners=":", cluster_cuts="ो"
    ),
]
PIECES = [*FRAGMENTS, *'wxDIʼ2²ि.,;="', "www.", "mailto:", ":-"]


@pytest.mark.parametrize("alphabet", ALPHABETS)
@pytest.mark.parametrize("rule", [lay_out, lambda text, alphabet: token_ends(text, alphabet.letters)])
@settings(max_examples=100)
@given(texts=st.lists(st.lists(st.sampled_from(PIECES) | st.characters(), max_size=5).map("".join)))
def test_a_rule_gives_the_same_answer_by_shape(alphabet, rule, texts):
    plain = partial(rule, alphabet=alphabet)
    assert by_shape(plain, alphabet)(texts) == list(map(plain, texts))
