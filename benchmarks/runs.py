"""A benchmark of many named runs. Each run's scores are kept in a file of their own, so an interrupted
benchmark resumes, and several processes can share the work.
"""

import argparse
import json
import sys
from contextlib import suppress
from fnmatch import fnmatchcase

from filelock import FileLock, Timeout

from spacy_morphseg.files import replacing


class Runs:
    def __init__(self, folder, names, measure):
        """`measure` takes a run's name and returns its scores, or None if it cannot run here."""
        self.folder, self.names, self.measure = folder, names, measure

    def result(self, name):
        """The scores of a finished run; empty for another."""
        path = self.folder / f"{name}.json"
        return json.loads(path.read_text()) if path.exists() else {}

    def make(self, name, again):
        """Make one run, unless it is finished or another process is making it."""
        with suppress(Timeout), FileLock(self.folder / f"{name}.lock", timeout=0):
            if (again or not self.result(name)) and (scores := self.measure(name)):
                with replacing(self.folder / f"{name}.json") as temporary:
                    temporary.write_text(json.dumps(scores))
                print(f"{name}: {scores['seconds']} s", file=sys.stderr)

    def main(self, description, print_tables, arguments=None):
        parser = argparse.ArgumentParser(description=description)
        parser.add_argument("patterns", nargs="*", default=["*"], help="the runs to make; by default all")
        action = parser.add_mutually_exclusive_group()
        action.add_argument("--again", action="store_true", help="also redo the runs that are finished")
        action.add_argument("--list", action="store_true", help="name the runs that are still to do")
        action.add_argument("--tables", action="store_true", help="only print the tables")
        options = parser.parse_args(arguments)
        chosen = {}
        for pattern in options.patterns:
            matches = [name for name in self.names if fnmatchcase(name, pattern)]
            if not matches:
                parser.error(f"no run matches {pattern!r}; see --list")
            chosen |= dict.fromkeys(matches)
        if options.list:
            print(*(name for name in chosen if not self.result(name)), sep="\n")
            return
        for name in () if options.tables else chosen:
            self.make(name, options.again)
        print_tables()
