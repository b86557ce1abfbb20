"""What an export offers to another build: a verifier alone, CMake, and warnings."""

import hashlib
import json
import re
from pathlib import Path

import pytest
from in_process import refusal, run
from support import (
    CORTEX_M4,
    ONE_OF_EACH_FAMILY,
    QUICK_BOUNDS,
    ROOT,
    SIGM4,
    STRICT,
    call,
    check,
)

from mupq.base.installation import VERSION
from mupq.building import exports

PROJECT = """
cmake_minimum_required(VERSION 3.15)
project(product C)
add_subdirectory("{folder}" vendor)
add_executable(product main.c)
target_link_libraries(product {target})
"""
ROUND_TRIP = """
#include <string.h>
int randombytes(uint8_t *output, size_t length) { return !memset(output, 7, length); }
int main(void) { return !round_trip(); }
"""


def exported(scheme, *options):
    return Path(check(*SIGM4, "export", ".", scheme, QUICK_BOUNDS, *options).strip())


@pytest.mark.parametrize("scheme", ONE_OF_EACH_FAMILY)
def test_a_verifier_alone_needs_only_string_h(here, scheme):
    folder = exported(scheme, "--verify-only")
    sources = folder.glob("*.[cS]")
    check("arm-none-eabi-gcc", *CORTEX_M4, *STRICT, "-r", "-nostdlib", *sources, "-o", "all.o")
    needed = set(check("arm-none-eabi-nm", "-uj", "all.o").split()) - {"__aeabi_uldivmod"}
    assert needed <= {"memcpy", "memmove", "memset", "memcmp"}
    calls = re.findall(r"_crypto_sign_?(\w*)", check("arm-none-eabi-nm", "all.o"))
    others = {x.removesuffix("_ctx") for x in calls if not x.startswith(("verify", "compute"))}
    prepares = scheme.startswith(("ml-dsa", "qruov"))
    assert others == {"open", "update", "abort", *["prepare"] * prepares}
    bounds = re.findall(r"CRYPTO_(\w+)_STACK_BYTES", (folder / "api.h").read_text())
    assert bounds == ["VERIFY", "VERIFY_IN_PIECES", *["VERIFY_PREPARED", "PREPARE"] * prepares]
    assert "crypto_sign_keypair(" not in check("cc", "-E", folder / "api.h")


def test_each_file_names_its_licence_and_version_and_is_the_same_each_time(here):
    def files(name):
        return {x.name: x.read_bytes() for x in Path(name, "crypto_sign/ml-dsa-44/m4").iterdir()}

    for name in "one", "another":
        run(f"export {name} ml-dsa-44 --verify-only --mcuboot '{QUICK_BOUNDS}' --sbom {name}/bom")
    assert files("one") == files("another")
    assert Path("one/bom").read_bytes() == Path("another/bom").read_bytes()
    assert {"LICENSE", "SHA256SUMS", "CMakeLists.txt", "sigm4_mcuboot_hook.c"} < files("one").keys()
    for name, data in files("one").items():
        licence, version, _ = data.decode().split("\n", 2)
        assert "SPDX-License-Identifier: MIT" in licence and f"sigm4 {VERSION}" in version, name
    check("sha256sum", "--strict", "--check", "SHA256SUMS", cwd="one/crypto_sign/ml-dsa-44/m4")


