"""Copies a firmware's serial output to stdout."""

import sys
import time
from typing import NoReturn

from mupq.base.errors import Failure
from mupq.base.links import Link
from mupq.running.protocol import error_in, last_output
from mupq.virtual.board import VirtualLink

LONGEST_LINE_KEPT = 1 << 16


def until_the_end(link: VirtualLink, seconds: float) -> None:
    """Raises a Failure unless the firmware closes with # or exits, with no ERROR before that."""
    error: Failure | None = None
    has_closed = False
    latest, unfinished, deadline = b"", b"", time.monotonic() + seconds
    while data := link.read(deadline - time.monotonic()):
        sys.stdout.buffer.write(data)
        sys.stdout.buffer.flush()
        *lines, unfinished = (unfinished[-LONGEST_LINE_KEPT:] + data).split(b"\n")
        for line in (x.decode(errors="replace").strip() for x in lines):
            error, has_closed = error or error_in(line), has_closed or line == "#"
        latest = latest[-LONGEST_LINE_KEPT:] + data
    if data is None:
        raise link.failure(
            f"the firmware missed its deadline of {seconds:g} s{last_output(latest)}"
        )
    if not (has_closed or link.has_succeeded()):
        raise link.failure("the firmware stopped before its closing #")
    if error := error or error_in(unfinished.decode(errors="replace").strip()):
        raise error


def for_ever(link: Link) -> NoReturn:
    while True:
        sys.stdout.buffer.write(link.read(60) or b"")
        sys.stdout.buffer.flush()
