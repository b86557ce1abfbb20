"""`sigm4 run --gdb`, with gdb-multiarch at the other end."""

import re
import socket
import subprocess
from contextlib import contextmanager

import pytest
from gdb_packets import exchange, reply
from support import SIGM4, call, refused, sigm4
from workshop import BARE


@pytest.fixture(scope="module")
def elf(workshop):
    return workshop.bare(BARE / "debugged.c")


@contextmanager
def waiting(*arguments):
    command = [*SIGM4, "run", *arguments, "--gdb", "0"]
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen(command, text=True, **pipes) as board:
        try:
            yield board, int(re.search(r"127\.0\.0\.1:(\d+)", board.stderr.readline())[1])
        finally:
            board.terminate()


def debug(elf, script, *more):
    """All that gdb prints, and the exit status of sigm4."""
    with waiting(elf, *more) as (board, port):
        lines = [f"target remote 127.0.0.1:{port}", *re.split(r"[;\n]", script)]
        words = [word for line in lines for word in ("-ex", line.strip())]
        merged = "sh", "-c", 'exec "$@" 2>&1', "-"
        return call(*merged, "gdb-multiarch", "-nx", "-batch", elf, *words).stdout, board.wait(60)


def values(output):
    return re.findall(r"^\$\d+ = (.*)", output, re.MULTILINE)


def test_breakpoints_steps_registers_and_memory(elf):
    script = """break bump if step == 2; continue; print counter; set var counter = 10; finish
        print counter; delete; tbreak *bump; continue; set $r0 = 5; stepi; print $pc - bump; next
        print counter; set $s3 = 1.5; stepi; print $s3; print/x *(int *)0x40023C00
        print *(int *)0x40005400; print $primask; continue"""
    output, status = debug(elf, script)
    assert values(output) == ["1", "12", "2", "17", "1.5", "0x705", "0"]
    assert "Cannot access memory at address 0x40005400" in output
    assert ("exited normally" in output, status) == (True, 0)


def test_watchpoints(elf):
    script = """tbreak main; continue; watch counter; continue; continue
        delete; rwatch choice; continue"""
    output, _ = debug(elf, script)
    assert re.findall(r"New value = (\d+)", output) == ["1", "3"]
    assert re.search(r"Value = 0\n.*main \(\)", output)


def test_backtraces_pass_through_exceptions_on_both_stacks(elf):
    output, _ = debug(elf, "break on_svc; continue; backtrace; continue; backtrace")
    frames = re.findall(r"^#\d+ +(?:0x\w+ in )?(<.*>|\w+)", output, re.MULTILINE)
    handler = ["on_svc", "call_handler", "dispatch", "<signal handler called>", "call_the_kernel"]
    assert frames == [*handler, "main", *handler, "on_process_stack", "main"]


def test_a_fault_stops_at_its_instruction_and_can_be_delivered(elf):
    script = """tbreak main; continue; set var choice = 1; continue; x/i $pc
        stepi; print $xpsr & 511; continue"""
    output, status = debug(elf, script)
    assert "Fault: write to unmapped address 0x30000000" in output
    assert re.search(r"SIGSEGV.*<main\+\d+>:\s+str", output, re.DOTALL)
    assert (values(output), "exited with code 03" in output, status) == (["3"], True, 1)


def test_quitting_at_a_fault_after_the_closing_mark_is_a_failure(workshop):
    elf = workshop.bare_main(r'semihost(4, "#\n"); R(0x30000000) = 0;')
    assert debug(elf, "continue")[1] == 1


def test_what_is_not_modelled_and_a_bkpt_stop_in_the_debugger(elf):
    script = """break main; continue; set var choice = 2; continue; monitor reset
        maintenance flush register-cache; continue; set var choice = 3; continue; continue"""
    output, _ = debug(elf, script)
    assert re.search(r"I2C1 is not modelled.*SIGABRT.*SIGTRAP.*code 03", output, re.DOTALL)


def test_reset_and_load(elf, workshop):
    other = workshop.bare_main("if (R(0x20010000) == 7) leave(5);")
    script = f"""tbreak on_svc; continue; set *(int *)0x20010000 = 7; file {other}; load
        monitor reset; maintenance flush register-cache; print $pc == _start; print $xpsr & 511
        continue"""
    output, _ = debug(elf, script)
    assert (values(output), "exited with code 05" in output) == (["1", "0"], True)


def test_stepping_and_stopping_change_no_count(workshop):
    """Single steps also leave out the meter's short cuts for streams and loops."""
    body = """FLASH_ACR = 0x705; ASM("start: movs r0, #4;"
        "1: .rept 6; .rept 61; eor.w r1, r1, r2; .endr; ldr r3, [%0, #0x90]; adds r1, #1;"
        "ldrb r3, [%0]; add.w r2, r1, r1; subs r1, #1; ldrd r2, r3, [sp]; .endr; movs r2, #9;"
        "2: cmp r2, #5; it lt; ldrlt r3, [sp]; subs r2, #1; bne 2b; movs r2, #9;"
        "3: .rept 25; add.w r3, r3, #1; .endr; subs r2, #1; bne 3b; subs r0, #1; bne 1b; end:"
        : : "l"(vectors) : "r0", "r1", "r2", "r3", "cc");"""
    elf, start = workshop.bare_main(body), "tbreak *start; continue; tbreak *end"
    free, stepped = (
        debug(elf, f"{start}; {x}; monitor cycles")[0] for x in ("continue", "stepi 9999")
    )
    counts = [
        re.search(r"(\d+) modelled cycles.* (\d+) of them", x).groups() for x in (free, stepped)
    ]
    assert counts[0] == counts[1]
    assert int(counts[0][1]) > 500


def test_detaching_lets_the_firmware_finish(elf):
    assert debug(elf, "break main; continue; set var choice = 9; detach")[1] == 1


def test_an_interrupt_bad_packets_and_a_second_connection(workshop):
    with waiting(workshop.bare_main("start_usart2(0); while (!(USART2->sr & 32)) {}")) as (
        board,
        port,
    ):
        with socket.create_connection(("127.0.0.1", port), 60) as link:
            link.sendall(b"$c#63\3")
            assert reply(link) == b"S02"
            for bad in b"mzz", b"M20000000,4:00", b"X20000000,9:a", b"p99", b"P0=x", b"Z9,0,0":
                assert exchange(link, bad) == b"E01"
            link.sendall(b"$" + b"m" * 100000 + b"#00")
            assert len(exchange(link, b"m8000000,ffffffff")) == 0x4000
        with socket.create_connection(("127.0.0.1", port), 60) as link:
            assert exchange(link, b"vKill;1") == b"OK"
        assert board.wait(60) == 2


def test_a_port_that_is_taken_is_refused(elf):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        refused(sigm4("run", elf, "--gdb", taken.getsockname()[1]), 2, "already in use")
