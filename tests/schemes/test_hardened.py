"""Hardened builds: the same interface and bytes, for twice the time."""

import re
from dataclasses import replace
from pathlib import Path

import pytest
from in_process import refusal
from support import (
    CORTEX_M4,
    ONE_OF_EACH_FAMILY,
    QUICK_BOUNDS,
    ROOT,
    SIGM4,
    STRICT,
    TESTS,
    all_schemes,
    call,
    check,
    loaded,
    sigm4,
    toy_tree,
)

from mupq.building.builder import Builder
from mupq.running.runner import Runner

PERK = "perk-128-fast-3"  # which draws its randomness in the init


def hardened(runner):
    return Runner(Builder(replace(runner.builder.options, hardened=True)), runner.board)


@pytest.mark.parametrize("scheme", all_schemes([PERK], ONE_OF_EACH_FAMILY))
def test_the_c_interface_and_runs_that_disagree(workshop, scheme):
    runner = hardened(workshop.sanitized)
    assert workshop.scheme_program(runner, scheme, "m4", "scheme_interface") == ["OK"]


@pytest.mark.parametrize("scheme", all_schemes(["ml-dsa-44"], ONE_OF_EACH_FAMILY))
def test_the_known_answers_and_constant_time(here, scheme):
    words = scheme, "--impl=m4", "--hardened", "--opt=size"
    assert "SUCCESSFUL: agrees" in check(*SIGM4, "kat", *words)
    check(*SIGM4, "ct", *words)


@pytest.mark.long
@pytest.mark.parametrize("level", ["-o speed", "-o size", "-o debug", "-o speed -l", "-o size -l"])
@pytest.mark.parametrize("scheme", ONE_OF_EACH_FAMILY)
def test_no_compiler_option_merges_the_runs_and_what_they_cost(here, scheme, level):
    for more in [], ["--hardened"]:
        check(*SIGM4, "bench", scheme, "--impl=m4", "--nohashing", *level.split(), *more)
    plain, twice = {}, {}
    for result in loaded(here / "benchmarks")[0]:
        (twice if "HARDENED" in result.provenance.flags else plain).update(result.figures)
    for operation in "sign", "verify":
        assert 1.9 < twice[f"{operation} cycles"] / plain[f"{operation} cycles"] <= 2.25
        assert twice[f"{operation} stack usage"] <= plain[f"{operation} stack usage"] + 768


@pytest.mark.parametrize("level", ["-Os", pytest.param("-O3 -flto", marks=pytest.mark.long)])
@pytest.mark.parametrize("scheme", all_schemes(["ml-dsa-44"], ONE_OF_EACH_FAMILY))
def test_a_signature_buffer_in_the_signers_own_stack_is_refused(here, workshop, scheme, level):
    flags = f"--cflags={level.split()[0]} {' '.join(CORTEX_M4)}"
    export = Path(check(*SIGM4, "export", here, scheme, "--impl=m4", "--hardened", flags).strip())
    program = TESTS / "programs/buffer_in_stack.c", *export.glob("*.[cS]")
    lines = workshop.lines(workshop.link(f"-I{export}", *program, *level.split()))
    (bound,) = re.findall(r"CRYPTO_SIGN_STACK_BYTES (\d+)", (export / "api.h").read_text())
    assert len(lines) >= 6
    for depth, verdict in zip(lines[1::3], lines[2::3], strict=True):
        assert (int(depth) <= int(bound) + 8, verdict) == (True, "right")


def test_a_caller_with_a_plain_state_does_not_link_with_hardened_calls(here):
    export = check(*SIGM4, "export", ".", "ml-dsa-44", "--impl=ref", "--verify-only", QUICK_BOUNDS)
    (here / "main.c").write_text(
        '#include "api.h"\nint main(void) { crypto_sign_state s; crypto_sign_update(&s, 0, 0); }'
    )
    sources = "-DSIGM4_HARDENED", *(here / export.strip()).glob("*.c")
    check("cc", "-c", f"-I{export.strip()}", "main.c")
    assert "crypto_sign_update'" in call("cc", "main.o", *sources).stderr


