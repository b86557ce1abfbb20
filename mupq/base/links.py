"""A board loads a program and gives a byte stream, which reads the same from every board."""

import os
import re
import select
import signal
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import IO, Protocol

from mupq.base import processes
from mupq.base.errors import Failure

SECONDS_TO_END = 30  # for a process that was asked to
QEMU_CHATTER = re.compile(r"qemu\S*: (warning|terminating on)")


class Link(Protocol):
    def read(self, seconds: float) -> bytes | None:
        """Some bytes; none at the end of the stream; None if the time ran out first."""

    def write(self, data: bytes) -> None: ...

    def failure(self, symptom: str, has_begun: bool = True) -> Failure:
        """Ends the run, and adds to the symptom what the board knows of the cause. A run has
        begun once the firmware has sent its opening marker."""

    def remarks(self) -> list[str]:
        """Once the firmware has finished: sentences on what the board cannot vouch for."""
        return []


class Board(Protocol):
    def start(self, program: Path) -> AbstractContextManager[Link]: ...


class ProcessLink(Link):
    """To a process whose stdin and stdout are the serial port."""

    def __init__(self, process: processes.Process, errors: IO[bytes] | None = None) -> None:
        self.process = process
        self.errors = errors

    def read(self, seconds: float) -> bytes | None:
        assert self.process.stdout
        ready, _, _ = select.select([self.process.stdout], [], [], max(seconds, 0))
        return os.read(self.process.stdout.fileno(), 1 << 16) if ready and seconds > 0 else None

    def write(self, data: bytes) -> None:
        assert self.process.stdin
        os.set_blocking(self.process.stdin.fileno(), False)
        with suppress(BrokenPipeError):  # the next read finds out why
            if self.process.stdin.write(data) != len(data):
                raise self.failure("the firmware does not read what it asks for")

    def last_words(self) -> str:
        self.process.terminate()
        assert self.errors
        while self.read(1):  # it may be waiting for room in the pipe
            if self.process.poll() is not None:
                break
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(SECONDS_TO_END)
        self.errors.seek(0)
        return self.errors.read().decode(errors="replace")

    def failure(self, symptom: str, has_begun: bool = True) -> Failure:
        lines = [x for x in self.last_words().splitlines() if not QEMU_CHATTER.match(x)]
        status = self.process.returncode
        causes = [line for line in lines if "SUMMARY" in line or "runtime error" in line] or lines
        if causes:
            return Failure(f"{symptom}: {causes[-1]}")
        if status and status < 0 and status != -signal.SIGTERM:
            return Failure(f"{symptom}: {signal.strsignal(-status)}")
        return Failure(symptom)


@contextmanager
def start_process(
    command: Sequence[str | Path],
    stdin: processes.Stream = subprocess.PIPE,
    inherited: Sequence[int] = (),
) -> Iterator[tuple[processes.Process, IO[bytes]]]:
    with (
        tempfile.TemporaryFile() as errors,
        processes.spawn(command, stdin=stdin, stderr=errors, inherited=inherited) as process,
    ):
        yield process, errors
