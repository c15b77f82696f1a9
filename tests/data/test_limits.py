"""Files that are too large or too odd are dealt with quickly, and in little memory."""

import gzip
import json
import subprocess
import sys
import zipfile

import pytest

pytest.importorskip("resource")

MEGABYTE = 2**20
UNDER_CAPS = """
import json, resource, sys, warnings
from spacy_morphseg import MorphsegError
from spacy_morphseg.data.lexicon import read_entries
from spacy_morphseg.data.word_lists import read_word_counts

resource.setrlimit(resource.RLIMIT_AS, (900 * 2**20,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
warnings.simplefilter("ignore")
for path in sys.argv[1:]:
    try:
        answer = f"{len((read_word_counts if 'list' in path else read_entries)(path))} words"
    except MorphsegError as error:
        answer = str(error)
    print(json.dumps(answer))
"""


def test_limits_hold_under_caps_on_memory_and_time(write, tmp_path):
    def gigabyte(unit):
        return gzip.compress(unit * (MEGABYTE // len(unit))) * 1024

    with zipfile.ZipFile(tmp_path / "large.xlsx", "w", zipfile.ZIP_DEFLATED) as book:
        book.writestr("xl/sharedStrings.xml", "")
        book.getinfo("xl/sharedStrings.xml").file_size = 1024 * MEGABYTE
    rows = "cats\tcat s\n" * 20
    cases = {
        tmp_path / "large.xlsx": "limit of 256 MB",
        write(gigabyte(b"a" * 1000 + b"\n"), "large.gz"): "limit of 256 MB",
        write(gigabyte(b"\n"), "blank-list.gz"): "10,000,000 lines",
        write(gigabyte(b"a"), "line.gz"): "Line 1 of line.gz is longer than the limit of 100,000",
        write(rows + "a" * 100_001, "line.tsv"): "Line 21 of",
        write(rows + "a" * 257 + "\t" + "a" * 257, "word.tsv"): "1 words",
        write(("ab\t" * 500 + "\n") * 100, "wide.tsv"): "cuts no word",
        write(rows + "# a" + " " * 90_000 + "\tb\nb\t" + "\\/" * 40_000 + ":", "slow.tsv"): "1 words",
        write("[" * 50_000, "deep.json"): "not JSON",
    }
    command = [sys.executable, "-c", UNDER_CAPS, *(path.name for path in cases)]
    answers = subprocess.run(command, cwd=tmp_path, capture_output=True, check=True).stdout.splitlines()
    for answer, expected in zip(map(json.loads, answers), cases.values(), strict=True):
        assert expected in answer
