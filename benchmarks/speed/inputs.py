"""The words, the text and the clock of the speed tables."""

import gc
import lzma
import pickle
import time
from functools import cache

import wordfreq

from spacy_morphseg.data.lexicon import read_entries

from ..common import DATA, RESULTS, timed
from ..peers import Morfessor

SCRATCH = RESULTS / "speed"
SCRATCH.mkdir(parents=True, exist_ok=True)


def best_time(function, *arguments, repeats=5, **keywords):
    """The least CPU time of some runs. They stop once three seconds have passed."""
    times = []
    gc.collect()
    while len(times) < repeats and sum(times) < 3:
        times.append(timed(function, *arguments, clock=time.process_time, **keywords)[1])
    return min(times)


def duration(seconds):
    return f"{seconds:,.1f} s" if seconds >= 1 else f"{1000 * seconds:.3g} ms"


def lexicon(name):
    return {
        entry.word: entry.parses[0].morphs for entry in read_entries(DATA / "lexicons" / name / "train.tsv")
    }


def frequent_words(language, count):
    return wordfreq.top_n_list(language, count)


def english_sentences():
    rows = (DATA / "sentences" / "eng" / "train.tsv").read_text("utf-8").splitlines()
    return [row.partition("\t")[0] for row in rows]


@cache
def turkish_file():
    path = SCRATCH / "tur-news.txt"
    if not path.exists():
        path.write_bytes(lzma.decompress((DATA / "text" / "tur-news.txt.xz").read_bytes()))
    return path


def turkish_lines(token_count):
    """The first lines of the news, with this many tokens between white space."""
    lines = []
    with turkish_file().open(encoding="utf-8") as file:
        while token_count:
            tokens = next(file).split()[:token_count]
            lines.append(" ".join(tokens))
            token_count -= len(tokens)
    return lines


def morfessor(language):
    """Morfessor trained on 10,000 frequent words, and its model file. More words hardly slow it."""
    path = SCRATCH / f"morfessor-{language}.bin"
    if not path.exists():
        path.write_bytes(pickle.dumps(Morfessor(frequent_words(language, 10_000)).model))
    peer = Morfessor.__new__(Morfessor)
    peer.model = pickle.loads(path.read_bytes())
    return peer, path
