"""What a release process asks of sigm4 image: all of imgtool, digests, offline keys, encryption."""

import base64
import hashlib
import os
import shutil
import sys
from argparse import ArgumentParser
from pathlib import Path

import click
import pytest
from cryptography.hazmat.primitives.asymmetric import x25519
from imaging import CLASSICAL, FIRMWARE, OPTIONS, image, key_and_firmware, store, succeeds
from imgtool import main as imgtool
from imgtool.image import TLV_VALUES, Image, VerifyResult
from support import OPENSSL, ROOT, SCHEMES, TESTS, VARIANTS, call, check, needs_openssl, refused

from mupq.building import levels
from mupq.commands import image_sign, imgtool_options
from mupq.signing import PrivateKey, PublicKey, image_classical
from mupq.signing.image_format import DIGEST, SIGNATURE, McubootImage

SIGN = f"sign my.key app.bin app.img {OPTIONS}"
pytestmark = pytest.mark.xdist_group("signing")


@pytest.fixture
def key(here):
    for kind in "p256", "p384", "ed25519":
        store_pair(kind, CLASSICAL[kind]())
    return key_and_firmware()


def store_pair(name, secret):
    store(f"{name}.pem", secret)
    Path(f"{name}.pub").write_bytes(image_classical.pem_of(secret.public_key()))


def parsed(name="app.img"):
    return McubootImage.parse(Path(name).read_bytes())


def imgtool_accepts(key_file):
    return Image.verify("app.img", imgtool.load_key(key_file))[0] == VerifyResult.OK


def change_a_bit(at):
    data = Path("app.img").read_bytes()
    Path("app.img").write_bytes(data[:at] + bytes([data[at] ^ 1]) + data[at:][1:])


def test_an_image_is_imgtools_own_with_our_tlvs(key):
    """Ed25519 signs deterministically, so the two agree in every byte."""
    key_and_firmware(PrivateKey.generate("ml-dsa-87"))
    Path("notes").write_bytes(b"\0from a file")
    cases = [
        *("--sha 512", "--sha 256", "--pure", "--pure --boot-record SPE", "--non-bootable"),
        *("--public-key-format full --boot-record NSPE", "--vid example.com --cid lamp"),
        *("--custom-tlv-file 0xb0 notes --custom-tlv 0xa0 0x0102", "-d (1,2.0.0)", "-L 0x2000"),
        *("-F 0x8020000 -e little --compression disabled", "--pad -R 0 -M 64 --align 16"),
        *("--confirm --max-align 32", "--test --overwrite-only", "--sig-out sig.b64"),
    ]
    for options in cases:
        succeeds(f"{SIGN} -k ed25519.pem {options}")
        words = [*OPTIONS.split(), "-k", "ed25519.pem", *options.replace("sig.b64", "sig").split()]
        for kind, _, value in (x for x in parsed().protected if x.type in (SIGNATURE, DIGEST)):
            Path(str(kind)).write_bytes(value)
            words += "--custom-tlv-file", str(kind), str(kind)
        imgtool.sign.main([*words, "app.bin", "theirs.img"], standalone_mode=False)
        assert Path("app.img").read_bytes() == Path("theirs.img").read_bytes(), options
        verdict = image("verify my.pub app.img -k ed25519.pub")
        assert verdict.returncode == (options == "--non-bootable"), options
    assert Path("sig.b64").read_bytes() == Path("sig").read_bytes()
    succeeds(f"{SIGN} -k p256.pem --pad-sig --sig-out sig.b64")
    assert len(parsed().unprotected()[-1].value) == 72 and imgtool_accepts("p256.pem")
    succeeds("verify my.pub app.img -k p256.pub")


def test_each_option_of_imgtool_is_there_and_so_would_a_new_one_be(monkeypatch):
    new = click.Option(["--new-size"], type=int, help="100% new")
    monkeypatch.setitem(imgtool_options.OPTIONS, "--new-size", new)
    image_sign.configure(parser := ArgumentParser())
    theirs = {name for x in imgtool.sign.params for name in x.opts if name.startswith("-")}
    assert theirs <= set(parser.format_help().replace(",", " ").split())
    arguments = parser.parse_args(f"KEY IN OUT {OPTIONS} --new-size 0x10".split())
    assert "--new-size=16" in imgtool_options.passed_on(arguments)


