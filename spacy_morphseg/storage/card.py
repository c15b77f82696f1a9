"""The model card, README.md, in the form that the Hub reads."""

import re
from pathlib import Path

from ..model.parts import Model


def write_card(model: Model, path: Path, name: str) -> None:
    import yaml

    card, language = model.card, model.alphabet.language
    metadata = {"library_name": "spacy_morphseg", "tags": ["morphology", "morpheme-segmentation", "spacy"]}
    # The Hub refuses a card whose language or licence is not one of its own codes.
    if language and re.fullmatch("[a-z]{2,3}", language):
        metadata["language"] = [language]
    licence_code = card.licence.lower().replace(" ", "-")
    if re.fullmatch(
        r"mit|apache-2\.0|cc0-1\.0|cc-by(-nc)?(-sa|-nd)?-4\.0|cc-by(-nc)?(-sa)?-3\.0", licence_code
    ):
        metadata["license"] = licence_code
    facts = {
        "Language": language or "not stated",
        "Backend": model.backend_name,
        "Data": card.data or "not stated",
        "Licence": card.licence or "not stated",
        "Credits": card.credits,
    }
    sections = [
        f"---\n{yaml.safe_dump(metadata)}---",
        "# Morpheme segmenter",
        "\n".join(f"- **{label}:** {_plain(fact)}" for label, fact in facts.items() if fact),
        _rows_notice(model),
        "## Scores",
        "\n\n".join(_score_table(*scores) for scores in card.scores.items()) or "Not measured.",
        "## Use",
        _USAGE.format(name=name),
    ]
    path.write_bytes(("\n\n".join(filter(None, sections)) + "\n").encode(errors="backslashreplace"))


_USAGE = """\
```python
import spacy
from spacy_morphseg import Segmenter

segmenter = Segmenter.from_pretrained("{name}")
print(segmenter.segment(["word"]))

nlp = spacy.blank("xx")
nlp.add_pipe("morphseg", config={{"model": "{name}"}})
print(nlp("Some text")._.morphs)
```"""


def _rows_notice(model: Model) -> str:
    if not len(model.lexicon) and not len(model.overrides):
        return ""
    return (
        f"**This model holds rows of its lexicon:** {len(model.lexicon) + len(model.overrides):,} hashed "
        "spellings with their analyses. They cannot be read as a list, but anyone who tries a word can tell "
        "whether it is there, and gets its analysis."
    )


def _score_table(gold: str, scores: dict[str, float]) -> str:
    rows = "".join(f"\n| {_plain(measure)} | {value:.2f} |" for measure, value in scores.items())
    return f"| {_plain(gold)} | % |\n|---|---|{rows}"


def _plain(text: str) -> str:
    """One line of Markdown in which the user's text is only text."""
    return re.sub(r"[\\`*\[\]<>|&]|(?<!\w)_|_(?!\w)", r"\\\g<0>", " ".join(text.split()))
