"""The morphseg command. Each subcommand imports what it needs when it runs, so that --help is quick."""

import sys
import warnings
from collections.abc import Sequence
from importlib import import_module
from typing import Any

import typer

from .. import __version__
from ..errors import MorphsegError, MorphsegWarning

COMMANDS = (
    "segment",
    "join",
    "train",
    "evaluate",
    "models",
    "convert",
    "compare",
    "suggest",
    "show",
    "push",
    "export_tokenizer",
)


def main(arguments: Sequence[str] | None = None) -> None:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("always", MorphsegWarning)
            warnings.showwarning = _show_note
            _make_app()(arguments, prog_name="morphseg")
    except (MorphsegError, OSError) as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(1)
    except (KeyboardInterrupt, SystemError) as error:
        if not _is_interrupt(error):
            raise
        sys.exit(130)


def _is_interrupt(error: BaseException | None) -> bool:
    """Ctrl-C during a kernel comes out of numba as the cause of a SystemError."""
    return error is not None and (isinstance(error, KeyboardInterrupt) or _is_interrupt(error.__cause__))


def _make_app() -> typer.Typer:
    app = typer.Typer(
        add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None
    )
    app.callback()(_morphseg)
    for name in COMMANDS:
        app.command()(getattr(import_module(f".{name}", __name__), name))
    return app


def _print_version(wanted: bool) -> None:
    if wanted:
        print(__version__)
        raise typer.Exit


def _morphseg(
    version: bool = typer.Option(False, "--version", callback=_print_version, help="Print the version."),
) -> None:
    """Split words into morphemes: un|happi|ness."""


def _show_note(message: Warning | str, *_: Any, **__: Any) -> None:
    print(f"Note: {message}", file=sys.stderr)
