"""A passphrase is never shown, and opens its key however it is spelled."""

import getpass
import unicodedata
from itertools import product
from pathlib import Path

import pytest
from in_process import refusal, run
from support import refused, sigm4

from mupq.signing import PrivateKey, passphrases, sealing

SCHEME = "ml-dsa-44"
COMPOSED, DECOMPOSED = (unicodedata.normalize(x, "sésame") for x in ("NFC", "NFD"))
SPELLINGS = [f"{stem}{end}".encode() for stem in (COMPOSED, DECOMPOSED) for end in ("", "\r")]
pytestmark = pytest.mark.xdist_group("signing")


@pytest.fixture(autouse=True)
def _cheap(here, monkeypatch):
    monkeypatch.setattr(sealing, "LOG_COST", 4)


@pytest.mark.parametrize(
    "mistake",
    [
        *("--passphrase-env hunter2", "--passphrase-env=hunter2", "--passphrase-e hunter2"),
        *("--passphrase-file hunter2", "--passphrase-f=my.key/hunter2"),
        f"--passphrase-file {'hunter2' * 50}",
        *("--passphrase=hunter2", "--passphrase hunter2", "--pass=hunter2", "--p=hunter2"),
        *("--password hunter2", "-passin pass:hunter2", "--pw=hunter2", "-phunter2"),
        *("--new-passphrase=hunter2", "--new-passphrase-env hunter2", "--new=hunter2"),
        *("--encrypt=hunter2", "--encrypt hunter2", "--passphrase-env open hunter2"),
        *("--passphrase-env -xhunter2", "--passphrase-env --hunter2", "--pw --hunter2"),
    ],
)
def test_no_error_repeats_a_passphrase(mistake):
    for command in [
        *(f"keygen {SCHEME} new", "pubkey my.key", "sign my.key file", "verify my.pub file"),
        *("convert my.key out --to text", "image sign my.key in out -v 1 -H 32 -S 9999"),
    ]:
        assert "unter2" not in refusal(f"{command} {mistake}")


def test_nor_does_keygen_take_one_for_its_scheme_or_name(here, monkeypatch):
    monkeypatch.setattr(getpass, "getpass", lambda _: "hunter2")
    for words in "hunter2 name", "'hunter2 !' name", f"hunter2 {SCHEME}":
        assert "unter2" not in refusal(f"keygen --encrypt {words}")
    assert "named after the passphrase" in refusal(f"keygen {SCHEME} --encrypt hunter2")
    assert not list(here.iterdir())


def test_nor_does_the_log(here):
    refused(done := sigm4("keygen", SCHEME, "my", "--passphrase-file", "hunter2"), 2, "No such")
    assert ("hunter2" in done.stdout + done.stderr, list(here.iterdir())) == (False, [])


def test_every_spelling_opens_a_key_that_was_locked_with_any(monkeypatch):
    key, locked = PrivateKey.generate(SCHEME), []
    for spelling in SPELLINGS:
        locked += key.private_bytes(spelling), key.private_bytes_standard("pem", spelling)
        with monkeypatch.context() as patch:  # as sigm4 0.1 did
            patch.setattr(passphrases, "canonical", bytes)
            locked.append(key.private_bytes(spelling))
    for data, spelling in product(locked, SPELLINGS):
        assert PrivateKey.load(data, spelling).public_key() == key.public_key()
    for data in locked:
        with pytest.raises(ValueError, match="passphrase is wrong"):
            PrivateKey.load(data, b"sesame")


@pytest.mark.parametrize("odd", [b"\xff\xfe\n", b"\r", f"{COMPOSED}{DECOMPOSED}\r\n".encode()])
def test_the_very_bytes_that_locked_a_key_open_it(monkeypatch, odd):
    key = PrivateKey.generate(SCHEME)
    with monkeypatch.context() as patch:
        patch.setattr(passphrases, "canonical", bytes)
        data = key.private_bytes(odd)
    assert PrivateKey.load(data, odd).public_key() == key.public_key()


def test_a_new_key_is_locked_with_the_composed_form_and_no_line_end(monkeypatch):
    monkeypatch.setenv("PHRASE", f"{DECOMPOSED}\r")
    run(f"keygen {SCHEME} my --passphrase-env PHRASE")
    run("convert my.key my.pem --to pem --passphrase-env PHRASE --new-passphrase-env PHRASE")
    monkeypatch.setattr(passphrases, "spellings", lambda typed: [typed])
    own = PrivateKey.load(Path("my.key").read_bytes(), COMPOSED.encode())
    theirs = PrivateKey.load(Path("my.pem").read_bytes(), DECOMPOSED.encode())  # as OpenSSL tries
    assert own.public_key() == theirs.public_key()
    monkeypatch.setenv("PHRASE", "\r")
    assert "is empty" in refusal(f"keygen {SCHEME} other --passphrase-env PHRASE")
