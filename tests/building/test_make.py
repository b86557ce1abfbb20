"""pqm4's make targets, which never leave an old binary, and the set-up script."""

import json
import os
import shutil

import pytest
from support import ROOT, call, check, installation_copy, toy_tree

NAME = "crypto_sign_toy_ref"
ELF, BIN = f"elf/{NAME}_speed.elf", f"bin/{NAME}_speed.bin"


@pytest.fixture
def tree(here):
    """A checkout whose only scheme is the toy."""
    installation_copy(here / "a tree")
    shutil.rmtree(here / "a tree/crypto_sign")
    return toy_tree(here / "a tree", "ref")


def make(tree, *words):
    return check("make", "--no-print-directory", *words, cwd=tree)


def edit_keeping_the_time(path, text):
    status = path.stat()
    path.write_text(path.read_text() + text)
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))


def test_pqm4s_targets(tree):
    make(tree, "-j2", "PLATFORM=stm32f4discovery", "all", "toy-hex", "libs", "testvectors")
    for kind in ("test", "speed", "stack", "hashing", "testvectors", "kat"):
        for folder, suffix in ("elf", "elf"), ("bin", "bin"), ("bin", "hex"):
            assert (tree / folder / f"{NAME}_{kind}.{suffix}").stat().st_size > 1000
    assert "crypto_sign_open" in check("arm-none-eabi-nm", tree / f"obj/lib{NAME}.a")
    lines = check(tree / f"bin-host/{NAME}_testvectors").split()
    assert len(lines) == 2 + 3 * 12
    assert "PROFILE_HASHING" in make(tree, "Q=", "DEBUG=1", f"elf/{NAME}_hashing.elf")
    make(tree, "clean")
    assert not (tree / "elf").exists()


@pytest.mark.parametrize("linking", ["AIO=1", pytest.param("AIO=0", marks=pytest.mark.long)])
def test_any_change_rebuilds_and_nothing_else_does(tree, linking):
    words = [linking, BIN, "EXTRA_CFLAGS=-O0"]  # which is quicker
    make(tree, *words)
    assert "LD" not in make(tree, *words)
    for variable in ("MUPQ_ITERATIONS=2", "OPT_SIZE=1", "RAM_KIB=128"):
        words.append(variable)
        assert "LD" in make(tree, *words)
    for file, text in {
        "crypto_sign/toy/ref/behaviour.h": "#define BEHAVIOUR_WRONG\n",
        "common/keccak/sponge.h": "extern int added;\n",
        "ldscripts/sections.ld": "added = 1;\n",
    }.items():
        edit_keeping_the_time(tree / file, text)
        assert "LD" in make(tree, *words)
    (tree / "crypto_sign/toy/ref/config.mk").write_text(f"elf/{NAME}_%.elf: CPPFLAGS += -DADDED\n")
    assert "-DADDED" in make(tree, "Q=", *words)


@pytest.mark.parametrize("broken", ["crypto_sign/toy/ref/toy.c", "common/hal/sendfn.c"])
@pytest.mark.parametrize("linking", ["AIO=1", "AIO=0"])
def test_a_failed_build_leaves_no_old_binary(tree, linking, broken):
    make(tree, linking, BIN, "DEBUG=1")
    edit_keeping_the_time(tree / broken, "not C")
    assert call("make", linking, BIN, "DEBUG=1", cwd=tree).returncode != 0
    assert not (tree / ELF).exists()
    assert not (tree / BIN).exists()


def test_wrong_variables_are_named(tree):
    assert 'no platform "pdp11"' in call("make", "PLATFORM=pdp11", cwd=tree).stderr
    assert (
        "no implementation"
        in call("make", "IMPLEMENTATION_PATH=crypto_sign/toy/x", cwd=tree).stderr
    )


def test_a_set_of_a_family_its_library_and_the_commands_for_an_editor(here):
    installation_copy(here)
    targets = "bin/crypto_sign_ml-dsa-44_m4_speed.hex", "library", "compile_commands.json"
    make(here, "SETS=ml-dsa-44", "DEBUG=1", *targets)
    assert (here / targets[0]).is_file() and (here / "bin-host/sigm4/lib/libsigm4.so").is_file()
    entries = {x["file"]: x for x in json.loads((here / targets[2]).read_text())}
    sources = [*here.glob("crypto_sign/*/*.c"), *here.glob("crypto_sign/*/avx2/*.c")]
    assert sources and {str(x.relative_to(here)) for x in sources} <= set(entries)
    entry = entries["crypto_sign/perk/perk_sign.c"]
    check(
        *entry["arguments"][: entry["arguments"].index("-MD")],
        "-fsyntax-only",
        entry["file"],
        cwd=entry["directory"],
    )


def test_setup_prints_the_line_to_run_where_it_may_not_install(here):
    for tool in ("dirname", "id"):
        (here / tool).symlink_to(shutil.which(tool))
    done = call("/bin/sh", ROOT / "scripts/setup.sh", env={"PATH": str(here)})
    assert done.returncode == 2
    assert done.stderr.splitlines()[-1].startswith(
        "sudo apt-get update && sudo apt-get install -y --no-install-recommends gcc-arm-none-eabi"
    )
