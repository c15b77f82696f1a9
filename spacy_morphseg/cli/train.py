import os
import sys
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from ..errors import MorphsegError
from .arguments import Encoding, Language, Letters, LexiconFormat


def train(
    output: Annotated[Path, Option("--output", "-o", help="The model folder to write.")],
    lexicons: Annotated[
        list[Path] | None,
        Argument(help="Segmented words; a later file's rows win. Without any, training is unsupervised."),
    ] = None,
    backend: Annotated[str | None, Option(help="By default lattice, or affix-hmm without a lexicon.")] = None,
    config: Annotated[Path | None, Option(help="A YAML file with the backend and its options.")] = None,
    settings: Annotated[
        list[str] | None, Option("--set", help="One option of the backend, as NAME=VALUE.")
    ] = None,
    dev: Annotated[Path | None, Option(help="Segmented words to tune on and to score.")] = None,
    words: Annotated[str | None, Option(help="A raw word list, or wordfreq:LANG.")] = None,
    text: Annotated[Path | None, Option(help="Raw text to count words in.")] = None,
    vectors: Annotated[str | None, Option(help="Word vectors: a file, or a spaCy pipeline.")] = None,
    base: Annotated[str | None, Option(help="A model to fine-tune.")] = None,
    language: Language = None,
    letters: Letters = "",
    seed: Annotated[int | None, Option(help="The same seed gives the same model. By default 0.")] = None,
    format: LexiconFormat = None,
    licence: Annotated[str, Option(help="The licence to state in the model card.")] = "",
    encoding: Encoding = "utf-8",
) -> None:
    """Train a model on a lexicon, on raw words, or on both."""
    from .. import training
    from ..data.lexicon import read_entries
    from ..storage.folder import check_model_output

    lexicon = lexicons[0] if lexicons and len(lexicons) == 1 else lexicons or None
    flags = {"lexicon": lexicon, "backend": backend, "dev": dev, "words": words, "text": text, "base": base}
    flags |= {"vectors": vectors, "language": language, "letters": letters or None}
    keywords = {"encoding": encoding, **_read_config(config), **_read_settings(settings or [])}
    keywords |= {name: value for name, value in {**flags, "seed": seed}.items() if value is not None}
    inputs = map(keywords.get, ("lexicon", "dev", "words", "text", "vectors", "base"))
    check_model_output(output, config, *inputs, *(lexicons or []))
    if format is not None:
        for name in {"lexicon", "dev"} & keywords.keys():
            keywords[name] = read_entries(keywords[name], format=format, encoding=encoding)

    segmenter = training.train(**keywords)
    segmenter.card.licence = licence or segmenter.card.licence
    # Under torchrun every process ends with the same model, and one saves it.
    if os.environ.get("RANK", "0") == "0":
        segmenter.save_pretrained(output)
        scores = segmenter.card.scores.get("dev")
        on_dev = f" Boundary F on dev: {scores['boundary_f']}." if scores else ""
        print(f"Saved {output}, trained on {segmenter.card.data}.{on_dev}", file=sys.stderr)


def _read_config(config: Path | None) -> dict[str, Any]:
    keywords = {} if config is None else _parse_yaml(config.read_bytes(), str(config))
    if not isinstance(keywords, dict) or not all(isinstance(name, str) for name in keywords):
        raise MorphsegError(f"{config} must hold lines of the form `name: value`.")
    return keywords


def _read_settings(settings: list[str]) -> dict[str, Any]:
    pairs = [setting.partition("=") for setting in settings]
    if not all(equals for _, equals, _ in pairs):
        raise MorphsegError("--set takes NAME=VALUE, as in --set order=2.")
    return {name.replace("-", "_"): _parse_yaml(value, f"--set {name}") for name, _, value in pairs}


def _parse_yaml(content: str | bytes, source: str) -> Any:
    import yaml

    try:
        return yaml.safe_load(content)
    except yaml.YAMLError as error:
        raise MorphsegError(f"{source} is not valid YAML: {error}") from error