def test_what_cannot_work_is_refused_by_name_and_what_is_idle_is_named(key):
    for options, *phrases in [
        ("--compression lzma2", "--compression", "no way to decompress"),
        ("--endian big", "--endian", "no other order"),
        ("--pure", "--pure needs"),
        ("--pure -k p256.pem", "--pure needs"),
        ("--pure -k ed25519.pem --sha 384", "--sha 384", "only 512"),
        ("--sha 512 -k p256.pem", "--sha 512", "only 256"),
        ("--boot-record thirteenbytes", "--boot-record", "12"),
        ("--cid lamp", "--vid", "--cid"),
        ("--sig-out sig", "--sig-out", "no such key"),
        ("--sig-out my.pub -k p256.pem", "exists; --force"),
        ("-k p256.pub --fix-sig-pubkey p256.pub", "give one"),
        ("-k p256.pem --fix-sig p256.pub", "one too many"),
        ("--fix-sig p256.pub", "one too many"),
        ("-k ed25519.pub --pure --vector-to-sign digest", "--pure signs no digest"),
        ("--boot-record SPE --vector-to-sign digest", "names the classical key"),
        ("-E ed25519.pub", "Ed25519", "encryption needs"),
        ("-E p384.pub", "secp384r1", "encryption needs"),
        ("-E p256.pub --hmac-sha 512", "X25519"),
    ]:
        refused(image(f"{SIGN} {options}"), 2, *phrases)
    assert not Path("app.img").exists()
    for options in "--clear", "--encrypt-keylen 256", "--pad-sig", "--public-key-format full":
        assert f"{options.split()[0]} has no effect" in image(f"{SIGN} {options}").stderr


def test_the_stored_image_of_format_2_is_what_the_manual_specifies(here):
    shutil.copytree(TESTS / "image-format-2", here, dirs_exist_ok=True)
    data, key = Path("app.img").read_bytes(), PublicKey.load(Path("release.pub").read_bytes())
    signer = hashlib.sha256(key.public_bytes_raw()).digest()[:16] + b"ml-dsa-87".ljust(32, b"\0")
    start, tail = 512 + len(FIRMWARE) + 4 + 8 + 52, bytes.fromhex("a151 0400 00020000")
    assert data[start - 52 : start] == bytes.fromhex("a051 4312") + signer
    assert data[start + 4627 :].startswith(tail + bytes.fromhex("0769"))
    statement = b"sigm4 image 2\0\0\0" + signer + hashlib.sha512(data[:start] + tail).digest()
    key.verify(data[start : start + 4627], statement)
    assert "counter 5, SHA-512" in succeeds("verify release.pub app.img")
    assert "SHA-512, in format 2" in succeeds("show app.img")
    key_and_firmware(PrivateKey.from_seed("ml-dsa-87", bytes(32)))
    succeeds(f"sign my.key app.bin again.img {OPTIONS} --deterministic")
    assert Path("again.img").read_bytes() == data


