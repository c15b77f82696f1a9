"""Runs the examples, and the python and bash blocks of the manual, in a folder with the example data."""

import ast
import os
import re
import runpy
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from unittest import mock

import pytest

from spacy_morphseg.backends.base import BACKENDS

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# The Hub's example needs a server, and runs with the tests of the Hub.
EXAMPLES = sorted(set((ROOT / "examples").glob("*.py")) - {ROOT / "examples" / "share_on_the_hub.py"})


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples" / "data", tmp_path, dirs_exist_ok=True)
    shutil.copytree(ROOT / "hf_configs", tmp_path / "hf_configs")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    with mock.patch.dict(BACKENDS):
        yield


def run_python(block, namespace):
    """An expression whose comment is a Python value must have that value."""
    lines = block.encode().splitlines()
    for statement in ast.parse(block).body:
        if not isinstance(statement, ast.Expr):
            exec(compile(ast.Module([statement], []), "<docs>", "exec"), namespace)
            continue
        value = eval(compile(ast.Expression(statement.value), "<docs>", "eval"), namespace)
        comment = lines[statement.end_lineno - 1][statement.end_col_offset :].decode().strip("# ")
        with suppress(SyntaxError, ValueError):
            assert value is None or value == ast.literal_eval(comment), ast.unparse(statement)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_page_runs_and_its_links_lead_somewhere(page, monkeypatch):
    text = page.read_text("utf-8")
    for target in re.findall(r"\]\((?!https?:)([^)#]+)", text):
        assert (page.parent / target).exists(), target
    module = type(sys)("page")
    monkeypatch.setitem(sys.modules, "page", module)
    for language, block in re.findall(r"(?ms)^```(python|bash)\n(.*?)^```", text):
        if language == "python":
            run_python(block, vars(module))
        else:
            result = subprocess.run(["bash", "-ec", block], capture_output=True, text=True, input="")
            assert result.returncode == 0, block + result.stderr


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text("utf-8")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.name)
def test_an_example_runs(example, monkeypatch, capfd):
    monkeypatch.setattr(sys, "argv", [str(example)])
    runpy.run_path(str(example), run_name="__main__")
    assert capfd.readouterr().out