def test_the_bill_of_materials_lists_each_file_and_algorithm(here, monkeypatch):
    monkeypatch.setenv("CROSS_PREFIX", "absent")

    def algorithms(options):
        run(f"export out ml-dsa-87 cross-rsdp-1-fast --sbom bom.json {options}")
        bom = json.loads(Path("bom.json").read_text())
        libraries = [x for x in bom["components"] if x["type"] == "library"]
        for library in bom["metadata"]["component"], *libraries:
            assert (library["version"], library["licenses"][0]["expression"]) == (VERSION, "MIT")
        files = [y for x in libraries for y in x["components"]]
        assert {x["licenses"][0]["expression"] for x in files} == {"MIT"}
        assert {Path("out", x["name"]): x["hashes"] for x in files} == {
            x: [{"alg": "SHA-256", "content": hashlib.sha256(x.read_bytes()).hexdigest()}]
            for x in Path("out").glob("*/*/*/*")
        }
        (needs,) = (x for x in bom["dependencies"] if x["ref"] == "crypto_sign/ml-dsa-87/m4")
        used = (x for x in bom["components"] if x["bom-ref"] in needs["dependsOn"])
        return {x["name"]: x["cryptoProperties"]["algorithmProperties"] for x in used}

    whole = algorithms("")
    assert whole.keys() == {"ml-dsa-87", "Keccak (FIPS 202)"}
    assert whole["ml-dsa-87"]["nistQuantumSecurityLevel"] == 5
    assert "sign" in whole["ml-dsa-87"]["cryptoFunctions"]
    assert algorithms("--mcuboot").keys() - whole.keys() == {"SHA-256", "SHA-384", "SHA-512"}
    assert {x.parts[2] for x in Path("out").rglob("sha512_m4.S")} == {"ml-dsa-87"}
    least = algorithms("--verify-only --image-checker --sha auto")
    assert least.keys() - whole.keys() == {"SHA-512"}
    assert least["ml-dsa-87"]["cryptoFunctions"] == ["verify"]
    hashing = {(x.parts[2], x.name) for x in Path("out").rglob("sha*.S")}
    assert hashing == {("ml-dsa-87", "sha512_m4.S"), ("cross-rsdp-1-fast", "sha256_m4.S")}
    Path("bom.json").write_text(Path("bom.json").read_text().replace("MIT", "mine", 1))
    assert "exists; --force" in refusal("export new ml-dsa-87 --sbom bom.json")
    assert "among the files" in refusal("export . ml-dsa-87 --sbom crypto_sign/ml-dsa-87/m4/bom")
    assert "--image-checker" in refusal("export new ml-dsa-87 --sha 256")
    assert "SHA-256 alone" in refusal("export new ml-dsa-* --mcuboot --sha 512")
    assert not Path("new").exists()


def test_a_source_of_the_users_keeps_its_licence_and_still_compiles():
    source = "/* SPDX-License-Identifier: Apache-2.0 */\nint mine;\n".encode("utf-8-sig")
    stamped = exports._stamped("mine.c", source).decode()
    assert "MIT" not in stamped
    check("cc", *STRICT, "-fsyntax-only", "-xc", "-", input=stamped)


def test_an_export_of_an_earlier_version_is_replaced(here, monkeypatch):
    monkeypatch.setenv("CROSS_PREFIX", "absent")
    for earlier in ("VERSION", "0.1.9"), ("_stamped", lambda _, data: data):
        with monkeypatch.context() as patch:
            patch.setattr(exports, *earlier)
            run("export . ml-dsa-44")
        run("export . ml-dsa-44")
        assert VERSION in Path("crypto_sign/ml-dsa-44/m4/api.h").read_text()


def test_a_verifier_takes_no_scratch(here):
    assert "for a signer" in refusal("export . perk-128-fast-3 --verify-only --scratch 4096")


def test_a_verifier_replaces_a_whole_export_and_back(here):
    whole = set(exported("qruov-1-q127-l3").iterdir())
    assert set(exported("qruov-1-q127-l3", "--verify-only").iterdir()) < whole
    assert set(exported("qruov-1-q127-l3").iterdir()) == whole


def test_the_hook_is_left_to_the_target_that_has_mcuboots_headers(here):
    folder = exported("ml-dsa-87", "--verify-only", "--mcuboot")
    library, hook = (
        (folder / "CMakeLists.txt").read_text().split("target_sources(ml_dsa_87_m4 INTERFACE")
    )
    assert "sigm4_image.c" in library and "hook" not in library and "sigm4_mcuboot_hook.c" in hook
    sources = set(folder.glob("*.[cS]")) - {folder / "sigm4_mcuboot_hook.c"}
    check(
        "arm-none-eabi-gcc",
        *CORTEX_M4,
        *STRICT,
        "-fPIC",
        "-Os",
        "-r",
        "-nostdlib",
        *sources,
        "-o",
        "all.o",
    )
    relocations = check("arm-none-eabi-objdump", "-dr", "all.o")
    assert "PREL" in relocations and not re.search("R_ARM_.*(ABS|GOT)", relocations)


