"""A sound file in another form is read, and one of another kind is named."""

import base64
import re
import shlex
import sys
from pathlib import Path

import pytest
from Cryptodome.IO import PKCS8
from Cryptodome.Util.asn1 import DerOctetString, DerSequence
from in_process import refusal, run
from support import OPENSSL, check, needs_openssl, refused, sigm4

from mupq.base.errors import Failure
from mupq.signing import PrivateKey, PublicKey
from mupq.signing.standard_keys import STANDARDS

SCHEME, OTHER = "ml-dsa-44", "cross-rsdpg-1-small"
ENDLESS_NUMBER = bytes.fromhex("0283200000") + b"\x11" * 0x200000  # in DER
ENCODINGS = {
    "raw": lambda x: x,
    "base64": lambda x: base64.b64encode(x) + b"\n",
    "wrapped": base64.encodebytes,
    "for URLs": lambda x: base64.urlsafe_b64encode(x).rstrip(b"="),
    "quoted": lambda x: b'"%s"\n' % base64.b64encode(x),
    "from PowerShell": lambda x: f"{base64.b64encode(x).decode()}\r\n".encode("utf-16"),
    "hex": lambda x: x.hex().encode(),
    "hex with colons": lambda x: x.hex(":").upper().encode() + b"\n",
}
pytestmark = pytest.mark.xdist_group("signing")


@pytest.fixture
def key(here):
    run(f"keygen {SCHEME} my")
    Path("file").write_text("firmware 1.2")
    return PrivateKey.load(Path("my.key").read_bytes())


@pytest.mark.parametrize("encode", ENCODINGS.values(), ids=ENCODINGS)
def test_keys_and_signatures_as_key_services_print_them(key, encode):
    public, signature = key.public_key(), key.sign(b"firmware 1.2")
    Path("public").write_bytes(encode(public.public_bytes_standard("der")))
    Path("file.sig").write_bytes(encode(signature))
    run("verify public file")
    run(f"convert file.sig raw --to raw --scheme {SCHEME}")
    assert Path("raw").read_bytes() == signature
    for stored in key.private_bytes_standard("der"), key.private_bytes():
        assert PrivateKey.load(encode(stored)).public_key() == public
    Path("file.sig").write_bytes(encode(key.sign(b"firmware 1.3")))
    assert "does not hold" in refusal("verify public file", Failure)
    Path("file.sig").write_bytes(encode(signature[:-3]))
    assert "is 2,417 bytes" in refusal("verify public file")
    Path("bare").write_bytes(encode(public.public_bytes_raw()))
    assert re.search("1,312 bytes.*--to text --scheme", refusal("verify bare file"))


def test_what_is_no_well_formed_signature_gets_no_verdict(key):
    run("sign my.key file")
    text = Path("file.sig").read_text()
    assert "does not take: leave out --raw" in refusal("verify my.pub file --raw")
    for content, cause in [
        ("", "it is empty"),
        (text[:-40], "cut short"),
        (text[:20], "cut short"),
        (text.replace("\n\n", "\n\n!"), "not base64"),
        (text.replace(SCHEME, "ml-dsa-4"), "did you mean"),
        (text * 2, "give each its own file"),
        (Path("my.pub").read_text(), "it is a public key, but a signature is needed"),
        ('{"Signature": "AAAA"}', "it is JSON"),
        (
            base64.b64encode(DerSequence([ENDLESS_NUMBER]).encode()).decode(),
            "2,097,162 bytes in base64",
        ),
        ("Not found.", "it is text, but no key"),
    ]:
        Path("file.sig").write_text(content)
        assert cause in refusal("verify my.pub file")
    refused(sigm4("verify", "my.pub", "file"), 2, "file.sig: it is text")


def test_a_c_array_is_read_again(key):
    run("sign my.key file")
    for name in "my.key", "my.pub", "file.sig":
        run(f"convert {name} {name}.c --to c --name mine")
    run("verify my.pub.c file --signature file.sig.c")
    assert PrivateKey.load(Path("my.key.c").read_text()).public_key() == key.public_key()


def test_a_file_that_says_what_it_is_is_never_taken_by_its_size(key):
    run("convert my.key secret.der --to der")
    public = PrivateKey.generate(OTHER).public_key()
    assert Path("secret.der").stat().st_size == len(public.public_bytes_raw())
    assert f"is of {SCHEME}" in refusal(f"convert secret.der out --to text --scheme {OTHER}")
    Path("seed").write_bytes(b"B" * 32)  # which is hex too, but of no size that fits
    run(f"convert seed out --to raw --scheme {SCHEME}")
    assert Path("out").read_bytes() == PrivateKey.from_seed(SCHEME, b"B" * 32).private_bytes_raw()


