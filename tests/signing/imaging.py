"""For the tests of sigm4 image."""

import io
import sys
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from subprocess import CompletedProcess

from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec, ed25519, rsa
from cryptography.hazmat.primitives.serialization import Encoding, PrivateFormat

from mupq.base.errors import Failure, UsageError
from mupq.commands import cli
from mupq.signing import PrivateKey

IMGTOOL = sys.executable, "-m", "imgtool.main"
OPTIONS = (
    "--version 1.2.3+4 --security-counter 5 --header-size 0x200 --pad-header --slot-size 0x20000"
)
FIRMWARE = bytes(range(256)) * 3
CLASSICAL = {
    "p256": lambda: ec.generate_private_key(ec.SECP256R1()),
    "p384": lambda: ec.generate_private_key(ec.SECP384R1()),
    "ed25519": ed25519.Ed25519PrivateKey.generate,
    "rsa2048": lambda: rsa.generate_private_key(65537, 2048),
    "rsa3072": lambda: rsa.generate_private_key(65537, 3072),
}


def image(words):
    """Within this process, which is quicker. What the command has not foreseen fails the test."""
    with redirect_stdout(io.StringIO()) as output, redirect_stderr(io.StringIO()) as remarks:
        try:
            assert cli.passes(*cli.parse(["image", *words.split()]))
        except (Failure, UsageError) as error:
            return CompletedProcess(words, 1 if isinstance(error, Failure) else 2, "", str(error))
    return CompletedProcess(words, 0, output.getvalue(), remarks.getvalue())


def succeeds(words):
    done = image(words)
    assert done.returncode == 0, done.stderr
    return done.stdout


def store(name, secret, encoding=Encoding.PEM, passphrase=None, form=PrivateFormat.PKCS8):
    encryption = serialization.NoEncryption()
    if passphrase:
        encryption = serialization.BestAvailableEncryption(passphrase)
    Path(name).write_bytes(secret.private_bytes(encoding, form, encryption))
    return Path(name).read_bytes()


def key_and_firmware(key=None):
    key = key or PrivateKey.generate("ml-dsa-44")
    Path("my.key").write_bytes(key.private_bytes())
    Path("my.key").chmod(0o600)
    Path("my.pub").write_bytes(key.public_key().public_bytes())
    Path("app.bin").write_bytes(FIRMWARE)
    return key
