"""The profiler, the tracer and gdb each see of a run what they would see alone."""

import socket
import subprocess
import tempfile
from itertools import combinations
from pathlib import Path

import pytest
from gdb_packets import exchange
from support import CORTEX_M4, ROOT, check

from mupq.base.elf import Program
from mupq.base.errors import Failure
from mupq.virtual import profile_file, secrets
from mupq.virtual.emulators import emulator_command
from mupq.virtual.routine import Argument, Routine, buffer_address

# r0 points to secrets. The FPU, the division and the conditional load are costs that depend on the
# run, and a watchpoint breaks off the two loads from r0 + 5, of which the last overwrites its base.
SOURCE = """#include "thumb.h"
function inner
    vmov s0, r2; vdiv.f32 s1, s0, s0; vmov r3, s1
    udiv r3, r2, r4
    cmp r4, #2; it eq; ldreq r3, [r0, #5]
    bx lr
end_function inner
function outer
    push {r4, lr}
    movs r4, #3
1:  ldr r2, [r0]
    bl inner
    subs r4, #1; bne 1b
    ldr r0, [r0, #5]
    cbz r0, 2f; nop
2:  pop {r4, pc}
end_function outer
function endless
    b .
end_function endless
"""
OBSERVERS = "profile", "secrets", "gdb"


@pytest.fixture(scope="module")
def routine(tmp_path_factory):
    source = tmp_path_factory.mktemp("observed") / "observed.S"
    source.write_text(SOURCE)
    flags = "-g", "-nostdlib", "-Wl,--entry=0", f"-I{ROOT}/common"
    check("arm-none-eabi-gcc", *CORTEX_M4, *flags, source, "-o", elf := source.with_suffix(".elf"))
    return Routine(Program(elf), "outer", [Argument(is_secret=True, is_buffer=True, number=16)])


def stops_under_gdb(port, routine):
    """The reply and the registers at each stop, which gdb steps over with that point taken out."""
    points = {
        b"S05": b"0,%x,2" % routine.program.address_of("inner"),
        b"T05": b"3,%x,1" % (buffer_address(0) + 5),
    }
    stops = []
    with socket.create_connection(("127.0.0.1", port), 60) as link:
        assert [exchange(link, b"Z" + point) for point in points.values()] == [b"OK", b"OK"]
        while (stop := exchange(link, b"c"))[:3] in points:
            stops.append((stop, exchange(link, b"g")))
            for packet in b"z" + points[stop[:3]], b"s", b"Z" + points[stop[:3]]:
                exchange(link, packet)
    assert stop == b"W00"
    return stops


def observed(routine, names):
    """What each of those observers has seen, and how the run ended, with its cycles."""
    plan = [*routine.plan(is_in_flash=True), *secrets.plan(routine), ""]
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with (
        tempfile.NamedTemporaryFile() as file,
        socket.create_server(("127.0.0.1", 0)) as listener,
    ):
        profile = profile_file.ProfileFile(Path(file.name), routine.program, "inner")
        values = {"profile": profile.path, "secrets": 1, "gdb": listener.fileno()}
        command = emulator_command("call", "chip=STM32F407", "megahertz=168")
        command += [f"{name}={values[name]}" for name in names]
        with subprocess.Popen(command, text=True, pass_fds=[listener.fileno()], **pipes) as board:
            try:
                board.stdin.write("\n".join(plan))
                board.stdin.flush()
                port = listener.getsockname()[1]
                stops = stops_under_gdb(port, routine) if "gdb" in names else None
                findings, ending = board.communicate(timeout=60)
            finally:
                board.kill()
        assert board.returncode == 0, ending
        seen = {"profile": profile.path.read_text(), "secrets": findings, "gdb": stops}
    return {"ending": ending} | {name: seen[name] for name in names}


@pytest.fixture(scope="module")
def alone(routine):
    seen = {name: observed(routine, [name])[name] for name in OBSERVERS}
    assert all(rule in seen["profile"] for rule in ("division", "busy FPU", "unaligned", "flash"))
    kinds = [line.split()[0] for line in seen["secrets"].splitlines()]
    assert kinds == ["division", "branch", "followed"]
    assert sorted(stop[:3] for stop, _ in seen["gdb"]) == [b"S05"] * 3 + [b"T05"] * 2
    return seen | observed(routine, [])


@pytest.mark.parametrize("names", [*combinations(OBSERVERS, 2), OBSERVERS], ids="+".join)
def test_several_at_once_each_give_what_they_give_alone(routine, alone, names):
    assert observed(routine, names) == {name: alone[name] for name in ("ending", *names)}


def test_a_routine_that_jumps_to_itself_is_stopped_at_once(routine):
    with pytest.raises(Failure, match="endless loop, in endless"):
        Routine(routine.program, "endless", seconds=60).call()