def test_the_digest_suits_the_key(key):
    assert levels.known().keys() == {*SCHEMES, *VARIANTS}
    weak = {"ml-dsa-44", "perk-128-fast-3-fy", "cross-rsdpg-1-fast", "qruov-1-q7-l10"}
    strong = {"ml-dsa-65", "perk-192-fast-3", "cross-rsdp-5-small", "qruov-3-q7-l10", "mine"}
    assert [{levels.shas_for(y)[0] for y in x} for x in (weak, strong)] == [{256}, {512}]
    for scheme, cases in {  # our digest, and MCUboot's
        "ml-dsa-44": {"": (256, 256), "-k p384.pem": (256, 384), "--sha 512": (256, 512)},
        "ml-dsa-87": {
            "": (512, 256),
            "--sha 256": (256, 256),
            "--sha 384": (384, 384),
            "--sha 512": (512, 512),
            "-k p256.pem": (512, 256),
            "-k p384.pem": (384, 384),
            "-k p384.pem --sha 256": (256, 384),
            "-k ed25519.pem --pure": (512, 512),
            "-k ed25519.pem --pure --sha 512": (512, 512),
        },
    }.items():
        key_and_firmware(PrivateKey.generate(scheme))
        for options, (ours, theirs) in cases.items():
            succeeds(f"{SIGN} {options}")
            made, classical = parsed(), " ".join(options.split()[:2]) * options.startswith("-k")
            assert (made.sha, made.unprotected()[0].type) == (ours, TLV_VALUES[f"SHA{theirs}"])
            said = succeeds(f"verify my.pub app.img {classical}")
            assert (f"built for SHA-{theirs}" in said) == (theirs != 256)
            change_a_bit(600)
            refused(image("verify my.pub app.img"), 1, "does not hold")
    refused(image(f"{SIGN} --custom-tlv 0x51a1 x"), 2, "of that type already")


@pytest.mark.parametrize("options", ["--pure", "--public-key-format full", "--sha 512"])
def test_the_classical_signature_of_each_kind_of_image_is_checked(key, options):
    store_pair("other", CLASSICAL["ed25519"]())
    succeeds(f"{SIGN} -k ed25519.pem {options}")
    refused(image("verify my.pub app.img -k other.pub"), 1, "names that key")
    change_a_bit(-1)
    refused(image("verify my.pub app.img -k ed25519.pub"), 1, "signature is wrong")


@needs_openssl
@pytest.mark.parametrize(
    ("kind", "options", "vector", "flags"),
    [
        ("p256", "--boot-record SPE -E p256.pub", "digest", ""),
        ("p256", "--sha 512 --pad-sig", "digest", ""),
        ("p384", "", "payload", "-rawin -digest sha384"),
        ("ed25519", "", "digest", "-rawin"),
        ("ed25519", "--pure", "payload", "-rawin"),
        ("rsa2048", "", "digest", "digest:sha256 rsa_padding_mode:pss rsa_pss_saltlen:32"),
    ],
)
def test_both_keys_stay_with_openssl(key, kind, options, vector, flags):
    store_pair(kind, CLASSICAL[kind]())
    Path("hsm.pem").write_bytes(key.private_bytes_standard())
    flags = [y for x in flags.split() for y in (["-pkeyopt", x] if ":" in x else [x])]
    step = f"sign my.pub app.bin {OPTIONS} -k {kind}.pub {options}"

    def openssl(key_file, name, *more):
        words = "-inkey", key_file, "-in", f"{name}.tbs", "-out", f"{name}.sig"
        check(OPENSSL.program, "pkeyutl", "-sign", *words, *more)

    refused(image(f"{step} one.tbs --vector-to-sign digest"), 2, "signs first")
    assert "post-quantum key" in image(f"{step} one.tbs --vector-to-sign payload").stderr
    openssl("hsm.pem", "one", "-rawin")
    second = f"{step} two.tbs --fix-sig one.sig --vector-to-sign {vector}"
    refused(image(f"{second} -s 6"), 1, "one.sig does not hold")
    refused(image(f"{step} app.img --fix-sig one.sig"), 2, "is a public key", "--vector-to-sign")
    for _ in range(2):
        assert "classical key" in image(second).stderr
    openssl(f"{kind}.pem", "two", *flags)
    Path("text.sig").write_bytes(base64.encodebytes(Path("two.sig").read_bytes()))
    last = f"{step} app.img --fix-sig one.sig --fix-sig"
    refused(image(f"{last} one.sig"), 1, "the classical key's signature")
    assert not Path("app.img").exists()
    for name in "two.sig", "text.sig":
        succeeds(f"{last} {name}")
        assert "is good" in succeeds(f"verify my.pub app.img -k {kind}.pub --decrypt p256.pem")


