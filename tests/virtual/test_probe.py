"""The debug port of `sigm4 board`, under stock OpenOCD and its own flash drivers."""

import re
import socket
import subprocess
import time

import pytest
from desk import PROCEDURES, Desk
from support import TESTS, call, check, seeded

from mupq.base.elf import Program

DHCSR, CYCCNT, RCC_CSR = 0xE000EDF0, 0xE0001004, 0x40023874
CFSR, HFSR = 0xE000ED28, 0xE000ED2C
S_HALT, S_SLEEP, S_LOCKUP = 1 << 17, 1 << 18, 1 << 19
CHIPS = {  # the flash driver, the chip's number, KiB of flash, and what makes options count
    "stm32f4discovery": ("stm32f2x", 0x413, 1024, "reset halt"),
    "nucleo-l4r5zi": ("stm32l4x", 0x470, 2048, "stm32l4x option_load 0; reset halt"),
}

pytestmark = pytest.mark.xdist_group("a probe")


@pytest.fixture(scope="module")
def elf(workshop):
    return workshop.bare(TESTS / "programs/bare/probed.c")


@pytest.fixture(scope="module")
def at(elf):
    symbols = Program(elf).elf.get_section_by_name(".symtab").iter_symbols()
    return {x.name: x["st_value"] & ~1 for x in symbols}


@pytest.fixture(scope="module")
def desk(tmp_path_factory, elf):
    with Desk(tmp_path_factory.mktemp("desk"), elf) as desk:
        yield desk


def word(address):
    return f"say [mrw {address}]"


def register(name):
    return f"say [get_reg -force {name}]"


def moved(address):
    return f"set was [mrw {address}]; until {{[mrw {address}] != $was}}"


@pytest.fixture(scope="module")
def fresh(at):
    """Starts the firmware again, and waits until it has ticked."""
    return f"reset halt; mww {at['ticks']} 0; resume; until {{[mrw {at['ticks']}] != 0}}"


@pytest.mark.parametrize("platform", CHIPS)
def test_programming_protecting_and_erasing(here, platform):
    driver, number, kib, load_options = CHIPS[platform]
    (here / "image.bin").write_bytes(image := seeded().randbytes(20_000))

    def flash():
        return (here / "board/flash").read_bytes()[: kib * 1024]

    with Desk("board", "-p", platform) as desk:
        desk.says("The flash has no reset vector")
        done = call(*desk.openocd("program image.bin 0x08000000 verify reset exit"))
        assert (done.returncode, "** Verified OK **" in done.stderr) == (0, True), done.stderr
        assert re.search(rf"(?s)device id\w* = 0x\w{{5}}{number:x}.*size = {kib} KiB", done.stderr)
        assert all("clearing lockup" in x for x in re.findall("Error.*", done.stderr))
        assert flash() == image.ljust(kib * 1024, b"\xff")
        desk.does("reset halt", "flash protect 0 1 1 on", load_options)
        desk.switch_off()
        desk.switch_on()
        for refused in "flash erase_sector 0 1 1", f"{driver} mass_erase 0":
            done = call(*desk.openocd(f"init; reset halt; {refused}; shutdown"))
            assert (done.returncode, "protected" in done.stderr) == (1, True)
        assert flash().startswith(image)
        desk.does("reset halt", "flash protect 0 0 last off", load_options)
        desk.does("reset halt", "flash erase_sector 0 1 1")
        assert flash()[:4096] == image[:4096] and flash()[: len(image)] != image
        if driver == "stm32l4x":  # the other takes the 8 s of the chip, and is a long test
            desk.does("reset halt", f"{driver} mass_erase 0")
            assert set(flash()) == {0xFF}


@pytest.mark.long
def test_a_mass_erase_takes_its_time(here, elf):
    with Desk("board", elf) as desk:
        began = time.monotonic()
        desk.does("reset halt", "stm32f2x mass_erase 0")
        assert time.monotonic() - began >= 8
    assert set((here / "board/flash").read_bytes()[: 1 << 20]) == {0xFF}


def test_the_debug_units_say_what_they_are(desk):
    said = desk.does("echo [stm32f4x.dap info]")
    parts = re.findall(r"Part is \w+, Cortex-M[34] (\w+)", said)
    assert (parts, "Error" in said) == (["ROM", "SCS", "DWT", "FPB", "ITM", "TPIU"], False)
    assert "6 breakpoints, 4 watchpoints" in said


