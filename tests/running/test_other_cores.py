"""What is promised for the cores beside the Cortex-M4: the M0+, the M3, the M7 and the M33."""

import re
from itertools import product

import pytest
from support import (
    CATALOG,
    ONE_OF_EACH_FAMILY,
    ROOT,
    SEED,
    SIGM4,
    STRICT,
    STRUCTURES,
    TESTS,
    all_schemes,
    call,
    check,
    flags_of,
    refused,
    sigm4,
)

from mupq.base.elf import Program
from mupq.model.families import SecretAddresses
from mupq.virtual import secrets
from mupq.virtual.routine import Argument, Routine

SMALL_CORES = ["cortex-m0plus", "cortex-m3"]
QUICK = ["ml-dsa-44", "cross-rsdpg-1-fast", "qruov-1-q127-l3", "perk-128-fast-3"]
USUAL = {*zip(QUICK, SMALL_CORES, strict=False), (QUICK[0], SMALL_CORES[1])}
GCC = "arm-none-eabi-gcc -mthumb"
CLANG = "clang --target=arm-none-eabi -isystem/usr/include/newlib -mthumb"
PRODUCT = "long long product(int a, int b) { return (long long)a * b; }"


@pytest.mark.parametrize(
    ("scheme", "core", "level"),
    [
        pytest.param(*x, marks=[] if x[:2] in USUAL and x[2] == "size" else pytest.mark.long)
        for x in product([*STRUCTURES, "perk-128-fast-5-fy"], SMALL_CORES, ["speed", "size"])
    ],
)
def test_ref_is_constant_time_and_wipes(here, scheme, core, level):
    output = check(*SIGM4, "ct", scheme, "--cpu", core, "-o", level, "-j1")
    assert re.findall(r"- (\w+) SUCCESSFUL", output) == ["ref"]


@pytest.mark.parametrize(
    ("core", "kinds"),
    [("cortex-m0plus", {"branch"}), ("cortex-m3", {"multiplication"}), ("cortex-m4", set())],
)
def test_a_plain_long_product_is_a_finding_where_its_time_varies(here, core, kinds):
    flags = f"-mcpu={core}", "-O2", "-nostartfiles", "-Wl,--entry=0"
    check(*GCC.split(), *flags, "-xc", "-", "-o", "elf", input=PRODUCT)
    factors = [Argument(True, False, 123456789), Argument(False, False, 8380417)]
    trace = secrets.trace(Routine(Program(here / "elf"), "product", factors))
    assert {finding.kind for finding in trace.findings} == kinds


@pytest.mark.long
def test_the_core_may_come_with_the_flags_and_must_suit_the_code(here, monkeypatch):
    words = "ct", "ml-dsa-44", "--cpu", "cortex-m3"
    refused(sigm4(*words, "--impl", "m4"), 2, "use --impl ref")
    refused(sigm4(*words, "-p", "host"), 2, "use -p virtual")
    monkeypatch.setenv("EXTRA_CFLAGS", "-O0 -mcpu=cortex-m0plus")
    assert "ref SUCCESSFUL" in check(*SIGM4, *words[:2], "--impl", "ref")
    refused(sigm4(*words), 2, "EXTRA_CFLAGS")


def test_products_from_halves(here):
    program = TESTS / "programs/products.c"
    check(
        "cc", "-O2", "-fsanitize=undefined", *STRICT, f"-DSEED={SEED}", f"-I{ROOT}/common", program
    )
    assert call("./a.out").returncode == 0


def errors_in(each, sources, compiler):
    paths = (each.tree.path / x for x in sources if x.endswith(".c"))
    done = call(*compiler.split(), "-fsyntax-only", *flags_of(each), *paths)
    return re.findall(r"error: (.*)", done.stderr)


WITH_A_CACHE = [
    f"{GCC} -mcpu=cortex-m7 -mfloat-abi=hard",
    f"{GCC} -mcpu=cortex-m55 -mfloat-abi=softfp",
    f"{GCC} -mcpu=cortex-a7",
    f"{CLANG} -mcpu=cortex-m7 -mfloat-abi=hard -mfpu=fpv5-sp-d16",
    f"{CLANG} -mcpu=cortex-m55 -mfloat-abi=soft",
]
WITHOUT = [
    f"{WITH_A_CACHE[0]} -DSIGM4_STACK_IS_UNCACHED",
    *(f"{x} -mcpu=cortex-{y} -mfloat-abi=hard" for x in (GCC, CLANG) for y in ("m4", "m33")),
]


@pytest.mark.parametrize(
    ("scheme", "name"),
    [(x.scheme, x.name) for x in CATALOG if x.scheme in ONE_OF_EACH_FAMILY and x.has_twins],
)
def test_a_signer_that_indexes_its_stack_refuses_a_core_with_a_cache(workshop, scheme, name):
    each, shared = workshop.implementation(scheme, name), ["common/pieces/pieces_sign.c"]
    if each.secret_addresses == SecretAddresses.NEVER:
        assert errors_in(each, shared, WITH_A_CACHE[0]) == []
        return
    (error,) = errors_in(each, each.sources, WITH_A_CACHE[0])
    advised = workshop.implementation(scheme, re.search(r"--impl (\w+)", error)[1])
    assert advised.secret_addresses == SecretAddresses.NEVER
    assert shared[0] in each.signing_only
    assert [len(errors_in(each, shared, x)) for x in WITH_A_CACHE] == [1] * len(WITH_A_CACHE)
    assert [errors_in(each, shared, x) for x in WITHOUT] == [[]] * len(WITHOUT)


@pytest.mark.parametrize("scheme", all_schemes(QUICK[:2], QUICK))
def test_a_cortex_m33_gives_the_known_answers(here, scheme):
    words = "kat", scheme, "--impl", "m4", "--records", "1", "-p", "mps2-an505", "-o", "size"
    assert "m4 SUCCESSFUL" in check(*SIGM4, *words, "-j1")
