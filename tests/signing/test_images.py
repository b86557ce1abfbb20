"""sigm4 image, beside imgtool and OpenSSL."""

import base64
import hashlib
import shutil
import sys
from pathlib import Path

import pytest
from intelhex import IntelHex
from support import OPENSSL, SIGM4, TESTS, call, check, needs_openssl, refused, sigm4

from mupq.signing import PrivateKey, PublicKey
from mupq.signing.image_format import Image

IMGTOOL = sys.executable, "-m", "imgtool.main"
OPTIONS = (
    "--version 1.2.3+4 --security-counter 5 --header-size 0x200 --pad-header --slot-size 0x20000"
)
FIRMWARE = bytes(range(256)) * 3
pytestmark = pytest.mark.xdist_group("signing")


def image(words):
    return sigm4("image", *words.split())


def succeeds(words):
    return check(*SIGM4, "image", *words.split())


@pytest.fixture
def key(here):
    key = PrivateKey.generate("ml-dsa-44")
    Path("my.key").write_bytes(key.private_bytes())
    Path("my.key").chmod(0o600)
    Path("my.pub").write_bytes(key.public_key().public_bytes())
    Path("app.bin").write_bytes(FIRMWARE)
    return key


def test_the_stored_image_is_what_the_manual_specifies(here):
    shutil.copytree(TESTS / "image-format-1", here, dirs_exist_ok=True)
    data, key = Path("app.img").read_bytes(), PublicKey.load(Path("release.pub").read_bytes())
    tlv = 512 + len(FIRMWARE) + 4 + 8
    signer = hashlib.sha256(key.public_bytes_raw()).digest()[:16] + b"ml-dsa-44".ljust(32, b"\0")
    assert data[tlv : tlv + 52] == bytes.fromhex("a051 a409") + signer
    statement = b"sigm4 image 1\0\0\0" + signer + hashlib.sha256(data[: tlv + 52]).digest()
    key.verify(data[tlv + 52 : tlv + 52 + 2420], statement)
    assert "version 1.2.3+4, security counter 5" in succeeds("verify release.pub app.img")
    assert f"ml-dsa-44, key {key.fingerprint}" in succeeds("show app.img")
    Path("app.bin").write_bytes(FIRMWARE)
    Path("my.key").write_bytes(PrivateKey.from_seed("ml-dsa-44", bytes(32)).private_bytes())
    succeeds(f"sign my.key app.bin again.img {OPTIONS} --deterministic")
    assert Path("again.img").read_bytes() == data


@pytest.mark.parametrize(
    "kind",
    [
        "ecdsa-p256",
        *(pytest.param(x, marks=pytest.mark.long) for x in ("ed25519", "rsa-2048", "ecdsa-p384")),
    ],
)
def test_a_hybrid_needs_both_signatures_and_imgtool_accepts_it(key, kind):
    for name in "classical", "other":
        check(*IMGTOOL, "keygen", "-t", kind, "-k", f"{name}.pem")
    succeeds(
        f"sign my.key app.bin app.img {OPTIONS} -k classical.pem --custom-tlv 0xA0 mine --test"
    )
    data = Path("app.img").read_bytes()
    assert (len(data), Image.parse(data).protected[1].value) == (0x20000, b"mine")
    assert "correctly validated" in check(*IMGTOOL, "verify", "-k", "classical.pem", "app.img")
    assert "classical signature is good" in succeeds("verify my.pub app.img -k classical.pem")
    assert "not checked" in succeeds("verify my.pub app.img")
    refused(image("verify my.pub app.img -k other.pem"), 1, "classical signature is wrong")
    at = Image.parse(data).signed_bytes - 1000  # within our signature, which theirs covers
    Path("app.img").write_bytes(data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :])
    assert call(*IMGTOOL, "verify", "-k", "classical.pem", "app.img").returncode != 0
    succeeds(f"sign my.key app.bin app.img {OPTIONS}")
    check(*IMGTOOL, "verify", "app.img")
    refused(image("verify my.pub app.img -k classical.pem"), 1, "no classical signature")


