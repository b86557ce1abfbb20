"""Exports stay below their stack bounds, and their assembly is not disturbed by interrupts."""

import re
from pathlib import Path

import pytest
from support import (
    CORTEX_M4,
    QUICK_BOUNDS,
    ROOT,
    SIGM4,
    STRUCTURES,
    TESTS,
    board_cases,
    check,
    impl_options,
    refused,
    sigm4,
)

from mupq.base.errors import Failure
from mupq.building import stack_bound

RAM_KIB = 512
INTERRUPT_BYTES = 4 * 53
BOUNDS = ["KEYPAIR", "SIGN", "VERIFY", "SIGN_IN_PIECES", "VERIFY_IN_PIECES"]
BOUNDS += ["PREPARE", "SIGN_PREPARED", "VERIFY_PREPARED"]  # if the RAM has room for the key
ASSEMBLY = '#include "thumb.h"\nfunction leaf\n{}\nend_function leaf\n'


def figures_of(workshop, folder, *flags):
    program = TESTS / "programs/interrupted.c", f"-DINTERRUPTED={any(folder.glob('*.S')):d}"
    elf = workshop.link(f"-I{folder}", *program, *folder.glob("*.[cS]"), *flags, ram_kib=RAM_KIB)
    lines = workshop.lines(elf, sram_kib=RAM_KIB)
    pairs = list(zip(lines[::2], map(int, lines[1::2]), strict=True))
    return {label[:-1]: [value for name, value in pairs if name == label] for label, _ in pairs}


def assert_below_bounds(folder, stacks):
    named = dict(re.findall(r"CRYPTO_(\w+)_STACK_BYTES (\d+)", (folder / "api.h").read_text()))
    assert set(named) in (set(BOUNDS[:5]), set(BOUNDS))
    assert len(stacks) == len(named) or ("qruov" in str(folder) and len(stacks) == 5)
    for measured, name in zip(stacks, BOUNDS, strict=False):
        bound = int(named[name])
        assert measured <= bound < measured + 700


@pytest.mark.parametrize(
    ("scheme", "names"), [*board_cases(has_every_profile=False), ("cross-rsdpg-1-fast", ["ref"])]
)
def test_every_implementation(here, workshop, scheme, names):
    sums = set()
    for line in check(*SIGM4, "export", here, scheme, *impl_options(names), "-j1").splitlines():
        figures = figures_of(workshop, Path(line), "-O3")
        assert_below_bounds(Path(line), figures["stack"])
        assert set(figures["status"]) == {0}
        assert line.endswith("ref") or figures["interrupts"][0] > 1000
        sums.update(figures["sum"])
    assert len(sums) == 1


def test_bounds_follow_the_flags_and_the_scratch(here, workshop):
    flags = f"--cflags=-O0 {' '.join(CORTEX_M4)}"
    line = check(*SIGM4, "export", here, "cross-rsdpg-1-fast", flags, "--scratch", "20000")
    stacks = figures_of(workshop, Path(line.strip()), "-O0")["stack"]
    assert_below_bounds(Path(line.strip()), stacks)
    assert stacks[1] > 20000
    for wrong in "-O2 -flto", "-O2 */ x", "-Wl,*/":
        refused(sigm4("export", "out", "cross-rsdpg-1-fast", f"--cflags={wrong}"), 2, "not a list")


@pytest.mark.parametrize(("place", "is_safe"), [("#0", True), ("#-8", False)])
def test_interrupts_show_what_is_kept_below_the_stack_pointer(here, workshop, place, is_safe):
    check(*SIGM4, "export", here, "cross-rsdpg-1-fast", QUICK_BOUNDS)
    (folder,) = here.glob("crypto_sign/*/m4")
    (folder / "careless.S").write_text(
        ASSEMBLY.replace("leaf", "PQCLEAN_randombytes").format(
            f"push {{r4, lr}}; str r1, [sp, {place}]; movw r2, #9000; 1: subs r2, #1; bne 1b;"
            f"ldr r2, [sp, {place}]; 2: subs r1, #1; strb r2, [r0, r1]; bne 2b;"
            "movs r0, #0; pop {r1, pc}"
        )
    )
    quiet, interrupted = figures_of(workshop, folder)["sum"]
    assert (quiet == interrupted) == is_safe


