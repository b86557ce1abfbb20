"""A Discovery board with its cables, made of the virtual board and a pseudo-terminal.

Scripts named openocd and st-flash hand over the image. The wire between the board and the terminal
can be told to lose, change or hold back bytes, or to come apart.
"""

import os
import select
import subprocess
import threading
import time
import tty

from support import VIRTUAL

from mupq.virtual.board import VirtualBoard

FLASHER = """#!/bin/sh
bench='{folder}'
echo "$(basename "$0") $*" >>"$bench/flashes"
if [ -s "$bench/failures" ]; then
    sed -i 1d "$bench/failures"
    echo 'Error: libusb has mislaid the probe' >&2
    exit 1
fi
[ -f image.bin ] || exit 0
cp image.bin "$bench/incoming" && mv "$bench/incoming" "$bench/image"
while [ -f "$bench/image" ]; do sleep 0.02; done
"""


class BenchTop:
    def __init__(self, folder):
        self.folder = folder
        folder.mkdir()
        for name in ("openocd", "st-flash"):
            (folder / name).write_text(FLASHER.format(folder=folder))
            (folder / name).chmod(0o755)
        self.port = folder / "ttyUSB0"
        self.noise = b""  # sent just before each reset
        self.delay = 0  # from a reset to the first byte
        self.to_host = self.to_board = lambda data: data
        self.unplug_at = None  # which flash, counted from 1
        self.flashed = 0
        self.unasked = b""
        self.board = None
        self.running = True
        self.plug_in()
        self.thread = threading.Thread(target=self.serve)
        self.thread.start()

    def plug_in(self):
        wire, self.terminal = os.openpty()
        tty.setraw(self.terminal)
        self.port.symlink_to(os.ttyname(self.terminal))
        self.wire = wire

    def unplug(self):
        wire, self.wire = self.wire, None
        if wire is not None:
            self.port.unlink()
            os.close(wire)
            os.close(self.terminal)

    def fail_to_flash(self, times):
        (self.folder / "failures").write_text("\n" * times)

    def flashes(self):
        return (self.folder / "flashes").read_text().splitlines()

    def halt(self):
        if self.board:
            self.board.kill()
            self.board.communicate()
            self.board = None

    def reset(self):
        self.halt()
        self.flashed += 1
        os.write(self.wire, self.noise)
        flash = self.folder / "flash"
        flash.write_bytes(
            (self.folder / "image").read_bytes().ljust(VIRTUAL.flash_kib * 1024, b"\xff")
        )
        (self.folder / "image").unlink()
        time.sleep(self.delay)
        self.lines = [b"", b""]
        self.board = subprocess.Popen(
            VirtualBoard(VIRTUAL, deliver_faults=True).command(flash),
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )

    def forward_line(self):
        line = self.board.stdout.readline()
        self.lines = [self.lines[1], line]
        if not line:
            self.halt()
        elif self.flashed == self.unplug_at and b"==" not in line:
            self.halt()
            self.unplug()
        else:
            os.write(self.wire, self.to_host(line))

    def serve(self):
        while self.running:
            if (self.folder / "image").exists():
                self.reset()
            if self.board is None:
                time.sleep(0.01)
                continue
            ready, _, _ = select.select([self.board.stdout, self.wire], [], [], 0.01)
            if self.wire in ready:
                data = os.read(self.wire, 1 << 16)
                if self.lines[1] == b"message?\n" or self.lines[0] == b"randombytes?\n":
                    self.board.stdin.write(self.to_board(data))
                else:  # nothing is reading the USART, so this would overrun it
                    self.unasked += data
            elif ready:
                self.forward_line()

    def close(self):
        self.running = False
        self.thread.join()
        self.halt()
        self.unplug()
