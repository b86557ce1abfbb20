"""OpenOCD and st-flash. Both write the image, check it, and reset the chip, which then runs."""

import logging
import os
import re
import shlex
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from tqdm import tqdm

from mupq.base import processes
from mupq.base.errors import BoardLost, Failure, UsageError
from mupq.base.files import MIB, read_text
from mupq.model.platforms import Platform

FLASHERS = {"openocd": "openocd", "st-flash": "stlink-tools"}  # each with its Debian package
# Plain names, so that no path has to get through OpenOCD's Tcl.
IMAGE, OWN_CONFIG = "image.bin", "sigm4-own.cfg"
SCRIPT_NAME = re.compile(r"\w[\w.+-]*(/\w[\w.+-]*)+", re.ASCII)
SECONDS = 120
NO_SERVERS = "gdb_port disabled; tcl_port disabled; telnet_port disabled"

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
            raise UsageError(f"--openocd-config means nothing to {self.name}")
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

    def _run(self, command: list[str], image: bytes = b"") -> tuple[bool, str]:
        with tempfile.TemporaryDirectory(prefix="sigm4-") as folder:
            if image:
                Path(folder, IMAGE).write_bytes(image)
            if own := self._own_file:
                Path(folder, OWN_CONFIG).write_text(read_text(own, MIB))
            return processes.capture(command, Path(folder), seconds=SECONDS)

    def command(self) -> list[str]:
        origin = self.platform.flash_origin
        if self.name == "openocd":
            return self._openocd(f"program {IMAGE} {origin:#010x} verify reset exit")
        try:
            more = shlex.split(os.environ.get("MUPQ_ST_FLASH_ARGS", ""))
        except ValueError as error:
            raise UsageError(f"MUPQ_ST_FLASH_ARGS cannot be split into words: {error}") from None
        probe = ["--serial", self.probe] if self.probe else []
        return ["st-flash", *more, *probe, "--reset", "write", IMAGE, hex(origin)]

    def flash(self, image: bytes) -> None:
        for is_last_try in (False, True):
            passed, output = self._run(self.command(), image)
            if passed:
                return
            log.error("%s\n%s", shlex.join(self.command()), output)
            complaint = f"{self.name} failed, saying: {_gist(output)}"
            if is_last_try:
                raise BoardLost(complaint)
            tqdm.write(f"{complaint}; trying once more", file=sys.stderr)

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

    def probe_answers(self) -> str:
        """This writes nothing to the chip."""
        if self.name != "openocd":
            self._check_st_link()
        elif not (answer := self._run(self._openocd("init; shutdown")))[0]:
            raise Failure(_gist(answer[1]))
        return "it answers"
