"""The path to a real board: the commands, through real OpenOCD and pyserial, to `sigm4 board`."""

import os
import re
import select
import signal
import subprocess
from pathlib import Path

import pytest
import serial
from desk import Desk, Wire
from in_process import refusal, run
from support import SIGM4, TESTS, VIRTUAL, check, loaded, sigm4, toy_tree

from mupq.base.errors import BoardLost
from mupq.commands import cli
from mupq.model.build_options import BuildOptions
from mupq.model.platforms import platforms
from mupq.reporting.figures import shipped_cycles
from mupq.running import deadlines, nist
from mupq.running.protocol import KnownAnswers, Run
from mupq.virtual.board import VirtualBoard

DISCOVERY = platforms()["stm32f4discovery"]
ONLY_SPEED = "--nostack --nohashing --nosize"
BOTH = "toy --from . -p stm32f4discovery"
TOY = f"{BOTH} --impl ref"

pytestmark = pytest.mark.xdist_group("a board on a desk")


@pytest.fixture(scope="module")
def shared_desk(tmp_path_factory):
    with Desk(tmp_path_factory.mktemp("desk") / "my {board}") as desk:
        yield desk


@pytest.fixture
def desk(shared_desk, here, monkeypatch):
    toy_tree(here, "ref", "second")
    monkeypatch.setenv("SIGM4_BOARD", str(shared_desk.folder))
    return shared_desk


@pytest.fixture
def wire(desk, here):
    yield (wire := Wire(desk, here / "ttyUSB0"))
    wire.close()


def failure(line, capsys):
    """What the command says, which must have failed."""
    assert not cli.passes(*cli.parse(line.split()))
    return capsys.readouterr().err


def kept():
    stored, complaints = loaded(Path("benchmarks"))
    assert complaints == []
    return stored


def test_known_answers_pass_on_a_line_that_does_not_wait(desk):
    done = sigm4("kat", *BOTH.split(), "--impl", "second", "--record", "9", "--watch")
    assert done.returncode == 0, done.stderr
    assert done.stdout == "toy - second SUCCESSFUL: agrees with ref on the host\n"
    assert "message?\nrandombytes?\n16\npk:\n" in done.stderr
    assert not Path("mupq.resume").exists()


def test_figures_that_come_this_way_are_the_models_and_say_so(desk, capsys):
    run(f"bench {TOY} --nohashing --nosize --clock 168")
    assert "Modelled cycles" in capsys.readouterr().out
    cabled = {x.kind: x for x in kept()}
    assert {x.provenance.platform for x in cabled.values()} == {"virtual"}
    Path("benchmarks").rename("cabled")
    run(f"bench toy --from . --impl ref {ONLY_SPEED} --clock 168")
    (direct,) = kept()
    assert (direct.population, direct.figures) == (
        cabled["speed"].population,
        cabled["speed"].figures,
    )
    run("calibrate -p stm32f4discovery")
    table = capsys.readouterr().out
    assert re.search(r"^call .* (35,00\d) .* 35,002 .* \1 ", table, re.MULTILINE)
    assert ("Your virtual board, modelled" in table, "Your board" in table) == (True, False)


def test_a_virtual_board_that_the_platform_has_no_model_of_is_refused(desk, here):
    (here / "lib").mkdir()
    (here / "lib/libopencm3_stm32l4.a").touch()
    assert "no virtual nucleo-l476rg" in refusal(f"test {TOY} -p nucleo-l476rg --opencm3 .")


def test_what_a_real_board_gave_is_neither_pooled_with_it_nor_resumed(desk, here, monkeypatch):
    """st-flash cannot reach a virtual board, so whatever it flashes is real."""
    scripts = {
        "st-info": "printf 'serial: 0669\\nchipid: 0x0413\\n'",
        "st-flash": f"""echo "$*" >'{here}/asked'
            openocd -f '{desk.config}' -c 'gdb_port disabled; init; reset run; sleep 200' \\
                -c 'program image.bin 0x08000000 verify reset exit'""",
    }
    for name, script in scripts.items():
        Path(name).write_text(f"#!/bin/sh\n{script}\n")
        Path(name).chmod(0o700)
    assert "st-flash cannot use" in refusal(f"bench {TOY} --flasher st-flash")
    run(f"bench {TOY} {ONLY_SPEED} --impl second")  # which st-flash starts once more, at first
    with monkeypatch.context() as patch:
        patch.delenv("SIGM4_BOARD")
        patch.setenv("PATH", f"{here}:{os.environ['PATH']}")
        patch.setenv("MUPQ_ST_FLASH_ARGS", "--freq=950")
        run(f"bench {TOY} --nospeed --nohashing --nosize --flasher st-flash -u '{desk.port}'")
    assert Path("asked").read_text() == "--freq=950 --reset write image.bin 0x8000000\n"
    run(f"bench {TOY} --nospeed --nohashing --nosize --resume")
    stacks = [x for x in kept() if x.kind == "stack"]
    assert {x.provenance.platform for x in stacks} == {"stm32f4discovery", "virtual"}
    assert len({x.population for x in stacks}) == 2


