"""`sigm4 ct` finds each fault that it is for, and none in our code."""

import re
from itertools import product

import pytest
from support import (
    CATALOG,
    CORTEX_M4,
    HAS_AVX2,
    ONE_OF_EACH_FAMILY,
    QUICK_BOUNDS,
    ROOT,
    SIGM4,
    STRICT,
    TESTS,
    board_cases,
    check,
    flags_of,
    impl_options,
    perm_sources,
    refused,
    sigm4,
    toy_tree,
)

from mupq.base.elf import Program
from mupq.running import valgrind
from mupq.studies import perm_codes
from mupq.virtual import secrets
from mupq.virtual.routine import Argument, Routine

BUFFERS = [Argument(True, True, 8), Argument(False, True, 8)]
HOST_BUILDS = list(product(["gcc", "clang"], ["-O2", "-O3", "-Os"]))
FAULTS = {
    "minmax_by_selection": None,
    "overwritten": None,
    "minmax_by_stores": "access",
    "branches": "branch",
    **{
        f"branches_through_{x}": "branch" for x in ("memory", "the_fpu", "carry", "ge", "selection")
    },
    "divides": "division",
    "indexes_a_table": "address",
    "indexes_the_stack": "address",
    "spoils_r4": "convention",
    "spoils_s16": "convention",
    "keeps_below_the_stack": "below-stack",
    "leaves_nothing": None,
    "leaves_the_stack": "stack-left",
    "leaves_a_core_register": "register-left",
    "leaves_an_fpu_register": "register-left",
    "leaves_the_output": "output-left",
    "leaves_an_interrupts_frame": "interrupt-left",
    "borrows_the_output": "output",
    "packs_into_the_output": None,
}


@pytest.fixture(scope="module")
def leaks(tmp_path_factory):
    elf = tmp_path_factory.mktemp("leaks") / "leaks.elf"
    sources = TESTS / "programs/leaks.S", TESTS / "programs/leftovers.c"
    flags = "-O2", "-g", "-nostartfiles", "-Wl,--entry=0", f"-I{ROOT}/common"
    check("arm-none-eabi-gcc", *CORTEX_M4, *STRICT, *flags, *sources, "-o", elf)
    return elf


@pytest.mark.parametrize("routine", FAULTS)
def test_each_fault_is_found_as_what_it_is(leaks, routine):
    findings = secrets.trace(Routine(Program(leaks), routine, BUFFERS)).findings
    assert {finding.kind for finding in findings} == {FAULTS[routine]} - {None}


def test_leave_to_index_the_stack_is_for_nothing_else(leaks):
    for routine, count in ("indexes_the_stack", 0), ("indexes_a_table", 1):
        trace = secrets.trace(Routine(Program(leaks), routine, BUFFERS), may_index_the_stack=True)
        assert len(trace.findings) == count


def test_one_routine_from_the_command_line(here, leaks):
    words = "ct", "--elf", leaks, "--argument", "secret:8", "--routine"
    assert "nothing found in " in check(*SIGM4, *words, "minmax_by_selection")
    done = sigm4(*words, "minmax_by_stores")
    refused(done, 1, "finding")
    assert re.search(r"memory is accessed in minmax_by_stores at leaks.S:\d+", done.stdout)
    refused(sigm4(*words, "indexes_a_table"), 1, "there is no memory at")
    refused(sigm4(*words, "absent"), 2, "no routines named 'absent'")
    refused(sigm4("ct", "--elf", leaks, "--routine", "divides"), 2, "at least one of them secret")
    refused(sigm4(*words, "divides", "--argument", "secret:99999999"), 2, "is none of")


@pytest.mark.parametrize("platform", ["virtual", "host"])
def test_a_foreign_folder_that_leaks(here, platform):
    done = sigm4("ct", "toy", "--from", toy_tree(here, "leaks"), "-p", platform)
    assert done.returncode == 1
    assert re.search(r"a secret decides a branch in crypto_sign at toy.c:\d+", done.stdout)
    assert ("stays in the dead stack" in done.stdout) == (platform == "virtual")
    finding, path, origin, *_ = done.stdout.splitlines()
    assert ("[branch]" in finding, path) == (True, "    call path: main > crypto_sign")
    assert re.fullmatch(
        r" +secret from: main > crypto_sign_keypair > \w*randombytes, .* toy.c:\d+", origin
    )


