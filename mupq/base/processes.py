"""Child processes. Each leads its own group, so that it can be ended with all that it started."""

import os
import re
import shutil
import signal
import subprocess
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from mupq.base.errors import UsageError

Process = subprocess.Popen[bytes]
Stream = IO[bytes] | int | None

_lock = threading.Lock()
_running: set[Process] = set()
cancelled = threading.Event()


class Cancelled(Exception):
    """The command is ending, so no new process starts."""


def _forget_the_parents() -> None:
    """After a fork: its children are not ours to end, and its threads are not here to unlock."""
    global _lock
    _lock = threading.Lock()
    _running.clear()


os.register_at_fork(after_in_child=_forget_the_parents)


def require(program: str, package: str) -> str:
    """For a tool that is first needed after a long build."""
    if not (path := shutil.which(program)):
        raise UsageError(f"{program} is not installed: sudo apt-get install {package}")
    return path


def write_program(path: Path, code: bytes) -> None:
    """A child that started meanwhile would hold the file open, and then it could not be run."""
    with _lock:
        path.write_bytes(code)
    path.chmod(0o700)


def _kill(process: Process) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(process.pid, signal.SIGKILL)


@contextmanager
def all_cancelled() -> Iterator[None]:
    with _lock:
        cancelled.set()
        for process in _running:
            _kill(process)
    yield
    cancelled.clear()


@contextmanager
def spawn(
    command: Sequence[str | Path],
    *,
    stdin: Stream = subprocess.PIPE,
    stdout: Stream = subprocess.PIPE,
    stderr: Stream = subprocess.STDOUT,
    folder: Path | None = None,
    environment: Mapping[str, str] | None = None,
    inherited: Sequence[int] = (),
) -> Iterator[Process]:
    with _lock:
        if cancelled.is_set():
            raise Cancelled
        try:
            process = subprocess.Popen(
                command,
                bufsize=0,
                stdin=stdin,
                stdout=stdout,
                stderr=stderr,
                cwd=folder,
                env=environment,
                pass_fds=inherited,
                start_new_session=True,
            )
        except FileNotFoundError:
            raise UsageError(f"{command[0]} is not installed, or not on the PATH") from None
        _running.add(process)
    with process:
        try:
            yield process
        finally:
            _kill(process)
            with _lock:
                _running.discard(process)


def capture(
    command: Sequence[str | Path],
    folder: Path | None = None,
    environment: Mapping[str, str] | None = None,
    stdin: str = "",
    seconds: float = 3600,
) -> tuple[bool, str]:
    """Whether the command succeeded, and all that it printed."""
    with spawn(command, folder=folder, environment=environment) as process:
        try:
            output, _ = process.communicate(stdin.encode(), seconds)
        except subprocess.TimeoutExpired as late:
            output = (late.output or b"") + f"\nerror: not finished in {seconds:g} s".encode()
    return process.returncode == 0, output.decode(errors="replace")


def first_error(output: str) -> str:
    """The line of a tool's output to quote in a message."""
    lines = [line.strip() for line in output.splitlines() if line.strip()]
    errors = re.compile(r"\b[Ee]rror:|undefined reference|multiple definition|overflowed|\*\*\*")
    return next(filter(errors.search, lines), lines[-1] if lines else "no output")


def output_of(command: Sequence[str | Path], otherwise: Exception, **how: Any) -> str:
    """If the command fails, that error is raised with the cause added."""
    passed, output = capture(command, **how)
    if not passed:
        raise type(otherwise)(f"{otherwise}: {first_error(output)}")
    return output