def test_the_firmware_reads_faster_than_the_wire_brings(workshop):
    m4 = workshop.implementation("cross-rsdpg-1-fast", "m4")
    elf = workshop.link(
        *("mupq/firmware/crypto_sign/kat.c", TESTS / "programs/overrun_check.c", *m4.sources),
        *("-O0", "-DMUPQ_NAMESPACE=", "-Wl,--wrap=hal_receive_byte"),
        *(f"-I{folder}" for folder in m4.includes),
    )
    with VirtualBoard(VIRTUAL).start(elf) as link:
        assert KnownAnswers(Run(link, 300)).answer(nist.standard_requests()[99]).sm


CHATTER = r"""start_usart2(0); for (;;) {
    for (const char *at = "==========\nERROR old\n#\n"; *at; at++) send(USART2, *at); }"""
EARLIER_FIRMWARE = {
    "sending": CHATTER,
    "asleep": 'for (;;) ASM("wfi");',
    "locked up": 'SET(faultmask, 1); ASM("udf 0");',
}


@pytest.mark.parametrize("state", EARLIER_FIRMWARE)
def test_whatever_the_firmware_before_is_doing(desk, workshop, state):
    desk.flash(workshop.bare_main(EARLIER_FIRMWARE[state]))
    run(f"test {TOY} -i 1")


def test_the_output_of_the_firmware_before_never_counts_for_one_that_is_silent(desk, workshop):
    """The same command has just left a firmware there that passes at each reset."""
    run(f"test {TOY} -i 1")
    Path("crypto_sign/toy/ref/config.mk").write_text("LDFLAGS += -Wl,--wrap=hal_send_str\n")
    Path("crypto_sign/toy/ref/mute.c").write_text("void __wrap_hal_send_str(void) { for (;;); }\n")
    said = refusal(f"test {TOY} -i 1 --timeout 0.5", BoardLost)
    assert all(phrase in said for phrase in ("silence on", "PA2", "PA3", "ground", "38400 baud"))


def test_a_protected_sector_is_named_and_left_alone(desk, capsys):
    desk.does("reset halt", "flash protect 0 0 0 on")
    try:
        before = (desk.folder / "flash").read_bytes()
        assert re.search("protected.*docs/board.md", refusal(f"test {TOY}", BoardLost))
        assert "once more" not in capsys.readouterr().err
        assert (desk.folder / "flash").read_bytes() == before
    finally:
        desk.does("reset halt", "flash protect 0 0 last off")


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


def change_digits(line):
    """Each of the three figures gains one, and so does their sum."""
    return b"%d\n" % (int(line) + 1) if line.strip().isdigit() else line


def long(*values):
    return pytest.param(*values, marks=pytest.mark.long)


@pytest.mark.parametrize(
    ("kind", "damage", "cause"),
    [
        ("speed", with_a_figure_of(b"sign cycles:\n", 10**12), "s have passed"),
        long("speed", with_a_figure_of(b"sign cycles:\n", 2**64 - 2**24), "s have passed"),
        ("speed", with_a_figure_of(b"sign cycles:\n", 0), "no figure for 'sign cycles'"),
        ("stack", with_a_figure_of(b"sign stack usage:\n", 2**32 - 8), "in 112 KiB of RAM"),
        ("speed", change_digits, "do not add up"),
        long("speed", lambda x: x.replace(b"sign cy", b"sign "), "'sign cycles' is there 0 times"),
        ("speed", lambda line: line.replace(b"+", b"\xab"), "closed after 0 of 1 rounds"),
        ("speed", lambda line: line.replace(b"#", b""), "deadline of 2 s"),
    ],
)
def test_no_figure_is_kept_that_is_damaged_or_cannot_be_true(wire, capsys, kind, damage, cause):
    wire.to_host = damage
    others = " ".join(f"--no{x}" for x in ("stack", "speed", "hashing", "size") if x != kind)
    deadline = "--timeout 2" if "deadline" in cause else ""
    assert cause in failure(f"bench {TOY} -u ttyUSB0 {others} {deadline}", capsys)
    assert [x.kind for x in kept()] == ["failed"]


def test_a_journal_that_cannot_be_kept_costs_no_verdict_and_no_file(desk, capsys):
    Path("mupq.resume").write_text("my notes")
    run(f"test {TOY} -i 1")
    assert "mupq.resume cannot be written" in capsys.readouterr().err
    assert Path("mupq.resume").read_text() == "my notes"


def test_a_byte_lost_on_the_way_to_the_board_is_noticed(wire, capsys):
    wire.to_board = lambda data: data[:10] + data[11:]
    assert "other than lower-case hex" in failure(f"kat {TOY} -u ttyUSB0", capsys)


def test_a_reset_in_the_middle_is_noticed(wire, capsys):
    wire.to_host = lambda line: line.replace(b"pk:", b"======")
    assert "reset in the middle" in failure(f"kat {TOY} -u ttyUSB0", capsys)


