"""Runs the linters. The compilers' part is in the tests, which build everything with -Werror."""

import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from mupq.building import catalog
from mupq.model.implementation import SHARED_INCLUDES, Implementation, Tree

TREE = Tree(Path(__file__).resolve().parent.parent)
C_FOLDERS = "boot", "common", "crypto_sign", "examples", "host", "mupq", "tests", "virtual-board"
ASSEMBLER_HEADERS = {"thumb.h", "keccak_lane_macros.h"}
CPPCHECK = [
    *("cppcheck", "--quiet", "--error-exitcode=1", "--std=c11", "--enable=warning,portability"),
    *("--inline-suppr", "-D__GNUC__", "-DMUPQ", "-DMUPQ_NAMESPACE=", "-DMUPQ_ITERATIONS=1"),
    *(f"-I{folder}" for folder in SHARED_INCLUDES),
]
FOR_MAINS = "-DMAIN_SEED=0", "-DMAIN_ROUNDS=1"
MCUBOOT_SETTINGS = (
    "IMAGE_ACCESS_HOOKS",
    "VALIDATE_PRIMARY_SLOT",
    "HW_ROLLBACK_PROT",
    "SWAP_USING_OFFSET",
    "ENC_IMAGES",
)
FOR_THE_HAL = "-DPLATFORM_BAUD=38400", "-DPLATFORM_FAST_MHZ=168", "-DPLATFORM_BENCHMARK_MHZ=24"


def headers_of(each: Implementation) -> list[str]:
    return [f"-I{folder}" for folder in each.includes]


def cppcheck_arguments() -> Iterator[list[str]]:
    by_name = {f"{x.scheme}/{x.name}": x for x in catalog.implementations_in(TREE)}
    for name, each in by_name.items():
        if each.family and name in each.family.linted:
            yield [*headers_of(each), *each.host_sources]
            yield ["-Ihost/library", *headers_of(each), each.family.public_key_source]
    yield ["-D_Noreturn=__attribute__((noreturn))", "-Ivirtual-board", "virtual-board"]
    yield [
        *("-Ihost", "-DSIGM4_SETS=", '-DSIGM4_VERSION=""', "-DOPENSSL_VERSION_NUMBER=0x30500000"),
        *("-ihost/library/calls.c", "-ihost/library/public_key.c", "-ihost/prepare.c", "host"),
    ]
    yield [
        *(*FOR_THE_HAL, *FOR_MAINS, *headers_of(by_name["cross-rsdp-1-fast/m4"])),
        *("common/hal", "common/keccak", "common/pqm4", "common/sha2", "common/aes"),
        *("-imupq/firmware/perm", "-imupq/firmware/crypto_kem", "-DSIZES=", "mupq/firmware"),
    ]
    yield [*FOR_MAINS, "-Itests/toy-kem", "mupq/firmware/crypto_kem"]
    yield [
        *headers_of(by_name["perk-256-short-5-fy/m4"]),
        *("common/perm/m4", "common/perm/avx2", "mupq/firmware/perm"),
    ]
    yield [
        *("-Iboot", "-Icommon/sha2", *headers_of(by_name["ml-dsa-44/m4stack"])),
        *("-Iexamples/discovery", '-DVERSION=""', "-Itests/boot/stand-ins"),
        *(f"-DMCUBOOT_{name}" for name in MCUBOOT_SETTINGS),
        *("boot", "examples/secure-boot"),
    ]


def commands() -> Iterator[list[str]]:
    tools = Path(sys.executable).parent
    scripts = TREE.files("*.py", "common/keccak/m4/*.py", "docs/*.py", "scripts/*.py")
    scripts.append("scripts/sigm4-imgtool")
    yield [str(tools / "mypy"), "mupq", *scripts]
    yield from ([str(tools / "mypy"), name] for name in TREE.files("crypto_sign/*/*.py"))
    yield [str(tools / "ruff"), "check", "."]
    yield [str(tools / "ruff"), "format", "--check", "."]
    yield [str(tools / "lint-imports"), "--no-cache"]
    files = (path for name in C_FOLDERS for path in (TREE.path / name).rglob("*.[ch]"))
    ours = (x for x in files if x.name not in ASSEMBLER_HEADERS and not x.match("build/*/*"))
    yield ["clang-format", "--dry-run", "--Werror", *map(str, ours)]
    yield from ([*CPPCHECK, *arguments] for arguments in cppcheck_arguments())


def passes(command: list[str]) -> bool:
    done = subprocess.run(command, cwd=TREE.path, capture_output=True, text=True)
    if done.returncode != 0:
        print(f"{Path(command[0]).name} fails:\n{done.stdout}{done.stderr}", flush=True)
    return done.returncode == 0


if __name__ == "__main__":
    with ThreadPoolExecutor() as pool:
        verdicts = list(pool.map(passes, commands()))
    print(f"{sum(verdicts)} of {len(verdicts)} runs of the linters found nothing")
    sys.exit(not all(verdicts))
