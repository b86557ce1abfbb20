"""Standard keys, contexts and passphrases."""

import os
import pty
import shutil
import sys
from pathlib import Path

import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ed25519, mldsa
from support import OPENSSL, SIGM4, TESTS, check, needs_openssl, refused, seeded, sigm4

from mupq.signing import InvalidSignature, PrivateKey, PublicKey, sealing

SCHEME, OTHER = "ml-dsa-44", "cross-rsdpg-1-small"
pytestmark = pytest.mark.xdist_group("signing")


@pytest.fixture
def key(here):
    key = PrivateKey.generate(SCHEME)
    Path("my.key").write_bytes(key.private_bytes())
    Path("my.key").chmod(0o600)
    Path("my.pub").write_bytes(key.public_key().public_bytes())
    Path("file").write_text("firmware 1.2")
    return key


def openssl(line):
    return check(OPENSSL.program, *line.split())


def test_contexts(key):
    check(*SIGM4, "sign", "my.key", "file", "--context", "boot", "--raw", "--deterministic")
    signature = Path("file.sig").read_bytes()
    assert signature == key.sign(b"firmware 1.2", b"boot", deterministic=True)
    key.public_key().verify(signature, b"firmware 1.2", bytearray(b"boot"))
    with pytest.raises(InvalidSignature):
        key.public_key().verify(signature, b"firmware 1.2")
    verify = "verify", "my.pub", "file", "--raw"
    check(*SIGM4, *verify, "--context-hex", b"boot".hex())
    refused(sigm4(*verify), 1, "or the context is another")
    refused(sigm4(*verify, "--context", "x" * 256), 2, "255 bytes")
    refused(sigm4("sign", "my.key", "file", "--context", "x" * 256), 2, "255 bytes")
    assert Path("file.sig").read_bytes() == signature
    with pytest.raises(ValueError, match=f"{OTHER} takes no context"):
        PrivateKey.generate(OTHER).sign(b"", b"boot")
    with pytest.raises(ValueError, match="cannot sign deterministically"):
        PrivateKey.generate(OTHER).sign(b"", deterministic=True)
    with pytest.raises(ValueError, match="not made from a seed"):
        PrivateKey.from_seed(OTHER, bytes(32))


@needs_openssl
@pytest.mark.parametrize("stored", ["seed-priv", "seed-only", "priv-only"])
def test_each_form_of_openssls_keys(here, stored):
    openssl(f"genpkey -algorithm {SCHEME} -out first.pem")
    copy = f"-in first.pem -provparam ml-dsa.output_formats={stored}"
    for form in "PEM", "DER":
        openssl(f"pkey {copy} -pubout -outform {form} -out public")
        public = PublicKey.load(Path("public").read_bytes())
        assert public.public_bytes_standard(form.lower()) == Path("public").read_bytes()
        for how in "-nocrypt", "-passout pass:x", "-scrypt -passout pass:x":
            openssl(f"pkcs8 -topk8 {copy} {how} -outform {form} -out secret")
            key = PrivateKey.load(Path("secret").read_bytes(), b"x")
            assert key.public_key() == public == PrivateKey.load(key.private_bytes()).public_key()
    for passphrase, cause in (b"y", "passphrase is wrong"), (None, "no passphrase"):
        with pytest.raises(ValueError, match=cause):
            PrivateKey.load(Path("secret").read_bytes(), passphrase)
    if stored == "priv-only":
        with pytest.raises(ValueError, match="without its seed"):
            key.private_bytes_standard()


@needs_openssl
def test_openssl_signs_for_the_board_and_reads_our_keys(key, workshop):
    Path("phrase").write_text("open sesame\n")
    check(*SIGM4, "convert", "my.key", "my.pem", "--to", "pem", "--new-passphrase-file", "phrase")
    check(*SIGM4, "convert", "my.pub", "my.der", "--to", "der")
    openssl("pkeyutl -sign -inkey my.pem -passin file:phrase -rawin -in file -out file.sig")
    check(*SIGM4, "verify", "my.der", "file", "--raw")
    check(*SIGM4, "convert", "my.der", "key.c", "--to", "c")
    check(*SIGM4, "convert", "file.sig", "signature.c", "--to", "c", "--scheme", SCHEME)
    assert workshop.exchange(SCHEME, *Path.cwd().glob("*.c"))[0] == "accepted"
    check(*SIGM4, "sign", "my.pem", "file", "--raw", "--passphrase-file", "phrase")
    openssl("pkeyutl -verify -pubin -inkey my.der -rawin -in file -sigfile file.sig")


def test_pem_as_people_save_it_and_what_is_no_such_key(key):
    public, secret = key.public_key().public_bytes_standard(), key.private_bytes_standard()
    theirs = serialization.load_pem_private_key(secret, None)
    assert isinstance(theirs, mldsa.MLDSA44PrivateKey)
    assert PrivateKey.from_seed(SCHEME, theirs.private_bytes_raw()).public_key() == key.public_key()
    for encoding in "utf-8-sig", "utf-16":
        saved = f"Our key\n\n{public.decode()}".replace("\n", " \r\n  ").encode(encoding)
        assert PublicKey.load(saved) == key.public_key()
    classical = ed25519.Ed25519PrivateKey.generate()
    der, formats = serialization.Encoding.DER, serialization.PublicFormat.SubjectPublicKeyInfo
    plain = serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    for load, data, cause in [
        (PublicKey.load, secret, "it is a secret key, but a public key"),
        (PrivateKey.load, public, "it is a public key, but a secret key"),
        (PublicKey.load, public * 2, "2 keys"),
        (PublicKey.load, public[:-40], "cut short"),
        (PublicKey.load, classical.public_key().public_bytes(der, formats), "another algorithm"),
        (PrivateKey.load, classical.private_bytes(der, *plain), "another algorithm"),
    ]:
        with pytest.raises(ValueError, match=cause):
            load(data)
    with pytest.raises(ValueError, match="no standard PEM"):
        PrivateKey.generate(OTHER).public_key().public_bytes_standard()


