"""sigm4 image, beside imgtool and OpenSSL."""

import base64
import hashlib
import shutil
import tracemalloc
from dataclasses import replace
from pathlib import Path

import pytest
from cryptography.hazmat.primitives.asymmetric import ec, rsa, x25519
from cryptography.hazmat.primitives.serialization import Encoding, PrivateFormat
from imaging import CLASSICAL, FIRMWARE, IMGTOOL, OPTIONS, image, key_and_firmware, store, succeeds
from support import OPENSSL, SIGM4, TESTS, call, check, needs_openssl, refused, sigm4

from mupq.model.firmware_files import Form, as_records, read_firmware
from mupq.signing import PrivateKey, PublicKey, image_mcuboot
from mupq.signing.image_classical import ClassicalKey, pem_of
from mupq.signing.image_format import HEAD, UNPROTECTED_MAGIC, McubootImage

pytestmark = pytest.mark.xdist_group("signing")


@pytest.fixture
def key(here):
    return key_and_firmware()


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
    "kind", [*list(CLASSICAL)[:-1], pytest.param("rsa3072", marks=pytest.mark.long)]
)
def test_a_hybrid_needs_both_signatures_and_imgtool_accepts_it(key, kind):
    for name in "classical", "other":
        store(f"{name}.pem", CLASSICAL[kind]())
    succeeds(
        f"sign my.key app.bin app.img {OPTIONS} -k classical.pem --custom-tlv 0xA0 mine --test"
    )
    data = Path("app.img").read_bytes()
    assert (len(data), McubootImage.parse(data).protected[1].value) == (0x20000, b"mine")
    assert "correctly validated" in check(*IMGTOOL, "verify", "-k", "classical.pem", "app.img")
    assert "classical signature is good" in succeeds("verify my.pub app.img -k classical.pem")
    assert "not checked" in succeeds("verify my.pub app.img")
    refused(image("verify my.pub app.img -k other.pem"), 1, "whose KEYHASH names that key")
    at = McubootImage.parse(data).signed_bytes - 1000  # within our signature, which theirs covers
    Path("app.img").write_bytes(data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :])
    assert call(*IMGTOOL, "verify", "-k", "classical.pem", "app.img").returncode != 0
    succeeds(f"sign my.key app.bin app.img {OPTIONS}")
    refused(image("verify my.pub app.img -k classical.pem"), 1, "it has no ")


def test_the_verdict_is_mcuboots(key):
    classical = ClassicalKey.load(store("ec.pem", CLASSICAL["p256"]()))
    succeeds(f"sign my.key app.bin app.img {OPTIONS} -k ec.pem")
    good = McubootImage.parse(Path("app.img").read_bytes())
    digest, name, signature = ((x.type, x.value) for x in good.unprotected())
    stranger, forged = (name[0], bytes(32)), (signature[0], classical.sign(bytes(32)))
    for tlvs, with_key, without in [  # why it is refused, or nothing
        ([name, signature, digest], "", ""),
        ([digest, stranger, forged, name, signature, forged], "", ""),
        ([digest, name, forged, name, signature, (0x21, b""), (0x12, b"")], "", ""),
        ([digest, stranger, signature], "whose KEYHASH", ""),
        ([digest, signature, name], "whose KEYHASH", ""),
        ([digest, (name[0], name[1] + b"\0"), signature], "KEYHASH is too long", ""),
        ([digest, name, signature, name, forged], "signature is wrong", ""),
        ([digest, name, (signature[0], b"")], "signature is wrong", ""),
        ([digest, name, (signature[0], bytes(129)), name, signature], "wrong length", ""),
        ([name, signature], *["no SHA256 hash"] * 2),
        ([(0x0110, digest[1]), name, signature], *["of the type 0x0110"] * 2),
        ([digest, name, signature, (0xA0, b"mine")], *["of the type 0x00a0"] * 2),
        ([digest, name, signature, (0x50, bytes(4))], *["of the type 0x0050"] * 2),
        ([digest, name, signature, (digest[0], bytes(32))], *["hash is wrong"] * 2),
    ]:
        area = b"".join(HEAD.pack(kind, len(value)) + value for kind, value in tlvs)
        area = HEAD.pack(UNPROTECTED_MAGIC, HEAD.size + len(area)) + area
        Path("app.img").write_bytes(good.data[: good.signed_bytes] + area)
        for option, cause in ("-k ec.pem", with_key), ("", without):
            done = image(f"verify my.pub app.img {option}")
            assert (done.returncode, cause in done.stderr) == (bool(cause), True), (tlvs, done)
    for at in range(good.signed_bytes, len(good.data)):
        for bit in range(8):
            data = good.data[:at] + bytes([good.data[at] ^ 1 << bit]) + good.data[at + 1 :]
            with pytest.raises(ValueError):
                image_mcuboot.check(McubootImage.parse(data), classical)
    for flag in 0x4, 0x8, 0x10, 0x200, 0x400, 0x800:
        with pytest.raises(ValueError, match="has the flag"):
            image_mcuboot.check(replace(good, header=good.header._replace(flags=flag)), None)


