"""Emulators that run one firmware over and over, for virtual-board/glitch/."""

import hashlib
import io
import re
import subprocess
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import as_completed
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import cast

from mupq.base import parallel, processes
from mupq.base.errors import UsageError
from mupq.base.links import start_process
from mupq.model.images import Image
from mupq.virtual import flash_file
from mupq.virtual.board import VirtualBoard, VirtualLink
from mupq.virtual.emulators import emulator
from mupq.virtual.spi_flash import SpiFlash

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
        """Of all that decides what comes of a campaign."""
        facts = repr((self.board, sorted(words.items()))).encode()
        parts = emulator().read_bytes(), facts, self.flash, self.spi_flash, self.sent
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
        self._lines = io.BufferedReader(cast(io.FileIO, link.process.stdout))

    def line(self) -> str:
        if line := self._lines.readline():
            return line.decode(errors="replace").removesuffix("\n")
        if processes.cancelled.is_set():
            raise processes.Cancelled
        raise UsageError(self.link.failure("the virtual board has ended too soon"))

    def answer(self, numbers: range) -> list[str]:
        self.link.write(f"{numbers.start} {numbers.stop}\n".encode())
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


def share_out(
    first: Server,
    another: Callable[[ExitStack], Server],
    jobs: int,
    ranges: Sequence[range],
    take: Callable[[range, list[str]], None],
) -> None:
    """Has all the ranges answered. `take` is called from several threads."""
    left = SimpleQueue[range]()
    for numbers in ranges:
        left.put(numbers)

    def serve(number: int) -> None:
        with ExitStack() as stack, suppress(Empty):
            server = another(stack) if number else first
            while True:
                numbers = left.get_nowait()
                take(numbers, server.answer(numbers))

    with parallel.pool(jobs) as threads:
        for future in as_completed(
            [threads.submit(serve, number) for number in range(min(jobs, len(ranges)))]
        ):
            future.result()


def ranges_of(count: int, step: int) -> list[range]:
    return [range(start, min(start + step, count)) for start in range(0, count, step)]