def test_findings_are_grouped_and_a_frame_is_reported_once(here):
    lines = sigm4("ct", "toy", "--from", toy_tree(here, "leaks")).stdout.splitlines()
    groups = [
        re.fullmatch(r".* (\w+) at .* \[(.*)\]", x).groups() for x in lines if x.endswith("]")
    ]
    assert (groups[0], len(set(groups))) == (("crypto_sign", "branch"), len(groups))
    frames = [function for function, kind in groups if kind == "stack-left"]
    assert "sigm4_keccak_permute" in frames
    assert "sigm4_keccak_xor_lanes" not in frames  # which writes secrets, but to another's frame


def test_each_finding_names_just_the_arguments_that_it_depends_on(leaks):
    for routine, origins in ("branches", ["argument 1"]), ("overwritten", ["argument 2"]):
        found = secrets.trace(Routine(Program(leaks), routine, 2 * BUFFERS[:1])).findings
        assert list(found[0].origins) == origins


def test_kinds_can_be_chosen_and_findings_accepted_with_a_reason(here, leaks):
    words = "ct", "--elf", leaks, "--argument", "secret:8", "--routine", "branches"
    assert "were not chosen: 1" in check(*SIGM4, *words, "--kind", "wiping", "--kind", "division")
    refused(sigm4(*words, "--kind", "timing"), 1, "1 finding")

    accepted = here / "accepted.txt"
    text = "# ours\r\nBranch  branch*: it is public: see 4.2\r\n\r\naddress branches: gone\r\n"
    accepted.write_bytes(text.encode("utf-16"))
    done = sigm4(*words, "--accept", accepted)
    refused(done, 0, "No finding matches the accepted address branches")
    assert (
        "accepted that a secret decides a branch in branches: it is public: see 4.2" in done.stdout
    )
    for line, status, cause in [
        ("division branches: another kind", 1, "1 finding"),
        ("branch branches:", 2, "KIND FUNCTION: REASON"),
        ("jump branches: why", 2, "none of the kinds"),
    ]:
        accepted.write_text(line)
        refused(sigm4(*words, "--accept", accepted), status, cause)


def test_m4_does_index_the_stack(here):
    done = sigm4("ct", "cross-rsdpg-1-fast", "--impl", "m4", "--addresses", "none")
    assert (done.returncode, "a secret is an address" in done.stdout) == (1, True)


@pytest.mark.parametrize(("scheme", "names"), list(board_cases()))
def test_every_implementation_on_the_virtual_board(here, scheme, names):
    output = check(*SIGM4, "ct", scheme, *impl_options(names), "-j1")
    assert set(re.findall(r"- (\w+) SUCCESSFUL", output)) == set(names)


@pytest.mark.parametrize(("scheme", "names"), list(board_cases(has_every_profile=False)))
def test_the_same_optimised_for_size(here, scheme, names):
    output = check(*SIGM4, "ct", scheme, *impl_options(names), "-o", "size", "-j1")
    assert set(re.findall(r"- (\w+) SUCCESSFUL", output)) == set(names)


@pytest.mark.parametrize("platform", ["virtual", pytest.param("host", marks=pytest.mark.long)])
def test_a_signer_that_borrows_its_output_must_declare_it(here, platform):
    check(*SIGM4, "export", ".", "ml-dsa-44", "--impl", "ref", QUICK_BOUNDS)
    (here / "crypto_sign/ml-dsa-44").rename(here / "crypto_sign/mine")
    draft, profile = (here / f"crypto_sign/mine/ref/{x}.h" for x in ("draft", "mldsa_profile"))
    draft.write_text(draft.read_text().replace("#ifdef CRYPTO_SIGN_BORROWS_OUTPUT", "#if 1"))
    profile.write_text(profile.read_text().replace("SCHEME_MAY_BORROW_OUTPUT", "UNDECLARED"))
    done = sigm4("ct", "mine", "--from", ".", "-p", platform, "-o", "size")
    assert (done.returncode, set(re.findall(r"\[(\S+)\]$", done.stdout, re.M))) == (1, {"output"})


