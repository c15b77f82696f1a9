"""The linguist's loop against random choice, with a lexicon standing in for the linguist.

python -m benchmarks.active_learning [DATA ...] [--split dev] [--seeds 5] [--mistakes]
"""

import argparse
import random

import numpy as np

from benchmarks.common import DATA, table
from spacy_morphseg import evaluate, find_mistakes, suggest, train
from spacy_morphseg.data.lexicon import read_entries
from spacy_morphseg.data.schema import Entry, Parse, cut_positions
from spacy_morphseg.text.batch import Words

ROUND = 100
SIZES = (200, 400, 600, 800, 1000)


def simulate(pool, gold, seed):
    """Word accuracy at each size, for suggested and for random words. Both start from one random round."""
    shuffled = random.Random(seed).sample(list(pool.values()), SIZES[-1])
    lexicon, suggested = shuffled[:ROUND], []
    while True:
        segmenter = train(lexicon)
        if len(lexicon) in SIZES:
            suggested.append(evaluate(segmenter, gold)["word_accuracy"])
        if len(lexicon) == SIZES[-1]:
            print(f"{mean_length(lexicon[ROUND:])} letters a word, {mean_length(shuffled)} at random")
            return suggested, [evaluate(train(shuffled[:size]), gold)["word_accuracy"] for size in SIZES]
        lexicon += [pool[word] for word, _ in suggest(lexicon, words=pool.keys(), model=segmenter, n=ROUND)]


def mean_length(entries):
    return round(sum(len(entry.word) for entry in entries) / len(entries), 1)


def planted_found(pool, seed, size=10_000, planted=100):
    """Flips one gap in each of `planted` rows, and counts those rows at the top of the list of mistakes."""
    rng = random.Random(seed)
    entries = rng.sample([entry for entry in pool.values() if entry.word.isalpha() and entry.word[2:]], size)
    for row, (word, (parse, *_), _) in enumerate(entries[:planted]):
        batch = Words.of([word])
        cuts = set(cut_positions(parse.morphs)) ^ {rng.randrange(1, len(word))}
        entries[row] = Entry(word, (Parse(batch.split(batch.cuts_at([cuts]))[0]),))
    damaged = {entry.word for entry in entries[:planted]}
    found = [mistake.word in damaged for mistake in find_mistakes(entries)]
    return [sum(found[:first]) for first in (planted, 500)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="*", default=["sigmorphon-ces", "fas"])
    parser.add_argument("--split", default="test", choices=["dev", "test"])
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--mistakes", action="store_true", help="Look for planted mistakes instead.")
    arguments = parser.parse_args()

    for name in arguments.data:
        gold = read_entries(DATA / "lexicons" / name / f"{arguments.split}.tsv")
        pool = {entry.word: entry for entry in read_entries(DATA / "lexicons" / name / "train.tsv")}
        for entry in gold:
            pool.pop(entry.word, None)
        if arguments.mistakes:
            print(
                name, "planted mistakes among the first 100 and 500 rows:", planted_found(pool, 0), flush=True
            )
            continue
        runs = np.array([simulate(pool, gold, seed) for seed in range(arguments.seeds)])
        rows = [
            [
                label,
                *(f"{mean:.1f} ± {deviation:.1f}" for mean, deviation in zip(means, deviations, strict=True)),
            ]
            for label, means, deviations in zip(
                ("suggested", "random"), runs.mean(0), runs.std(0), strict=True
            )
        ]
        print(table([name, *SIZES], rows), flush=True)


if __name__ == "__main__":
    main()