WIPED_BUILDS = [
    (name, f"{level} -mthumb -mcpu=cortex-{core}")
    for name, core in [("m4", "m4"), ("ref", "m4"), ("ref", "m0plus")]
    for level in ("-O0", "-Og", "-Os", "-O2", "-O3")
]
DEEPEST = "cross-rsdp-5-small"  # whose chains of helpers are the longest
USUAL_WIPED_BUILDS = [WIPED_BUILDS[number] for number in (1, 10, 12)]


@pytest.mark.parametrize(
    ("scheme", "name", "flags"),
    [
        pytest.param(
            x, *y, marks=[] if x == DEEPEST and y in USUAL_WIPED_BUILDS else pytest.mark.long
        )
        for x in [DEEPEST, *STRUCTURES]
        for y in WIPED_BUILDS
    ],
)
def test_the_wipe_reaches_below_every_helper_and_an_interrupt(
    here, monkeypatch, scheme, name, flags
):
    with monkeypatch.context() as patch:
        patch.setenv("CROSS_PREFIX", "absent")
        folder = Path(check(*SIGM4, "export", ".", scheme, "--impl", name).strip())
    files = {path.name: path.read_bytes() for path in folder.iterdir()}
    frames, callees = stack_bound.call_graph(files, flags.split())
    wipes = {x: frames[y] for x in callees for y in callees[x] if y.endswith("wipe_dead_frames")}

    def depth(name):
        """A function that wipes for itself has left nothing."""
        if name in wipes or name.endswith("wipe_dead_frames"):
            return 0
        below = max(map(depth, callees.get(name, ())), default=0)
        return frames.get(name, stack_bound.LIBRARY_BYTES) + below

    assert len(wipes) >= 2
    for caller, wiped in wipes.items():
        assert max(map(depth, callees[caller])) + INTERRUPT_BYTES <= wiped, caller


def bound_of(source, assembly="save r4, r5, lr; reserve 100"):
    files = {
        "top.c": f"void leaf(volatile char *); {source}".encode(),
        "leaf.S": ASSEMBLY.format(assembly).encode(),
        "thumb.h": (ROOT / "common/thumb.h").read_bytes(),
    }
    return stack_bound.deepest(*stack_bound.call_graph(files, stack_bound.USUAL_FLAGS.split()))[
        "top"
    ]


def test_a_bound_is_the_deepest_path_whether_or_not_it_is_taken():
    deep = "__attribute__((noinline)) static void deep(void) { char x[1000]; leaf(x); }"
    assert 1112 <= bound_of(deep + "void top(int rare) { if (rare) deep(); leaf(0); }") <= 1136


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("void top(int n) { char x[9]; if (n) top(n - 1); leaf(x); }", "top is recursive"),
        ("void top(int n) { char x[n]; leaf(x); }", "frame of top varies"),
        ("void top(void (*call)(void)) { call(); }", "indirect_call is unknown"),
        ("void other(void); void top(void) { other(); }", "other is unknown"),
    ],
)
def test_what_has_no_bound(source, cause):
    with pytest.raises(Failure, match=cause):
        bound_of(source)
    with pytest.raises(Failure, match="assembly routine calls"):
        bound_of("void top(void) { leaf(0); }", "bl top")


def test_an_export_needs_no_cross_compiler(here, monkeypatch):
    monkeypatch.setenv("CROSS_PREFIX", "absent")
    refused(sigm4("export", ".", "perk-128-fast-3"), 0, "no stack bounds", "absent-gcc")
    assert "STACK_BYTES" not in Path("crypto_sign/perk-128-fast-3/m4/api.h").read_text()
