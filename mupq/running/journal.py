"""Which checks have passed on a real board, so that --resume can go on after an interruption."""

import hashlib
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from mupq.base.errors import UsageError
from mupq.base.files import read_lines
from mupq.base.outputs import Output, text_kind

FILE = Output(Path("mupq.resume"), text_kind("journal", r"([0-9a-f]{64}\s*)+"), force=False)


class Journal:
    def __init__(self, resume: bool) -> None:
        self._passed = set[str]()
        self._is_kept = True
        if resume and FILE.path.is_file() and FILE.kind.includes(FILE.path):
            self._passed = set(read_lines(FILE.path))

    def unless_passed(self, facts: object, check: Callable[[], object]) -> None:
        """Runs the check and notes it, unless one with the same facts has passed."""
        if (entry := hashlib.sha256(repr(facts).encode()).hexdigest()) in self._passed:
            return
        check()
        self._passed.add(entry)
        try:
            if self._is_kept:
                FILE.write("".join(f"{x}\n" for x in sorted(self._passed)).encode())
        except (OSError, UsageError):  # which must not cost the checks their verdict
            self._is_kept = False
            print(f"{FILE} cannot be written, so this run cannot be resumed", file=sys.stderr)

    def close(self) -> None:
        with suppress(OSError, UsageError):
            FILE.remove()
