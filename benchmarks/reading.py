"""How long a lexicon of a million rows takes to load, beside `list(csv.reader(f))` on the same file.

python -m benchmarks.reading [ROWS]
"""

import csv
import random
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.common import table, timed
from spacy_morphseg import load_lexicon


def generate(count):
    """Analyses of made-up words. Some words come twice."""
    rng = random.Random(0)
    roots = ["".join(rng.choices("abcdefghijklmnoprstuvyzáčř", k=rng.randint(3, 7))) for _ in range(100_000)]
    affixes = [root[: rng.randint(1, 3)] for root in roots[:200]]
    return [(rng.choice(roots), *rng.choices(affixes, k=rng.randint(0, 3))) for _ in range(count)]


def plain(number, morphs):
    return f"{''.join(morphs)}\t{' '.join(morphs)}"


def with_columns(number, morphs):
    header = "word,morphs,class,count\n" * (number == 0)
    return f"{header}{''.join(morphs)},{'-'.join(morphs)},NOUN,{number % 999}"


def with_capitals(number, morphs):
    return plain(number, morphs).capitalize() if number % 10 == 0 else plain(number, morphs)


def quoted(number, morphs):
    return f'"{"".join(morphs)}","{" ".join(morphs)}"'


FORMS = {
    "Word, tab, morphs": (plain, "\t"),
    "CSV with hyphens, a class and a count": (with_columns, ","),
    "Every cell in quotes": (quoted, ","),
    "A tenth of the words capitalised, but not their morphs": (with_capitals, "\t"),
}


def read_csv(path, delimiter):
    with path.open(encoding="utf-8", newline="") as stream:
        return list(csv.reader(stream, delimiter=delimiter))


def best_time(function, *arguments):
    return min(timed(function, *arguments, clock=time.process_time)[1] for _ in range(2))


def main(count=1_000_000):
    load_lexicon({"cats": ["cat", "s"]})  # imports datasets
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, f"{number}.txt") for number in range(len(FORMS))]
        analyses = generate(count)
        for path, (line, _) in zip(paths, FORMS.values(), strict=True):
            path.write_text("\n".join(line(*row) for row in enumerate(analyses)), "utf-8")
        del analyses  # the garbage collector would scan them while csv.reader is timed
        for path, (name, (_, delimiter)) in zip(paths, FORMS.items(), strict=True):
            theirs, ours = best_time(read_csv, path, delimiter), best_time(load_lexicon, path)
            rows.append([name, f"{theirs:.2f} s", f"{ours:.2f} s", f"{ours / theirs:.1f}"])
    print(table(["File", "`csv.reader`", "`load_lexicon`", "Ratio"], rows))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
