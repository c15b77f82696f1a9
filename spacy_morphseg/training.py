"""train(): from what the user has to a Segmenter, with any backend."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .backends.base import DEFAULT_SUPERVISED, DEFAULT_UNSUPERVISED, Backend, TrainingData, backend_class
from .backends.options import make_options, stored_options
from .data.lexicon import is_label_lexicon, read_entries
from .data.schema import Entry, Parse
from .data.word_lists import count_words, read_word_counts
from .errors import MorphsegError, unknown_name
from .evaluation import evaluate
from .labeling.labeler import Labeler
from .model.examples import backend_examples, clean_word_counts, labeler_examples
from .model.lookup import Lookup
from .model.parts import Card, Model
from .segmenter import Segmenter
from .text.alphabet import Alphabet

if TYPE_CHECKING:
    from .data.vectors import Vectors

# Without a lexicon, types are learnt from the model's own cuts of this many frequent words.
_SELF_LABELLED_WORDS = 30_000

_HOW_TO_GIVE = {
    "lexicon": "a lexicon of segmented words",
    "words": "words= or text= (--words, --text)",
    "vectors": "vectors= or, to train some, text= (--vectors, --text)",
}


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
    start = (
        None
        if base is None
        else (base if isinstance(base, Segmenter) else Segmenter.from_pretrained(base)).model
    )
    if start is not None:
        if backend not in (None, start.backend_name):
            raise MorphsegError(f"The base model's backend is {start.backend_name}, not {backend}.")
        backend, language = start.backend_name, start.alphabet.language
        options = {**start.options, **options}
    if language is None and isinstance(words, str) and words.startswith("wordfreq:"):
        language = words.partition(":")[2]
    name = backend or (DEFAULT_UNSUPERVISED if lexicon is None else DEFAULT_SUPERVISED)
    kind = backend_class(name)
    settings = _make_settings(kind, options)
    sources = {"lexicon": lexicon, "words": words, "text": text, "vectors": vectors, "base": base}
    _check_sources(name, kind, {source for source, value in sources.items() if value is not None})

    entries = [] if lexicon is None else _segmented_entries(lexicon, encoding)
    dev_entries = [] if dev is None else _segmented_entries(dev, encoding)
    counts, word_vectors = _read_raw_sources(kind, words, text, vectors, language, seed, encoding)
    supervised = "lexicon" in kind.needs
    if not counts and not supervised:
        counts = {entry.word: entry.frequency or 1 for entry in entries}

    spellings = [entry.word for entry in entries] + ([] if supervised else list(counts))
    analyses = (parse.morphs for entry in entries for parse in entry.parses)
    alphabet = Alphabet.learn(spellings, analyses, language, letters)
    if start is not None:
        alphabet = start.alphabet.extended(alphabet)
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
        raise MorphsegError(
            f"There are no words to learn from. Give {_HOW_TO_GIVE['lexicon' if supervised else 'words']}."
        )

    fitted = kind.fit(data, settings)
    nothing = Lookup.of([], alphabet)
    card = Card(data=_describe_sources(sources, len(entries), len(data.word_counts)))
    labeler = Labeler.fit([], {}, seed) if start is None else start.labeler
    model = Model(name, stored_options(settings), fitted, alphabet, labeler, nothing, nothing, card)
    model = replace(model, lexicon=Lookup.of(entries, alphabet))
    if start is not None:
        model = replace(model, lexicon=start.lexicon.updated(model.lexicon), overrides=start.overrides)
    labelled = any(parse.forms or parse.types for entry in entries for parse in entry.parses)
    if start is None or labelled:
        examples = entries if supervised or labelled else _own_analyses(model, data.word_counts)
        model = replace(
            model, labeler=Labeler.fit(labeler_examples(examples, alphabet), data.word_counts, seed)
        )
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
    known = [*kind.Options.__dataclass_fields__, *train.__kwdefaults__]
    for name in options.keys() - known:
        raise unknown_name("option", name, known)
    return make_options(kind, options)


def _check_sources(name: str, kind: type[Backend], given: set[str]) -> None:
    # Any backend looks a lexicon's words up, and a lexicon or vectors can stand in for a word list.
    usable = kind.needs | kind.accepts | {"lexicon"}
    for source in sorted(given):
        if ("words" if source == "text" else source) not in usable:
            raise MorphsegError(f"The {name} backend makes no use of {source}=. Leave it out.")
    stand_ins = {"words": {"words", "text", "vectors", "lexicon"}, "vectors": {"vectors", "text"}}
    for need in sorted(kind.needs):
        if not given & stand_ins.get(need, {need}):
            also = "" if given else f", or train on {_HOW_TO_GIVE['lexicon']}"
            raise MorphsegError(f"The {name} backend needs {_HOW_TO_GIVE[need]}{also}.")


def _segmented_entries(lexicon: Any, encoding: str) -> list[Entry]:
    entries = read_entries(lexicon, encoding=encoding)
    if is_label_lexicon(entries):
        raise MorphsegError("A file of labels says nowhere where to cut. Use the segmentation file instead.")
    return entries


def _read_raw_sources(
    kind: type[Backend], words: Any, text: Any, vectors: Any, language: str | None, seed: int, encoding: str
) -> "tuple[dict[str, float], Vectors | None]":
    counts = {} if words is None else read_word_counts(words, encoding=encoding)
    word_vectors = None
    if vectors is not None:
        from .data.vectors import load_vectors

        word_vectors = load_vectors(vectors, language)
    elif text is not None and (kind.trains_vectors or "vectors" in kind.needs):
        from .data.vectors import train_vectors

        text = list(text) if isinstance(text, Iterator) else text  # it is read more than once
        word_vectors = train_vectors(text, language=language, seed=seed, encoding=encoding)
    if text is not None and (words is None or word_vectors is None or vectors is not None):
        counts = _merged(counts, count_words(text, encoding=encoding))
    if not counts and word_vectors is not None:
        counts = dict.fromkeys(word_vectors.words, 1.0)
    return counts, word_vectors


def _merged(first: Mapping[str, float], second: Mapping[str, float]) -> dict[str, float]:
    """Two word lists as one, in which each has the same weight."""
    if not first:
        return dict(second)
    scale = sum(second.values()) / (sum(first.values()) or 1)
    return {word: first.get(word, 0) * scale + second.get(word, 0) for word in {**first, **second}}


def _own_analyses(model: Model, word_counts: Mapping[str, float]) -> Sequence[Entry]:
    words = list(islice(word_counts, _SELF_LABELLED_WORDS))
    analyses = Segmenter(model, cache_size=0).segment(words)
    return [Entry(word, (Parse(morphs),)) for word, morphs in zip(words, analyses, strict=True)]


def _describe_sources(sources: Mapping[str, Any], lexicon_size: int, list_size: int) -> str:
    """What a model was trained on. Only a file's name is kept, as its path may be private."""

    def named(*kinds: str) -> str:
        names = [Path(sources[kind]).name for kind in kinds if isinstance(sources[kind], str | os.PathLike)]
        return f" ({', '.join(names)})" if names else ""

    descriptions = [
        lexicon_size and f"{lexicon_size:,} segmented words{named('lexicon')}",
        list_size and f"{list_size:,} raw words{named('words', 'text')}",
        sources["vectors"] is not None and f"word vectors{named('vectors')}",
        sources["base"] is not None and f"an earlier model{named('base')}",
    ]
    return "; ".join(description for description in descriptions if isinstance(description, str))
