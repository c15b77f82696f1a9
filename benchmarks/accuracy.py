"""The lattice's accuracy, calibration and training time on test data, beside CRFsuite and the records.

python -m benchmarks.accuracy [DATA/SYSTEM ...]
"""

import time
from typing import NamedTuple

import numpy as np

from spacy_morphseg import train
from spacy_morphseg.data.lexicon import read_entries
from spacy_morphseg.data.word_lists import read_word_counts
from spacy_morphseg.evaluation import comparable
from spacy_morphseg.metrics import Tally, summarize, tally

from .common import DATA, RESULTS, table, timed
from .peers import CrfSuite
from .runs import Runs


class Task(NamedTuple):
    measure: str
    words: str
    record: str = ""
    language: str | None = None


TASKS = {
    "eng": Task("bpr_f", "wordfreq:en", "84.66 / 86.31"),
    "fin": Task("bpr_f", "wordfreq:fi", "85.05 / 88.38"),
    "tur": Task("bpr_f", "wordfreq:tr", "90.65 / 91.36", "tr"),
    "deu": Task("bpr_f", str(DATA / "words" / "deu.txt")),
    "sigmorphon-ces": Task("morph_f", "wordfreq:cs", "93.88"),
    "fas": Task("boundary_f", "wordfreq:fa", "90.53"),
    "fas-new-roots": Task("boundary_f", "wordfreq:fa"),
    "rus-typed": Task("word_accuracy", "wordfreq:ru"),
}
# Further rows of the accuracy table: the task, the measure, which words count, and the record.
MORE_ROWS = [("sigmorphon-ces", "morph_f", "unseen", "90.81"), ("fas", "word_accuracy", "all", "78.72")]
SYSTEMS = {"crfsuite": "CRFsuite", "lattice": "Lattice", "listed": "With a word list"}
MEASURES = {"bpr_f": "BPR", "morph_f": "morph F", "boundary_f": "boundary F", "word_accuracy": "words right"}
LIST_SIZE = 400_000
BINS = 10


def calibration_error(confidences, right):
    """The mean gap between confidence and accuracy, in points, over bins of equal width."""
    bins = np.minimum(confidences * BINS, BINS - 1).astype(int)
    return 100 * np.abs(np.bincount(bins, confidences - right)).sum() / len(bins)


def chance_error(confidences):
    """The calibration error that this few words show on average even if every confidence is exact."""
    draws = np.random.default_rng(0).random((200, len(confidences))) < confidences
    return np.mean([calibration_error(confidences, right) for right in draws])


def measure(name):
    data, system = name.split("/")
    task = TASKS[data]
    lexicon, test = (read_entries(DATA / "lexicons" / data / f"{part}.tsv") for part in ("train", "test"))
    words = [entry.word for entry in test]
    unseen = ~np.isin(words, [entry.word for entry in lexicon])
    if system == "crfsuite":
        morphs = {entry.word: entry.parses[0].morphs for entry in lexicon}
        model, seconds = timed(CrfSuite, morphs, clock=time.process_time)
        gold = {entry.word: [parse.morphs for parse in entry.parses] for entry in test}
        tallies, scores = tally(gold, dict(zip(words, model.segment(words), strict=True))), {}
    else:
        listed = dict(list(read_word_counts(task.words).items())[:LIST_SIZE]) if system == "listed" else None
        settings = {"words": listed, "language": task.language}
        train(
            lexicon[:50], words=[entry.word for entry in lexicon[:50]]
        )  # compiles the kernels, or loads them
        trained, seconds = timed(train, lexicon, **settings, clock=time.process_time)
        analyses = trained.analyze(words)
        tallies = tally(*comparable(test, analyses))
        # A word of the lexicon is looked up, so its confidence is not the model's.
        confidences = np.array([analysis.confidence for analysis in analyses])[unseen]
        right = Tally(*tallies.T).exact[unseen]
        scores = {"calibration": calibration_error(confidences, right), "chance": chance_error(confidences)}
    return scores | {
        "all": summarize(tallies),
        "unseen": summarize(tallies[unseen]),
        "seconds": round(seconds, 2),
    }


def print_tables():
    def cells(data, show, systems=SYSTEMS):
        results = (RUNS.result(f"{data}/{system}") for system in systems)
        return [show(result) if result else "" for result in results]

    def accuracy(data, measure, words, record):
        label = f"`{data}`, {MEASURES[measure]}" + (", unseen words" if words == "unseen" else "")
        return [label, record, *cells(data, lambda result: f"{result[words][measure]:.2f}")]

    def calibration(result):
        return f"{result['calibration']:.1f} ({result['chance']:.1f})"

    rows = [(data, task.measure, "all", task.record) for data, task in TASKS.items()] + MORE_ROWS
    rows.sort(key=lambda row: list(TASKS).index(row[0]))
    ours = list(SYSTEMS)[1:]
    print(
        table(["Data, measure", "Published", *SYSTEMS.values()], [accuracy(*row) for row in rows]),
        table(
            ["Calibration error (by chance)", *map(SYSTEMS.get, ours)],
            [[f"`{data}`", *cells(data, calibration, ours)] for data in TASKS],
        ),
        table(
            ["Training, CPU seconds", *SYSTEMS.values()],
            [[f"`{data}`", *cells(data, lambda result: result["seconds"])] for data in TASKS],
        ),
        sep="\n\n",
    )


RUNS = Runs(RESULTS / "accuracy", [f"{data}/{system}" for data in TASKS for system in SYSTEMS], measure)

if __name__ == "__main__":
    RUNS.main(__doc__, print_tables)