def test_a_cable_that_comes_apart_keeps_what_is_finished_and_resume_goes_on(wire):
    words = "bench", *f"{BOTH} -u ttyUSB0 {ONLY_SPEED}".split()
    wire.to_host = lambda line: None if any(Path().glob("benchmarks/speed/*/*/*/*")) else line
    done = sigm4(*words)
    assert (done.returncode, done.stdout) == (2, "toy - ref SUCCESSFUL\n")
    assert re.search("was unplugged.*--resume", done.stderr)
    (first,) = kept()
    wire.thread.join()
    wire.to_host = lambda line: line
    wire.plug_in()
    assert check(*SIGM4, *words, "--resume").count("SUCCESSFUL") == 2
    assert (len(kept()), first in kept()) == (2, True)


def test_a_probe_that_goes_away_midway_is_tried_once_more_and_resume_goes_on(here, monkeypatch):
    toy_tree(here, "ref", "second")
    monkeypatch.setenv("SIGM4_BOARD", "board")
    command = *SIGM4, "test", *BOTH.split(), "-i", "1", "--watch"
    with Desk("board") as desk:
        pipes = dict.fromkeys(["stdout", "stderr"], subprocess.PIPE)
        with subprocess.Popen(command, text=True, **pipes) as tester:
            assert tester.stdout.readline() == "toy - ref SUCCESSFUL\n"
            while (desk.folder / "flash").read_bytes()[4:8] != b"\xff" * 4:  # it is being erased
                assert tester.poll() is None
            desk.process.kill()
            said = tester.communicate(timeout=120)[1]
        desk.process.communicate()
        assert tester.returncode == 2
        assert re.search("(?s)openocd failed.*once more.*openocd failed.*--resume", said)
        desk.switch_on()
        done = sigm4(*command[len(SIGM4) :], "--resume")
    assert (done.stdout.count("SUCCESSFUL"), done.stderr.count("\n#\n")) == (2, 1)
    assert "is `sigm4 board board` running?" in refusal(f"test {TOY}")


def test_a_port_that_is_missing_busy_or_not_a_port(desk):
    assert re.search("no port is missing.*ports found", refusal(f"test {TOY} -u 'no port'"))
    assert "cannot be opened as a serial port" in refusal(f"test {TOY} -u /dev/null")
    with serial.Serial(str(desk.port), exclusive=True):
        assert "is busy" in refusal(f"test {TOY}")


def test_deadlines_follow_from_the_work():
    known = shipped_cycles()
    slow, quick = (
        deadlines.seconds_a_round(BuildOptions(DISCOVERY), "speed", known[x, "m4"])
        for x in ("perk-256-short-3", "cross-rsdp-1-fast")
    )
    assert slow > 3 * known["perk-256-short-3", "m4"] / 24e6 > 300 > quick
    assert max(known.values()) < deadlines.UNKNOWN_CYCLES


def test_doctor(desk):
    said = check(*SIGM4, "doctor")
    assert (said.count("ok  "), "modelled" in said) == (4, True)
    Path("my.cfg").write_text("error {no wires}\n")
    words = "-u", "none", "--openocd-config", "my.cfg"
    done = sigm4("doctor", *words, env=os.environ | {"CROSS_PREFIX": "absent"})
    assert (done.returncode, done.stdout.count("FAILED")) == (1, 3)
    for advice in ("apt-get install make gcc-arm-none-eabi", "no wires", "ST-LINK USB", "PA2"):
        assert advice in done.stdout
    assert "no board answers" in refusal(f"test {TOY} --openocd-config my.cfg")


def test_watch_judges_nothing_until_ctrl_c_or_the_cable_ends_it(desk, wire, workshop):
    desk.flash(workshop.bare_main(CHATTER))
    pipes = dict.fromkeys(["stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen([*SIGM4, "watch", "-u", "ttyUSB0"], **pipes) as watcher:
        assert select.select([watcher.stdout], [], [], 60)[0]
        wire.close()
        said = watcher.communicate(timeout=60)[1].decode()
    assert (watcher.returncode, "--resume" in said, "was unplugged" in said) == (2, False, True)
    with subprocess.Popen([*SIGM4, "watch"], **pipes) as watcher:
        assert b"ERROR old\n#\n" in watcher.stdout.read(100)
        watcher.send_signal(signal.SIGINT)
    assert watcher.returncode == 130


def test_the_nucleo_l4r5zi(here, monkeypatch):
    toy_tree(here, "ref", "second")
    monkeypatch.setenv("SIGM4_BOARD", "board")
    nucleo = "toy --from . --impl second -p nucleo-l4r5zi"
    with Desk("board", "-p", "nucleo-l4r5zi"):
        run(f"kat {nucleo}")
        run(f"bench {nucleo} {ONLY_SPEED}")
    assert [x.provenance.platform for x in kept()] == ["virtual-l4r5zi"]
