"""The Python API, and keygen, sign, verify and convert."""

import os
import re
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from support import ONE_OF_EACH_FAMILY, SIGM4, TESTS, all_schemes, call, check, refused, sigm4

from mupq.signing import InvalidSignature, PrivateKey, PublicKey

SCHEME = "cross-rsdpg-1-small"
pytestmark = pytest.mark.xdist_group("signing")


@pytest.mark.parametrize("scheme", ONE_OF_EACH_FAMILY)
def test_the_api(scheme):
    key = PrivateKey.generate(scheme)
    public = PublicKey.load(key.public_key().public_bytes())
    again = PrivateKey.load(key.private_bytes().decode())
    assert PrivateKey.from_private_bytes(scheme, key.private_bytes_raw()).public_key() == public
    assert PublicKey.from_public_bytes(scheme, public.public_bytes_raw()) == public
    assert key.private_bytes_raw().hex() not in repr(key) and len(repr(key)) < 100
    messages = [b"", bytearray(b"a message"), memoryview(b"a message")[2:]]
    with ThreadPoolExecutor() as pool:
        signatures = list(pool.map(again.sign, messages))
    for signature, message in zip(signatures, messages, strict=True):
        public.verify(signature, message)
        for wrong in (signature, b"other"), (signature[:-1], message), (b"", message):
            with pytest.raises(InvalidSignature):
                public.verify(*wrong)
    with pytest.raises(ValueError, match="cut short"):
        PublicKey.from_public_bytes(scheme, b"1")
    with pytest.raises(TypeError):
        key.sign("text")


@pytest.fixture
def signed(here):
    """Of format 1, as it was first written."""
    shutil.copytree(TESTS / "format-1", here, dirs_exist_ok=True)
    (here / "mine.key").chmod(0o600)


def test_stored_files_still_open(signed):
    assert f"good signature, {SCHEME}" in check(*SIGM4, "verify", "mine.pub", "image.bin")
    key = PrivateKey.load(Path("mine.key").read_bytes())
    assert key.private_bytes().split() == Path("mine.key").read_bytes().split()
    assert key.public_key() == PublicKey.load(Path("mine.pub").read_bytes())


def test_keys_are_private_and_never_lost(here):
    assert check(*SIGM4, "keygen", SCHEME, "my.v1", umask=0) == "my.v1.key\nmy.v1.pub\n"
    secret, before = Path("my.v1.key"), Path("my.v1.key").read_bytes()
    assert secret.stat().st_mode & 0o777 == 0o600
    refused(sigm4("keygen", SCHEME, "my.v1"), 2, "exists; --force")
    Path("file").touch()
    refused(sigm4("sign", secret, "file", "--output", secret, "--force"), 2, "is an input too")
    refused(sigm4("convert", "my.v1.pub", secret, "--to", "raw"), 2, "exists; --force")
    refused(sigm4("keygen", "cross-rsdpg-1-smal", "other"), 2, f"did you mean {SCHEME}")
    refused(sigm4("keygen", SCHEME, "nowhere/key"), 2, "No such file")
    assert secret.read_bytes() == before
    secret.chmod(0o644)
    check(*SIGM4, "keygen", SCHEME, "my.v1", "--force")
    assert (secret.read_bytes() != before, secret.stat().st_mode & 0o777) == (True, 0o600)
    assert sorted(x.name for x in here.iterdir()) == ["file", "my.v1.key", "my.v1.pub"]


def test_a_secret_key_is_never_written_as_a_public_one(signed):
    for force in [], ["--force"]:
        done = sigm4("convert", "mine.key", "again.pub", "--to", "text", *force)
        refused(done, 2, "SECRET key", "sigm4 pubkey")
    assert not Path("again.pub").exists()
    public = Path("mine.pub").read_text()
    assert check(*SIGM4, "pubkey", "mine.key", "--output", "-") == public
    Path("mine.pub").unlink()
    assert check(*SIGM4, "pubkey", "mine.key") == "mine.pub\n"
    assert Path("mine.pub").read_text() == public


def test_a_folder_is_no_name_for_a_key(here):
    Path("keys").mkdir()
    for name in "keys/", "keys/.", "":
        refused(sigm4("keygen", SCHEME, name), 2, "has no name for the two files")
    assert list(here.rglob("*.key")) == []


def test_a_secret_key_that_others_can_read_gets_a_warning(signed):
    assert sigm4("sign", "mine.key", "image.bin").stderr == ""
    Path("mine.key").chmod(0o640)
    refused(sigm4("sign", "mine.key", "image.bin"), 0, "others can read the secret key mine.key")


def test_a_library_that_lacks_a_call_is_refused(here, monkeypatch):
    calls = "find", "keypair", "public_key", "sign", "verify"
    source = "".join(f"void sigm4_{call}(void) {{}}\n" for call in calls)
    check("cc", "-shared", "-xc", "-", "-o", "partial.so", input=source)
    monkeypatch.setenv("SIGM4_LIBRARY", str(here / "partial.so"))
    with pytest.raises(OSError, match=r"has no sigm4_\w+: build it with `sigm4 library`"):
        PrivateKey.generate("any")


