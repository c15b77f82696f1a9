"""The command as a real process: pipes, signals, limits and what it imports."""

import gzip
import os
import resource
import signal
import subprocess
import sys
from pathlib import Path

import pytest

COMMAND = [sys.executable, "-m", "spacy_morphseg"]


def start(*arguments, **keywords):
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    return subprocess.Popen([*COMMAND, *map(str, arguments)], **{**pipes, "bufsize": 0, **keywords})


def test_a_line_is_answered_before_the_input_ends_and_ctrl_c_is_quiet(model_folder):
    # A shell makes its background jobs ignore Ctrl-C, and the tests may be one.
    def heed_ctrl_c():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    with start("segment", "-m", model_folder, preexec_fn=heed_ctrl_c) as process:
        process.stdin.write(b"tazoming\n")
        assert process.stdout.readline() == b"tazom|ing\n"
        process.send_signal(signal.SIGINT)
        assert (process.wait(60), process.stderr.read()) == (130, b"")


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_closed_pipe_is_quiet(model_folder, tmp_path, jobs):
    (tmp_path / "text").write_text("tazoming\n" * 500_000)
    with start("segment", tmp_path / "text", "-m", model_folder, "--jobs", jobs) as process:
        assert process.stdout.readline() == b"tazom|ing\n"
        process.stdout.close()
        assert process.stderr.read() == b""


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk_is_one_message():
    with Path("/dev/full").open("wb") as full, start("join", stdout=full) as process:
        _, errors = process.communicate(b"a|b\n")
    assert (process.returncode, errors.count(b"\n")) == (1, 1)
    assert b"No space left" in errors


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")
def test_an_endless_line_is_refused_under_a_cap_on_memory_and_time(model_folder, tmp_path):
    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))
        resource.setrlimit(resource.RLIMIT_CPU, (60, 60))

    (tmp_path / "line.gz").write_bytes(gzip.compress(b"a" * 10**7) * 500)
    with start("segment", tmp_path / "line.gz", "-m", model_folder, preexec_fn=cap) as process:
        output, errors = process.communicate()
    assert (process.returncode, output) == (1, b"")
    assert b"limit of 10,000,000 characters" in errors


def imported(code, stdin=""):
    report = "import atexit, sys; atexit.register(lambda: print(*sys.modules, file=sys.stderr))\n"
    result = subprocess.run(
        [sys.executable, "-c", report + code], input=stdin, capture_output=True, text=True
    )
    assert result.returncode == 0, result.stderr
    return result.stdout, set(result.stderr.split())


def test_help_imports_no_numerical_library():
    output, modules = imported("from spacy_morphseg.cli import main; main(['--help'])")
    assert "export-tokenizer" in output
    assert not modules & {"numpy", "numba", "spacy"}


def test_segmenting_imports_no_heavy_library():
    output, modules = imported("from spacy_morphseg.cli import main; main(['segment'])", "teachers")
    assert output == "teach|er|s"
    assert not modules & {
        "spacy",
        "torch",
        "transformers",
        "datasets",
        "sklearn",
        "gensim",
        "huggingface_hub",
    }


def test_the_component_works_without_torch_and_costs_other_pipelines_nothing():
    output, modules = imported(
        "sys.modules['torch'] = None\n"
        "import spacy\n"
        "nlp = spacy.blank('en')\n"
        "print('numba' in sys.modules)\n"
        "nlp.add_pipe('morphseg')\n"
        "print(*nlp('teachers')[0]._.morphs)"
    )
    assert output == "False\nteach er s\n"
    assert not modules & {"transformers", "datasets", "sklearn", "gensim"}


def test_kernels_run_where_no_cache_folder_is_writable(tmp_path):
    # Nothing can be made under a plain file, not even by root.
    for name in "__pycache__", "home":
        (tmp_path / name).touch()
    (tmp_path / "program.py").write_text(
        "from spacy_morphseg.compiled import kernel\n@kernel\ndef double(x): return 2 * x\nprint(double(21))"
    )
    environment = {**os.environ, "HOME": str(tmp_path / "home"), "XDG_CACHE_HOME": str(tmp_path / "home")}
    environment.pop("NUMBA_CACHE_DIR", None)
    assert subprocess.check_output([sys.executable, tmp_path / "program.py"], env=environment) == b"42\n"
