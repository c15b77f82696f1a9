"""Canonical forms and morph types from end to end: python -m benchmarks.labeling [--split dev]"""

import argparse
import time

from benchmarks.common import DATA, table, timed
from spacy_morphseg import Segmenter, evaluate, train
from spacy_morphseg.data.lexicon import read_entries
from spacy_morphseg.metrics import percent
from spacy_morphseg.text.batch import Words

# The lexicon, the word list and the measure.
RUNS = [
    ("sigmorphon-mon", None, "morph_f"),
    ("sigmorphon-eng", None, "morph_f"),
    ("sigmorphon-eng", "wordfreq:en", "morph_f"),
    ("rus-typed", None, "typed_word_accuracy"),
]


def microseconds_a_word(segmenter, words):
    """What the labeler adds to cutting."""
    batch = Words.of([word.lower() for word in words])
    arguments = batch, segmenter.backend.cut(batch)
    label = segmenter.model.labeler.label
    return min(timed(label, *arguments, clock=time.process_time)[1] for _ in range(5)) / len(words) * 1e6


def measure(name, words, key, split):
    folder = DATA / "lexicons" / name
    segmenter, gold = train(folder / "train.tsv", words=words), read_entries(folder / f"{split}.tsv")
    spellings = [entry.word for entry in gold]
    well_cut = [
        entry
        for entry, morphs in zip(gold, segmenter.segment(spellings), strict=True)
        if any(parse.morphs == morphs for parse in entry.parses)
    ]
    return [
        f"`{name}`",
        words or "none",
        f"`{key}`",
        f"{evaluate(segmenter, gold)[key]:.2f}",
        f"{percent(len(well_cut) / len(gold)):.2f}",
        f"{evaluate(segmenter, well_cut)[key]:.2f}",
        f"{microseconds_a_word(segmenter, spellings):.1f}",
    ]


def inferred_types(split):
    """The share of Russian words, given their right cuts, that get their types without seeing any."""
    folder = DATA / "lexicons" / "rus-typed"
    lexicon, gold = read_entries(folder / "train.tsv"), read_entries(folder / f"{split}.tsv")
    untyped, cuts = ({entry.word: entry.parses[0].morphs for entry in rows} for rows in (lexicon, gold))
    return evaluate(Segmenter(train(untyped).model, overrides=cuts), gold)["typed_word_accuracy"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    split = parser.parse_args().split
    header = ["Lexicon", "Word list", "Measure", "Score", "Words cut right", "Score on those", "µs a word"]
    print(table(header, [measure(*run, split) for run in RUNS]))
    print(f"\nInferred types on rus-typed, with the right cuts: {inferred_types(split):.2f}% of words")


if __name__ == "__main__":
    main()
