"""OpenOCD and st-flash. Both write the image, check it, and reset the chip, which then runs."""

import logging
import os
import re
import shlex
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from tqdm import tqdm

from mupq.base import processes
from mupq.base.errors import BoardLost, Failure, UsageError
from mupq.base.files import MIB, read_text
from mupq.base.links import ProcessLink
from mupq.model.platforms import Platform

FLASHERS = {"openocd": "openocd", "st-flash": "stlink-tools"}  # each with its Debian package
# Plain names, so that no path has to get through OpenOCD's Tcl.
IMAGE, OWN_CONFIG = "image.bin", "sigm4-own.cfg"
SCRIPT_NAME = re.compile(r"\w[\w.+-]*(/\w[\w.+-]*)+", re.ASCII)
SECONDS = 120
NO_SERVERS = "gdb_port disabled; tcl_port disabled; telnet_port disabled"
# The ROM table has a reserved word, which is 0 on a chip and spells MODL on the virtual board.
SAY_WHAT_IT_IS, IS_A_MODEL = "echo [mdw 0xE00FFFD4]", "0xe00fffd4: 4c444f4d"
PAUSE = "Waiting to start it"
START = "poll off; reset run; shutdown"
TO_UNPROTECT = "A bootloader may have protected its sectors: docs/board.md says how to lift that"
PROTECTED = re.compile(r"(?i)\bprotected|WRPERR")

log = logging.getLogger("mupq")


def _gist(output: str) -> str:
    lines = [line.strip() for line in output.splitlines() if line.strip()]
    complaints = [line for line in lines if re.search(r"error|warn|fail|unable", line, re.I)]
    return "; ".join((complaints or lines or ["nothing"])[-4:])


@dataclass(frozen=True)
class Flasher:
    name: str
    platform: Platform
    probe: str | None = None
    config: str | None = None  # for OpenOCD, in place of the platform's

    def __post_init__(self) -> None:
        if self.probe is not None and not re.fullmatch(r"[0-9A-Za-z]+", self.probe):
            raise UsageError(f"a probe's serial number is letters and digits, not {self.probe!r}")
        if self.config is not None and self.name != "openocd":
            raise UsageError(f"{self.name} cannot use {self.config}, which is for OpenOCD")
        if self.config is not None and not (self._own_file or SCRIPT_NAME.fullmatch(self.config)):
            raise UsageError(f"there is no file {self.config!r}")

    @property
    def _own_file(self) -> Path | None:
        """Any other name is that of one of OpenOCD's scripts."""
        return Path(self.config).resolve() if self.config and Path(self.config).is_file() else None

    def _openocd(self, command: str) -> list[str]:
        board = ["-f", self.config or self.platform.openocd_board]
        if own := self._own_file:  # which may source others beside it
            board = ["-s", str(own.parent), "-f", OWN_CONFIG]
        if self.platform.openocd_commands and not self.config:
            board += ["-c", self.platform.openocd_commands]
        probe = ["-c", f"adapter serial {self.probe}"] if self.probe else []
        return ["openocd", "-c", NO_SERVERS, *board, *probe, "-c", command]

    def _run(
        self,
        command: list[str],
        image: bytes = b"",
        at_the_pause: Callable[[], None] = lambda: None,
    ) -> tuple[bool, str]:
        with tempfile.TemporaryDirectory(prefix="sigm4-") as folder:
            Path(folder, IMAGE).write_bytes(image)
            if own := self._own_file:
                Path(folder, OWN_CONFIG).write_text(read_text(own, MIB))
            with processes.spawn(command, folder=Path(folder)) as process:
                link, output, deadline = ProcessLink(process), "", time.monotonic() + SECONDS
                while data := link.read(deadline - time.monotonic()):
                    if PAUSE not in output and PAUSE in output + data.decode(errors="replace"):
                        at_the_pause()
                        link.write(b"\n")
                    output += data.decode(errors="replace")
                if data is None:
                    return False, f"{output}\nerror: not finished in {SECONDS} s"
                return process.wait() == 0, output

    @property
    def pauses(self) -> bool:
        """Whether it can wait while the old firmware is gone and the new one has not started."""
        return self.name == "openocd"

    def command(self) -> list[str]:
        origin = self.platform.flash_origin
        if self.pauses:
            program = f"program {IMAGE} {origin:#010x} verify; {SAY_WHAT_IT_IS}"
            return self._openocd(f"{program}; echo {{{PAUSE}}}; gets stdin; {START}")
        try:
            more = shlex.split(os.environ.get("MUPQ_ST_FLASH_ARGS", ""))
        except ValueError as error:
            raise UsageError(f"MUPQ_ST_FLASH_ARGS cannot be split into words: {error}") from None
        probe = ["--serial", self.probe] if self.probe else []
        return ["st-flash", *more, *probe, "--reset", "write", IMAGE, hex(origin)]

    def flash(self, image: bytes, at_the_pause: Callable[[], None]) -> bool:
        """Returns whether the chip is the virtual board's."""
        passed, output = self._run(self.command(), image, at_the_pause)
        if not passed and not PROTECTED.search(output):
            log.error("%s\n%s", shlex.join(self.command()), output)
            tqdm.write(f"{self.name} failed, saying: {_gist(output)}; trying once more", sys.stderr)
            passed, output = self._run(self.command(), image, at_the_pause)
        if not passed:
            log.error("%s\n%s", shlex.join(self.command()), output)
            advice = f". {TO_UNPROTECT}" if PROTECTED.search(output) else ""
            raise BoardLost(f"{self.name} failed, saying: {_gist(output)}{advice}")
        return IS_A_MODEL in output

    def _check_st_link(self) -> None:
        """st-info succeeds even if it finds nothing."""
        _, output = self._run(["st-info", "--probe"])
        chips = dict(re.findall(r"(?ms)^\s*serial:[ \t]*(\S*).*?^\s*chipid:\s*(\w+)", output))
        if not chips:
            raise Failure(_gist(output))
        if self.probe and self.probe not in chips:
            listed = ", ".join(chips)
            raise Failure(f"st-flash takes a serial number only as st-info prints it: {listed}")
        if not (chip := chips[self.probe or next(iter(chips))]).strip("0x"):
            raise Failure(f"the probe answers, but finds no chip behind it: the chip id is {chip}")

    def finds_a_model(self) -> bool:
        """Or else a real chip; if neither, it is a Failure. This writes nothing to the chip, but
        OpenOCD resets it, since one that sleeps may not answer."""
        if self.name != "openocd":
            self._check_st_link()
            return False
        passed, output = self._run(self._openocd(f"init; reset halt; {SAY_WHAT_IT_IS}; {START}"))
        if not passed:
            raise Failure(_gist(output))
        return IS_A_MODEL in output
