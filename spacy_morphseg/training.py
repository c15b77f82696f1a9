"""train(): from what the user has to a Segmenter, with any backend."""

import inspect
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

from .backends.base import DEFAULT_SUPERVISED, DEFAULT_UNSUPERVISED, Backend, TrainingData, backend_class
from .backends.options import make_options, stored_options
from .data.schema import Entry, Parse
from .errors import MorphsegError, unknown_name
from .evaluation import evaluate
from .garbage import collection_paused
from .labeling.labeler import Labeler
from .model.examples import backend_examples, clean_word_counts, labeler_examples
from .model.lookup import Lookup
from .model.material import HOW_TO_GIVE, Material, segmented_entries
from .model.parts import Card, Model
from .segmenter import Segmenter, as_segmenter
from .text.alphabet import Alphabet

# Without a lexicon, types are learnt from the model's own cuts of this many frequent words.
_SELF_LABELLED_WORDS = 30_000


def train(
    lexicon: Any = None,
    *,
    backend: str | None = None,
    dev: Any = None,
    words: Any = None,
    text: Any = None,
    vectors: Any = None,
    base: Any = None,
    language: str | None = None,
    letters: str = "",
    seed: int = 0,
    encoding: str = "utf-8",
    **options: Any,
) -> Segmenter:
    """Train a model. The backend is `lattice` with a lexicon, and `affix-hmm` without.

    lexicon, dev: segmented words, as a path, a Dataset or a mapping from word to morphs.
    words: a raw word list, as a path, "wordfreq:LANG", an iterable or a mapping to counts.
    text: raw text to count words in, as a path or an iterable of strings.
    vectors: a path, gensim KeyedVectors or a spaCy Vocab.
    base: a Segmenter, or the name of one, to fine-tune.
    language: a code such as "tr". It decides case folding.
    letters: punctuation or digits that this language uses as letters.
    options: the backend's own.
    """
    _check_settings(language, letters, seed)
    start = None
    if base is not None:
        start = as_segmenter(base).model
        if backend not in (None, start.backend_name):
            raise MorphsegError(f"The base model's backend is {start.backend_name}, not {backend}.")
        backend, language, options = start.backend_name, start.alphabet.language, start.options | options
    if language is None and isinstance(words, str) and words.startswith("wordfreq:"):
        language = words.partition(":")[2]
    name = backend or (DEFAULT_UNSUPERVISED if lexicon is None else DEFAULT_SUPERVISED)
    kind, material = backend_class(name), Material(lexicon, words, text, vectors, base)
    settings, supervised = _make_settings(kind, options), "lexicon" in kind.needs
    material.check(name, kind)

    entries, dev_entries = segmented_entries(lexicon, encoding), segmented_entries(dev, encoding)
    counts, word_vectors = material.read_raw(kind, language, letters, seed, encoding)
    if not counts and not supervised:
        counts = {entry.word: entry.frequency or 1 for entry in entries}
    with collection_paused():
        spellings = [entry.word for entry in entries] + ([] if supervised else list(counts))
        analyses = (parse.morphs for entry in entries for parse in entry.parses)
        alphabet = Alphabet.learn(spellings, analyses, language, letters)
        alphabet = alphabet if start is None else start.alphabet.extended(alphabet)
        data = TrainingData(
            backend_examples(entries, alphabet),
            backend_examples(dev_entries, alphabet),
            clean_word_counts(counts, alphabet),
            word_vectors,
            None if start is None else start.backend,
            alphabet.separators,
            language,
            seed,
        )
    if not (len(data.lexicon.words) if supervised else data.word_counts):
        wanted = HOW_TO_GIVE["lexicon" if supervised else "words"]
        raise MorphsegError(f"There are no words to learn from. Give {wanted}.")

    fitted, nothing = kind.fit(data, settings), Lookup.of([], alphabet)
    card = Card(data=material.describe(len(entries), len(data.word_counts)))
    model = Model(
        name, stored_options(settings), fitted, alphabet, Labeler.fit([], {}, seed), nothing, nothing, card
    )
    if start is not None:
        model = replace(model, labeler=start.labeler, lexicon=start.lexicon, overrides=start.overrides)
    with collection_paused():
        model = replace(model, lexicon=model.lexicon.updated(Lookup.of(entries, alphabet)))
        labelled = any(parse.forms or parse.types for entry in entries for parse in entry.parses)
        if start is None or labelled:
            examples = entries if supervised or labelled else _own_analyses(model, data.word_counts)
            labeler = Labeler.fit(labeler_examples(examples, alphabet), data.word_counts, seed)
            model = replace(model, labeler=labeler)
    if dev_entries:
        card.scores["dev"] = evaluate(Segmenter(model, cache_size=0), dev_entries)
    return Segmenter(model)


def _check_settings(language: object, letters: object, seed: object) -> None:
    if not isinstance(language, str | None) or not isinstance(letters, str):
        raise MorphsegError("language and letters must be strings, as in language='tr', letters=\"':\".")
    if any(map(str.isspace, letters)):
        raise MorphsegError("White space cannot be a letter. Write letters= without spaces.")
    if not isinstance(seed, int) or not 0 <= seed < 2**32:
        raise MorphsegError(f"seed must be a whole number from 0 to 2**32 - 1, not {seed!r}.")


def _make_settings(kind: type[Backend], options: Mapping[str, Any]) -> Any:
    """A misspelt keyword may be meant for `train` as well as for the backend."""
    known = [*kind.Options.__dataclass_fields__, *inspect.getfullargspec(train).kwonlyargs]
    for name in options.keys() - known:
        raise unknown_name("option", name, known)
    return make_options(kind, options)


def _own_analyses(model: Model, word_counts: Mapping[str, float]) -> Sequence[Entry]:
    words = list(islice(word_counts, _SELF_LABELLED_WORDS))
    analyses = Segmenter(model, cache_size=0).segment(words)
    return [Entry(word, (Parse(morphs),)) for word, morphs in zip(words, analyses, strict=True)]
