"""Redo the tables of Ansari et al. (2019): python -m benchmarks.supervised_paper [PATTERN ...]

Runs are named DATA/SYSTEM, and patterns such as 'fin/*' choose among them. Each run's scores are kept in
a file of their own, so an interrupted benchmark resumes, and several processes can share the work.
"""

import argparse
import json
import sys
import time
from contextlib import suppress
from fnmatch import fnmatchcase
from functools import cache
from itertools import islice

from filelock import FileLock, Timeout

from spacy_morphseg import train
from spacy_morphseg.backends.base import backend_class
from spacy_morphseg.data.lexicon import read_entries
from spacy_morphseg.data.schema import Entry, Parse
from spacy_morphseg.data.splits import Split, nested_sample, split_lexicon
from spacy_morphseg.data.word_lists import read_word_counts
from spacy_morphseg.evaluation import count_gold_words
from spacy_morphseg.files import replacing
from spacy_morphseg.metrics import score
from spacy_morphseg.text.folding import SEMI_SPACE

from . import peers
from .common import DATA, RESULTS, table, timed

FOLDER = RESULTS / "supervised_paper"
LANGUAGES = {"fas": "fa", "fin": "fi", "ces": "cs"}
MORFESSOR_WORDS = 100_000  # as in the paper
MOST_GAPS = 30_000  # for the classifiers that compare gaps pair by pair

NETWORKS = {name: {"backend": name} for name in ("lstm", "gru", "bilstm", "seq2seq", "bilstm-attention")}
CLASSIFIERS = {
    "svm-linear": {"backend": "svm", "kernel": "linear"},
    **{f"svm-poly{n}": {"backend": "svm", "degree": n, "sample": MOST_GAPS} for n in (2, 3, 5)},
    "svm-rbf": {"backend": "svm", "kernel": "rbf", "sample": MOST_GAPS},
    "logistic": {"backend": "logistic"},
    **{f"logistic-{solver}": {"backend": "logistic", "solver": solver} for solver in ("sag", "liblinear")},
    **{f"knn-{k}": {"backend": "knn", "neighbors": k, "sample": MOST_GAPS} for k in (5, 10, 30)},
    "adaboost": {"backend": "adaboost"},
    "tree": {"backend": "tree"},
    **{f"forest-{n}": {"backend": "forest", "estimators": n} for n in (10, 100)},
    "naive-bayes": {"backend": "naive-bayes"},
    "perceptron": {"backend": "perceptron"},
}
ONE_LAYER = {"num_hidden_layers": 1}  # as in the paper
SHAPES = {
    f"bilstm-{units}-{dropout}": {"backend": "bilstm", "hidden_size": units, "dropout": dropout, **ONE_LAYER}
    for units, dropout in [(25, 0.2), (50, 0.2), (70, 0.2), (70, 0.5)]
}
OURS = {**NETWORKS, **CLASSIFIERS, **SHAPES, "lattice": {"backend": "lattice"}}
PEERS = {
    "morfessor": lambda words, _: peers.Morfessor(words),
    "morfessor-annotated": peers.Morfessor,
    "crfsuite": lambda _, gold: peers.CrfSuite({word: analyses[0] for word, analyses in gold.items()}),
}

MAIN = [*NETWORKS, *CLASSIFIERS, *PEERS, "lattice"]
STUDIED = ["bilstm", "logistic", "lattice"]
SHARES = {
    f"fas-{a}of{b}": a / b for a, b in [(1, 64), (1, 32), (1, 16), (1, 8), (1, 4), (3, 8), (1, 2), (3, 4)]
}
SYSTEMS = {
    "fas": [*MAIN, *SHAPES],
    "fin": MAIN,
    "ces": MAIN,
    "fas-new-roots": [*NETWORKS, "logistic", "lattice"],
    "fas-no-semi-space": STUDIED,
    **dict.fromkeys(SHARES, STUDIED),
}
RUNS = [f"{data}/{system}" for data, systems in SYSTEMS.items() for system in systems]


@cache
def frequencies(language):
    return read_word_counts(f"wordfreq:{language}")


@cache
def load(data):
    if data in SHARES:
        whole = load("fas")
        return Split(
            nested_sample(whole.train, SHARES[data]), nested_sample(whole.dev, SHARES[data]), whole.test
        )
    if data == "fas-no-semi-space":
        training, dev, test = (surface(part, without=SEMI_SPACE) for part in load("fas"))
        return Split(training, dev, unseen(test, training + dev))
    if data == "ces":
        # The paper's split of 1,000 words, but its eighth of 125 test words would tell no two systems apart.
        training, _, test = map(surface, load("sigmorphon-ces"))
        sample = nested_sample(training, 1000 / len(training))
        return split_lexicon(sample, counts=frequencies("cs"))._replace(test=unseen(test, sample))
    paths = (DATA / "lexicons" / data / f"{part}.tsv" for part in Split._fields)
    return Split(*(read_entries(path) if path.exists() or path.stem != "dev" else [] for path in paths))


