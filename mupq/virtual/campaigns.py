"""Emulators that run one firmware over and over, for virtual-board/glitch/."""

import hashlib
import io
import re
import subprocess
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import cast

from mupq.base import processes
from mupq.base.errors import UsageError
from mupq.base.links import start_process
from mupq.model.images import Image
from mupq.virtual import flash_file
from mupq.virtual.board import VirtualBoard, VirtualLink
from mupq.virtual.spi_flash import SpiFlash

IDLE_SECONDS = 5

Words = Mapping[str, object]  # of main.c's command line; those that are None are left out


@dataclass(frozen=True)
class Subject:
    """A board as it is at power-on. Nothing that a run does to it lasts."""

    board: VirtualBoard
    images: Sequence[Image]
    flash: bytes = field(repr=False)  # with the option bytes
    spi_flash: bytes = field(default=b"", repr=False)
    sent: bytes = field(default=b"", repr=False)  # over the serial line

    def files(self) -> list[Path | None]:
        """That its images and its SPI flash came from."""
        chip = self.board.spi_flash or SpiFlash()
        return [*(each.path for each in self.images), *(x.path for x in chip.loads), chip.file]

    def digest(self, words: Words) -> str:
        """Of all that decides what comes of a campaign on one version of the board."""
        facts = repr((self.board, sorted(words.items()))).encode()
        parts = facts, self.flash, self.spi_flash, self.sent
        return hashlib.sha256(b"".join(hashlib.sha256(x).digest() for x in parts)).hexdigest()

    @contextmanager
    def started(self, words: Words) -> Iterator[VirtualLink]:
        with ExitStack() as stack:
            contents = self.flash, self.spi_flash, self.sent
            flash, cells, sent = (stack.enter_context(flash_file.holding(x)) for x in contents)
            command = self.board.command(flash, cells if self.spi_flash else None)
            command += (f"{x}={y}" for x, y in {**words, "input": sent}.items() if y is not None)
            inherited = [self.board.gdb.fileno()] if self.board.gdb else []
            started = start_process(command, subprocess.PIPE, inherited)
            yield VirtualLink(*stack.enter_context(started), self.images)


class Server:
    """One emulator. It answers for ranges of numbers, which must not go back."""

    def __init__(self, link: VirtualLink) -> None:
        self.link = link
        self.reached = 0
        self._lines = io.BufferedReader(cast(io.FileIO, link.process.stdout))

    def line(self) -> str:
        if line := self._lines.readline():
            return line.decode(errors="replace").removesuffix("\n")
        if processes.cancelled.is_set():
            raise processes.Cancelled
        raise UsageError(self.link.failure("the virtual board has ended too soon"))

    def answer(self, numbers: range) -> list[str]:
        self.link.write(f"{numbers.start} {numbers.stop}\n".encode())
        self.reached = numbers.stop
        return list(iter(self.line, "done"))

    def last_words(self) -> str:
        """Of one that is about to end by itself: why its run halted, and where."""
        self._lines.read()
        return cause_of(self.link)


def cause_of(link: VirtualLink) -> str:
    with suppress(subprocess.TimeoutExpired):
        link.process.wait(10)
    if not (report := re.search(r"^(\d+) (\d+) \d+ (.*)", link.last_words(), re.MULTILINE)):
        raise UsageError(link.failure("the virtual board has died"))
    return f"{report[3]}, {link.locate(int(report[1]), int(report[2]))}"


@dataclass(eq=False)
class _Idle:
    campaign: str
    server: Server
    stack: ExitStack  # that ends it
    timer: threading.Timer = field(init=False)


_idle: list[_Idle] = []
_lock = threading.Lock()


def _take(is_wanted: Callable[[_Idle], bool]) -> _Idle | None:
    with _lock:
        if best := max(filter(is_wanted, _idle), key=lambda x: x.server.reached, default=None):
            _idle.remove(best)
            best.timer.cancel()
        return best


def _dismiss(is_wanted: Callable[[_Idle], bool]) -> None:
    while idle := _take(is_wanted):
        idle.stack.close()


def keep(campaign: str, server: Server, stack: ExitStack) -> None:
    """For a while, since a start takes three passes over the run. It takes over the stack."""
    idle = _Idle(campaign, server, stack.pop_all())
    idle.timer = threading.Timer(IDLE_SECONDS, _dismiss, [lambda x: x is idle])
    idle.timer.daemon = True
    with _lock:
        _idle.append(idle)
        idle.timer.start()


def dismiss(campaign: str) -> None:
    _dismiss(lambda x: x.campaign == campaign)


def answer(campaign: str, start: Callable[[ExitStack], Server], numbers: range) -> list[str]:
    """By a server that was kept under that name, if one has not passed them, or else a new one."""
    idle = _take(lambda x: x.campaign == campaign and x.server.reached <= numbers.start)
    with idle.stack if idle else ExitStack() as stack:
        server = idle.server if idle else start(stack)
        lines = server.answer(numbers)
        keep(campaign, server, stack)
    return lines
