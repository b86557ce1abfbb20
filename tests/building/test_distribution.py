"""Code that leaves the checkout: exports, and the wheel."""

import os
import sys
import sysconfig
from pathlib import Path

import pytest
from support import (
    CORTEX_M4,
    QUICK_BOUNDS,
    ROOT,
    SIGM4,
    STRICT,
    call,
    check,
    installation_copy,
    refused,
    sigm4,
)

from mupq.virtual import emulators

IMAGE_KEY = {"SIGM4_IMAGE_KEY": "my key.key"}
EXPORTED = ["perk-256-short-5", "cross-rsdp-1-fast", "cross-rsdpg-5-small", "qruov-1-q31-l3"]


@pytest.mark.parametrize(
    ("scheme", "name"),
    [
        *((scheme, "m4") for scheme in EXPORTED[::3]),
        *(pytest.param(x, "m4", marks=pytest.mark.long) for x in EXPORTED[1:3]),
        (EXPORTED[1], "ref"),
        *(pytest.param(x, "ref", marks=pytest.mark.long) for x in EXPORTED if x != EXPORTED[1]),
    ],
)
def test_an_export_stands_alone_with_prefixed_symbols_and_no_static_data(here, scheme, name):
    check(*SIGM4, "export", "my firmware", scheme, "--impl", name, QUICK_BOUNDS)
    folder = here / "my firmware/crypto_sign" / scheme / name
    assert {path.suffix for path in folder.iterdir()} <= {".c", ".h", ".S", ".txt", ""}
    (here / "randombytes.h").write_text(
        "#include <stdint.h>\n#include <stddef.h>\nint randombytes(uint8_t *, size_t);\n"
    )
    soft_float = CORTEX_M4[:2]
    check(
        *("arm-none-eabi-gcc", "-std=c11", "-pedantic", "-O2", *STRICT, *soft_float, "-I."),
        *("-r", "-nostdlib", *folder.glob("*.[cS]"), "-o", "all.o"),
    )
    symbols = [line.split()[-2:] for line in check("arm-none-eabi-nm", "all.o").splitlines()]
    needed = {symbol for kind, symbol in symbols if kind == "U"}
    assert needed <= {"randombytes", "memcpy", "memmove", "memset", "memcmp"}
    prefix = f"{scheme}_{name}_".replace("-", "_")
    assert [s for kind, s in symbols if kind in "TR" and not s.startswith(prefix)] == []
    assert [s for kind, s in symbols if kind in "BbDdC"] == []


def test_an_export_is_a_pqm4_folder_that_gives_the_known_answers(here):
    check(*SIGM4, "export", "out", "perk-128-fast-3", QUICK_BOUNDS)
    output = check(*SIGM4, "kat", "perk-128-fast-3", "--from", "out", "--impl", "m4@out")
    assert output.startswith("perk-128-fast-3 - m4@out SUCCESSFUL: agrees with crypto_sign/perk")


def test_an_export_replaces_an_earlier_one_and_nothing_else_unless_forced(here):
    export = "export", ".", "perk-128-fast-5", QUICK_BOUNDS
    header = Path(check(*SIGM4, *export).strip(), "api.h")
    check("sha256sum", "--check", "SHA256SUMS", cwd=header.parent)
    check(*SIGM4, *export, "--scratch", "4096")
    assert "SCRATCH 4096" in header.with_name("scratch.h").read_text()
    header.write_text("mine")
    refused(sigm4("export", ".", "perk-128-fast-*"), 2, "has api.h", "--force")
    assert header.read_text() == "mine"
    assert not Path("crypto_sign/perk-128-fast-3").exists()

    header.rename("shared.h")
    header.symlink_to(here / "shared.h")  # as in pqm4, where other schemes have it too
    check(*SIGM4, *export, "--force")
    assert ("CRYPTO_BYTES" in header.read_text(), Path("shared.h").read_text()) == (True, "mine")


def test_an_export_never_replaces_the_sources_that_it_is_made_of(here):
    environment = installation_copy(here)
    done = sigm4("export", ".", "perk-128-fast-5", "--force", env=environment)
    refused(done, 2, "sigm4's own sources")


def test_the_emulator_compiles_without_warnings():
    sources = emulators.SOURCES.rglob("*.c")
    check("cc", "-fsyntax-only", *STRICT, f"-I{emulators.SOURCES}", *emulators.HEADERS, *sources)


def test_the_wheel_works_anywhere_and_leaves_its_installation_alone(here):
    check(sys.executable, "-m", "build", "--no-isolation", "--outdir", "dist", ROOT)
    environment = here / "an environment"
    check(sys.executable, "-m", "venv", "--without-pip", environment)
    pip = sys.executable, "-m", "pip", "--python", environment / "bin/python"
    check(*pip, "install", "--no-deps", *here.glob("dist/*.whl"))
    (packages,) = environment.glob("lib/*/site-packages")
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))

    def contents():
        return {path: path.stat().st_mtime_ns for path in environment.rglob("*")}

    def installed(*words, command="sigm4"):
        variables = {k: v for k, v in os.environ.items() if k != "PYTHONPATH"}
        done = call(environment / "bin" / command, *words, env=variables | IMAGE_KEY)
        assert done.returncode == 0, done.stderr
        return done.stdout

    before = contents()
    assert "SUCCESSFUL" in installed("kat", "perk-128-fast-3", "--impl", "m4", "--records", "1")
    installed("bench", "perk-128-fast-3", "--impl", "m4", "--nohashing", "--nostack")
    assert "| perk-128-fast-3 | m4 | sigm4 0." in installed("tables")
    assert "not measured" not in installed("list")
    installed("export", "out", "perk-128-fast-3", QUICK_BOUNDS)
    installed("keygen", "cross-rsdpg-1-small", "my key")
    installed("sign", "my key.key", "my key.pub")
    assert "good signature" in installed("verify", "my key.pub", "my key.pub")
    Path("app.bin").write_bytes(bytes(range(256)))
    words = "sign", "-v1", "-H32", "--pad-header", "-S0x8000", "app.bin", "app.img"
    assert installed(*words, command="sigm4-imgtool") == "app.img\n"
    installed("library", "prefix", "qruov-1-q127-l3")
    assert Path("prefix/lib/libsigm4.so").is_file()
    assert contents() == before
