import io
import os
import sys
from pathlib import Path
from typing import NamedTuple
from unittest import mock

import pytest
from hypothesis import HealthCheck, settings

from tests import toy

# Set before any Hugging Face library is imported: no test may reach beyond this machine.
os.environ.update(HF_HUB_OFFLINE="1", HF_HUB_DISABLE_TELEMETRY="1", HF_UPDATE_DOWNLOAD_COUNTS="0")
os.environ.setdefault("OMP_NUM_THREADS", "1")

settings.register_profile(
    "quick", derandomize=True, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")

_WORDS = list(toy.make_lexicon(500).items())


@pytest.fixture(scope="session")
def shared():
    """The folder of public data beside the checkout; tests that ask for it skip without it."""
    folder = Path(__file__).parents[2] / "shared"
    if not (folder / "data").is_dir():
        pytest.skip("needs ../shared/data")
    return folder


@pytest.fixture(scope="session")
def lexicon():
    """400 toy words, each mapped to its morphs."""
    return dict(_WORDS[:400])


@pytest.fixture(scope="session")
def held_out():
    """100 more words of the same language."""
    return dict(_WORDS[400:])


@pytest.fixture(scope="session")
def vectors():
    return toy.make_vectors(dict(_WORDS))


@pytest.fixture(scope="session")
def segmenter(lexicon):
    """The default backend, trained on the toy lexicon."""
    from spacy_morphseg import train

    return train(lexicon)


@pytest.fixture(scope="session")
def model_folder(segmenter, tmp_path_factory):
    folder = tmp_path_factory.mktemp("models") / "toy"
    segmenter.save_pretrained(folder)
    return folder


class Finished(NamedTuple):
    code: int
    stdout: bytes
    err: str

    @property
    def out(self):
        return self.stdout.decode()


@pytest.fixture(scope="session")
def run_cli():
    """Runs `morphseg ARGUMENTS` in this process, which saves a second or two a call."""
    from spacy_morphseg.cli import main

    def run(*arguments, stdin=b""):
        content = stdin.encode() if isinstance(stdin, str) else stdin
        out, err = io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True), io.StringIO()
        with (
            mock.patch.multiple(sys, stdin=io.TextIOWrapper(io.BytesIO(content)), stdout=out, stderr=err),
            pytest.raises(SystemExit) as stop,
        ):
            main(list(map(str, arguments)))
        return Finished(stop.value.code or 0, out.buffer.getvalue(), err.getvalue())

    return run
