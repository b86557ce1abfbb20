"""libFuzzer under ASan and UBSan: a moment in make check, and ten minutes each in check-full."""

import re
from pathlib import Path

import pytest
from support import (
    AVX2,
    HAS_AVX2,
    ONE_OF_EACH_FAMILY,
    OPENSSL,
    PROVIDER_FLAGS,
    QUICK_BOUNDS,
    ROOT,
    SEED,
    SIGM4,
    STRICT,
    STRUCTURES,
    TESTS,
    call,
    check,
    flags_of,
    needs_openssl,
    perm_sources,
)

from mupq.signing.image_format import McubootImage
from mupq.studies import perm_codes

SANITISED = ["-O1", "-g1", "-fsanitize=address,undefined", "-fno-sanitize-recover=all", *STRICT]
CLANG = ["clang", *SANITISED, "-fsanitize=fuzzer"]


@pytest.fixture(params=[0, pytest.param(600, marks=pytest.mark.long)])
def seconds(request, here):
    (here / "corpus").mkdir()
    return request.param


def fuzz(seconds, inputs, **options):
    """Returns the edges of the code that it reached. A short run goes by a number of inputs."""
    length = f"-max_total_time={seconds}" if seconds else f"-runs={inputs}"
    done = call("./a.out", "corpus", f"-seed={SEED}", length, **options)
    assert done.returncode == 0, done.stderr[-5000:]
    inputs, edges = re.search(r"#(\d+)\s+DONE +cov: (\d+)", done.stderr).groups()
    print(f"{inputs} inputs reached {edges} edges")
    return int(edges)


@pytest.mark.long
def test_the_verifiers(workshop, seconds):
    chosen = [workshop.implementation(scheme, "m4") for scheme in ONE_OF_EACH_FAMILY]
    if seconds:
        chosen = [workshop.implementation(x, y) for x in STRUCTURES for y in workshop.names(x)]
    tree, prefixes = workshop.tree.path, [f"{x.scheme}_{x.name}".replace("-", "_") for x in chosen]
    for each, prefix in zip(chosen, prefixes, strict=True):
        sources = (tree / x for x in each.host_sources)
        sources = TESTS / "fuzz/verifier_calls.c", *sources
        Path(prefix).mkdir()
        check(
            *CLANG,
            *flags_of(each),
            f"-I{tree}/host",
            f"-I{tree}/host/library",
            "-c",
            *sources,
            cwd=prefix,
        )
    hashing = tree.glob("common/keccak/avx2/*.c") if HAS_AVX2 else []
    includes = [f"-I{tree}/{x}" for x in ("common", "common/keccak", "host", "host/library")]
    check(  # The permutations branch on nothing, and would take all the time.
        *("clang", "-O2", *AVX2 * HAS_AVX2, *includes, "-c", *hashing),
        tree / "common/keccak/keccak_portable.c",
    )
    check(
        *(*CLANG, *includes, f"-DIMPLEMENTATIONS={' '.join(f'USE({x})' for x in prefixes)}"),
        *(TESTS / "fuzz/verifiers.c", TESTS / "programs/seeded_random.c", f"-DSEED={SEED}"),
        *(tree / "common/keccak/sponge.c", *Path().rglob("*.o")),
    )
    for number in range(len(chosen)):
        Path(f"corpus/{number}").write_bytes(bytes([number, 0]))
    assert fuzz(seconds, 40) > 300


def test_the_permutation_decoders(seconds):
    Path("perm_config.h").write_text(perm_codes.header(79, perm_codes.Search(79).usual()))
    check(*CLANG, "-I.", *perm_sources("portable"), TESTS / "fuzz/perm_decoders.c")
    assert fuzz(seconds, 8000) > 50


@pytest.mark.parametrize(
    ("form", "scheme"), [(1, "ml-dsa-44"), pytest.param(2, "ml-dsa-87", marks=pytest.mark.long)]
)
def test_the_image_checker(seconds, form, scheme):
    stored = TESTS / f"image-format-{form}"
    words = scheme, "--impl", "ref", "--verify-only", "--image-checker", QUICK_BOUNDS
    export = Path(check(*SIGM4, "export", ".", *words).strip())
    check(*SIGM4, "image", "keys", stored / "release.pub", "--output", "keys.c")
    image = McubootImage.parse((stored / "app.img").read_bytes())
    Path("good_image.inc").write_text(",".join(map(str, image.data[: image.signed_bytes])))
    Path("corpus/good").write_bytes(image.data)
    quick = export / "keccak_portable.c", export / "sha256_portable.c"  # which branch on nothing
    check("clang", "-O2", "-c", *quick)
    sources = *(set(export.glob("*.c")) - set(quick)), *Path().glob("*.o"), "keys.c"
    check(*CLANG, "-I.", f"-I{export}", TESTS / "fuzz/images.c", *sources)
    assert fuzz(seconds, 1500) > 100


@pytest.mark.long
@needs_openssl
def test_the_providers_key_decoders(seconds):
    check(*SIGM4, "library", ".", "cross-rsdpg-1-fast", *(["perk-128-fast-3"] if seconds else []))
    provider = (
        *PROVIDER_FLAGS,
        "-Iinclude",
        *ROOT.glob("host/provider/*.c"),
        "lib/libsigm4.a",
        "-lcrypto",
    )
    check(*CLANG, TESTS / "fuzz/provider_keys.c", *provider)
    for path in (TESTS / "format-1").glob("*.der"):
        Path("corpus", path.name).write_bytes(path.read_bytes())
    assert fuzz(seconds, 20000, env=OPENSSL.environment()) > 70