def test_pkcs8_from_before_its_standard(key):
    def wrapped(content):
        return PKCS8.wrap(content, STANDARDS[SCHEME].oid, key_params=None)

    seed, secret = key.private_bytes_standard("der")[-32:], key.private_bytes_raw()
    for content in seed, secret, secret + key.public_key().public_bytes_raw():
        for stored in content, DerOctetString(content).encode():
            assert PrivateKey.load(wrapped(stored)).public_key() == key.public_key()
    with pytest.raises(ValueError, match="do not belong together"):
        PrivateKey.load(wrapped(secret + bytes(1312)))


def openssl(line):
    return check(OPENSSL.program, *shlex.split(line))


def advice(refused_line, name):
    """The command for OpenSSL that the refusal gives."""
    return re.search("`openssl (.*)`", refusal(refused_line))[1].replace("FILE", name)


@needs_openssl
def test_the_advice_for_openssls_other_files_works(key):
    run("convert my.key my.pem --to pem")
    for form in "PEM", "DER":
        for how, name in ("-x509", "a certificate,"), ("", "a certificate request"):
            openssl(f"req -new {how} -key my.pem -subj /CN=me -outform {form} -out theirs")
            assert f"it is {name}" in refusal("verify theirs file")
            printed = openssl(advice("verify theirs file", "theirs"))
            assert PublicKey.load(printed) == key.public_key()
    openssl("req -new -x509 -key my.pem -subj /CN=me -out certificate")
    openssl("pkcs12 -export -inkey my.pem -in certificate -passout pass:open -out bundle")
    openssl("pkcs8 -topk8 -in my.pem -v1 PBE-SHA1-3DES -passout pass:open -out java")
    openssl("pkey -in my.pem -camellia256 -passout pass:open -out camellia")
    Path("phrase").write_text("open")
    for name in "bundle", "java", "camellia":
        line = advice(f"sign {name} file --passphrase-file phrase", name)
        openssl(f"{line} -passin pass:open -passout pass:open")
        assert PrivateKey.load(Path("KEY").read_bytes(), b"open").public_key() == key.public_key()


@needs_openssl
@pytest.mark.parametrize(
    ("algorithm", "name"),
    [
        ("RSA -pkeyopt rsa_keygen_bits:1024", "an RSA key"),
        ("EC -pkeyopt ec_paramgen_curve:P-256", "an EC key"),
        ("Ed25519", "an Ed25519 key"),
        ("X25519", "an X25519 key"),
        ("ML-KEM-512", "an ML-KEM key"),
        ("SLH-DSA-SHAKE-128f", "an SLH-DSA key"),
    ],
)
def test_a_key_of_another_algorithm_is_named(here, algorithm, name):
    openssl(f"genpkey -algorithm {algorithm} -out first")
    ways = ["pkey", "pkey -outform DER", "pkey -pubout", "pkcs8 -topk8 -passout pass:x"]
    for way in [*ways, "pkey -traditional"] if "pkeyopt" in algorithm else ways:
        openssl(f"{way} -in first -out key")
        with pytest.raises(ValueError, match=f"it is {name}, .*`sigm4 keygen`"):
            data = Path("key").read_bytes()
            PublicKey.load(data) if "pubout" in way else PrivateKey.load(data, b"x")


def test_other_programs_files_are_named():
    for text, name in [
        ("ssh-ed25519 AAAAC3NzaC1lZDI1NTE5 me@here\n", "an OpenSSH key"),
        ("-----BEGIN OPENSSH PRIVATE KEY-----\nAAAA\n", "an OpenSSH key"),
        ("-----BEGIN PGP PUBLIC KEY BLOCK-----\n\nAAAA\n", "an OpenPGP key"),
        ("-----BEGIN DH PARAMETERS-----\nAAAA\n", "the label DH PARAMETERS"),
        ("untrusted comment: minisign public key\nAAAA\n", "minisign"),
    ]:
        with pytest.raises(ValueError, match=name):
            PublicKey.load(text)


def test_python_needs_no_memfd_create(here):
    """That of conda-forge has none."""
    program = "import os; vars(os).pop('memfd_create', 0); import mupq.__main__"
    check(sys.executable, "-c", program, "keygen", SCHEME, "my")
    assert PrivateKey.load(Path("my.key").read_bytes()).scheme == SCHEME
