"""Copies a firmware's serial output to stdout, and judges it by its marks."""

import os
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass

from mupq.base.errors import Failure, UsageError
from mupq.running.protocol import error_in, last_output, line_of
from mupq.virtual.board import Ending, VirtualLink

LONGEST_LINE_KEPT = 1 << 16
LONGEST_MARK = 256  # as in machine/host.h


@dataclass(frozen=True)
class Marks:
    until: str | None = None  # in place of a line "#"
    fail_on: Sequence[str] = ()  # in place of ERROR

    @property
    def good_ending(self) -> Ending:
        return Ending.PASSED if self.until else Ending.SUCCESS

    @property
    def stopped(self) -> str:
        """What is said of any other."""
        before = f" before it had printed {self.until!r}" if self.until else ""
        return f"the firmware stopped{before}"

    def failure_in(self, line: bytes) -> Failure | None:
        """The pass mark is never a failure, whatever it has in it."""
        others = line.replace(os.fsencode(self.until), b"\n") if self.until else line
        if any(os.fsencode(mark) in others for mark in self.fail_on):
            return Failure(f"the firmware reports {line_of(line)[:200]!r}")
        return error_in(line_of(line)) if b"ERROR" in others and not self.fail_on else None


def until_the_end(link: VirtualLink, seconds: float, marks: Marks) -> None:
    """Returns if the firmware has passed. A failure mark counts however the run then ends, and one
    of the user's own ends it with its line."""
    error: Failure | None = None
    latest, unfinished, deadline = b"", b"", time.monotonic() + seconds
    while data := link.read(deadline - time.monotonic()):
        sys.stdout.buffer.write(data)
        sys.stdout.buffer.flush()
        *lines, unfinished = (unfinished + data).split(b"\n")
        if len(unfinished) > LONGEST_LINE_KEPT:
            lines, unfinished = [*lines, unfinished], unfinished[-LONGEST_MARK:]
        error = error or next(filter(None, map(marks.failure_in, lines)), None)
        if error and marks.fail_on:
            raise error
        latest = latest[-LONGEST_LINE_KEPT:] + data
    error, ending = error or marks.failure_in(unfinished), None
    if data is None:
        ending = link.failure(
            f"the firmware missed the --timeout deadline of {seconds:g} s{last_output(latest)}"
        )
    elif link.ending() != marks.good_ending:
        ending = link.failure(marks.stopped)
    if error:
        raise Failure(f"{error}; {ending}" if ending else error)
    if ending:
        status = link.ending()
        has_no_verdict = status in (Ending.HOST_AT_FAULT, Ending.BY_GDB) or status < 0
        raise UsageError(ending) if data is not None and has_no_verdict else ending