def test_status_1_is_a_verdict_and_nothing_else(signed, here):
    verify = *SIGM4, "verify", here / "mine.pub", here / "image.bin"
    Path("gone").mkdir()
    for before, after, status in [
        ("", ">&-", 0),
        ("", ">&- 2>&- <&-", 0),
        ("cd gone && rmdir ../gone &&", "", 0),
        ("SIGM4_LIBRARY=libm.so.6", "", 2),
        ("SIGM4_LIBRARY=absent.so", "2>&-", 2),
    ]:
        done = call("sh", "-c", f'{before} "$@" {after}', "sh", *verify)
        assert (done.returncode, "Traceback" in done.stderr) == (status, False), before + after

    odd = os.fsdecode(b"caf\xe9.bin")
    shutil.copy("image.bin", odd)
    words = "verify", "mine.pub", odd, "--signature", "image.bin.sig"
    for encoding in "utf-8:strict", "ascii":
        environment = os.environ | {"PYTHONIOENCODING": encoding}
        assert "good signature" in check(*SIGM4, *words, env=environment, errors="replace")


def test_what_is_unforeseen_has_status_2(signed):
    program = (
        "from mupq.commands import cli, verify; verify.run = lambda _: 1 / 0;"
        "cli.main(['verify', 'a', 'b'])"
    )
    refused(call(sys.executable, "-c", program), 2, "ZeroDivisionError", "mupq.log")
    assert "Traceback" in Path("mupq.log").read_text()


def test_each_mistake_has_its_own_message(signed):
    other, foreign = PrivateKey.generate(SCHEME), PrivateKey.generate("perk-128-fast-3")
    text = Path("mine.key").read_text()
    files = {
        "other.pub": other.public_key().public_bytes(),
        "foreign.pub": foreign.public_key().public_bytes(),
        "changed.bin": b"changed",
        "empty.key": b"",
        "cut.key": text[:-40].encode(),
        "huge.key": bytes(5 << 20),
        "newer.key": text.replace("Format: 1", "Format: 3").encode(),
        "damaged.key": re.sub(r"\n\n....", "\n\nAAAA", text).encode(),
    }
    for name, data in files.items():
        Path(name).write_bytes(data)
    for words, status, phrase in [
        ("verify other.pub image.bin", 1, "wrong key"),
        (
            "verify mine.pub changed.bin --signature image.bin.sig",
            1,
            "changed.bin or image.bin.sig has changed",
        ),
        ("verify foreign.pub image.bin", 1, "another scheme"),
        ("verify mine.key image.bin", 2, "it is a secret key, but a public key is needed"),
        ("sign mine.pub image.bin", 2, "it is a public key, but a secret key is needed"),
        ("sign empty.key image.bin", 2, "it is empty"),
        ("sign cut.key image.bin", 2, "cut short"),
        ("sign huge.key image.bin", 2, "too large"),
        ("sign newer.key image.bin", 2, "its format is '3'"),
        ("sign damaged.key image.bin", 2, "damaged"),
        ("sign mine.key .", 2, "is a folder"),
    ]:
        refused(sigm4(*words.split()), status, phrase)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_that_went_through_windows(signed, encoding):
    for path in map(Path, ["mine.key", "mine.pub", "image.bin.sig"]):
        path.write_bytes((path.read_text() + "\n \n").replace("\n", " \r\n").encode(encoding))
    check(*SIGM4, "verify", "mine.pub", "image.bin")
    check(*SIGM4, "sign", "mine.key", "image.bin")
    check(*SIGM4, "verify", "mine.pub", "image.bin")


@pytest.mark.parametrize("scheme", all_schemes(["ml-dsa-44"], ONE_OF_EACH_FAMILY))
def test_host_and_board_accept_each_others_signatures(here, workshop, scheme):
    Path("message").write_text("firmware 1.2")
    check(*SIGM4, "keygen", scheme, "host")
    check(*SIGM4, "sign", "host.key", "message")
    check(*SIGM4, "convert", "host.pub", "key.c", "--to", "c")
    check(*SIGM4, "convert", "message.sig", "signature.c", "--to", "c")
    verdict, pk, signature = workshop.exchange(scheme, here / "key.c", here / "signature.c")
    assert verdict == "accepted"
    Path("board.raw").write_bytes(pk)
    Path("message.sig").write_bytes(signature)
    check(*SIGM4, "convert", "board.raw", "board.pub", "--to", "text", "--scheme", scheme)
    check(*SIGM4, "verify", "board.pub", "message", "--raw")
    refused(sigm4("verify", "host.pub", "message", "--raw"), 1, "or the key is another")
