"""Segmenting text of any size, a block of whole lines at a time, in one process or in several."""

import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from functools import partial
from itertools import pairwise

import numpy as np

from ..garbage import collection_paused
from ..text.batch import offsets_of
from .chunks import ChunkTable
from .formats import Format

# Many strings in a row, and their offsets.
Packed = tuple[bytes, np.ndarray]


def render_blocks(format: Format, blocks: Iterable[str], jobs: int = 1) -> Iterator[str]:
    """Each block in this format. This process remembers the chunks, and the jobs render only new ones."""
    table, line_number = ChunkTable(), 1
    # Only a few blocks are under way at once, which bounds the memory.
    under_way: deque[Callable[[], str]] = deque()
    with _renderer(format, jobs) as start_rendering:
        for block in blocks:
            content = block.encode(errors="surrogatepass")
            if not table.has_room_for(content):
                while under_way:
                    yield under_way.popleft()()
                table.make_room_for(content)
            numbers, *new_chunks = table.number(content)
            under_way.append(
                partial(_finish, format, block, line_number, table, numbers, start_rendering(*new_chunks))
            )
            line_number += content.count(b"\n")
            if len(under_way) > 4 * (jobs - 1):
                yield under_way.popleft()()
        yield from (finish() for finish in under_way)


def _finish(
    format: Format,
    block: str,
    line_number: int,
    table: ChunkTable,
    numbers: np.ndarray,
    wait: Callable[[], Packed],
) -> str:
    table.learn(*wait())
    return format.finish(str(table.spell(numbers).data, "utf-8", "surrogatepass"), block, line_number)


def _render(format: Format, chunks: bytes, offsets: np.ndarray) -> Packed:
    texts = [chunks[start:end].decode("utf-8", "surrogatepass") for start, end in pairwise(offsets.tolist())]
    with collection_paused():
        rendered = [text.encode("utf-8", "surrogatepass") for text in format.render(texts)]
    return b"".join(rendered), offsets_of(np.fromiter(map(len, rendered), np.int64))


@contextmanager
def _renderer(format: Format, jobs: int) -> Iterator[Callable[..., Callable[[], Packed]]]:
    """Gives a function that starts on some chunks, and returns one that waits for their renderings."""
    if jobs == 1:
        yield lambda *chunks: partial(_render, format, *chunks)
        return
    format.render(["A", "warm-up,"])  # so that forked workers inherit the kernels, and need not load them
    with ProcessPoolExecutor(jobs, initializer=_start_worker, initargs=(format,)) as pool:
        yield lambda *chunks: pool.submit(_render_in_worker, *chunks).result


_worker_format: Format


def _start_worker(format: Format) -> None:
    global _worker_format
    _worker_format = format
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle


def _render_in_worker(chunks: bytes, offsets: np.ndarray) -> Packed:
    return _render(_worker_format, chunks, offsets)
