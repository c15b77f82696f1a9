"""Redo the tables of Üstün and Can: python -m benchmarks.unsupervised_paper [PATTERN ...]

Runs are named LANGUAGE/WORDS/SYSTEM, and patterns such as 'tur/10K/*' choose among them. The English, German
and Finnish vectors are those of spaCy's lg pipelines: install them, or name their folder in MORPHSEG_VECTORS.
"""

import os
import sys
import time
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from gensim.models import KeyedVectors

from spacy_morphseg import Segmenter, train
from spacy_morphseg.data.lexicon import read_entries
from spacy_morphseg.data.vectors import Vectors, load_vectors, train_vectors
from spacy_morphseg.files import replacing
from spacy_morphseg.metrics import score
from spacy_morphseg.word_pairs import score_word_pairs

from . import peers
from .common import DATA, RESULTS, table, timed
from .runs import Runs

FOLDER = RESULTS / "unsupervised"
LANGUAGES = {"tur": "tr", "eng": "en", "deu": "de", "fin": "fi"}
PIPELINES = {"eng": "en_core_web_lg", "deu": "de_core_news_lg", "fin": "fi_core_news_lg"}
# The German gold has no umlauts, and Morpho Challenge writes the Turkish letters as capitals.
NO_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ß": "ss"})
TURKISH_LETTERS = str.maketrans("CGIOSU", "çğıöşü")
# The comparisons of vectors make do with two passes over the text.
TRAINED = {
    "word2vec-100": {},
    **{f"short-word2vec-{size}": {"dimensions": size, "epochs": 2} for size in (50, 100, 200)},
    "short-fasttext-50": {"dimensions": 50, "epochs": 2, "subwords": True},
}

ORDERS = {"unigram": 1, "bigram": 2}
SEMANTIC = {
    "semantic-baseline": {"backend": "semantic-baseline"},
    **{
        f"mle-{name}{again}": {"backend": "mle", "order": order, "iterations": iterations}
        for name, order in ORDERS.items()
        for again, iterations in [("", 1), ("-twice", 2)]
    },
    **{f"map-{name}": {"backend": "map", "order": order} for name, order in ORDERS.items()},
}
MAIN = {
    "frequent-suffix": {"backend": "frequent-suffix", "vectors": None},
    **SEMANTIC,
    "affix-hmm": {"vectors": None},
    "affix-hmm-vectors": {},
}
# Each study varies one keyword, for some systems, on 10K Turkish words.
STUDIES = {
    "threshold": ((0.15, 0.25, 0.35, 0.45), ["semantic-baseline", "mle-bigram"]),
    "centre": ((True, False), ["semantic-baseline", "mle-bigram", "map-bigram"]),
    "exponent": ((0, 0.25, 0.5, 0.75, 1, 1.25), ["map-unigram", "map-bigram"]),
    "iterations": ((50, 500, 5000), ["map-unigram", "map-bigram"]),
    "vectors": (list(TRAINED), ["semantic-baseline", "mle-bigram", "map-unigram", "map-bigram"]),
}
SPOILT = ("random", "pruned")
OURS = {
    **MAIN,
    **{f"affix-hmm-{kind}": {"vectors": kind} for kind in (*SPOILT, "short-fasttext-50")},
    **{
        f"{system}-{keyword}={value}": {**MAIN[system], keyword: value}
        for keyword, (values, systems) in STUDIES.items()
        for value in values
        for system in systems
    },
}


class FlatCat(peers.Morfessor):
    """Morfessor FlatCat, which starts from Baseline's morphs, at the paper's perplexity threshold."""

    def __init__(self, words):
        import flatcat

        flatcat.utils.show_progress_bar = False
        super().__init__(words)
        segmentations = [(count, morphs) for count, _, morphs in self.model.get_segmentations()]
        self.model = flatcat.FlatcatModel(flatcat.MorphUsageProperties(ppl_threshold=10))
        self.model.add_corpus_data(segmentations)
        self.model.initialize_hmm()
        self.model.train_batch()


PEERS = {"morfessor": peers.Morfessor, "flatcat": FlatCat}
PAPER = [f"{language}/{size}" for language in ("tur", "eng", "deu") for size in ("10K", "50K")]
DEFAULTS = ["morfessor", "affix-hmm", "affix-hmm-vectors", *(f"affix-hmm-{kind}" for kind in SPOILT)]
SIZES = ["0.3K", "1K", "10K", "50K"]
NAMES = [
    *(f"{data}/{system}" for data in PAPER for system in [*MAIN, *PEERS]),
    *(f"{language}/50K/{system}" for language in LANGUAGES for system in DEFAULTS),
    *(f"{language}/{size}/{system}" for language in LANGUAGES for size in SIZES for system in DEFAULTS[:3]),
    "tur/50K/affix-hmm-short-fasttext-50",
    *(f"tur/10K/{system}" for system in OURS if "=" in system),
]


@cache
def word_list(language):
    return (DATA / "words" / f"{language}.txt").read_text("utf-8").split()


@cache
def gold(language, *parts):
    paths = [DATA / "lexicons" / language / f"{part}.tsv" for part in parts]
    return {entry.word: [parse.morphs for parse in entry.parses] for entry in read_entries(paths)}