def test_classical_keys_in_each_form_and_of_other_kinds(key, monkeypatch):
    secret, sign = CLASSICAL["p256"](), f"sign my.key app.bin app.img {OPTIONS}"
    text = store("plain.pem", secret).decode()
    Path("saved.pem").write_bytes(text.replace("\n", "\r\n").encode("utf-16"))
    Path("public.pem").write_bytes(pem_of(secret.public_key()))
    store("plain.der", secret, Encoding.DER)
    store("locked.pem", secret, passphrase=b"sesame")
    store("older.pem", secret, passphrase=b"sesame", form=PrivateFormat.TraditionalOpenSSL)
    monkeypatch.setenv("RIGHT", "sesame")
    monkeypatch.setenv("WRONG", "barley")
    locked = (f"{x}.pem --key-passphrase-env RIGHT" for x in ("locked", "older"))
    for words in "saved.pem", "plain.der", *locked:
        succeeds(f"{sign} -k {words}")
        for checked in "public.pem", words:
            assert "is good" in succeeds(f"verify my.pub app.img -k {checked}")
    store("x25519.pem", x25519.X25519PrivateKey.generate())
    store("p521.pem", ec.generate_private_key(ec.SECP521R1()))
    store("short.pem", rsa.generate_private_key(65537, 1024))
    Path("mldsa.pem").write_bytes(key.private_bytes_standard())
    Path("empty").touch()
    Path("my.crt").write_text("-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n")
    for words, cause in {
        "-k x25519.pem": "a key for X25519",
        "-k my.crt": "it is a certificate",
        "-k my.key": "has the label SIGM4 SECRET KEY",
        "-k p521.pem": "secp521r1",
        "-k short.pem": "RSA with 1024 bits",
        "-k mldsa.pem": "a key for MLDSA44",
        **dict.fromkeys(["-k my.pub", "-k empty", "-k app.bin"], "no RSA, ECDSA or Ed25519"),
        "-k locked.pem --key-passphrase-env WRONG": "passphrase is wrong",
        "--key-passphrase-env RIGHT": "need --key",
    }.items():
        for command in sign, "verify my.pub app.img":
            refused(image(f"{command} {words}"), 2, cause)
    refused(image(f"{sign} -k public.pem"), 2, "is a public key")
    done = sigm4("image", *sign.split(), "-k", "locked.pem", start_new_session=True)
    refused(done, 2, "none was typed", "--key-passphrase-file")


@pytest.mark.parametrize("ending", ["ihex", "srec"])
def test_records_in_and_out(key, ending):
    pieces = [(0x08020200, FIRMWARE[:100]), (0x08020200 + 200, FIRMWARE[200:])]
    Path("app.txt").write_bytes(as_records(pieces, Form.HEX if ending == "ihex" else Form.SREC))
    Path("app.bin").write_bytes(FIRMWARE[:100] + b"\xff" * 100 + FIRMWARE[200:])
    for words in "app.bin plain.img", "app.txt same.img", f"app.txt out.{ending}":
        succeeds(f"sign my.key {words} {OPTIONS} --deterministic --confirm")
    check(
        "arm-none-eabi-objcopy",
        f"-I{ending}",
        "-Obinary",
        "--gap-fill=255",
        f"out.{ending}",
        "back",
    )
    assert len({Path(x).read_bytes() for x in ("plain.img", "same.img", "back")}) == 1
    assert [x for x, _ in read_firmware(Path(f"out.{ending}")).pieces] == [0x08020000, 0x0803FFE8]
    succeeds(f"verify my.pub out.{ending}")
    succeeds(f"sign my.key app.bin out.{ending} {OPTIONS} --hex-addr 0x1000")
    assert [x for x, _ in read_firmware(Path(f"out.{ending}")).pieces] == [0x1000]


def test_a_wide_gap_takes_little_memory_and_what_is_written_is_read(key):
    def with_a_gap(size):
        Path("app.hex").write_bytes(as_records([(0x200, b"a"), (size, b"b")], Form.HEX))
        return f"sign my.key app.hex {OPTIONS} --slot-size 0x4000000"

    succeeds(f"{with_a_gap(3 << 20)} out.hex")
    assert Path("out.hex").stat().st_size > 8 << 20
    succeeds("verify my.pub out.hex")
    tracemalloc.start()
    succeeds(f"{with_a_gap(16 << 20)} out.img")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 160 << 20
    refused(image(f"{with_a_gap(0xE0000000)} out.img"), 2, "spans more than 64 MiB")


