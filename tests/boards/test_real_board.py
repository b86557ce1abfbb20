"""The path to a real board, with real pyserial on a pseudo-terminal and the real flashers."""

import errno
import os
import re
import select
import signal
import subprocess
from contextlib import nullcontext
from pathlib import Path
from types import SimpleNamespace

import pytest
import serial
from bench_top import BenchTop
from support import SIGM4, TESTS, VIRTUAL, call, check, loaded, refused, sigm4, toy_tree

from mupq.base.errors import BoardLost, Failure, UsageError
from mupq.boards import ports
from mupq.boards.flashers import IMAGE, Flasher
from mupq.model.build_options import BuildOptions
from mupq.model.platforms import platforms
from mupq.reporting import result_files
from mupq.reporting.figures import shipped_cycles
from mupq.running import deadlines, nist
from mupq.running.protocol import KnownAnswers, Run
from mupq.virtual.board import VirtualBoard

DISCOVERY = platforms()["stm32f4discovery"]
PROBED = {each.name: each for each in platforms().values() if each.is_physical}
ONLY_SPEED = "--nostack", "--nohashing", "--nosize"


@pytest.fixture
def top(here, monkeypatch):
    top = BenchTop(here / "bench top")
    monkeypatch.setenv("PATH", f"{top.folder}:{os.environ['PATH']}")
    toys = toy_tree(here / "toys", "ref", "second")
    top.words = "toy", "--from", toys, "-p", "stm32f4discovery", "-u", top.port
    top.run = lambda command, *more: sigm4(command, *top.words, "--impl", "ref", *more)
    yield top
    top.close()


def test_known_answers_pass_and_the_host_speaks_only_when_asked(top):
    words = "--impl", "second", "--record", "99", "--watch", "--probe", "066DFF"
    done = sigm4("kat", *top.words, *words)
    assert done.returncode == 0, done.stderr
    assert done.stdout == "toy - second SUCCESSFUL: agrees with ref on the host\n"
    assert "message?\nrandombytes?\n16\npk:\n" in done.stderr
    assert top.unasked == b""
    (flash,) = top.flashes()
    assert flash.endswith("adapter serial 066DFF -c program image.bin 0x08000000 verify reset exit")
    assert not Path("mupq.resume").exists()


def test_a_real_board_is_calibrated_and_timed_at_the_fast_clock(top):
    done = sigm4("calibrate", "-p", "stm32f4discovery", "-u", top.port)
    assert done.returncode == 0, done.stderr
    assert re.search(r"^call .* 35,00\d .* 35,002 .* 35,00\d ", done.stdout, re.MULTILINE)
    assert "Your board" in done.stdout
    assert top.run("bench", *ONLY_SPEED, "--clock", "168").returncode == 0
    (result,) = result_files.load(Path("benchmarks"))
    assert (result.fast_mhz, result.provenance.clock) == (168, "168 MHz")


def test_the_firmware_reads_faster_than_the_wire_brings(workshop):
    m4 = workshop.implementation("cross-rsdpg-1-fast", "m4")
    elf = workshop.link(
        *("mupq/firmware/crypto_sign/kat.c", TESTS / "programs/overrun_check.c", *m4.sources),
        *("-O0", "-DMUPQ_NAMESPACE=", "-Wl,--wrap=hal_receive_byte"),
        *(f"-I{folder}" for folder in m4.includes),
    )
    with VirtualBoard(VIRTUAL).start(elf) as link:
        assert KnownAnswers(Run(link, 300)).answer(nist.standard_requests()[99]).sm