def test_memory_of_each_width_is_reached_while_the_core_runs(desk, fresh, at):
    first, second, status, *stored = desk.words_of(
        *(fresh, word(at["counter"]), moved(at["counter"]), word(at["counter"]), word(DHCSR)),
        "mww 0x20010000 0x11223344; mwh 0x20010002 0x5566; mwb 0x20010001 0x77",
        "write_memory 0x20010FFD 8 {1 2 3 4 5 6 7}",  # across the end of TAR's increments
        *(word(0x20010000), word(0x20011000), "say [mrb 0x20010003]"),
    )
    assert (first < second, status & S_HALT, stored) == (True, 0, [0x55667744, 0x07060504, 0x55])


def test_what_is_not_there_is_an_error_with_its_cause_and_the_next_access_works(desk):
    tries = [f"say [catch {{mrw {address}}}]" for address in (0x30000000, 0x40005400, 0x20000000)]
    assert [*map(bool, desk.words_of(*tries))] == [True, True, False]
    desk.says("cannot read from 0x40005400: I2C1 is not modelled")


def test_halting_stops_the_counters_and_a_step_is_one_instruction(desk, fresh, at):
    counters = word(at["ticks"]), word(CYCCNT), word(0xE000E018)
    words = desk.words_of(
        *(fresh, "halt", *counters, "sleep 30", *counters),
        *(f"bp {at['bump']} 2 hw; resume; wait_halt 5000", register("pc"), word(at["counter"])),
        *("rbp all; set_reg {r0 1000}; step", register("pc")),
        *("bp [expr {[lindex [get_reg lr] 1] & ~1}] 2 hw", "resume; wait_halt 5000; rbp all"),
        word(at["counter"]),
    )
    assert words[:3] == words[3:6] and words[0] > 0
    stop, before, stepped, after = words[6:]
    assert (stop, stepped - stop in (2, 4), after - before) == (at["bump"], True, 1000)


def test_each_core_register_takes_and_gives_its_value(desk):
    names = [*(f"r{n}" for n in range(13)), "lr", "msp", "psp", "fpscr", "d0", "d15"]
    values = {name: 0x20000000 + 8 * n for n, name in enumerate(names)} | {"fpscr": 3 << 22}
    values |= {"primask": 1, "basepri": 0x40, "faultmask": 1, "control": 4, "xPSR": 0xF1000000}
    pairs = " ".join(f"{name} {value}" for name, value in values.items())
    restore = "mww 0x20010000 0xBE00BE00; set_reg {pc 0x20010000}; resume; wait_halt 5000"
    found = desk.words_of("reset halt", f"set_reg {{{pairs}}}", restore, *map(register, values))
    assert found == [*values.values()]


@pytest.mark.parametrize(("kind", "moves"), [("w", 1), ("r", 0)])
def test_a_watchpoint_halts_after_its_access(desk, fresh, at, kind, moves):
    said = desk.does(
        *(fresh, f"halt; bp {at['bump']} 2 hw; resume; wait_halt 5000; rbp all"),
        f"set before [mrw {at['counter']}]; wp {at['counter']} 4 {kind}; resume; wait_halt 5000",
        f"echo moved=[expr {{[mrw {at['counter']}] - $before}}]; rwp {at['counter']}",
    )
    assert ("due to watchpoint" in said, f"moved={moves}\n" in said) == (True, True)


@pytest.mark.parametrize(("line", "flags"), [("srst_only", 1 << 26), ("none", 5 << 26)])
def test_a_reset_by_line_or_by_request_is_caught_at_its_vector(desk, fresh, at, line, flags):
    words = desk.words_of(
        *(fresh, f"mmw {RCC_CSR} {1 << 24} 0; reset_config {line}; reset halt"),
        *(register("pc"), register("sp"), word(RCC_CSR)),
    )
    assert words == [at["_start"], 0x2001C000, flags]


