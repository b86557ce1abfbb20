"""Secret keys under a passphrase: scrypt, and then AES-256-GCM. docs/host.md has the format."""

import re
import secrets
from contextlib import suppress
from dataclasses import replace

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.kdf.scrypt import Scrypt

from mupq.base.errors import BadValue
from mupq.signing import passphrases
from mupq.signing.armour import Armoured

LOG_COST, MOST_LOG_COST = 17, 20  # 128 MiB, and 1 GiB
METHOD = "scrypt-{}-aes-256-gcm"
SALT_BYTES = 32
NONCE = bytes(12)  # every file has a key of its own, through its salt


def _cipher(passphrase: bytes, salt: bytes, log_cost: int) -> AESGCM:
    return AESGCM(Scrypt(salt, 32, n=2**log_cost, r=8, p=1).derive(passphrase))


def _associated(file: Armoured) -> bytes:
    return f"{file.scheme} {file.key} {file.encryption}".encode(errors="replace")


def sealed(file: Armoured, passphrase: bytes) -> Armoured:
    if not (passphrase := passphrases.canonical(passphrase)):
        raise BadValue("the passphrase is empty")
    salt, file = secrets.token_bytes(SALT_BYTES), replace(file, encryption=METHOD.format(LOG_COST))
    body = _cipher(passphrase, salt, LOG_COST).encrypt(NONCE, file.raw, _associated(file))
    return replace(file, raw=salt + body)


def opened(file: Armoured, passphrase: passphrases.Passphrase) -> Armoured:
    if not file.encryption:
        return file
    method = re.fullmatch(METHOD.format("([1-9][0-9]?)"), file.encryption)
    if not method or int(method[1]) > MOST_LOG_COST:
        known = METHOD.format(f"<1 to {MOST_LOG_COST}>")
        raise ValueError(f"its encryption is {file.encryption[:40]!r}; this sigm4 reads {known}")
    for spelling in passphrases.spellings(passphrase):
        cipher = _cipher(spelling, file.raw[:SALT_BYTES], int(method[1]))
        with suppress(InvalidTag):
            raw = cipher.decrypt(NONCE, file.raw[SALT_BYTES:], _associated(file))
            return replace(file, raw=raw, encryption="")
    raise ValueError(passphrases.WRONG)
