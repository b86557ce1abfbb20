"""Has virtual-board/glitch/power_cuts.h cut the power, and reads how each boot went."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass

from mupq.base.errors import Failure, UsageError
from mupq.virtual.campaigns import Server, Subject


@dataclass(frozen=True)
class Boot:
    output: bytes
    ending: int
    cause: str  # with the place


@dataclass(frozen=True)
class Cut:
    operation: int
    cause: str
    boot: Boot


@dataclass(frozen=True)
class Uncut:
    operations: int
    writes: int
    taken: int  # of the operations
    boot: Boot


def _halt(server: Server, line: str) -> tuple[int, str]:
    number, pc, lr, cause = line.split(maxsplit=3)
    return int(number), f"{cause}, {server.link.locate(int(pc), int(lr))}"


def _boot(server: Server, output: str, halt: str) -> Boot:
    return Boot(bytes.fromhex(output), *_halt(server, halt))


def serve(subject: Subject, writes: int, seconds: float, stack: ExitStack) -> tuple[Server, Uncut]:
    """The run that has no cut may take that long."""
    link = stack.enter_context(subject.started({"campaign": "cuts", "cut-writes": writes}))
    server, deadline = Server(link), threading.Timer(seconds, link.process.terminate)
    deadline.start()
    try:
        operations, written, taken = map(int, server.line().split()[1:])
    except UsageError:
        if deadline.finished.is_set():
            raise Failure(f"the firmware missed the --timeout deadline of {seconds:g} s") from None
        raise
    finally:
        deadline.cancel()
    return server, Uncut(operations, written, taken, _boot(server, server.line(), server.line()))


def cuts_in(server: Server, lines: Sequence[str]) -> Iterator[Cut]:
    for cut, output, halt in zip(lines[::3], lines[1::3], lines[2::3], strict=True):
        yield Cut(*_halt(server, cut.removeprefix("cut ")), _boot(server, output, halt))
