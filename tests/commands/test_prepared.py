"""Prepared keys, from the commands to a program that uses them."""

import re
from pathlib import Path

import pytest
from in_process import refusal, run
from support import QUICK_BOUNDS, ROOT, SIGM4, STRICT, call, check

from mupq.reporting import peers
from mupq.reporting.figures import read_figures
from mupq.signing import PrivateKey

QRUOV = "qruov-1-q127-l3"
SETS = ["ml-dsa-44", pytest.param(QRUOV, marks=pytest.mark.long)]


def key_pair(scheme, name="key"):
    key = PrivateKey.generate(scheme)
    Path(f"{name}.pub").write_bytes(key.public_key().public_bytes())
    return key


def exported(scheme, *more):
    words = "export", ".", scheme, "--impl=ref", "--verify-only", QUICK_BOUNDS, *more
    return Path(check(*SIGM4, *words).strip())


@pytest.mark.parametrize("scheme", SETS)
def test_the_manuals_call_with_a_converted_key(here, scheme):
    manual = (ROOT / "docs/prepared-keys.md").read_text()
    (snippet,) = re.findall(r"(?s)```c prepared\n(.*?)```", manual)
    signature = ",".join(map(str, key_pair(scheme).sign(b"yes")))
    for _ in "written", "replaced":
        run("convert key.pub key.c --to prepared")
    Path("main.c").write_text(
        f"{snippet} static const uint8_t sig[] = {{{signature}}}, yes[] = {{121, 101, 115}};"
        "int main(void) { return !is_signed(sig, yes, 3) || is_signed(sig, yes, 2); }"
    )
    export = exported(scheme)
    check("cc", *STRICT, f"-I{export}", "main.c", "key.c", *export.glob("*.c"))
    check("./a.out")
    assert (
        "this needs an export"
        in call("cc", "-c", "-DSIGM4_NO_PREPARED", f"-I{export}", "key.c").stderr
    )


def test_what_cannot_be_prepared_or_replaced(here):
    Path("key.key").write_bytes(key_pair("ml-dsa-44").private_bytes())
    key_pair("perk-128-fast-3", "perk")
    assert "only a public key" in refusal("convert key.key key.c --to prepared")
    assert "has no prepared keys" in refusal("convert perk.pub key.c --to prepared")
    assert "has no prepared keys" in refusal("image keys perk.pub --prepared --output key.c")
    assert "has no prepared keys" in refusal("test perk-128-fast-3 --prepared")
    assert "is for the checker" in refusal("export . ml-dsa-44 --prepared")
    assert not Path("key.c").exists()
    for command in (
        "convert key.pub key.c --to prepared",
        "image keys key.pub --prepared --output key.c",
    ):
        run(f"{command} --force")
        run(command)
        Path("key.c").write_text(edited := Path("key.c").read_text() + "int mine;\n")
        assert "--force" in refusal(command)
        assert Path("key.c").read_text() == edited


def test_a_table_of_keys_builds_only_with_its_own_kind_of_checker(here):
    key_pair("ml-dsa-44")
    run("image keys key.pub --output plain.c")
    run("image keys key.pub --output prepared.c --prepared")
    for more, good, bad in ([], "plain.c", "prepared.c"), (["--prepared"], "prepared.c", "plain.c"):
        words = "cc", "-fsyntax-only", f"-I{exported('ml-dsa-44', '--image-checker', *more)}"
        check(*words, *STRICT, good)
        assert "--prepared" in call(*words, bad).stderr


@pytest.mark.parametrize("scheme", SETS)
def test_results_stay_apart_and_within_the_bounds(here, scheme):
    for more in [], ["--prepared"]:
        check(*SIGM4, "bench", scheme, "--impl=m4", "--nohashing", "--nosize", *more)
    figures = read_figures(here / "benchmarks")
    plain, prepared = (
        {str(x.measure): x.value for x in figures if x.setting.is_prepared == wanted}
        for wanted in (False, True)
    )
    assert prepared["verify cycles"] < plain["verify cycles"] / 4
    assert plain["verify cycles"] in [x.cycles for x in peers.points(figures) if not x.is_peer]
    assert "m4, prepared" in check(*SIGM4, "compare", "benchmarks", "benchmarks")
    header = (Path(check(*SIGM4, "export", ".", scheme).strip()) / "api.h").read_text()
    for operation in "sign", "verify":
        bound = int(re.search(rf"{operation.upper()}_PREPARED_STACK_BYTES (\d+)", header)[1])
        assert -512 < bound - prepared[f"{operation} stack"] < 1024  # the first is the state