def test_the_first_step_fails_if_the_last_would(key):
    succeeds(f"{SIGN} --overwrite-only")
    step = f"sign my.pub app.bin app.tbs {OPTIONS} --vector-to-sign payload --overwrite-only"
    step += f" --slot-size {parsed().size + 32}"
    succeeds(step)
    refused(image(f"{step} -k p256.pub"), 2, "--slot-size")


def test_imgtools_own_two_steps_with_a_secret_post_quantum_key(key):
    succeeds(f"sign my.key app.bin digest {OPTIONS} --vector-to-sign digest")
    classical = image_classical.ClassicalKey.load(Path("p256.pem").read_bytes())
    Path("sig").write_bytes(base64.b64encode(classical.sign(Path("digest").read_bytes())))
    succeeds(f"{SIGN} --fix-sig sig --fix-sig-pubkey p256.pub")
    assert imgtool_accepts("p256.pem") and succeeds("verify my.pub app.img -k p256.pub")
    key_and_firmware(PrivateKey.generate("cross-rsdpg-1-small"))
    refused(image(f"{SIGN} --vector-to-sign digest"), 2, "each step needs the same signature")


@pytest.mark.parametrize(
    ("kind", "options"),
    [
        ("p256", "-H 40"),
        ("rsa2048", "--encrypt-keylen 256"),
        ("x25519", "--save-enctlv"),
        ("x25519", "--hmac-sha 512 --encrypt-keylen 256"),
    ],
)
def test_the_signatures_of_an_encrypted_image_cover_the_plain_firmware(key, kind, options):
    for name in "device", "other":
        store_pair(name, (CLASSICAL | {"x25519": x25519.X25519PrivateKey.generate})[kind]())
    sign, verify = f"{SIGN} -k p256.pem {options}", "verify my.pub app.img -k p256.pub"
    succeeds(f"{sign} -E device.pem --clear --deterministic")
    assert "only in the primary slot" in succeeds(verify)
    clear = parsed()
    succeeds(f"{sign} -E device.pub --deterministic")
    assert FIRMWARE in clear.data and FIRMWARE[:16] not in parsed().data
    assert parsed().protected == clear.protected
    succeeds(f"{verify} --decrypt device.pem")
    refused(image(verify), 2, "--decrypt")
    refused(image(f"{verify} --decrypt device.pub"), 2, "is a public key")
    refused(image(f"{verify} --decrypt other.pem"), 1, "for another key")
    for at, cause in (600, "does not hold"), (-1, "its key is damaged"):
        change_a_bit(at)
        refused(image(f"{verify} --decrypt device.pem"), 1, cause)


def test_sigm4_imgtool_as_zephyr_calls_it(key):
    """With a Python that has no sigm4, and a classical key that is encrypted."""
    installed = Path(sys.executable).with_name("sigm4-imgtool")
    shutil.copy(ROOT / "scripts/sigm4-imgtool", launcher := Path("sigm4-imgtool").absolute())
    assert installed.is_file()
    store("locked.pem", secret := CLASSICAL["p256"](), passphrase=b"sesame")
    store_pair("p256", secret)
    variables = os.environ | {"PATH": f"{installed.parent}:{os.environ['PATH']}", "WORD": "sesame"}
    words = *OPTIONS.split(), "--key", "locked.pem", "--key-passphrase-env", "WORD"
    words += "app.bin", "app.img"
    for command in ["sign"], ["create"], ["--", "sign"]:
        done = call(launcher, *command, *words, env=variables | {"SIGM4_IMAGE_KEY": ""})
        refused(done, 2, "SIGM4_IMAGE_KEY")
    assert not Path("app.img").exists()
    variables["SIGM4_IMAGE_KEY"] = "my.key"
    check(sys.executable, "-S", launcher, "sign", *words, env=variables, start_new_session=True)
    assert "is good" in succeeds("verify my.pub app.img -k p256.pub")
    assert "validated" in check(launcher, "verify", "-k", "p256.pub", "app.img", env=variables)
