"""Gold morphs in Docs, and the component's scores on them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from spacy.tokens import Doc, DocBin, Token
from spacy.training import Example
from spacy.vocab import Vocab

from ..analysis import Analysis
from ..data.schema import Entry, Parse
from ..evaluation import score_analyses
from ..files import PathLike, replacing
from ..text.folding import is_separator
from .extensions import analysis_of, key_of, store_records

_PARSES = "morph_gold"


def write_docbin(entries: Sequence[Entry], path: PathLike, language: str | None = None) -> None:
    """A Doc for each word, for `spacy evaluate`. `token._.morphs` is its first analysis."""
    docs, vocab = DocBin(attrs=["ORTH"], store_user_data=True), Vocab()
    for entry in entries:
        doc, first = Doc(vocab, [entry.word], [False]), entry.parses[0]
        store_records(doc, [(first.morphs, first.types, first.forms or first.morphs, None, first.tags)])
        doc.user_data[key_of(doc[0], _PARSES)] = [tuple(parse) for parse in entry.parses]
        docs.add(doc)
    with replacing(path) as temporary:
        docs.to_disk(temporary)


def score_examples(examples: Iterable[Example], **_: Any) -> dict[str, float | None]:
    """The scores of `evaluate` over the tokens that have gold, from 0 to 1 as is spaCy's way."""
    gold: dict[str, dict[Parse, None]] = {}
    predicted: dict[str, Analysis] = {}
    counts: Counter[str] = Counter()
    for example in examples:
        for token, aligned in zip(example.reference, example.alignment.y2x, strict=False):
            parses = _gold_parses(token)
            if parses:
                gold.setdefault(token.text, {}).update(dict.fromkeys(parses))
                predicted[token.text] = _prediction(token.text, [example.predicted[at] for at in aligned])
                counts[token.text] += 1
    if not gold:
        return {"morphseg_boundary_f": None, "morphseg_word_accuracy": None}
    entries = [Entry(word, tuple(parses)) for word, parses in gold.items()]
    scores = score_analyses(entries, list(predicted.values()), counts)
    return {f"morphseg_{name}": round(value / 100, 4) for name, value in scores.items()}


def _gold_parses(token: Token) -> list[Parse]:
    analysis = analysis_of(token)
    if analysis is None:
        return []
    stored = token.doc.user_data.get(key_of(token, _PARSES), [[analysis.morphs]])
    return [Parse(*(field and tuple(field) for field in parse)) for parse in stored]


def _prediction(word: str, tokens: Sequence[Token]) -> Analysis:
    """The analysis of a gold word that the pipeline's tokenizer may have split, or joined to others."""
    pieces: list[tuple[str, str, str, Any]] = []
    for token in tokens:
        if analysis := analysis_of(token):
            tags: tuple[Any, ...] = analysis.tags or (None,) * len(analysis.morphs)
            pieces += zip(analysis.morphs, analysis.types, analysis.forms, tags, strict=True)
        if token.whitespace_ and token is not tokens[-1]:
            pieces.append((" ", "sep", " ", None))
    if "".join(piece[0] for piece in pieces) != word:
        return Analysis.of((word,), ("other",), (word,), None)
    morphs, types, forms, tags = zip(*pieces, strict=True)
    # On its own a hyphen is a token of type `other`; inside the gold word it is a separator.
    types = tuple("sep" if is_separator(morph) else kind for morph, kind in zip(morphs, types, strict=True))
    return Analysis.of(morphs, types, forms, None, tags if all(tags) else None)