@cache
def labels(language):
    name = f"goldstd_combined.labels.{language.replace('deu', 'ger')}"
    entries = read_entries(DATA / "as-published" / "morpho-challenge" / name, encoding="latin-1")
    letters = TURKISH_LETTERS if language == "tur" else {}
    return {entry.word.translate(letters): [parse.morphemes for parse in entry.parses] for entry in entries}


@lru_cache(2)
def vectors_of(language, kind):
    if kind in SPOILT:
        return spoilt(vectors_of(language, "usual").covering(word_list(language)), kind)
    if language == "tur":
        return turkish_vectors("word2vec-100" if kind == "usual" else kind)
    vectors = load_vectors(Path(os.environ.get("MORPHSEG_VECTORS", ""), PIPELINES[language]))
    if language == "deu":
        rows = {word.translate(NO_UMLAUTS): row for word, row in reversed(vectors.rows.items())}
        return Vectors(dict(reversed(rows.items())), vectors.table)
    return vectors


def turkish_vectors(kind):
    path = FOLDER / f"tur-{kind}.bin"
    if not path.exists():
        trained = train_vectors(DATA / "text" / "tur-news.txt.xz", language="tr", **TRAINED[kind])
        trained = trained.covering(word_list("tur"))
        keyed = KeyedVectors(trained.table.shape[1])
        keyed.add_vectors(trained.words, trained.table[list(trained.rows.values())])
        with replacing(path) as temporary:
            keyed.save_word2vec_format(str(temporary), binary=True)
    return load_vectors(path, "tr")


def spoilt(vectors, kind, kept=5000):
    """Noise; or as spaCy prunes, with each rarer word on the row of the nearest frequent one."""
    if kind == "random":
        return Vectors(vectors.rows, np.random.default_rng(0).normal(size=(len(vectors.table), 50)))
    rows = np.array(list(vectors.rows.values()))
    frequent = vectors.table[rows[:kept]]
    directions = frequent / np.maximum(np.linalg.norm(frequent, axis=1, keepdims=True), 1e-9)
    nearest = [(vectors.table[some] @ directions.T).argmax(axis=1) for some in np.array_split(rows, 100)]
    return Vectors(dict(zip(vectors.rows, np.concatenate(nearest).tolist(), strict=True)), frequent)


def fitted(language, words, system):
    """Something that segments, and the seconds that training took once the vectors were read."""
    if system in PEERS:
        return timed(PEERS[system], words, clock=time.process_time)
    options = {"vectors": "usual", **OURS[system], "language": LANGUAGES[language]}
    options["vectors"] = options["vectors"] and vectors_of(language, options["vectors"])
    segmenter, seconds = timed(train, words=words, clock=time.process_time, **options)
    return Segmenter(segmenter.model, cache_size=0), seconds


def measure(name):
    language, size, system = name.split("/")
    if system == "flatcat" and not find_spec("flatcat"):
        print(f"{name} needs: pip install Morfessor-FlatCat", file=sys.stderr)
        return None
    model, seconds = fitted(language, word_list(language)[: round(1000 * float(size[:-1]))], system)

    def scored(scorer, right):
        return scorer(right, dict(zip(right, model.segment(list(right)), strict=True)))

    scores = scored(score, gold(language, "train", "test")) | scored(score_word_pairs, labels(language))
    sample = word_list(language)[::5]
    speed = len(sample) / min(timed(model.segment, sample, clock=time.process_time)[1] for _ in range(3))
    test = scored(score, gold(language, "test"))["bpr_f"]
    return {**scores, "test_bpr_f": test, "seconds": round(seconds, 1), "words_per_second": round(speed)}


RUNS = Runs(FOLDER, list(dict.fromkeys(NAMES)), measure)


def cell(name, *measures):
    scores = RUNS.result(name)
    return " / ".join(f"{scores[measure]:,.1f}" for measure in measures if scores)


def print_table(title, corner, rows, columns, naming, *measures):
    lines = [
        [row, *(cell(naming.format(row=row, column=column), *measures) for column in columns)] for row in rows
    ]
    print(f"## {title}\n\n{table([corner, *columns], lines)}\n")


def print_tables():
    for title, measures in [
        ("Word-pair precision / recall", ["word_pair_precision", "word_pair_recall"]),
        ("Word-pair F", ["word_pair_f"]),
        ("BPR", ["bpr_f"]),
        ("Seconds of training / words a second", ["seconds", "words_per_second"]),
    ]:
        print_table(title, "System", [*MAIN, *PEERS], PAPER, "{column}/{row}", *measures)
    for keyword, (values, systems) in STUDIES.items():
        naming = f"tur/10K/{{column}}-{keyword}={{row}}"
        print_table("Turkish: word-pair F / BPR", keyword, values, systems, naming, "word_pair_f", "bpr_f")
    systems = [*DEFAULTS, "affix-hmm-short-fasttext-50"]
    print_table("BPR, all / test", "50K", systems, LANGUAGES, "{column}/50K/{row}", "bpr_f", "test_bpr_f")
    for system in DEFAULTS[:3]:
        print_table(f"BPR of {system}", "Words", SIZES, LANGUAGES, f"{{column}}/{{row}}/{system}", "bpr_f")


if __name__ == "__main__":
    RUNS.main(__doc__, print_tables)
