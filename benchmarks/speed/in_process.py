"""The Python API and the spaCy component, beside the peers."""

import time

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
        speeds = {
            name: len(words) / best_time(one.segment, words, repeats=5) for name, one in systems.items()
        }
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
        nlp = spacy.blank(language)
        segmenter = nlp.add_pipe("morphseg")
        nlp("Loading")
        for state in "cold", "warm":
            docs, tokenizing = timed(list, nlp.tokenizer.pipe(texts), clock=time.process_time)
            _, segmenting = timed(list, segmenter.pipe(docs), clock=time.process_time)
            size = f"{sum(map(len, docs)):,}"
            ratio = f"{segmenting / tokenizing:.2f}"
            rows.append((language, size, state, duration(tokenizing), duration(segmenting), ratio))
    return table(["Language", "Tokens", "Caches", "Blank tokenizer", "Component", "Time ratio"], rows)
