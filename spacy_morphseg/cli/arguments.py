"""The arguments that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..errors import MorphsegError


def _known_encoding(name: str) -> str:
    try:
        "".encode(name)
    except LookupError:
        raise MorphsegError(f"Unknown encoding {name!r}. Try utf-8 or latin-1.") from None
    return name


Model = Annotated[
    str, Option("--model", "-m", help="A bundled language, a model folder, or user/repo on the Hub.")
]
Overrides = Annotated[Path | None, Option(help="A lexicon whose words come before the model's answers.")]
Encoding = Annotated[str, Option(help="The encoding of the input files.", callback=_known_encoding)]
SeparatorText = Annotated[
    str, Option("--separator", help="What marks a cut. '@@ ' suits translation systems.")
]
TextFile = Annotated[Path | None, Argument(help="A text file, also .gz, .bz2 or .xz. By default, stdin.")]
Language = Annotated[str | None, Option(help="A code such as tr. It decides case folding.")]
Letters = Annotated[str, Option(help="Punctuation or digits that are letters here.")]
LexiconFormat = Annotated[str | None, Option(help="The lexicon's format, where its content does not tell.")]