def test_an_output_replaces_only_what_is_wholly_of_its_kind(key):
    Path("spare.pub").write_bytes(PrivateKey.generate("ml-dsa-44").public_key().public_bytes())
    sign, secret = f"sign my.key app.bin {OPTIONS}", key.private_bytes()
    commands = {
        "plain.img": sign,
        "padded.img": f"{sign} --confirm --max-align 32 --erased-val 0",
        "padded.hex": f"{sign} --test --hex-addr 0",
        "app.tbs": f"sign my.pub app.bin {OPTIONS} --vector-to-sign payload",
        "keys.c": "keys my.pub spare.pub --output",
    }
    for name, words in commands.items():
        for _ in range(2):
            succeeds(f"{words} {name}")
        made = Path(name).read_bytes()
        edited = made[:-60] + b"\n my own notes \n" + made[-44:]
        others = [made + secret, made[:-3], secret + made]
        for data in others if name == "plain.img" else [*others, edited]:
            Path(name).write_bytes(data)
            refused(image(f"{words} {name}"), 2, "exists; --force")
            assert Path(name).read_bytes() == data
        succeeds(f"{words} {name} --force")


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
        "key.bin": key.private_bytes(),
        "der.bin": key.private_bytes_standard("der"),
        "raw.bin": key.private_bytes_raw(),
        "notes": b"to do",
    }
    for name, data in files.items():
        Path(name).write_bytes(data)
    sign = f"sign {OPTIONS} my.key"
    for words, status, phrase in [
        ("verify other.pub app.img", 1, "wrong key"),
        ("verify my.pub changed.img", 1, "does not hold"),
        ("verify my.pub hash.img", 1, "its hash is wrong"),
        ("verify my.pub cut.img", 1, "cut short"),
        ("verify my.pub app.bin", 2, "no MCUboot image"),
        ("verify my.pub my.key", 2, "is a key"),
        ("verify my.key app.img", 2, "is a secret key"),
        ("show cut.img", 2, "cut short"),
        ("show app.bin", 2, "no MCUboot image"),
        (f"{sign} app.img new", 2, "an image already"),
        (f"{sign} app.elf new", 2, "ELF"),
        (f"{sign} empty.bin new", 2, "is empty"),
        (f"{sign} app.bin my.pub", 2, "exists; --force"),
        *((f"{sign} {x} new", 2, "is a key") for x in ("my.key", "key.bin", "der.bin")),
        (f"{sign} raw.bin new", 2, "holds the SECRET key"),
        (f"{sign} notes new", 2, "is text"),
        (f"{sign} app.bin new.elf", 2, "no ELF file"),
        (f"{sign} app.bin new.hex", 2, "needs --hex-addr"),
        (f"{sign} app.bin new.hex -x 0xFFFFFF00", 2, "lower --hex-addr"),
        (f"{sign} app.bin new -x 0", 2, "--hex-addr needs"),
        (f"{sign} app.bin new --custom-tlv 0xa0 {'x' * 64000}", 2, "65,535"),
        (f"sign {OPTIONS} my.pub app.bin new --fix-sig app.bin", 2, "has 2,420"),
        (f"{sign} app.bin new --custom-tlv 0x51a0 x", 2, "of that type already"),
        (f"{sign} app.bin new".replace("--pad-header", ""), 2, "--pad-header adds"),
        ("keys my.pub cross.pub --output new", 2, "one set"),
        ("keys my.pub my.pub --output new", 2, "the same key"),
        ("shew", 2, "image show"),
        ("", 2, "image sign, image verify"),
    ]:
        refused(image(words), status, phrase)
    assert not list(Path().glob("new*"))


def test_a_number_that_does_not_fit_is_refused_by_its_option(key):
    sign, word = f"sign my.key app.bin app.img {OPTIONS}", ["0x100000000", "-1", "1k", "9" * 5000]
    for option, values in {
        "--version": ["256", "1.256", "1.2.65536", "1.2.3+4294967296", "v1", "9" * 5000],
        "--dependencies": ["(256,1.0)", "(1,1.256)", "(1,1.0),2", "1"],
        "--header-size": ["31", "0x10000"],
        "--slot-size": ["0", "4000", "0x4000001"],
        "--align": ["0", "3"],
        "--max-align": ["4"],
        "--erased-val": ["1"],
        **dict.fromkeys(["--security-counter", "--max-sectors", "--hex-addr"], word),
        **dict.fromkeys(["--load-addr", "--rom-fixed"], word),
    }.items():
        for value in values:
            refused(image(f"{sign} {option}={value}"), 2, option)
    for words in "0x10 x", "0xffff x", "0x10000 x", "0xa0 0x1":
        refused(image(f"{sign} --custom-tlv {words}"), 2, "--custom-tlv")
    succeeds(f"{sign} -v 255.255.65535+4294967295 -s auto -d (0xff,1.2) -H 0xffff")
    made = McubootImage.parse(Path("app.img").read_bytes())
    assert (made.security_counter, made.protected[1].value[:6]) == (2**32 - 1, b"\xff\0\0\0\1\2")


@pytest.mark.long
def test_a_signature_that_does_not_fit(key):
    Path("large.key").write_bytes(PrivateKey.generate("cross-rsdp-5-fast").private_bytes())
    refused(image(f"sign large.key app.bin new {OPTIONS}"), 2, "74,590", "65,535")
