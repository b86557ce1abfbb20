"""A virtual board as on a desk, whose folder has its flash, serial port, button and probe."""

import os
import re
import socket
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from mupq.base import processes
from mupq.base.errors import UsageError
from mupq.base.files import PRIVATE
from mupq.base.outputs import Outputs, text_kind
from mupq.model.images import Image
from mupq.model.platforms import OPENOCD_CONFIG, SERIAL_PORT
from mupq.virtual import flash_file
from mupq.virtual.board import VirtualBoard

FLASH, SPI_FLASH, BUTTON = "flash", "spi-flash", "button"
CONFIG = """\
# How OpenOCD reaches the virtual board of this folder, while `sigm4 board` runs.
adapter driver remote_bitbang
remote_bitbang host %s
remote_bitbang port %s
source [find %s]
reset_config srst_only
adapter srst delay 0
jtag_ntrst_delay 0
# This adapter has no speed, and would fail each reset script that sets one.
proc "adapter speed" args {}
# Over JTAG, each reset would start the firmware twice. Over an ST-LINK's SWD it does not.
proc init_reset mode {jtag arp_init}
return
"""
CONFIG_FILE = text_kind("configuration of a board", re.escape(CONFIG).replace("%s", r"[\w./]+"))
TERMINALS = Path("/dev/pts")


def _lay_the_cable(path: Path, stack: ExitStack) -> int:
    """Returns the board's end. The other has a terminal's usual modes, as a new adapter has."""
    if path.is_symlink() and path.readlink().parent == TERMINALS:  # of a board that was killed
        path.unlink()
    if os.path.lexists(path):
        raise UsageError(f"{path} is in the way of the board's serial port")
    ours, theirs = os.openpty()
    stack.callback(os.close, ours)
    path.symlink_to(os.ttyname(theirs))
    stack.callback(path.unlink, missing_ok=True)
    os.close(theirs)
    return ours


def _fit_the_button(path: Path, stack: ExitStack) -> int:
    """Returns the board's end. That is open for writing too, so that the pipe never ends."""
    if path.is_fifo() and not path.is_symlink():  # of a board that was killed
        path.unlink()
    if os.path.lexists(path):
        raise UsageError(f"{path} is in the way of the board's button")
    os.mkfifo(path, PRIVATE)
    stack.callback(path.unlink, missing_ok=True)
    ours = os.open(path, os.O_RDWR | os.O_NONBLOCK)
    stack.callback(os.close, ours)
    return ours


@contextmanager
def powered(
    board: VirtualBoard, folder: Path, images: Sequence[Image], probe: socket.socket
) -> Iterator[processes.Process]:
    """The process writes the ITM's output to our stdout, and its stderr has main.c's lines."""
    folder.mkdir(parents=True, exist_ok=True)
    config = Outputs(board.force).claim(folder / OPENOCD_CONFIG, CONFIG_FILE)
    spi_cells = board.spi_cells(images, folder / FLASH)
    with ExitStack() as stack:
        flash = stack.enter_context(  # whose lock keeps a second board from the folder
            flash_file.kept(board.platform, images, folder / FLASH, board.force, may_be_blank=True)
        )
        command = board.command(flash, stack.enter_context(spi_cells))
        terminal = _lay_the_cable(folder / SERIAL_PORT, stack)
        button = _fit_the_button(folder / BUTTON, stack)
        command += f"terminal={terminal}", f"button={button}", f"probe={probe.fileno()}"
        process = stack.enter_context(
            processes.spawn(
                command,
                stdin=subprocess.DEVNULL,
                stdout=None,
                stderr=subprocess.PIPE,
                inherited=[terminal, button, probe.fileno()],
            )
        )
        config.write((CONFIG % (*probe.getsockname(), board.platform.openocd_target)).encode())
        stack.callback(config.remove)
        yield process
