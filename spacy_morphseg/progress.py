"""Progress bars for long work: on stderr, and only on a terminal."""

import sys
from collections.abc import Iterable
from typing import TypeVar

T = TypeVar("T")


def on_terminal() -> bool:
    return sys.stderr is not None and sys.stderr.isatty()


def track(steps: Iterable[T], description: str, total: float | None = None) -> Iterable[T]:
    if not on_terminal():
        return steps
    from rich import progress
    from rich.console import Console

    return progress.track(steps, description, total, console=Console(stderr=True), transient=True)
