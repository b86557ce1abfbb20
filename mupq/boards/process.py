"""Boards that are one process: the host, and QEMU as a second opinion on the assembly."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from mupq.base.links import Link, ProcessLink, start_process

QEMU = "qemu-system-arm"
QEMU_OPTIONS = ["-nodefaults", "-display", "none", "-no-reboot", "-serial", "stdio", "-kernel"]


@dataclass
class ProcessBoard:
    launcher: Sequence[str] = ()  # with none, the program is native

    @contextmanager
    def start(self, program: Path) -> Iterator[Link]:
        with start_process([*self.launcher, program]) as (process, errors):
            yield ProcessLink(process, errors)


def host(threads: int | None = None) -> ProcessBoard:
    return ProcessBoard(["env", f"OMP_NUM_THREADS={threads}"] if threads else [])
