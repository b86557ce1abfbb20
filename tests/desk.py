"""`sigm4 board`, with real OpenOCD at its probe and real pyserial at its port."""

import os
import select
import signal
import subprocess
import threading
import tty
from pathlib import Path

import serial
from support import SIGM4, call

from mupq.boards.flashers import NO_SERVERS

PROCEDURES = """
proc say x { echo "said [format %d [lindex $x end]]" }
proc until condition {
    for {set tries 0} {![uplevel expr [list $condition]]} {incr tries} {
        if {$tries > 6000} { error "never: $condition" }
        sleep 5
    }
}"""


class Desk:
    def __init__(self, folder, *words):
        self.folder, self.words = Path(folder), words
        self.config, self.port = self.folder / "openocd.cfg", self.folder / "serial"
        self.switch_on()

    def switch_on(self):
        command = list(map(str, [*SIGM4, "board", self.folder, *self.words]))
        pipes = dict.fromkeys(["stdout", "stderr"], subprocess.PIPE)
        self.process = subprocess.Popen(command, bufsize=0, **pipes)
        assert b"is running in" in (line := self.process.stderr.readline()), line

    def switch_off(self):
        """Returns all that the board has said."""
        self.process.send_signal(signal.SIGINT)
        return self.process.communicate(timeout=60)[1].decode()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if self.process.returncode is None:
            self.switch_off()

    def says(self, phrase):
        line = ""
        while phrase not in line:
            assert select.select([self.process.stderr], [], [], 100)[0], f"never: {phrase!r}"
            line = self.process.stderr.readline().decode()
            assert line, f"the board has ended without saying {phrase!r}"

    def openocd(self, *commands):
        scripts = (word for x in (NO_SERVERS, *commands) for word in ("-c", x))
        return ["openocd", "-f", str(self.config), *scripts]

    def does(self, *commands):
        """All that OpenOCD says, which must be no error."""
        done = call(*self.openocd(PROCEDURES, "init", *commands, "shutdown"))
        said = done.stdout + done.stderr
        assert done.returncode == 0, said
        return said

    def words_of(self, *commands):
        """The numbers that the commands give to `say`."""
        lines = self.does(*commands).splitlines()
        return [int(x.split()[1]) & 0xFFFFFFFF for x in lines if x.startswith("said ")]

    def flash(self, elf, *more):
        return self.does(f"program {{{elf}}} verify reset", *more)

    def opened(self, baud=38400):
        return serial.Serial(str(self.port), baud, timeout=30)


class Wire:
    """Between a board's port and another. It can lose or change bytes, or come apart."""

    def __init__(self, desk, port):
        self.board, self.port = desk.opened(), port
        self.to_host = self.to_board = lambda data: data
        self.plug_in()

    def plug_in(self):
        self.end, self.terminal = os.openpty()
        tty.setraw(self.terminal)
        self.port.symlink_to(os.ttyname(self.terminal))
        self.is_plugged_in = True
        self.thread = threading.Thread(target=self.carry)
        self.thread.start()

    def carry(self):
        """A line at a time to the host. If that gives None, the wire comes apart."""
        unfinished = b""
        while self.is_plugged_in:
            ready, _, _ = select.select([self.board, self.end], [], [], 0.05)
            if self.end in ready:
                self.board.write(self.to_board(os.read(self.end, 1 << 16)))
            if self.board in ready:
                *lines, unfinished = (unfinished + os.read(self.board.fd, 1 << 16)).split(b"\n")
                changed = [self.to_host(line + b"\n") for line in lines]
                self.is_plugged_in &= None not in changed
                os.write(self.end, b"".join(filter(None, changed)))
        self.port.unlink()
        os.close(self.end)
        os.close(self.terminal)

    def close(self):
        self.is_plugged_in = False
        self.thread.join()
        self.board.close()