def surface(entries, without=None):
    """The entries with their cuts alone, less the piece `without`."""
    analyses = {}
    for entry in entries:
        for parse in entry.parses:
            morphs = tuple(morph for morph in parse.morphs if morph != without)
            analyses.setdefault("".join(morphs), {})[Parse(morphs)] = None
    return [Entry(word, tuple(parses)) for word, parses in analyses.items()]


def unseen(entries, seen):
    known = {entry.word.lower() for entry in seen}
    return [entry for entry in entries if entry.word.lower() not in known]


def gold_of(entries):
    return {entry.word: [parse.morphs for parse in entry.parses] for entry in entries}


def train_ours(system, split, language):
    """A function that segments words. Only a backend that learns from development words gets them."""
    dev = split.dev if "dev" in backend_class(OURS[system]["backend"]).accepts else None
    return train(split.train, dev=dev or None, language=language, **OURS[system]).segment


def train_peer(system, split, language):
    words = (word for word in frequencies(language) if word.replace(SEMI_SPACE, "").isalpha())
    lexicon = {word.lower(): lowered(analyses) for word, analyses in gold_of(split.train).items()}
    peer = PEERS[system](list(islice(words, MORFESSOR_WORDS)), lexicon)

    def segment(word):
        """As for our systems, a semi-space is always a boundary and case does not matter."""
        (morphs,) = peer.segment([word.lower()])
        pieces = [piece for morph in morphs for piece in morph.split(SEMI_SPACE) if piece]
        letters = iter(word.replace(SEMI_SPACE, ""))
        return ["".join(islice(letters, len(piece))) for piece in pieces]

    return lambda words: map(segment, words)


def lowered(analyses):
    return [[morph.lower() for morph in morphs] for morphs in analyses]


def measure(name):
    data, system = name.split("/")
    split, language = load(data), LANGUAGES[data[:3]]
    trainer = train_peer if system in PEERS else train_ours
    segment, seconds = timed(trainer, system, split, language, clock=time.process_time)
    gold = gold_of(split.test)
    predicted = dict(zip(gold, segment(list(gold)), strict=True))
    weights = count_gold_words(split.test, frequencies(language), language)
    sizes = {"words": len(split.train), "test_words": len(gold), "seconds": round(seconds, 1)}
    return {**score(gold, predicted), "weighted": score(gold, predicted, weights), **sizes}


def run(name, again):
    """Make one run, unless it is finished or another process is making it."""
    with suppress(Timeout), FileLock(FOLDER / f"{name}.lock", timeout=0):
        if again or not result(name):
            scores = measure(name)
            with replacing(FOLDER / f"{name}.json") as temporary:
                temporary.write_text(json.dumps(scores))
            print(f"{name}: boundary F {scores['boundary_f']}, {scores['seconds']} s", file=sys.stderr)


def result(name):
    """The scores of a finished run; empty for another."""
    path = FOLDER / f"{name}.json"
    return json.loads(path.read_text()) if path.exists() else {}


def cells(scores, *measures):
    return [f"{scores[measure]:.2f}" if scores else "" for measure in measures]


def print_tables():
    header = ["System", "P", "R", "F", "Words", "Characters"]
    measures = ["boundary_precision", "boundary_recall", "boundary_f", "word_accuracy", "character_accuracy"]
    sections = {
        data: {system: result(f"{data}/{system}") for system in systems}
        for data, systems in SYSTEMS.items()
        if data not in SHARES
    }
    sections["fas, weighted by frequency"] = {
        name: row.get("weighted") for name, row in sections["fas"].items()
    }
    for title, results in sections.items():
        rows = [[system, *cells(scores, *measures)] for system, scores in results.items() if scores]
        print(f"## {title}\n\n{table(header, rows)}\n")
    rows = [
        [
            data,
            *(" / ".join(cells(result(f"{data}/{name}"), "boundary_f", "word_accuracy")) for name in STUDIED),
        ]
        for data in [*SHARES, "fas"]
    ]
    print(f"## Training size: F / words\n\n{table(['Share', *STUDIED], rows)}")


def main(arguments=None):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("patterns", nargs="*", default=["*"], help="the runs to make; by default all")
    action = parser.add_mutually_exclusive_group()
    action.add_argument("--again", action="store_true", help="also redo the runs that are finished")
    action.add_argument("--list", action="store_true", help="name the runs that are still to do")
    action.add_argument("--tables", action="store_true", help="only print the tables")
    options = parser.parse_args(arguments)
    chosen = {}
    for pattern in options.patterns:
        matches = [name for name in RUNS if fnmatchcase(name, pattern)]
        if not matches:
            parser.error(f"no run matches {pattern!r}; see --list")
        chosen |= dict.fromkeys(matches)
    if options.list:
        print(*(name for name in chosen if not result(name)), sep="\n")
        return
    for name in () if options.tables else chosen:
        run(name, options.again)
    print_tables()


if __name__ == "__main__":
    main()
