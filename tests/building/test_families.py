"""A family is its own folders. The toy one has no avx2, and a secret key of 5 kB."""

import hashlib
import re
import shutil
from pathlib import Path

import pytest
from support import (
    CATALOG,
    QUICK_BOUNDS,
    SIGM4,
    TESTS,
    check,
    installation_copy,
    needs_openssl,
    refused,
    sigm4,
)

from mupq.base.errors import UsageError
from mupq.building import catalog
from mupq.model.families import SecretAddresses

SCHEME = "bauble-5k"


def with_the_family(folder):
    shutil.copytree(TESTS / "toy-family", folder, dirs_exist_ok=True)
    return folder


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    """The environment of a sigm4 to which the family's two folders were added, and no more."""
    folder = tmp_path_factory.mktemp("checkout")
    environment = installation_copy(folder)
    with_the_family(folder)
    return environment


@pytest.fixture
def run(here, checkout):
    return lambda *words: check(*SIGM4, *words, env=checkout)


def test_it_is_listed_tested_and_measured(run):
    assert re.search(rf"{SCHEME} +m4 +32 +5,000 +48 +not measured", run("list", SCHEME))
    for command in "test", "kat", "bench":
        verdicts = re.findall(rf"{SCHEME} - (\w+) SUCCESSFUL", run(command, SCHEME))
        assert sorted(verdicts) == (["m4"] if command == "kat" else ["m4", "ref"])
    assert f"| {SCHEME} (1 executions) | m4 | AVG: " in run("tables")
    assert "Median Times" in run("bench", SCHEME, "-p", "host", "-i", "3")


def test_its_export_gives_the_same_answers(run):
    folder = Path(run("export", "out", SCHEME).strip())
    assert "CRYPTO_SIGN_STACK_BYTES" in (folder / "api.h").read_text()
    assert "m4@out SUCCESSFUL" in run("kat", SCHEME, "--from", "out", "--impl", "m4@out")


def test_it_makes_keys_and_signs(run, checkout):
    Path("image").write_text("firmware 1.2")
    run("keygen", SCHEME, "mine")
    run("sign", "mine.key", "image")
    assert "good signature" in run("verify", "mine.pub", "image")

    run("convert", "mine.key", "key.raw", "--to", "raw")
    run("convert", "image.sig", "signature.raw", "--to", "raw")
    sk, signature = Path("key.raw").read_bytes(), Path("signature.raw").read_bytes()
    assert sk[301:] == hashlib.shake_128(sk[:300]).digest(4700)[1:]
    assert signature[1:] == hashlib.shake_128(sk[-32:] + b"firmware 1.2").digest(48)[1:]

    Path("key.raw").write_bytes(sk[:4000] + bytes([sk[4000] ^ 1]) + sk[4001:])
    words = "convert", "key.raw", "other.key", "--to", "text", "--scheme", SCHEME
    refused(sigm4(*words, env=checkout), 2, "do not belong together")


def test_it_shares_a_library_with_a_family_that_has_avx2(run):
    run("library", "prefix", SCHEME, "qruov-1-q127-l3")
    symbols = check("nm", "prefix/lib/libsigm4.a")
    assert "bauble_5k_ref_calls" in symbols and "qruov_1_q127_l3_ref_calls" in symbols


@needs_openssl
def test_what_it_does_not_offer_is_said(here, checkout):
    refused(sigm4("provider", "out", SCHEME, env=checkout), 2, "no place in the provider")
    done = sigm4("export", "out", SCHEME, "--scratch", "9000", QUICK_BOUNDS, env=checkout)
    refused(done, 0, "--scratch changes nothing in bauble")


def test_ct_holds_a_profile_to_the_rule_that_it_declares_and_not_to_its_name(here):
    family = with_the_family(here / "mine") / "crypto_sign/bauble"
    words = "ct", SCHEME, "--impl", "m4", "--from", "mine"
    check(*SIGM4, *words)
    edit(family / "m4/bauble_profile.h", "#define", "#define BAUBLE_INDEXES_THE_STACK\n#define")
    done = sigm4(*words)
    assert (done.returncode, "a secret is an address in hash" in done.stdout) == (1, True)
    edit(family / "manifest.toml", '"never"\n\n[tests]', '"stack"\n\n[tests]')
    check(*SIGM4, *words)


def test_only_perk_and_cross_may_index_the_stack_and_only_in_two_profiles():
    allowed = {
        (x.family.name, x.name) for x in CATALOG if x.secret_addresses == SecretAddresses.STACK
    }
    assert allowed == {(x, y) for x in ("perk", "cross") for y in ("m4", "m4stack")}


def test_an_export_takes_its_rule_along(here):
    environment = installation_copy(here / "checkout")
    family = with_the_family(here / "checkout") / "crypto_sign/bauble"
    edit(family / "m4/bauble_profile.h", "#define", "#define BAUBLE_INDEXES_THE_STACK\n#define")
    edit(family / "manifest.toml", '"never"\n\n[tests]', '"stack"\n\n[tests]')
    folder = check(*SIGM4, "export", "out", SCHEME, QUICK_BOUNDS, env=environment).strip()
    words = "ct", SCHEME, "--from", "out"
    check(*SIGM4, *words)
    edit(Path(folder, "api.h"), "#define SIGM4_SECRETS_INDEX_THE_STACK 1", "")
    assert "a secret is an address" in sigm4(*words).stdout


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (
            'secret_addresses = "never"\n\n[tests]',
            "[tests]",
            "profiles.m4.secret_addresses must be",
        ),
        ('"never"', '"flash"', "profiles.ref.secret_addresses must be never or stack"),
        ("kernels", "kernals", "profiles.m4.kernals means nothing"),
        ("profiles.ref", "profiles.plain", "profiles.ref is missing"),
        ("m4/*.S", "m4/*.s", "profiles.m4.kernels: there is no crypto_sign/bauble/m4/*.s"),
        ('["crypto_sign/bauble/m4/*.S"]', '"x.S"', "profiles.m4.kernels must be a list"),
        ("[profiles.ref]", 'offers = ["magic"]\n[profiles.ref]', "offers: 'magic' is none of"),
        ("[profiles.ref]", 'variants = ["xy"]\n[profiles.ref]', "variants: there is no"),
        ("sample =", "sample", "line 13"),
    ],
)
def test_a_wrong_manifest_is_named(here, old, new, cause):
    edit(with_the_family(here) / "crypto_sign/bauble/manifest.toml", old, new)
    with pytest.raises(UsageError, match=f"bauble/manifest.toml: .*{re.escape(cause)}"):
        catalog.discover(here / "workspace", [here])


def test_a_manifest_that_went_through_windows(here):
    for path in *with_the_family(here).rglob("*.mk"), *here.rglob("*.toml"):
        path.write_bytes(path.read_text().replace("\n", " \r\n").encode("utf-8-sig"))
    assert check(*SIGM4, "test", SCHEME, "--from", here).count("SUCCESSFUL") == 2


def test_a_family_without_a_manifest_in_toml_is_named(here):
    family = with_the_family(here) / "crypto_sign/bauble"
    (family / "manifest.toml").rename(family / "manifest.mk")
    refused(sigm4("list", "--from", here), 2, "bauble", "no manifest.toml")
