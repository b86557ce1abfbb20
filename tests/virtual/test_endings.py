"""The exit status of `sigm4 run`, for each way in which a run can end."""

import socket
from contextlib import ExitStack
from pathlib import Path

import pytest
from support import VIRTUAL, refused, sigm4
from test_gdb import exchange

from mupq.base.errors import Failure, PowerCut, UsageError
from mupq.model.images import Image, elf_image
from mupq.running import console
from mupq.virtual.board import VirtualBoard

SCRIPT = 0x08080000
STEPS = {
    "#": r'semihost(4, "#\n")',
    "E": r'semihost(4, "ERROR x\n")',
    "e": 'semihost(4, "ERROR x")',  # with no line end
    "-": 'for (int i = 0; i < 9999; i++) semihost(4, "--------------------")',
    "C": "unlock_flash(); program(0x08020000, 0)",  # during which the power is cut
    "F": "R(0x30000000) = 0",
    "h": "SHCSR = BIT(17); handlers[BUS_FAULT] = skip",  # such a fault is then handled
    "r": "SHCSR = BIT(17); handlers[BUS_FAULT] = rest",
    "M": "R(0x40005400) = 0",  # which is not modelled
    "I": 'ASM("b .")',
    "B": 'ASM("bkpt 1")',
    "0": "leave(0)",
    "1": "leave(1)",
}


@pytest.fixture(scope="module")
def actor(workshop):
    """Takes a step for each letter of a script in its flash."""
    handlers = """HANDLER(skip) { frame->pc += *(uint16_t *)frame->pc >= 0xE800 ? 4 : 2; }
        HANDLER(rest) { ASM("b ."); }"""
    steps = "".join(f"if (*at == '{letter}') {{ {code}; }}" for letter, code in STEPS.items())
    body = f"handlers[HARD_FAULT] = skip; for (char *at = (char *){SCRIPT};; at++) {{ {steps} }}"
    return workshop.bare_main(body, handlers)


def status(actor, script, packets=""):
    """Under gdb, c is for continue, k for kill, which quitting does too, and D for detach."""
    images = [elf_image(actor), Image(Path("script"), [(SCRIPT, script.encode())])]
    with ExitStack() as stack:
        gdb = stack.enter_context(socket.create_server(("127.0.0.1", 0))) if packets else None
        board = VirtualBoard(VIRTUAL, power_cut=1, ends_at_hash=not gdb, gdb=gdb)
        link = stack.enter_context(board.load(images))
        if gdb:
            client = stack.enter_context(socket.create_connection(gdb.getsockname(), 60))
            for packet in packets:
                exchange(client, packet.encode())
        try:
            console.until_the_end(link, 300, console.Marks())
        except (Failure, UsageError) as error:
            return {PowerCut: 3, UsageError: 2}.get(type(error), 1)
    return 0


ALONE = {
    0: "0, #1, #F, #C, hF0",
    1: "1, F, M, I, B, E0, E#, e0, e-0, EC, eC, e-C, EF, rF",
    3: "C, hFC",
}
UNDER_GDB = {
    0: "0 c, #0 c, 0 D, #I ck, #I D, #B ck, B0 cc, hF0 cc, #hF0 D",
    1: "1 c, #1 c, #1 D, #F ck, #F D, F ck, #F0 cc, #F0 cD, #M ck, #M D, I ck, I D, #E0 c, E#0 D, "
    "EB ck, EC c, FC cc, #hF ck, #rF cck, #rF D",
    2: "0 k, B ck",
    3: "C c, #C c, C D",
}


def test_each_ending_has_its_status(actor):
    cases = [(x, wanted) for table in (ALONE, UNDER_GDB) for wanted, x in table.items()]
    expected = {case: wanted for listed, wanted in cases for case in listed.split(", ")}
    assert {case: status(actor, *case.split()) for case in expected} == expected


def test_the_command_gives_the_error_before_the_cut_and_knows_its_own_faults(here, actor):
    Path("script.bin").write_bytes(b"EC\xff")
    done = sigm4("run", actor, f"script.bin@{SCRIPT:#x}", "--cut-power", 1)
    refused(done, 1, "reports 'ERROR x'; the power was cut")
    refused(sigm4("run", actor, "--console", "LPUART1"), 2, "sigm4: the STM32F407 has no LPUART1")
