"""Copies a firmware's serial output to stdout."""

import sys
import time

from mupq.base.errors import Failure, UsageError
from mupq.running.protocol import error_in, last_output, line_of
from mupq.virtual.board import VirtualLink

LONGEST_LINE_KEPT = 1 << 16


def until_the_end(link: VirtualLink, seconds: float) -> None:
    """Returns if the firmware has passed. An ERROR is a Failure, however the run then ends."""
    error: Failure | None = None
    latest, unfinished, deadline = b"", b"", time.monotonic() + seconds
    while data := link.read(deadline - time.monotonic()):
        sys.stdout.buffer.write(data)
        sys.stdout.buffer.flush()
        *lines, unfinished = (unfinished + data).split(b"\n")
        if len(unfinished) > LONGEST_LINE_KEPT:
            lines, unfinished = [*lines, unfinished], unfinished[-len("ERROR") :]
        error = error or next(filter(None, map(error_in, map(line_of, lines))), None)
        latest = latest[-LONGEST_LINE_KEPT:] + data
    error, ending = error or error_in(line_of(unfinished)), None
    if data is None:
        ending = link.failure(
            f"the firmware missed its deadline of {seconds:g} s{last_output(latest)}"
        )
    elif not link.has_succeeded():
        ending = link.failure("the firmware stopped")
    if error:
        raise Failure(f"{error}; {ending}" if ending else error)
    if ending:
        raise UsageError(ending) if data is not None and link.has_no_verdict() else ending
