"""Damaged files either load as sound entries or are refused with a MorphsegError.

The tests try a few hundred. For a longer run: python -m tests.data.fuzzing SECONDS
"""

import itertools
import json
import random
import sys
import tempfile
import time
import warnings
from contextlib import suppress
from pathlib import Path
from unittest import mock

from spacy_morphseg import MorphsegError, load_lexicon
from spacy_morphseg.data import bulk
from spacy_morphseg.data.lexicon import read_entries
from spacy_morphseg.data.word_lists import read_word_counts
from tests.data.forms import ALONE, FORMS, LEXICON, lines

_TOKEN = {"text": "Cats", "morphs": ["Cat", "s"], "types": ["root", "suffix"], "forms": ["cat", "s"]}
_OTHERS = [
    lines("{word}\t{morphs}:ROOT", ":PREF/"),
    lines("{word}\t{morphs}:+PL, {word}:{word}_N", ":x_N "),
    lines("{word}\t{word}_N +PL"),
    lines("{number}\t{word}\t_\t_\t_\t_\t0\t_\t_\tMSeg={morphs}|MTypes=root-suffix|MForms={gloss}", "-"),
    lines('{word}\tx\tN\t{morphs}\t{{"segmentation": [{{"span": [0], "type": "stem"}}]}}', " + "),
    lines("{word}\t{morphs}\troot|suffix\t{morphs}\t{count}", "|", "word\tmorphs\ttypes\tforms\tfrequency\n"),
    lines("{word},{morphs},root suffix,{gloss},{count}", "-", "word,morphs,type,canonical,count\n"),
    lines("{word},{morphs}", ",", "word,prefix,root,suffix\n"),
    lines("{morphs}", ",", "prefix,root,suffix\n"),
    lines("{number} {word} {count}"),
    lines("{word};{count},5", head="word;count\n"),
    lambda _: json.dumps({"text": "Cats", "tokens": [_TOKEN]}),
    lambda _: json.dumps({"word": "cats", **_TOKEN, "alternatives": [["cats"]], "alternative_tags": [["a"]]}),
]
SAMPLES = [form(LEXICON) for form in [*FORMS.values(), *ALONE.values(), *_OTHERS]]
INSERTS = [
    *"\t\n\r ,;\"'\\|/:+-=#[]{}~∅İßI\u0301\u200c\ufeff\u00a0\x1f\x85²٣",
    *(
        " @@",
        "word",
        "morphs",
        "count",
        "null",
        "true",
        "1e999",
        "9" * 400,
        "[]",
        '""',
        "\\ud800",
        ", ",
        ":ROOT",
    ),
]


def damaged(rng):
    text = rng.choice(SAMPLES)
    text = "".join(text.splitlines(keepends=True)[: rng.choice([1, 2, 3, 99, 99, 99])])
    for _ in range(rng.choice([1, 1, 2, 5, 12])):
        start, insert = rng.randrange(len(text) + 1), rng.choice(["", *INSERTS])
        end = start + rng.choice([0, 0, 1, 4, 15])
        if start < end and rng.random() < 0.15:
            text = text.replace(text[start:end], insert)[:5000]
        else:
            text = text[:start] + insert + text[end:]
    return text


def check(seed, folder):
    rng, path = random.Random(seed), Path(folder, "damaged.txt")
    path.write_bytes(damaged(rng).encode())
    format = rng.choice([None] * 6 + ["surface", "canonical", "analysis", "conllu", "morfessor-model"])
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        with suppress(MorphsegError):
            assert all(word and count >= 0 for word, count in read_word_counts(path).items())
        try:
            entries = read_entries(path, format=format)
        except MorphsegError:
            return
        for entry in entries:
            assert entry.parses
            for morphs, *details, _ in entry.parses:
                assert all(morphs) and "".join(morphs) == entry.word
                assert all(items is None or len(items) == len(morphs) for items in details)
        with suppress(MorphsegError), mock.patch.object(bulk, "MIN_LINES", 0):
            assert read_entries(load_lexicon(path, format=format)) == entries


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for number in itertools.takewhile(
            lambda _: time.process_time() < float(sys.argv[1]), itertools.count()
        ):
            try:
                check(number, scratch)
            except Exception as error:
                error.add_note(f"Seed {number}: {damaged(random.Random(number))!r}")
                raise
    print(f"{number + 1:,} files, no fault")