def test_cmake_builds_it_with_no_header_of_the_users(here):
    folder = exported("cross-rsdpg-1-fast", "--impl", "ref")
    Path("CMakeLists.txt").write_text(
        PROJECT.format(folder=folder, target="cross_rsdpg_1_fast_ref")
    )
    example = (ROOT / "examples/two-schemes/round_trip.c").read_text()
    Path("main.c").write_text(example.replace("ROUND_TRIP", "round_trip") + ROUND_TRIP)
    check("cmake", "-B", "build", f"-DCMAKE_C_FLAGS={' '.join(STRICT)}")
    check("cmake", "--build", "build")
    check("build/product")


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_no_result_is_ignored_without_a_warning(here, workshop, compiler):
    qruov = workshop.implementation("qruov-1-q127-l3", "ref")
    includes = [f"-I{ROOT / x}" for x in (*qruov.includes, "host")]
    Path("careless.c").write_text('#include "api.h"\n#include "sigm4.h"\n')
    declared = re.findall(
        r"(?:(?<!typedef )\bint|enum sigm4_status)\s+(\w*(?:crypto_sign|sigm4_)\w*)\(([^)]*)\)",
        check(compiler, "-E", *includes, "careless.c"),
    )
    assert len(declared) > 20
    calls = (f"{name}({re.sub('[^,]+', '0', parameters)});\n" for name, parameters in declared)
    with Path("careless.c").open("a") as file:
        file.write(f"void careless(void) {{\n{''.join(calls)}}}\n")
    done = call(compiler, *includes, "-c", "careless.c")
    assert done.stderr.count("[-Wunused-result]") == len(declared)


@pytest.mark.parametrize("listed", ["release.key", "*", "notes"])
def test_a_list_of_digests_vouches_for_nothing_of_the_users(here, monkeypatch, listed):
    monkeypatch.setenv("CROSS_PREFIX", "absent")
    words = "export", ".", "perk-128-fast-3", "--impl", "ref"
    folder = Path(check(*SIGM4, *words).strip())
    if listed == "notes":
        check("sh", "-c", "echo '# the key is 1234' >>SHA256SUMS", cwd=folder)
    else:
        (folder / "release.key").write_text("precious")
        check("sh", "-c", f"rm SHA256SUMS; sha256sum {listed} >SHA256SUMS", cwd=folder)
    before = {path: path.read_bytes() for path in folder.iterdir()}
    assert call(*SIGM4, *words, "--verify-only").returncode == 2
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


@pytest.mark.parametrize("scheme", ONE_OF_EACH_FAMILY)
def test_ref_is_plain_c_for_a_compiler_that_is_not_gnus(here, monkeypatch, scheme):
    monkeypatch.setenv("CROSS_PREFIX", "absent")
    words = "export", ".", scheme, "--impl", "ref", "--image-checker"
    sources = list(Path(check(*SIGM4, *words).strip()).glob("*.c"))
    Path("string.h").touch(), Path("randombytes.h").touch()
    for core in "cortex-m4", "cortex-m0plus":
        flags = f"-mcpu={core}", "-std=c11", "-O2", "-ffreestanding", "-U__GNUC__", "-I.", "-E"
        parts = re.split(r'(?m)^# \d+ "(.*)".*', check("arm-none-eabi-gcc", *flags, *sources))
        ours = [y for x, y in zip(parts[1::2], parts[2::2], strict=True) if "crypto_sign" in x]
        assert "crypto_sign_verify" in "".join(ours)
        text = "".join(ours).replace("__builtin_offsetof", "")  # gcc's form of a standard macro
        assert re.findall(r"__(?:attribute|asm|builtin|typeof|extension)\w*", text) == []