def test_noise_an_earlier_run_and_a_late_start_are_skipped(top, monkeypatch):
    monkeypatch.setenv("MUPQ_ST_FLASH_ARGS", "--freq=950 --connect-under-reset")
    top.noise = b"\xff\0ERROR old\n==========\nkeypair cycles:\n1\n\xfe"
    assert top.run("bench", *ONLY_SPEED, "--flasher", "st-flash").returncode == 0
    assert top.flashes() == [
        "st-flash --freq=950 --connect-under-reset --reset write image.bin 0x8000000"
    ]
    top.noise, top.delay = b"\xff\0ERROR old\n#\n\xfe", 3
    assert top.run("bench", *ONLY_SPEED).returncode == 0
    first, second = result_files.load(Path("benchmarks"))
    assert first.figures == second.figures
    assert first.figures["keypair cycles"] > 1
    assert "modelled" not in check(*SIGM4, "tables")


def kinds_kept():
    stored, complaints = loaded(Path("benchmarks"))
    assert complaints == []
    return [result.kind for result in stored]


def with_a_figure_of(label, wrong):
    """On a wire that also corrects the sum, as firmware with a wrong timer would."""
    before, added = [b""], []

    def change(line):
        previous, before[0] = before[0], line
        if previous == label:
            added.append(wrong - int(line))
            return b"%d\n" % wrong
        return b"%d\n" % (int(line) + sum(added)) if previous == b"sum:\n" else line

    return change


@pytest.mark.parametrize(
    ("kind", "label", "wrong", "cause"),
    [
        ("speed", b"sign cycles:\n", 2**64 - 2**24, "s have passed"),
        ("speed", b"sign cycles:\n", 10**12, "s have passed"),
        ("speed", b"sign cycles:\n", 0, "no figure for 'sign cycles'"),
        ("stack", b"sign stack usage:\n", 2**32 - 8, "in 112 KiB of RAM"),
    ],
)
def test_a_figure_that_cannot_be_true_is_refused(top, kind, label, wrong, cause):
    top.to_host = with_a_figure_of(label, wrong)
    others = [f"--no{x}" for x in ("stack", "speed", "hashing", "size") if x != kind]
    refused(top.run("bench", *others), 1, cause)
    assert kinds_kept() == ["failed"]


def test_a_journal_that_cannot_be_kept_costs_no_verdict_and_no_file(top):
    Path("mupq.resume").write_text("my notes")
    done = top.run("test", "-i", "1")
    refused(done, 0, "mupq.resume cannot be written")
    assert Path("mupq.resume").read_text() == "my notes"


def change_digits(line):
    return line.replace(b"10", b"11", 1) if len(line) == 6 else line


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (change_digits, "do not add up"),
        (
            lambda line: line.replace(b"sign cycles", b"sign cyles"),
            "'sign cycles' is there 0 times",
        ),
        (lambda line: line.replace(b"+", b"\xab"), "closed after 0 of 1 rounds"),
    ],
)
def test_no_figure_is_kept_from_a_damaged_stream(top, damage, cause):
    top.to_host = damage
    refused(top.run("bench", *ONLY_SPEED), 1, cause)
    assert kinds_kept() == ["failed"]


def test_no_figure_is_kept_if_the_closing_marker_never_comes(top):
    """On a slow machine the deadline passes before the opening one, to the same effect."""
    top.to_host = lambda line: line.replace(b"#", b"")
    refused(top.run("bench", *ONLY_SPEED, "--timeout", "2"), 1, " 2 s", "check the adapter")
    assert set(kinds_kept()) <= {"failed"}


def test_a_byte_lost_on_the_way_to_the_board_is_noticed(top):
    top.to_board = lambda data: data[:10] + data[11:]
    done = top.run("kat")
    assert (done.returncode, "other than lower-case hex" in done.stderr) == (1, True)


def test_a_reset_in_the_middle_is_noticed(top):
    top.to_host = lambda line: line.replace(b"pk:", b"======")
    done = top.run("kat")
    assert (done.returncode, "reset in the middle" in done.stderr) == (1, True)


def test_silence_brings_the_wiring(top):
    top.to_host = lambda line: b""
    done = top.run("test", "--timeout", "1")
    refused(done, 1, "silence on", "PA2", "PA3", "ground", "38400 baud")


