"""SHA-2, both kinds of AES, cSHAKE and the seed expander: the kernels and their portable twins."""

import hashlib

import pytest
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from support import TESTS

INPUT = bytes(x % 256 for x in range(300))
KERNELS = "sha2/sha256", "sha2/sha512", "aes/aes_table", "aes/aes_sliced"
TWINS = [f"common/{name}_portable.c" for name in KERNELS]
CSHAKE_SAMPLES = [  # NIST's first for cSHAKE128, and the start of its first for cSHAKE256
    "c1c36925b6409a04f1b504fcbca9d82b4017277cb5ed2b2065fc1d3814d5aaf5",
    "d008828e2b80ac9d2218ffee1d070c48b8e4c87bff32c9699d5b6896eee0edd1",
]


def encrypted(key_bytes, mode, data):
    return Cipher(algorithms.AES(INPUT[:key_bytes]), mode).encryptor().update(data)


def expected():
    for name, block in ("sha224", 64), ("sha256", 64), ("sha384", 128), ("sha512", 128):
        for length in 0, 55, 56, 64, 111, 112, 128, 300, 2 * block + 9:
            yield hashlib.new(name, INPUT[:length]).digest()
    for key_bytes in 16, 24, 32:
        yield encrypted(key_bytes, modes.ECB(), INPUT[:256])
        yield encrypted(key_bytes, modes.CTR(INPUT[40:52] + bytes(4)), bytes(4133))
    for key_bytes in 16, 32:
        yield encrypted(key_bytes, modes.ECB(), INPUT[:272])
        yield encrypted(key_bytes, modes.CTR(INPUT[40:52] + bytes(4)), bytes(4133))
    yield from map(bytes.fromhex, CSHAKE_SAMPLES)
    yield hashlib.shake_128(INPUT[:4]).digest(32)
    counter = INPUT[40:48] + (100).to_bytes(4, "big") + bytes(4)
    yield encrypted(32, modes.CTR(counter), bytes(51)) + b"\3"
    yield hashlib.sha512().digest() + b"\2"


@pytest.mark.parametrize("twins", [(), TWINS], ids=["kernels", "twins"])
def test_they_agree_with_other_implementations(workshop, twins):
    elf = workshop.link("-Icommon/pqm4", TESTS / "programs/pqm4_primitives.c", *twins)
    assert workshop.lines(elf) == [each.hex() for each in expected()]
