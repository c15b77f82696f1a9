"""The Python API and the spaCy component, beside the peers."""

import time

import numpy as np
import spacy

from spacy_morphseg import Segmenter, train

from ..common import table, timed
from ..peers import CrfSuite, SentencePiece
from .inputs import best_time, duration, english_sentences, frequent_words, lexicon, morfessor, turkish_lines


def against_peers():
    czech, small = lexicon("sigmorphon-ces"), lexicon("fin")
    word_list = frequent_words("fi", 400_000)
    train(small, words=word_list[:1000]).analyze(["kissa"])  # loads the kernels
    crfsuite, crfsuite_seconds = timed(CrfSuite, czech, clock=time.process_time)
    trainings = [
        ("36K Czech words", best_time(train, czech), crfsuite_seconds),
        ("1,000 Finnish words", best_time(train, small), best_time(CrfSuite, small)),
        (
            "The same, with a list of 400K",
            best_time(train, small, words=word_list),
            best_time(CrfSuite, small),
        ),
    ]
    training_rows = [
        (name, duration(ours), duration(theirs), f"{theirs / ours:.2f}×") for name, ours, theirs in trainings
    ]

    models = {
        "cs": {
            "`lattice`, lexicon only": train(czech),
            "`lattice` with a word list": train(czech, words="wordfreq:cs"),
            "`affix-hmm`": train(words=frequent_words("cs", 50_000)),
        },
        "en": {"bundled `en`": Segmenter.from_pretrained("en")},
    }
    rows = []
    for language, segmenters in models.items():
        words = frequent_words(language, 100_000)
        tagger = crfsuite if language == "cs" else CrfSuite(lexicon("eng"))
        peers = {
            "CRFsuite": tagger,
            "Morfessor": morfessor(language)[0],
            "SentencePiece": SentencePiece(words),
        }
        systems = {name: Segmenter(one.model, cache_size=0) for name, one in segmenters.items()} | peers
        # The systems take turns, as a machine's speed drifts.
        rounds = [[best_time(one.segment, words, repeats=1) for one in systems.values()] for _ in range(3)]
        speeds = dict(zip(systems, len(words) / np.min(rounds, axis=0), strict=True))
        rows += [
            (language, name, f"{speed:,.0f}", *(f"{speed / speeds[peer]:.1f}×" for peer in peers))
            for name, speed in speeds.items()
        ]
    return "\n\n".join(
        [
            table(["100K words", "System", "Words/s", *(f"Against {peer}" for peer in peers)], rows),
            table(["Training on", "`lattice`", "CRFsuite", "Speed ratio"], training_rows),
        ]
    )


def component():
    rows = []
    for language, texts in ("en", english_sentences()), ("tr", turkish_lines(870_000)):
        size = sum(map(len, spacy.blank(language).pipe(texts)))
        best = np.min([_pipeline_times(language, texts) for _ in range(2)], axis=0)
        rows += [
            (
                language,
                f"{size:,}",
                state,
                duration(tokenizing),
                duration(segmenting),
                f"{segmenting / tokenizing:.2f}",
            )
            for state, (tokenizing, segmenting) in zip(["cold", "warm"], best, strict=True)
        ]
    return table(["Language", "Tokens", "Caches", "Blank tokenizer", "Component", "Time ratio"], rows)


def _pipeline_times(language, texts):
    """The tokenizer's time and the component's, on a first and a second pass."""
    nlp = spacy.blank(language)
    segmenter = nlp.add_pipe("morphseg")
    nlp("Loads the model, and its kernels.")
    times = []
    for _ in range(2):
        docs = []
        tokenizing = best_time(docs.extend, nlp.tokenizer.pipe(texts), repeats=1)
        times.append((tokenizing, best_time(list, segmenter.pipe(docs), repeats=1)))
    return times
