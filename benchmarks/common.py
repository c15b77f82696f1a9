"""What the benchmark scripts share. Run them from the repository's root: python -m benchmarks.NAME"""

import os
import time
from pathlib import Path

ROOT = Path(__file__).parents[1]
# The public lexicons and word lists, which are not part of this repository.
DATA = Path(os.environ.get("MORPHSEG_DATA", ROOT.parent / "shared" / "data"))
RESULTS = ROOT / "benchmarks" / "results"


def timed(function, *arguments, clock=time.perf_counter, **keywords):
    """The function's result, and the seconds that it took."""
    start = clock()
    result = function(*arguments, **keywords)
    return result, clock() - start


def table(header, rows):
    """A Markdown table."""
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)