def test_damaged_der_raises_nothing_but_value_errors(key):
    random, refusals = seeded(), 0
    public = key.public_key().public_bytes_standard("der")
    for load, good in (
        (PrivateKey.load, key.private_bytes_standard("der")),
        (PublicKey.load, public),
    ):
        for _ in range(600):
            at = random.randrange(24)
            try:
                load(good[:at] + random.randbytes(random.randrange(3)) + good[at + 1 :])
            except ValueError:
                refusals += 1
    assert refusals > 1000


def test_a_stored_encrypted_key_opens_and_any_change_is_refused(here, monkeypatch):
    text = (TESTS / "format-2/sealed.key").read_text()
    shutil.copy(TESTS / "format-1/mine.pub", here)
    key = PrivateKey.load(text, b"open sesame")
    assert key.public_key() == PublicKey.load(Path("mine.pub").read_bytes())
    monkeypatch.setattr(sealing, "LOG_COST", 4)
    text, body = key.private_bytes(b"x").decode(), key.private_bytes().split()[-5]
    assert text != key.private_bytes(b"x").decode() and body.decode()[:20] not in text
    for old, new, cause in [
        ("Key: ", "Key: 0", "passphrase is wrong, or the file is damaged"),
        ("small", "fast", "damaged"),
        ("\n\n", "\n\nAAAA", "damaged"),
        ("scrypt-4", "scrypt-5", "damaged"),
        ("scrypt-4", "scrypt-21", "this sigm4 reads"),
        ("Encryption", "Comment", "needs one line 'Encryption:'"),
    ]:
        with pytest.raises(ValueError, match=cause):
            PrivateKey.load(text.replace(old, new), b"x")


def test_passphrases_from_a_file_and_the_environment(key, monkeypatch):
    monkeypatch.setenv("PHRASE", "sésame ouvre-toi")
    Path("phrase").write_bytes("sésame ouvre-toi\r\n\r\n".encode("utf-16"))
    check(*SIGM4, "keygen", SCHEME, "new", "--passphrase-env", "PHRASE")
    assert "Encryption: scrypt-17" in Path("new.key").read_text()
    check(*SIGM4, "sign", "new.key", "file", "--passphrase-file", "phrase")
    check(*SIGM4, "verify", "new.pub", "file")
    done = sigm4("convert", "new.key", "open.key", "--to", "text", "--passphrase-env", "PHRASE")
    refused(done, 0, "open.key is not encrypted")
    refused(sigm4("pubkey", "open.key", "--passphrase-env", "PHRASE"), 0, "passphrase is unused")
    assert Path("open.pub").read_text() == Path("new.pub").read_text()
    Path("spaced").write_text("sesame \n")
    for words, cause in [
        ("sign new.key file --passphrase-file spaced", "white space around"),
        ("sign new.key file", "use --passphrase-file"),
        ("sign new.key file --passphrase-file file", "passphrase is wrong"),
        ("sign new.key file --passphrase-env ABSENT", "that variable is not set"),
        ("sign new.key file --passphrase-file my.pub", "several lines"),
        (f"keygen {SCHEME} empty --passphrase-file /dev/null", "passphrase is empty"),
        ("convert my.key raw --to raw --encrypt", "only a secret key as text"),
    ]:
        refused(sigm4(*words.split(), start_new_session=True), 2, cause)


def typed(words, *lines):
    """The exit status of a command on a terminal, and what that showed."""
    screen, terminal = pty.openpty()
    start = "import os, sys; os.login_tty(int(sys.argv[1])); os.execv(sys.argv[2], sys.argv[2:])"
    os.set_inheritable(terminal, True)
    command = [sys.executable, "-c", start, str(terminal), *SIGM4, *words.split()]
    process, shown = os.posix_spawn(sys.executable, command, os.environ), b""
    for count, line in enumerate(lines, 1):
        while shown.count(b": ") < count:
            shown += os.read(screen, 200)
        os.write(screen, line + b"\n")
    status = os.waitstatus_to_exitcode(os.waitpid(process, 0)[1])
    shown += os.read(screen, 2000)
    os.close(screen), os.close(terminal)
    return status, shown


def test_a_passphrase_that_is_typed(here):
    status, shown = typed(f"keygen {SCHEME} my --encrypt", b"sesame", b"sezame")
    assert (status, b"differ" in shown, list(here.iterdir())) == (2, True, [])
    assert typed(f"keygen {SCHEME} my --encrypt", b"sesame", b"sesame")[0] == 0
    status, shown = typed("sign my.key my.pub", b"sesame")
    assert (status, b"sesame" in shown, Path("my.pub.sig").exists()) == (0, False, True)