def test_hex_in_and_out(key):
    records = IntelHex()
    records.frombytes(FIRMWARE[:100], 0x08020200)
    records.frombytes(FIRMWARE[200:], 0x08020200 + 200)
    records.write_hex_file("app.hex")
    Path("app.HEX").write_bytes(
        Path("app.hex").read_text().replace("\n", "\r\n").encode("utf-8-sig")
    )
    succeeds(f"sign my.key app.HEX out.hex {OPTIONS}")
    made = IntelHex("out.hex")
    assert made.minaddr() == 0x08020000
    assert made.gets(0x08020200, len(FIRMWARE)) == FIRMWARE[:100] + b"\xff" * 100 + FIRMWARE[200:]
    succeeds("verify my.pub out.hex")
    refused(image(f"sign my.key app.bin out.hex {OPTIONS}"), 2, "No address")
    records[0xE0000000] = 1
    records.write_hex_file("app.hex")
    refused(image(f"sign my.key app.hex out.hex {OPTIONS}"), 2, "spans more than")


@needs_openssl
def test_two_steps_with_a_key_that_only_openssl_has(key):
    for line in (
        "genpkey -algorithm ML-DSA-44 -out hsm.pem",
        "pkey -in hsm.pem -pubout -out hsm.pub",
    ):
        check(OPENSSL.program, *line.split())
    succeeds(f"sign hsm.pub app.bin app.tbs {OPTIONS} --vector-to-sign payload")
    check(
        OPENSSL.program,
        "pkeyutl",
        "-sign",
        "-inkey",
        "hsm.pem",
        "-rawin",
        "-in",
        "app.tbs",
        "-out",
        "raw",
    )
    Path("text").write_bytes(base64.encodebytes(Path("raw").read_bytes()))
    check(*SIGM4, "sign", "hsm.pem", "app.tbs")
    for signature in "raw", "text", "app.tbs.sig":
        succeeds(f"sign hsm.pub app.bin app.img {OPTIONS} --fix-sig {signature}")
    succeeds("verify hsm.pub app.img")
    done = image(f"sign hsm.pub app.bin other.img {OPTIONS} --security-counter 6 --fix-sig raw")
    refused(done, 1, "raw does not hold", "those of the first step")
    assert not Path("other.img").exists()


def test_each_mistake_has_its_own_message(key):
    succeeds(f"sign my.key app.bin app.img {OPTIONS}")
    good = Path("app.img").read_bytes()
    files = {
        "other.pub": PrivateKey.generate("ml-dsa-44").public_key().public_bytes(),
        "cross.pub": PrivateKey.generate("cross-rsdpg-1-small").public_key().public_bytes(),
        "changed.img": good.replace(FIRMWARE[:9], bytes(9)),
        "hash.img": good[:-1] + bytes([good[-1] ^ 1]),
        "cut.img": good[:-5],
        "app.elf": b"\x7fELF",
        "empty.bin": b"",
    }
    for name, data in files.items():
        Path(name).write_bytes(data)
    sign = f"sign {OPTIONS} my.key"
    for words, status, phrase in [
        ("verify other.pub app.img", 1, "wrong key"),
        ("verify my.pub changed.img", 1, "does not hold"),
        ("verify my.pub hash.img", 1, "its hash is wrong"),
        ("verify my.pub cut.img", 1, "cut short"),
        ("show app.bin", 2, "no MCUboot image"),
        (f"{sign} app.img new", 2, "an image already"),
        (f"{sign} app.elf new", 2, "ELF"),
        (f"{sign} empty.bin new", 2, "is empty"),
        (f"{sign} app.bin my.pub", 2, "exists; --force"),
        (f"{sign} app.bin new --slot-size 4000", 2, "exceeds"),
        (f"{sign} app.bin new --version 1.256", 2, "too large"),
        (f"{sign} app.bin new --custom-tlv 0xa0 {'x' * 64000}", 2, "65,535"),
        (f"{sign} app.bin new --key my.pub", 2, "no RSA, ECDSA or Ed25519"),
        (f"{sign} app.bin new --custom-tlv 0x51a0 x", 2, "of that type already"),
        (f"{sign} app.bin new".replace("--pad-header", ""), 2, "--pad-header adds"),
        ("keys my.pub cross.pub --output new", 2, "one set"),
        ("keys my.pub my.pub --output new", 2, "the same key"),
        ("shew", 2, "image show"),
        ("", 2, "image sign, image verify"),
    ]:
        refused(image(words), status, phrase)
    assert not Path("new").exists()


@pytest.mark.long
def test_a_signature_that_does_not_fit(key):
    Path("large.key").write_bytes(PrivateKey.generate("cross-rsdp-5-fast").private_bytes())
    refused(image(f"sign large.key app.bin new {OPTIONS}"), 2, "74,590", "65,535")