def test_the_manuals_call_installs_only_what_is_signed(here):
    (snippet,) = re.findall(
        r"(?s)```c hardened\n(.*?)```", (ROOT / "docs/hardening.md").read_text()
    )
    words = "ml-dsa-44", "--impl=ref", "--hardened", QUICK_BOUNDS
    export = here / check(*SIGM4, "export", ".", *words).strip()
    (here / "main.c").write_text(
        snippet
        + """static int installed;
        static uint8_t pk[CRYPTO_PUBLICKEYBYTES], sk[CRYPTO_SECRETKEYBYTES], sig[CRYPTO_BYTES];
        void install(void) { installed++; }
        int main(void) {
            if (crypto_sign_keypair(pk, sk) || crypto_sign_signature(sig, &(size_t){0}, pk, 9, sk))
                return 2;
            install_if_signed(sig, pk, 8, pk);
            installed *= 2;
            install_if_signed(sig, pk, 9, pk);
            return installed != 1;
        }"""
    )
    randomness = f"-I{ROOT}/common", "-DSEED=1", TESTS / "programs/seeded_random.c"
    check("cc", *STRICT, f"-I{export}", "main.c", *export.glob("*.c"), *randomness)
    check("./a.out")


def test_code_that_it_would_not_change_is_refused(here):
    toy_tree(here, "GOOD")
    assert "is not built on the calls" in refusal("test --from . toy* --hardened")


def campaign(scheme, operation, *more):
    done = sigm4("glitch", scheme, "--operation", operation, "--hardened", *more)
    assert (done.returncode, "findings 0," in done.stdout) == (0, True), done.stdout + done.stderr
    return done.stdout


def test_a_sample_of_glitches_in_the_calls_finds_nothing(here):
    words = "--impl=m4", "--opt=size", "--samples=0", "-j1"
    campaign("ml-dsa-44", "verify", *words, "--input=zero", "--function=*verify", "--model=skip")
    campaign("ml-dsa-44", "verify", *words, "--input=longer", "--function=*verdict")
    own = "--function=*_signature", "--function=hash_output", "--function=*_pieces_*"
    assert "refused" in campaign("ml-dsa-44", "sign", *words, *own, "--model=skip", "--model=clear")


@pytest.mark.long
def test_a_third_run_or_a_record_that_was_not_cleared_is_no_success(here):
    """The first comes from a changed return address, and the second from a skip in memset."""
    words = "ml-dsa-44", "sign", "--impl=m4", "--samples=0", "-j1"
    campaign(*words, "--prepared", "--function=*crypto_sign_final", "--model=flip")
    campaign(*words, "--function=memset", "--model=skip")


@pytest.mark.long
def test_a_stack_that_is_moved_as_an_init_or_an_update_returns(here):
    calls = "--function=*_init_prepared", "--function=*_update"
    campaign("ml-dsa-44", "sign", "--impl=m4", "--prepared", "--model=flip", "--samples=0", *calls)


@pytest.mark.long
@pytest.mark.parametrize("operation", ["sign", "verify"])
@pytest.mark.parametrize("scheme", ["ml-dsa-44", "qruov-1-q127-l3"])
def test_skips_in_the_calls_in_pieces_with_a_prepared_key(here, scheme, operation):
    campaign(scheme, operation, "--impl=m4", "--prepared", "--model=skip")


@pytest.mark.long
@pytest.mark.parametrize("level", ["speed", "size"])
@pytest.mark.parametrize("name", ["m4", "m4stack"])
def test_no_skip_at_any_execution_of_ml_dsas_verifier(here, name, level):
    campaign("ml-dsa-44", "verify", "--impl", name, "--opt", level, "--model=skip1", "--all")
    campaign("ml-dsa-44", "verify", "--impl", name, "--opt", level)


@pytest.mark.long
@pytest.mark.parametrize("name", ["m4", "m4stack"])
def test_the_default_campaign_on_ml_dsas_signer(here, name):
    campaign("ml-dsa-44", "sign", "--impl", name)


@pytest.mark.long
@pytest.mark.parametrize("operation", ["sign", "verify"])
@pytest.mark.parametrize("scheme", ["cross-rsdpg-1-fast", PERK, "qruov-1-q127-l3"])
def test_single_skips_in_the_other_families(here, scheme, operation):
    campaign(scheme, operation, "--impl=m4", "--model=skip1")
