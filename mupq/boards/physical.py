"""A real board: flashed through its probe, and heard through a serial port."""

import select
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

import serial

from mupq.base import processes
from mupq.base.errors import BoardLost, Failure, UsageError
from mupq.base.links import Link
from mupq.boards import ports
from mupq.boards.flashers import FLASHERS, Flasher
from mupq.model.images import elf_image, flash_holding

# More than the longest start-up, 2^24 cycles at 16 MHz.
SETTLING_SECONDS = 1.5
QUIET_SECONDS = 0.05  # more than an adapter holds bytes back
MARKER = b"=====\n"


class SerialLink(Link):
    def __init__(self, port: serial.Serial, wiring: str) -> None:
        self.port = port
        self.wiring = wiring
        self.heard = b""  # the start of it
        self._waiting = b""

    @contextmanager
    def _plugged_in(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:  # pyserial's own errors are of this kind
            raise BoardLost(f"{self.port.port} was unplugged ({error})") from None

    def _receive(self, seconds: float) -> bytes | None:
        with self._plugged_in():
            if seconds <= 0 or not select.select([self.port], [], [], seconds)[0]:
                return None
            data = self.port.read(1 << 16)
        self.heard = (self.heard + data)[:40]
        return data or None

    def _gather(self, quiet_seconds: float) -> bytes:
        data, deadline = b"", time.monotonic() + SETTLING_SECONDS
        while more := self._receive(min(quiet_seconds, deadline - time.monotonic())):
            data += more
        return data

    def forget(self) -> None:
        """While no firmware runs: all that has come is from before."""
        self._gather(QUIET_SECONDS)
        self.heard = b""

    def skip_earlier_runs(self) -> None:
        """Until the flasher stopped it, the old firmware may have been opening a run too."""
        data = self._gather(SETTLING_SECONDS)
        self._waiting = data[max(data.rfind(MARKER), 0) :]

    def read(self, seconds: float) -> bytes | None:
        data, self._waiting = self._waiting, b""
        return data or self._receive(seconds)

    def write(self, data: bytes) -> None:
        with self._plugged_in():
            self.port.write(data)

    def failure(self, symptom: str, has_begun: bool = True) -> Failure:
        if not has_begun:
            heard = f"only {self.heard!r}" if self.heard else "silence"
            raise BoardLost(f"{symptom}: {heard} on {self.port.port}; {self.wiring}")
        return Failure(f"{symptom}; if it is not just slow (see --timeout), {self.wiring}")


@dataclass
class PhysicalBoard:
    flasher: Flasher
    device: str  # if empty, it is still to be found
    is_a_model: bool = False

    def connected(self) -> "PhysicalBoard":
        """So that a missing tool, bad arguments or a wrong cable are reported once, and early."""
        processes.require(self.flasher.command()[0], FLASHERS[self.flasher.name])
        device = ports.usable(self.flasher.platform, self.device)
        try:
            return replace(self, device=device, is_a_model=self.flasher.finds_a_model())
        except Failure as cause:
            raise UsageError(f"no board answers: {cause}; see `sigm4 doctor`") from None

    @contextmanager
    def start(self, program: Path) -> Iterator[Link]:
        board = self.flasher.platform
        image = flash_holding(board, [elf_image(program)])
        try:
            port = ports.open_port(self.device, board.baud)
        except UsageError as error:  # it did open when the command began
            raise BoardLost(str(error)) from None
        with port:
            link = SerialLink(port, board.wiring_advice)
            if self.flasher.flash(image, link.forget) != self.is_a_model:
                raise BoardLost("a virtual board and a real one have been exchanged")
            if not self.flasher.pauses:
                link.skip_earlier_runs()
            yield link
