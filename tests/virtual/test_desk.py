"""`sigm4 board`: its folder, its pace and its serial line."""

import os
import re
import sys
import time
from pathlib import Path

import pytest
from desk import Desk
from in_process import refusal
from support import ROOT, VIRTUAL, call, check

from mupq.model.images import elf_image
from mupq.virtual import flash_file
from mupq.virtual.board import VirtualBoard

# It answers each line in capitals, but for three orders. After an overrun it says "!".
SHOUTING = r"""start_usart2(0); start_counter();
    for (const char *at = "ready\n"; *at; at++) send(USART2, *at);
    for (;;) {
        uint32_t flags;
        while (!((flags = USART2->sr) & BIT(5))) {}
        const char byte = (char)USART2->dr;
        const uint32_t began = CYCCNT;
        while (byte == '1' && CYCCNT - began < 8000000) {}
        if (byte == '2') *(volatile uint8_t *)0xE0000000 = 'i';
        if (flags & BIT(3)) send(USART2, '!');
        send(USART2, byte >= 'a' ? byte - 32 : byte);
    }"""

pytestmark = pytest.mark.xdist_group("a serial line")


@pytest.fixture(scope="module")
def elf(workshop):
    return workshop.bare_main(SHOUTING)


def wait_for_the_firmware(desk):
    with desk.opened() as port:
        port.timeout = 0.3
        assert any(answer(port, b"there\n") == b"THERE\n" for _ in range(200))
        while port.read(100):
            pass


@pytest.fixture(scope="module")
def desk(tmp_path_factory, elf):
    with Desk(tmp_path_factory.mktemp("desk"), elf) as desk:
        wait_for_the_firmware(desk)
        yield desk


def answer(port, question):
    port.write(question)
    return port.readline()


def test_neither_the_core_nor_the_line_is_faster_than_on_a_chip(desk):
    with desk.opened() as port:
        for question, answered, seconds in (b"1", b"1", 0.5), (b"a" * 960, b"A" * 960, 0.25):
            began = time.monotonic()
            port.write(question)
            assert port.read(len(answered)) == answered
            assert time.monotonic() - began > seconds - 0.02


def test_bytes_that_the_firmware_does_not_take_in_time_overrun(desk):
    with desk.opened() as port:
        port.write(b"1abcdef")
        assert port.read(3) + answer(port, b"g\n") == b"1!AG\n"


def test_at_another_rate_nothing_gets_through_and_the_board_says_why(desk):
    with desk.opened(115200) as port:
        port.write(b"lost\n")
        desk.says("USART2 runs at 38369 baud, and the port at 115200")
        time.sleep(0.2)
        port.baudrate = 38400
        assert answer(port, b"heard\n") == b"HEARD\n"


def test_the_itm_goes_to_stdout(desk):
    with desk.opened() as port:
        assert answer(port, b"2\n") == b"2\n"
    assert desk.process.stdout.read(1) == b"i"


def test_the_manuals_test_of_a_users_firmware(desk, elf, here):
    (code,) = re.findall(r"(?s)```python\n(.*?)```", (ROOT / "docs/desk.md").read_text())
    Path("test_mine.py").write_text(code)
    Path("firmware.elf").write_bytes(elf.read_bytes())
    variables = os.environ | {"SIGM4_BOARD": str(desk.folder)}
    assert "1 passed" in check(sys.executable, "-m", "pytest", "test_mine.py", env=variables)


def test_the_folder_is_one_boards_and_keeps_only_the_flash(here, elf):
    with Desk("board", elf) as desk:
        assert "flash of another run" in refusal("board board")
        assert {x.name for x in desk.folder.iterdir()} == {
            "flash",
            "button",
            "serial",
            "openocd.cfg",
        }
        desk.process.kill()
        desk.process.communicate(timeout=60)  # which waits for the emulator too
        desk.words = ()
        desk.switch_on()
        wait_for_the_firmware(desk)
        desk.switch_off()
    assert ([x.name for x in desk.folder.iterdir()], desk.process.returncode) == (["flash"], 130)
    assert "no flash file of the STM32L4R5ZI" in refusal("board board -p nucleo-l4r5zi")
    for name, cause in (
        ("button", "in the way"),
        ("serial", "in the way"),
        ("openocd.cfg", "--force"),
    ):
        (desk.folder / name).write_text("mine")
        assert re.search(f"{name}.*{cause}", refusal("board board"))
        assert (desk.folder / name).read_text() == "mine"


def test_an_emulator_ends_though_its_command_was_killed_before_it_began(workshop):
    endless = elf_image(workshop.bare_main("for (volatile unsigned turns = 0;; turns++) {}"))
    with flash_file.temporary(VIRTUAL, [endless]) as flash:
        # Its parent is then `timeout`, and not the process that made the command.
        done = call("timeout", "-s", "KILL", 20, *VirtualBoard(VIRTUAL).command(flash))
    assert done.stderr.endswith(" stopped\n")
