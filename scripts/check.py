"""Install the project into .venv, then run ruff, mypy and the tests. Further arguments go to pytest."""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")

STEPS = [
    # Compiling every module of torch and Ray would take longer than installing them.
    ["pip", "install", "--quiet", "--no-compile", "--disable-pip-version-check", "--editable", ".[dev]"],
    ["ruff", "check"],
    ["ruff", "format", "--check"],
    ["mypy"],
    ["pytest", "--numprocesses=auto", "--maxprocesses=4", "--dist=loadfile", *sys.argv[1:]],
]

if __name__ == "__main__":
    if not PYTHON.exists():
        venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    for step in STEPS:
        print("==", *step, flush=True)
        if status := subprocess.run([PYTHON, "-m", *step], cwd=ROOT).returncode:
            sys.exit(status)
