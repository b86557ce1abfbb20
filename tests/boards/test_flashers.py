"""Finding the port, and the real flashers with no board behind them."""

import errno
import os
import re
from contextlib import nullcontext
from pathlib import Path
from types import SimpleNamespace

import pytest
from support import call

from mupq.base.errors import BoardLost, Failure, UsageError
from mupq.boards import ports
from mupq.boards.flashers import IMAGE, Flasher
from mupq.model.platforms import platforms

DISCOVERY = platforms()["stm32f4discovery"]
PROBED = {each.name: each for each in platforms().values() if each.is_physical}


def with_ports(monkeypatch, **vendors):
    class Port(SimpleNamespace):
        def __lt__(self, other):
            return self.device < other.device

    found = [Port(device=name, vid=vid, description="a port") for name, vid in vendors.items()]
    monkeypatch.setattr(ports.list_ports, "comports", lambda: found)


def test_a_forbidden_port(monkeypatch):
    """No permission stops root, so this has the system call refuse."""

    def refuse(path, *_):
        raise PermissionError(errno.EACCES, "Permission denied", path)

    with_ports(monkeypatch, ttyUSB0=0x0403)
    with monkeypatch.context() as patch, pytest.raises(UsageError) as error:
        patch.setattr(os, "open", refuse)
        ports.open_port("ttyUSB0", DISCOVERY.baud)
    error.match(r"ttyUSB0 is forbidden.*dialout.*ports found: ttyUSB0 \(a port\)")


def test_the_only_candidate_is_found(monkeypatch):
    with_ports(monkeypatch, ttyS0=None, ttyACM0=ports.ST_LINK_VENDOR, ttyUSB0=0x0403)
    assert ports.find(through_st_link=False) == "ttyUSB0"
    assert ports.find(through_st_link=True) == "ttyACM0"
    with_ports(monkeypatch, ttyUSB0=0x0403, ttyUSB1=0x10C4)
    with pytest.raises(UsageError, match=r"several ports.*--uart.*ttyUSB0.*ttyUSB1"):
        ports.find(through_st_link=False)
    with pytest.raises(UsageError, match="no port could be"):
        ports.find(through_st_link=True)


def test_a_probe_is_never_code():
    with pytest.raises(UsageError, match="letters and digits"):
        Flasher("openocd", DISCOVERY, "1; exec rm")


@pytest.mark.parametrize("board", PROBED)
def test_the_real_openocd_gets_as_far_as_looking_for_the_probe(here, board):
    """No probe has this serial number, so a board that is plugged in is left alone."""
    (here / IMAGE).write_bytes(bytes(8))
    command = Flasher("openocd", PROBED[board], "NoSuchProbe").command()
    assert all(f"{server}_port disabled" in command[2] for server in ("gdb", "tcl", "telnet"))
    done = call(*command)
    assert done.returncode != 0
    assert "** OpenOCD init failed **" in done.stderr
    assert "Listening" not in done.stderr
    assert "invalid command" not in done.stderr


def test_the_real_openocd_takes_a_users_own_configuration(here):
    folder = here / "my {board]$x"
    folder.mkdir()
    (folder / "pins.cfg").write_text("echo {my pins}\n")
    (folder / "my.cfg").write_bytes(
        "source [find pins.cfg]\r\nsource [find board/st_nucleo_l4.cfg]\r\n".encode("utf-8-sig")
    )
    flasher = Flasher("openocd", DISCOVERY, "NoSuchProbe", str(folder / "my.cfg"))
    with pytest.raises(BoardLost, match="OpenOCD init failed"):
        flasher.flash(bytes(8), pytest.fail)
    (folder / "pins.cfg").write_text("error {my pins are wrong}\n")
    with pytest.raises(Failure, match="my pins are wrong"):
        flasher.finds_a_model()
    for config in "absent.cfg", "a/b}; exec rm {":
        with pytest.raises(UsageError, match="there is no file"):
            Flasher("openocd", DISCOVERY, None, config)


def test_the_l4r5zi_is_not_reset_by_srst():
    command = Flasher("openocd", platforms()["nucleo-l4r5zi"]).command()
    assert "now: none " in call(*command[:-1], 'echo "now: [reset_config]"; shutdown').stderr


def test_the_real_st_flash_gets_as_far_as_looking_for_the_probe(here):
    """With a wrong option it does not, which shows that the message tells."""
    (here / IMAGE).write_bytes(bytes(8))
    command = Flasher("st-flash", DISCOVERY, "0" * 24).command()
    for words, is_right in (command, True), ([x.replace("reset", "rset") for x in command], False):
        done = call(*words)
        assert done.returncode != 0
        assert ("find any ST-Link" in done.stdout + done.stderr) == is_right


SERIAL, OTHER_SERIAL = "066DFF485550755187121723", "0670FF353039524E43104215"


@pytest.mark.parametrize(
    ("probe", "cause"),
    [
        (None, None),
        (SERIAL, None),
        *((x, "only as st-info prints it") for x in (SERIAL.lower(), f"0x{SERIAL}", SERIAL[:8])),
        (OTHER_SERIAL, "chip id is 0x0000"),
    ],
)
def test_a_probe_passes_only_if_st_flash_could_use_it(here, monkeypatch, probe, cause):
    listing = "Found 2 stlink programmers\n" + "".join(
        f"  version:    V2J37\n  serial:     {serial}\n  flash:      0\n  chipid:     {chip}\n"
        for serial, chip in ((SERIAL, "0x0413"), (OTHER_SERIAL, "0x0000"))
    )
    Path("st-info").write_text(f"#!/bin/sh\necho '{listing}'\n")
    Path("st-info").chmod(0o700)
    monkeypatch.setenv("PATH", f"{here}:{os.environ['PATH']}")
    with pytest.raises(Failure, match=re.escape(cause)) if cause else nullcontext():
        Flasher("st-flash", DISCOVERY, probe).finds_a_model()
