"""Text of any size, a block of whole lines at a time, in one process or in several."""

import codecs
import io
import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor

from ..errors import MorphsegError

MAX_LINE_LENGTH = 10_000_000

BLOCK_BYTES = 1 << 18

Render = Callable[[str, int], str]


def line_blocks(stream: io.BufferedIOBase, decoder: codecs.IncrementalDecoder, limit: int) -> Iterator[str]:
    """Whole lines as soon as they arrive."""
    pending = ""
    while content := stream.read1(BLOCK_BYTES):
        lines, line_end, rest = decoder.decode(content).rpartition("\n")
        if line_end:
            yield pending + lines + line_end
            pending = ""
        pending += rest
        if len(pending) > limit:
            raise MorphsegError(
                f"A line is longer than the limit of {limit:,} characters. Break it up with `fold -s`."
            )
    if pending := pending + decoder.decode(b"", final=True):
        yield pending


def render_blocks(render: Render, blocks: Iterable[str], jobs: int = 1) -> Iterator[str]:
    """Call `render` with each block and the number of its first line. The results keep their order."""
    numbered = _numbered(blocks)
    if jobs == 1:
        yield from (render(*block) for block in numbered)
        return
    with ProcessPoolExecutor(jobs, initializer=_start_worker, initargs=(render,)) as pool:
        # Only a few blocks are under way at once, which bounds the memory.
        under_way: deque[Future[str]] = deque()
        for block in numbered:
            under_way.append(pool.submit(_render_in_worker, *block))
            if len(under_way) > 4 * jobs:
                yield under_way.popleft().result()
        yield from (future.result() for future in under_way)


def _numbered(blocks: Iterable[str]) -> Iterator[tuple[str, int]]:
    number = 1
    for block in blocks:
        yield block, number
        number += block.count("\n")


_worker_render: Render


def _start_worker(render: Render) -> None:
    global _worker_render
    _worker_render = render
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle


def _render_in_worker(block: str, first_number: int) -> str:
    return _worker_render(block, first_number)