def test_a_failed_flash_is_shown_and_tried_once_more(top):
    top.fail_to_flash(1)
    done = top.run("test")
    assert done.returncode == 0
    assert (
        done.stderr
        == "openocd failed, saying: Error: libusb has mislaid the probe; trying once more\n"
    )
    top.fail_to_flash(3)
    done = sigm4("test", *top.words)
    assert (done.returncode, done.stderr.count("mislaid"), len(top.flashes())) == (1, 2, 4)


@pytest.mark.parametrize("command", [("bench", *ONLY_SPEED), ("test",)])
def test_unplugging_keeps_finished_results_and_resume_goes_on(top, command):
    top.unplug_at = 2
    done = sigm4(*command, *top.words)
    done.stderr = done.stderr.removeprefix(
        "toy - ref: one round cannot show whether its time varies; -i gives more\n"
    )
    refused(done, 1, "was unplugged", "--resume")
    assert done.stdout == "toy - ref SUCCESSFUL\n"
    top.plug_in()
    assert check(*SIGM4, *command, *top.words, "--resume").count("SUCCESSFUL") == 2
    assert len(top.flashes()) == 3
    assert len(result_files.load(Path("benchmarks"))) == (2 if "bench" in command else 0)


def test_a_port_that_is_missing_busy_or_not_a_port(top):
    refused(top.run("test", "-u", "no such port"), 2, "no such port is missing", "ports found")
    refused(top.run("test", "-u", "/dev/null"), 2, "cannot be opened as a serial port")
    with serial.Serial(str(top.port), exclusive=True):
        refused(top.run("test"), 2, "is busy", "ports found")
    assert not (top.folder / "flashes").exists()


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


def test_deadlines_follow_from_the_work():
    known = shipped_cycles()
    slow, quick = (
        deadlines.seconds_a_round(BuildOptions(DISCOVERY), "speed", known[x, "m4"])
        for x in ("perk-256-short-3", "cross-rsdp-1-fast")
    )
    assert slow > 3 * known["perk-256-short-3", "m4"] / 24e6 > 300 > quick
    assert max(known.values()) < deadlines.UNKNOWN_CYCLES


def test_doctor(top):
    assert check(*SIGM4, "doctor", "-u", top.port).count("ok  ") == 4
    top.fail_to_flash(1)
    done = sigm4("doctor", "-u", "none", env=os.environ | {"CROSS_PREFIX": "absent"})
    assert (done.returncode, done.stdout.count("FAILED")) == (1, 3)
    for advice in ("apt-get install make gcc-arm-none-eabi", "mislaid", "ST-LINK USB", "PA2"):
        assert advice in done.stdout


def test_watch(top):
    with subprocess.Popen([*SIGM4, "watch", "-u", top.port], stdout=subprocess.PIPE) as watcher:
        os.set_blocking(watcher.stdout.fileno(), False)
        while b"\xffraw" not in (watcher.stdout.read() or b""):
            os.write(top.wire, b"\xffraw")
            with pytest.raises(subprocess.TimeoutExpired):
                watcher.wait(0.2)
        watcher.send_signal(signal.SIGINT)
    assert watcher.returncode == 130


def test_watch_gives_no_verdict_when_the_board_is_unplugged(top):
    pipes = dict.fromkeys(["stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen([*SIGM4, "watch", "-u", top.port], **pipes) as watcher:
        while not select.select([watcher.stdout], [], [], 0.2)[0]:
            os.write(top.wire, b"ERROR\n")
        top.unplug()
        said = watcher.communicate(timeout=60)[1].decode()
    assert (watcher.returncode, "--resume" in said) == (2, False)
    assert "was unplugged" in said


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
        flasher.flash(bytes(8))
    (folder / "pins.cfg").write_text("error {my pins are wrong}\n")
    with pytest.raises(Failure, match="my pins are wrong"):
        flasher.probe_answers()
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
        Flasher("st-flash", DISCOVERY, probe).probe_answers()
