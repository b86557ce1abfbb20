"""Messages in pieces: in Python, and from pipes and large files on the command line."""

import copy
import os
import pty
import select
import signal
import subprocess
import termios
import time
from itertools import pairwise
from pathlib import Path

import pytest
from support import ONE_OF_EACH_FAMILY, SIGM4, check, refused, seeded, sigm4

from mupq.base.errors import UsageError
from mupq.signing import AlreadyFinalized, InvalidSignature, PrivateKey, messages

pytestmark = pytest.mark.xdist_group("signing")


def fed(operation, message, random):
    cuts = sorted(random.choices(range(len(message) + 1), k=6))
    for start, end in pairwise([0, 0, *cuts, len(message)]):
        operation.update(memoryview(message)[start:end])
    return operation


@pytest.mark.parametrize("scheme", ONE_OF_EACH_FAMILY)
def test_pieces_in_python(scheme):
    random, key = seeded(), PrivateKey.generate(scheme)
    public, message = key.public_key(), random.randbytes(700)
    signer = fed(key.signer(), message, random)
    with pytest.raises(TypeError):
        copy.copy(signer)
    public.verify(signature := signer.finalize(), message)
    verifier = public.verifier(changing := bytearray(key.sign(message)))
    changing.clear()
    fed(verifier, message, random).verify()
    for wrong, text in (signature, message[1:]), (signature[1:], message), (b"", message):
        with pytest.raises(InvalidSignature):
            fed(public.verifier(wrong), text, random).verify()
    for too_late in signer.finalize, verifier.verify, lambda: signer.update(b""):
        with pytest.raises(AlreadyFinalized):
            too_late()


@pytest.fixture
def key(here):
    key = PrivateKey.generate("cross-rsdpg-1-small")
    Path("my.key").write_bytes(key.private_bytes())
    Path("my.key").chmod(0o600)
    Path("my.pub").write_bytes(key.public_key().public_bytes())
    return key


def test_stdin_and_pipes(key):
    text = "a line\n" * 30000
    Path("-").write_text("not this")
    check(*SIGM4, "sign", "my.key", "-", "--output", "raw", "--raw", input=text)
    key.public_key().verify(Path("raw").read_bytes(), text.encode())
    words = "verify", "my.pub", "--signature", "raw", "--raw"
    assert check(*SIGM4, *words, "-", input=text).startswith("stdin: good signature")
    check(*SIGM4, *words, "/dev/stdin", input=text)
    refused(sigm4(*words, "-", input=text[1:]), 1, "stdin or raw has changed")
    refused(sigm4(*words, "./-", input=text), 1, "does not hold")
    refused(sigm4("sign", "my.key", "-"), 2, "use --output")
    refused(sigm4("verify", "my.pub", "/dev/stdin"), 2, "use --signature")
    refused(sigm4("sign", "/dev/stdin", "-", "--output", "x"), 2, "one stream")
    with Path("raw").open() as file:
        refused(sigm4("sign", "my.key", "-", "--output", "raw", input=None, stdin=file), 2, "input")


@pytest.mark.parametrize("mebibytes", [200, pytest.param(1024, marks=pytest.mark.long)])
def test_a_file_larger_than_the_address_space(key, mebibytes):
    with Path("disk.img").open("wb") as file:
        file.truncate(mebibytes << 20)
    check("prlimit", f"--as={180 << 20}", *SIGM4, "sign", "my.key", "disk.img")


@pytest.mark.parametrize("size", [0, 5 * messages.PIECE_BYTES])
def test_a_file_that_changes_meanwhile(here, size):
    Path("image").write_bytes(bytes(3 * messages.PIECE_BYTES))
    message = messages.Message("image")
    with message.opened() as file, pytest.raises(UsageError, match="image changed while"):
        message.feed(file, lambda _: os.truncate("image", size))


def test_a_pause_in_a_pipe_that_does_not_block_is_not_its_end(key):
    reading, writing = os.pipe2(os.O_NONBLOCK)
    words = *SIGM4, "sign", "my.key", "-", "--output", "raw", "--raw"
    with subprocess.Popen(words, stdin=reading) as process, os.fdopen(writing, "wb", 0) as pipe:
        pipe.write(b"first")
        while select.select([reading], [], [], 0)[0] and process.poll() is None:
            time.sleep(0.02)
        time.sleep(0.1)
        pipe.write(b" second")
    os.close(reading)
    key.public_key().verify(Path("raw").read_bytes(), b"first second")


def test_an_endless_message_shows_progress_and_stops_on_a_signal(key):
    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    words = *SIGM4, "sign", "my.key", "/dev/zero", "--output", "never"
    with subprocess.Popen(words, stderr=terminal) as process, os.fdopen(screen, "rb", 0) as shown:
        os.close(terminal)
        seen = b""
        while b"B/s" not in seen:
            seen += shown.read(200)
        process.terminate()
        assert process.wait(20) == 128 + signal.SIGTERM
    assert not Path("never").exists()
