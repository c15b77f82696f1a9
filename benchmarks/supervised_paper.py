"""Redo the tables of Ansari et al. (2019): python -m benchmarks.supervised_paper [PATTERN ...]

Runs are named DATA/SYSTEM, and patterns such as 'fin/*' choose among them. Finished runs are not repeated.
"""

import time
from fractions import Fraction
from functools import cache
from itertools import islice
from pathlib import Path

from spacy_morphseg import train
from spacy_morphseg.backends.base import backend_class
from spacy_morphseg.data.lexicon import read_entries
from spacy_morphseg.data.schema import Entry, Parse
from spacy_morphseg.data.splits import Split, nested_sample, split_lexicon
from spacy_morphseg.data.word_lists import read_word_counts
from spacy_morphseg.evaluation import count_gold_words
from spacy_morphseg.metrics import score
from spacy_morphseg.text.folding import SEMI_SPACE

from . import peers
from .common import DATA, RESULTS, table, timed
from .runs import Runs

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
WEIGHTED = ["lstm", "bilstm", "svm-poly3", "knn-30", "forest-100", "logistic", "crfsuite", "lattice"]
SHARES = {
    f"fas-{a}of{b}": Fraction(a, b)
    for a, b in [(1, 64), (1, 32), (1, 16), (1, 8), (1, 4), (3, 8), (1, 2), (3, 4)]
}
SYSTEMS = {
    "fas": [*MAIN, *SHAPES],
    "fin": MAIN,
    "ces": MAIN,
    "fas-new-roots": ["bilstm", "seq2seq", "bilstm-attention", "logistic", "crfsuite", "lattice"],
    "fas-no-semi-space": STUDIED,
    **dict.fromkeys(SHARES, STUDIED),
}
MEASURES = ["boundary_precision", "boundary_recall", "boundary_f", "word_accuracy", "character_accuracy"]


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


RUNS = Runs(FOLDER, [f"{data}/{system}" for data, systems in SYSTEMS.items() for system in systems], measure)


@cache
def published():
    """The paper's figures for the runs that it has: boundary F, word and character accuracy."""
    lines = Path(__file__).with_suffix(".tsv").read_text("utf-8").splitlines()
    return {name: figures for name, *figures in (line.split("\t") for line in lines if line[0] != "#")}


def cells(scores, measures):
    return [f"{scores[measure]:.2f}" if scores else "" for measure in measures]


def print_table(title, data, systems, weighted=False):
    rows = []
    for system in systems:
        if scores := RUNS.result(f"{data}/{system}"):
            ours = cells(scores["weighted"] if weighted else scores, MEASURES)
            theirs = published().get(f"{data}{'-weighted' * weighted}/{system}", [])
            rows.append([system, *ours, " / ".join(theirs), "" if weighted else scores["seconds"]])
    header = ["System", "P", "R", "F", "Words", "Letters", "Paper: F / words / letters", "Training (s)"]
    filled = [column for column in zip(header, *rows, strict=True) if any(cell != "" for cell in column[1:])]
    if filled:
        header, *rows = zip(*filled, strict=True)
        print(f"## {title}\n\n{table(header, rows)}\n")


def print_tables():
    print_table("Persian", "fas", MAIN)
    print_table("Finnish", "fin", MAIN)
    print_table("Czech", "ces", MAIN)
    print_table("Units and dropout", "fas", SHAPES)
    print_table("Weighted by frequency", "fas", WEIGHTED, weighted=True)
    print_table("Without the semi-space", "fas-no-semi-space", STUDIED)
    print_table("New roots", "fas-new-roots", SYSTEMS["fas-new-roots"])
    rows = []
    for data, share in {**SHARES, "fas": 1}.items():
        results = (RUNS.result(f"{data}/{system}") for system in STUDIED)
        rows.append([share, *(" / ".join(cells(one, ["boundary_f", "word_accuracy"])) for one in results)])
    print(f"## Training size: F / words\n\n{table(['Share', *STUDIED], rows)}")


if __name__ == "__main__":
    RUNS.main(__doc__, print_tables)