def test_which_profiles_borrow_it(workshop):
    def borrowers(*flags):
        return {
            str(x)
            for x in workshop.catalog
            if x.scheme in ONE_OF_EACH_FAMILY
            and "CRYPTO_SIGN_BORROWS_OUTPUT"
            in check("cc", "-E", "-dM", *flags, *flags_of(x), x.tree.path / x.folder / "api.h")
        }

    perk = {f"perk-128-fast-3 - {name}" for name in ("m4", "m4ct", "m4stack", "ref")}
    assert borrowers() == {"ml-dsa-44 - m4stack", "ml-dsa-44 - ref", *perk}
    assert borrowers("-DSIGM4_NO_BORROWING") == set()


@pytest.mark.parametrize(
    "scheme", ["ml-dsa-44", "perk-128-fast-3", "cross-rsdp-1-fast", "qruov-1-q127-l3"]
)
def test_nothing_is_read_outside_a_buffer(workshop, scheme):
    m4 = workshop.implementation(scheme, "m4")
    program = Program(
        workshop.link(*flags_of(m4), TESTS / "programs/fenced.c", *m4.sources, "-Wl,-uround_trip")
    )

    def trace(*numbers):
        arguments = [Argument(False, False, number) for number in numbers]
        return secrets.trace(Routine(program, "round_trip", arguments), may_index_the_stack=True)

    for offset in (1, 2, 3) if scheme == "ml-dsa-44" else (1,):
        within = trace(offset, 0)
        assert (within.on_secrets, within.result) == (0, 0)
    assert scheme != "ml-dsa-44" or trace(1, 1).on_secrets > 0


def host_cases():
    """Every set with every build. In make check, the builds take turns with the families."""
    vectorised = {x.scheme for x in CATALOG if x.is_host_only and HAS_AVX2}
    quick = [(x, "avx2" if x in vectorised else "ref") for x in ONE_OF_EACH_FAMILY]
    usual = set(zip(quick, HOST_BUILDS[1:], strict=False))
    for each, build in product(CATALOG, HOST_BUILDS):
        if each.name == "ref" or (each.is_host_only and HAS_AVX2):
            marks = [] if ((each.scheme, each.name), build) in usual else pytest.mark.long
            yield pytest.param(each.scheme, each.name, *build, marks=marks)


@pytest.mark.parametrize(("scheme", "name", "compiler", "level"), list(host_cases()))
def test_ref_and_avx2_under_valgrind(here, monkeypatch, scheme, name, compiler, level):
    monkeypatch.setenv("HOST_CC", compiler)
    monkeypatch.setenv("EXTRA_CFLAGS", f"-Werror -g1 {level}")
    assert f"{name} SUCCESSFUL" in check(*SIGM4, "ct", scheme, "--impl", name, "-p", "host")


def perm_cases():
    shapes = list(product([79, 259], ["portable", "avx2"] if HAS_AVX2 else ["portable"]))
    for (turn, build), (number, shape) in product(enumerate(HOST_BUILDS), enumerate(shapes)):
        is_usual = (turn, number) in {(1, 1), (4, 0)}
        yield pytest.param(*shape, *build, marks=[] if is_usual else pytest.mark.long)


@pytest.mark.parametrize(("length", "kernels", "compiler", "level"), list(perm_cases()))
def test_the_permutation_library_under_valgrind(tmp_path, length, kernels, compiler, level):
    (tmp_path / "perm_config.h").write_text(
        perm_codes.header(length, perm_codes.Search(length).usual())
    )
    check(
        *(compiler, level, "-gdwarf-4", "-DSIGM4_VALGRIND", *STRICT, f"-I{tmp_path}"),
        *(*perm_sources(kernels), TESTS / "programs/perm_secrets.c", "-o", tmp_path / "program"),
    )
    assert valgrind.findings(tmp_path / "program") == []
    first, *_ = valgrind.findings(tmp_path / "program", "direct")
    assert (first.kind, first.path[-1].startswith("perm_fisher_yates")) == ("address", True)
