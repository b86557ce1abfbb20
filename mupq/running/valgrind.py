"""Runs a host program whose secrets are marked as undefined under valgrind's memcheck."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from mupq.base import processes
from mupq.base.errors import Failure
from mupq.model.findings import Finding

COMMAND = ["valgrind", "--quiet", "--max-stackframe=8000000", "--num-callers=40", "--leak-check=no"]
KINDS = {
    "Conditional jump or move depends on uninitialised": "branch",
    "Use of uninitialised value": "address",
    "Uninitialised byte(s) found during client check": "output",
}
FRAME = re.compile(r" +(?:at|by) \w+: (\S+)(?: \((.*)\))?")
STACK = re.compile(r"^( ?)(\S.*)\n((?:   (?:at|by) .*\n)+)", re.MULTILINE)


def _parsed(output: str) -> Iterator[Finding]:
    """A report is a message with its stack, and then perhaps indented ones that explain it."""
    for report in re.sub(r"(?m)^==\d+== ?", "", output + "\n").split("\n\n"):
        stacks = [(x[2], FRAME.findall(x[3])) for x in STACK.finditer(report + "\n")]
        if stacks:
            (what, frames), *notes = stacks
            kind = next((ours for x, ours in KINDS.items() if what.startswith(x)), "memory")
            origins = tuple(
                f"{' > '.join(name for name, _ in reversed(stack))}, called at {stack[:2][-1][1]}"
                for note, stack in notes
                if "was created" in note
            )
            yield Finding(kind, tuple(name for name, _ in reversed(frames)), frames[0][1], origins)


def _run(command: Sequence[str | Path], seconds: float) -> list[Finding]:
    passed, output = processes.capture([*COMMAND, *command], seconds=seconds)
    found = list(_parsed(output))
    if not passed or (output.strip() and not found):
        raise Failure(f"the run failed: {''.join(output.strip().splitlines()[-1:])}")
    return found


def findings(program: Path, *arguments: str, seconds: float = 3600) -> list[Finding]:
    """Following the origins is slow, so it waits until there is something to explain."""
    command: list[str | Path] = [program, *arguments]
    return _run(command, seconds) and _run(["--track-origins=yes", *command], seconds)
