"""A large file is read in Arrow, and has to come out as it does row by row."""

import random

import pytest

from spacy_morphseg import MorphsegError, load_lexicon
from spacy_morphseg.data import bulk
from tests import toy
from tests.data.forms import FORMS, lines

LEXICON = toy.make_lexicon(150)
LAYOUTS = {
    **{
        name: FORMS[name]
        for name in ("tab", "padded", "quoted", "analysis first", "morfessor", "title", "other columns")
    },
    "columns": FORMS["a morph in each column"],
    "counts": lines("{word},{morphs},{count}", "-", "word,morphs,count\n"),
}


def odd_rows(rng):
    """Repeats, alternatives, capitals, typos, quotes and white space of other kinds."""
    word, morphs = rng.choice(list(LEXICON.items()))
    return rng.choice(
        [
            {word: morphs},
            {word: (word[:1], word[1:])},
            {word: (*morphs, "x")},
            {word.title(): morphs},
            {word: ()},
            {f'"{word}"': morphs},
            {f"{word}-a": (*morphs, "a")},
            {f"#{word}": ("#", word)},
            {f"{word}a": (f"{word}\u00a0a\x1f\u2003",)},
            {"a" * 300: ("a" * 300,)},
        ]
    )


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("seed", range(3))
def test_both_ways_give_the_same_rows_and_notes(write, notes, monkeypatch, layout, seed):
    rng, form = random.Random(seed), LAYOUTS[layout]
    rows = form(LEXICON).splitlines()
    for _ in range(seed * 15):
        row = odd_rows(rng)
        rows.insert(rng.randint(3, len(rows)), form(row).splitlines()[-1] if all(row.values()) else min(row))
    path = write("\n".join(rows))
    expected = load_lexicon(path).to_list(), notes[:]
    notes.clear()
    monkeypatch.setattr(bulk, "MIN_LINES", 0)
    monkeypatch.setattr("spacy_morphseg.data.lexicon.collect", None)  # the slow way would fail
    assert (load_lexicon(path).to_list(), notes) == expected


def test_a_quoted_cell_may_hold_what_looks_like_a_row(write, monkeypatch):
    monkeypatch.setattr(bulk, "MIN_LINES", 0)
    content = 'dogs,dog s,"compare:\ncats,cat s\nand others"\n' + FORMS["comma"](LEXICON)
    assert list(load_lexicon(write(content))["word"]) == ["dogs", *LEXICON]


def test_too_many_typos_are_refused_in_a_large_file_too(write, monkeypatch):
    monkeypatch.setattr(bulk, "MIN_LINES", 0)
    with pytest.raises(MorphsegError, match="in 20 of 170 rows"):
        load_lexicon(write(FORMS["tab"](LEXICON) + "happiness\thappy ness\n" * 20))
