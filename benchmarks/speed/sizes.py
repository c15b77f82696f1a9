"""Every interface and every backend, from one word to a million."""

import time
from itertools import islice

import datasets
import spacy

from spacy_morphseg import BatchSegmenter, Segmenter, evaluate, load_lexicon, train
from spacy_morphseg.backends.base import BACKENDS, DEFAULT_SUPERVISED, DEFAULT_UNSUPERVISED, backend_class
from spacy_morphseg.data.vectors import train_vectors
from spacy_morphseg.data.word_lists import count_words

from ..common import table, timed
from ..peers import CrfSuite, Morfessor, SentencePiece
from .inputs import SCRATCH, best_time, duration, frequent_words, lexicon, morfessor, turkish_lines
from .processes import wall_time

SIZES = (1, 1000, 1_000_000)


def interfaces():
    """Running Turkish text, from a cold cache."""
    datasets.disable_progress_bars()
    words = frequent_words("tr", 50_000)
    train(lexicon("tur"), language="tr").save_pretrained(SCRATCH / "lattice")
    rows = []
    for backend, model in ("lattice", str(SCRATCH / "lattice")), ("affix-hmm", "tr"):
        columns = [_interface_times(model, turkish_lines(size)) for size in SIZES]
        rows += [(f"`{backend}`", name, *(duration(times[name]) for times in columns)) for name in columns[0]]
        rows.append(
            (f"`{backend}`", "loading", duration(best_time(Segmenter.from_pretrained, model)), "", "")
        )
    peers = {
        "CRFsuite": CrfSuite(lexicon("tur")),
        "Morfessor": morfessor("tr")[0],
        "SentencePiece": SentencePiece(words),
    }
    for name, peer in peers.items():
        times = (best_time(peer.segment, " ".join(turkish_lines(size)).split()) for size in SIZES)
        rows.append((name, "", *map(duration, times)))
    return table(["Model", "Interface", *(f"{size:,}" for size in SIZES)], rows)


def _interface_times(model, lines):
    loaded = Segmenter.from_pretrained(model)
    size = sum(len(line.split()) for line in lines)
    tokens = [token for line in lines for token in loaded.tokenize(line) if not token.isspace()][:size]
    nlp = spacy.blank("tr")
    docs = list(nlp.tokenizer.pipe(lines))
    nlp.add_pipe("morphseg", config={"model": model})
    nlp("a")  # loads the model
    dataset, mapper = datasets.Dataset.from_dict({"text": lines}), BatchSegmenter(loaded)
    mapper({"text": ["a"]})
    gold = _write_lexicon(loaded, size)
    times = {
        "`segment`": best_time(lambda: Segmenter(loaded.model).segment(tokens)),
        "`analyze`": best_time(lambda: Segmenter(loaded.model).analyze(tokens)),
        "component": best_time(list, nlp.get_pipe("morphseg").pipe(docs), repeats=1),
        "`Dataset.map`": best_time(dataset.map, mapper, batched=True, repeats=1),
        "`load_lexicon`": best_time(load_lexicon, gold),
        "`evaluate`": best_time(lambda: evaluate(Segmenter(loaded.model), gold)),
    }
    text = "\n".join(lines).encode()
    for format in "text", "tsv", "jsonl", "conllu":
        times[f"CLI, {format}"] = wall_time(
            "morphseg", "segment", "-m", model, "--format", format, stdin=text, repeats=1
        )
    return times


def _generated_lexicon(segmenter, size):
    """Different words: frequent ones as the model cuts them, then the same with a further ending."""
    analyses = segmenter.segment(
        word for word in frequent_words("tr", min(2 * size + 9, 60_000)) if word.isalpha()
    )
    endings = [(), *((consonant + vowel,) for consonant in "qwx" for vowel in "aeıioöuü")]
    generated = (morphs + ending for ending in endings for morphs in analyses)
    return {"".join(morphs): morphs for morphs in islice(generated, size)}


def _write_lexicon(segmenter, size):
    rows = (f"{word}\t{' '.join(morphs)}\n" for word, morphs in _generated_lexicon(segmenter, size).items())
    (SCRATCH / "gold.tsv").write_text("word\tmorphs\n" + "".join(rows), "utf-8")
    return SCRATCH / "gold.tsv"


def backends():
    """Each trains on 1,000 Turkish words, gold or frequent, and segments different words."""
    gold, lines = lexicon("tur"), turkish_lines(300_000)
    vectors = train_vectors(lines, language="tr", seed=0, encoding="utf-8")
    words = list(count_words(lines))[:1000]
    largest = _generated_lexicon(Segmenter.from_pretrained("tr"), SIZES[-1])
    unseen = list(largest)
    rows = []

    def add_row(name, make, scales):
        system, seconds = timed(make, clock=time.process_time)
        if seconds < 6:  # the first run also imports libraries and loads kernels
            seconds = min(seconds, best_time(make, repeats=1))
        system = Segmenter(system.model, cache_size=0) if isinstance(system, Segmenter) else system
        system.segment(unseen[:10])
        sizes = [1, 1000, 10_000, SIZES[-1]][: 3 + scales]
        times = [duration(best_time(system.segment, unseen[-size:])) for size in sizes]
        rows.append((name, duration(seconds), *times, *[""] * (4 - len(times))))

    for name in BACKENDS:
        needs = backend_class(name).needs
        sources = {"lexicon": gold} if "lexicon" in needs else {"words": words}
        sources |= {"vectors": vectors} if "vectors" in needs else {}
        scales = name in (DEFAULT_SUPERVISED, DEFAULT_UNSUPERVISED)
        add_row(
            f"`{name}`",
            lambda name=name, sources=sources: train(backend=name, language="tr", **sources),
            scales,
        )
    add_row("CRFsuite", lambda: CrfSuite(gold), False)
    add_row("Morfessor", lambda: Morfessor(words), False)
    add_row("SentencePiece", lambda: SentencePiece(words), True)
    million = [duration(best_time(train, largest)), duration(best_time(train, words=unseen))]
    return "\n\n".join(
        [
            table(["Backend", "Training on 1,000", "Segmenting 1", "1,000", "10,000", "1,000,000"], rows),
            table(["Training on 1,000,000 words", "`lattice`", "`affix-hmm`"], [("", *million)]),
        ]
    )
