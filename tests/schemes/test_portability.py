"""Known answers with other flags and compilers, a smaller processor and the other byte order."""

from itertools import cycle, product

import pytest
from support import (
    CORTEX_M4,
    ONE_OF_EACH_FAMILY,
    SIGM4,
    STRICT,
    STRUCTURES,
    VIRTUAL,
    all_schemes,
    check,
    flags_of,
)

from mupq.boards.process import ProcessBoard
from mupq.running import nist
from mupq.running.known_answers import pinned_file
from mupq.running.protocol import KnownAnswers, Run
from mupq.virtual.board import VirtualBoard

REQUEST = nist.standard_requests()[2]
MAIN = "mupq/firmware/crypto_sign/kat.c", "-DMUPQ_NAMESPACE="
CLANG = ["clang", "--target=thumbv7em-none-eabi", "-isystem/usr/include/newlib"]
GCC = "arm-none-eabi-gcc"
CORTEX_M0_PLUS = ["-mcpu=cortex-m0plus", "-mthumb"]
NAMES = dict.fromkeys([*ONE_OF_EACH_FAMILY, *STRUCTURES, "perk-128-fast-5-fy"])
SETS = all_schemes(ONE_OF_EACH_FAMILY, NAMES)
FLAGS = ["-o size -l", "-o debug --no-aio", "-l --no-aio", "-o size", "-o debug -l"]
USUAL = set(zip(ONE_OF_EACH_FAMILY, cycle(FLAGS)))  # in make check, the families take turns


@pytest.mark.parametrize(
    ("scheme", "flags"),
    [
        pytest.param(*case, marks=[] if case in USUAL else pytest.mark.long)
        for case in product(ONE_OF_EACH_FAMILY, FLAGS)
    ],
)
def test_other_flags(here, scheme, flags):
    output = check(*SIGM4, "kat", scheme, "--impl", "m4", "--record", "2", *flags.split())
    assert output == f"{scheme} - m4 SUCCESSFUL: agrees with crypto_sign/{scheme}/m4/kat.sha256\n"


def assert_known_answer(implementation, running):
    with running as link:
        firmware = KnownAnswers(Run(link, 1000))
        answer = firmware.answer(REQUEST)
        firmware.finish()
        while link.read(60):  # until a profile is written
            pass
    assert answer.digest() in pinned_file(implementation).read_text().split()


def compiled(each, folder, *compiler):
    """The scheme and its Keccak as objects, and the flags that find its headers."""
    includes = flags_of(each)
    sources = (each.tree.path / path for path in (*each.sources, *each.hashing))
    check(
        *compiler,
        "-std=c11",
        "-DSIGM4_KNOWN_ANSWERS",
        *STRICT,
        *includes,
        "-c",
        *sources,
        cwd=folder,
    )
    return list(folder.glob("*.o")), includes


@pytest.mark.parametrize(
    "compiler",
    [
        [*CLANG, *CORTEX_M4, "-O2", "-fshort-enums"],
        pytest.param([GCC, *CORTEX_M4[:2], "-O2"], marks=pytest.mark.long),
    ],
    ids=["clang", "soft-float"],
)
@pytest.mark.parametrize("scheme", SETS)
def test_other_compilers_for_the_m4(workshop, tmp_path, scheme, compiler):
    m4 = workshop.implementation(scheme, "m4")
    objects, includes = compiled(m4, tmp_path, *compiler)
    assert ("VFP" in check("arm-none-eabi-readelf", "-A", *objects)) == (compiler[0] != GCC)
    elf = workshop.link(*MAIN, *includes, *objects, "-Wl,--no-warn-mismatch,-znoexecstack")
    assert_known_answer(m4, VirtualBoard(VIRTUAL).start(elf))


def for_a_cortex_m0_plus(workshop, ref, folder):
    objects, includes = compiled(ref, folder, GCC, *CORTEX_M0_PLUS, "-O2")
    whole = folder / "whole.o"
    check(GCC, *CORTEX_M0_PLUS, "-r", "-nostdlib", *objects, "-lc", "-lgcc", "-o", whole)
    assert "Tag_CPU_arch: v6S-M" in check("arm-none-eabi-readelf", "-A", whole)
    return workshop.link(*MAIN, *includes, whole, "-Wl,--no-warn-mismatch")


@pytest.mark.parametrize("scheme", all_schemes(["perk-128-fast-3"], NAMES))
def test_ref_for_a_cortex_m0_plus(workshop, tmp_path, scheme):
    ref = workshop.implementation(scheme, "ref")
    assert_known_answer(
        ref, VirtualBoard(VIRTUAL).start(for_a_cortex_m0_plus(workshop, ref, tmp_path))
    )


@pytest.mark.long
@pytest.mark.parametrize("scheme", ONE_OF_EACH_FAMILY)
def test_that_build_has_no_unaligned_access_which_the_m4_would_forgive(workshop, tmp_path, scheme):
    ref, profile = workshop.implementation(scheme, "ref"), tmp_path / "profile"
    profile.write_text("0 0\n0\n")
    board = VirtualBoard(VIRTUAL, profile=profile)
    assert_known_answer(ref, board.start(for_a_cortex_m0_plus(workshop, ref, tmp_path)))
    paths = profile.read_text().removesuffix("listing\n").splitlines()
    assert {line.split()[6] for line in paths} == {"0"}


@pytest.mark.parametrize("scheme", SETS)
def test_ref_on_a_big_endian_host(workshop, tmp_path, scheme):
    ref, program = workshop.implementation(scheme, "ref"), tmp_path / "kat"
    objects, includes = compiled(ref, tmp_path, "s390x-linux-gnu-gcc", "-O2")
    hal = "common/hal/sendfn.c", "common/hal/host/hal_host.c"
    check(
        *("s390x-linux-gnu-gcc", "-static", *MAIN, *hal, *includes, *objects, "-o", program),
        cwd=workshop.tree.path,
    )
    assert program.read_bytes()[5] == 2  # ELFDATA2MSB
    assert_known_answer(ref, ProcessBoard(["qemu-s390x"]).start(program))
