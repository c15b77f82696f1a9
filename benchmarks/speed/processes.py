"""The command line as a whole process, by the wall clock."""

import itertools
import random
import subprocess
import sys
from pathlib import Path

from ..common import table, timed
from .inputs import duration, frequent_words, morfessor, turkish_file

PROGRAMS = Path(sys.executable).parent


def wall_time(program, *arguments, stdin=b"", repeats=3):
    command = [PROGRAMS / program, *map(str, arguments)]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    return min(timed(subprocess.run, command, input=stdin, check=True, **quiet)[1] for _ in range(repeats))


def commands():
    news = turkish_file()
    peer = wall_time("morfessor-segment", "-l", morfessor("tr")[1], "-e", "utf-8", news, repeats=1)
    times = {
        "morphseg --help": wall_time("morphseg", "--help"),
        "echo unhappiness | morphseg segment": wall_time(
            "morphseg", "segment", stdin=b"unhappiness\n", repeats=5
        ),
        'python -c "import spacy"': wall_time("python", "-c", "import spacy", repeats=5),
        "morphseg segment -m tr NEWS": wall_time("morphseg", "segment", "-m", "tr", news, repeats=2),
        "morphseg segment -m tr --jobs 2 NEWS": wall_time(
            "morphseg", "segment", "-m", "tr", "--jobs", 2, news, repeats=2
        ),
        "morfessor-segment NEWS": peer,
    }
    return table(
        ["Command", "Time"], [(f"`{name}`".replace("|", r"\|"), duration(one)) for name, one in times.items()]
    )


def memory():
    words, rng = frequent_words("en", 20_000), random.Random(0)

    def news():
        while True:
            with turkish_file().open("rb") as file:
                yield from iter(lambda file=file: b"".join(file.readlines(1 << 20)), b"")

    def new_words():
        while True:
            pairs = map(str.__add__, rng.choices(words, k=50_000), rng.choices(words, k=50_000))
            yield "\n".join([*pairs, ""]).encode()

    rows = [
        (name, *(f"{_peak_megabytes(model, blocks(), size):.0f} MB" for size in (10e6, 500e6)))
        for name, model, blocks in [("Turkish news", "tr", news), ("Ever new words", "en", new_words)]
    ]
    return table(["Peak memory of `morphseg segment` on", "10 MB", "500 MB"], rows)


def _peak_megabytes(model, blocks, size):
    command = [PROGRAMS / "morphseg", "segment", "-m", model]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL) as process:
        for written in itertools.accumulate(map(process.stdin.write, blocks)):
            if written >= size:
                break
        # The system's figure for a child starts from its parent's size, so ask the child's own record.
        status = Path(f"/proc/{process.pid}/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) / 1024
