"""What `sigm4 glitch` gives a QR-UOV verifier, beside an honest signature on another message."""

from hashlib import shake_256
from itertools import count

MATCHING_DIGITS = 2


def forgeries(
    numbers: dict[str, int], key: bytes, message: bytes, signature: bytes
) -> dict[str, tuple[bytes, bytes]]:
    """Every equation is 0 at the vector 0. The salt is one whose target starts with zeros, so this
    holds if the target drops out, or if the comparison ends early."""
    other, length, mask = message[::-1], numbers["QRUOV_SALT_BYTES"], numbers["QRUOV_Q"]
    digest = shake_256(key[:16] + other).digest(64)
    salts = (number.to_bytes(length, "little") for number in count())
    salt = next(
        x for x in salts if not any(y & mask for y in shake_256(digest + x).digest(MATCHING_DIGITS))
    )
    return {"zero": (other, salt.ljust(len(signature), b"\0"))}