def test_a_fault_is_caught_at_its_handler_or_else_goes_to_it(desk, fresh, at):
    order = f"mww {at['order']} 1; until {{[mrw {CFSR}] != 0}}"
    pc, xpsr, status = desk.words_of(
        *(f"{fresh}; cortex_m vector_catch hard_err; {order}; wait_halt 5000", register("pc")),
        *(register("xPSR"), f"cortex_m vector_catch none; {fresh}; {order}", word(DHCSR)),
    )
    assert (pc, xpsr & 0x1FF, status & (S_HALT | S_LOCKUP)) == (at["dispatch"], 3, 0)
    desk.says("write to unmapped address 0x30000000")


def test_bkpt_halts_under_a_probe_and_faults_without(desk, fresh, at):
    order = f"mww {at['order']} 2"
    assert "due to breakpoint" in desk.does(fresh, order, "wait_halt 5000")
    desk.does(fresh, f"poll off; mww {DHCSR} 0xA05F0000", order, f"until {{[mrw {HFSR}] != 0}}")
    desk.says("breakpoint with no debugger")


@pytest.mark.parametrize(("order", "flag"), [(3, S_LOCKUP), (4, S_SLEEP)])
def test_a_core_that_has_stopped_or_sleeps_says_so_and_can_be_halted(desk, fresh, at, order, flag):
    ordered = f"poll off; mww {at['order']} {order}; until {{[mrw {DHCSR}] & {flag}}}"
    before, after = desk.words_of(fresh, ordered, word(DHCSR), "halt 0", word(DHCSR))
    assert (before & 0xE0000, after & 0xE0000) == (flag, S_HALT)


def test_openocd_serves_semihosting(desk, fresh, at):
    order = f"mww {at['order']} 5; until {{[poll] == {{never}} || ![mrw {at['order']}]}}"
    assert "by semihosting" in desk.does(fresh, "arm semihosting enable", order)


def test_the_watchdog_waits_for_a_halted_core_as_dbgmcu_says(desk, fresh, at):
    start = f"mww {at['order']} 6; wait_halt 5000; mmw {RCC_CSR} {1 << 24} 0; sleep 250"
    thaw = f"mww 0xE0042008 0; until {{[mrw {RCC_CSR}] >> 29}}"
    frozen, bitten = desk.words_of(fresh, start, word(RCC_CSR), thaw, word(RCC_CSR))
    assert (frozen >> 29, bitten >> 29) == (0, 1)


def served(desk, *commands):
    """OpenOCD, and the port on which it has come to listen."""
    server = subprocess.Popen(desk.openocd(*commands), stderr=subprocess.PIPE, text=True)
    while not (port := re.search(r"Listening on port (\d+)", line := server.stderr.readline())):
        assert line
    return server, int(port[1])


def test_gdb_through_openocd(desk, elf):
    server, port = served(desk, "gdb_port 0; init")
    script = [
        *(f"target extended-remote 127.0.0.1:{port}", "load", "monitor reset halt"),
        *("maintenance flush register-cache", "break bump", "continue", "backtrace", "delete"),
        *("set var counter = 41", "watch counter", "continue", "delete", "detach"),
    ]
    with server:
        try:
            said = check("gdb-multiarch", "-nx", "-batch", elf, *(f"-ex={x}" for x in script))
        finally:
            server.kill()
    assert re.search(r"(?s)#0  bump .*#1 .* main .*Old value = 41\nNew value = 42", said)


def test_rtt(desk, fresh):
    setup = 'rtt setup 0x20000000 4096 "SEGGER RTT"; rtt start; rtt polling_interval 10'
    server, port = served(desk, PROCEDURES, f"init; {fresh}; {setup}; rtt server start 0 0")
    with server, socket.create_connection(("127.0.0.1", port), 30) as channel:
        try:
            channel.sendall(b"hello")
            assert channel.makefile("rb").read(5) == b"HELLO"
        finally:
            server.kill()


def test_a_second_probe_or_another_protocol_is_turned_away(desk):
    address = "127.0.0.1", int(re.search(r"port (\d+)", desk.config.read_text())[1])
    with socket.create_connection(address, 30) as first:
        first.sendall(b"sR")  # which holds the chip in reset
        assert first.recv(1) in b"01"
        with socket.create_connection(address, 30) as second:
            assert second.recv(1) == b""
        first.sendall(b"GET / HTTP/1.1\r\n")
        desk.says("sends 0x47, which is not remote_bitbang's")
    desk.does(moved(CYCCNT))  # so the chip is out of its reset
