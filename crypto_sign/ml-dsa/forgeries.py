"""What `sigm4 glitch` gives an ML-DSA verifier, beside an honest signature on another message."""

from hashlib import shake_256


def forgeries(
    numbers: dict[str, int], key: bytes, message: bytes, _: bytes
) -> dict[str, tuple[bytes, bytes]]:
    """With z = 0 and no hints, the verifier computes w = -c t1 2^d. So the hash of zero high bits
    holds if the challenge c, the key's t1, their product or the last comparison drops out."""
    rows, other = numbers["MLDSA_ROWS"], message[::-1]
    mu = shake_256(shake_256(key).digest(64) + bytes(2) + other).digest(64)
    high_bits = bytes(rows * 256 // 8 * (numbers["MLDSA_STEPS"] - 1).bit_length())
    commitment = shake_256(mu + high_bits).digest(numbers["MLDSA_COMMITMENT_BYTES"])
    width, count = numbers["MLDSA_LOG_GAMMA1"] + 1, 256 * numbers["MLDSA_COLUMNS"]
    zeros = sum(1 << (width * (i + 1) - 1) for i in range(count))  # each is packed as gamma1 - z
    no_hints = bytes(numbers["MLDSA_MOST_HINTS"] + rows)
    return {"zero": (other, commitment + zeros.to_bytes(width * count // 8, "little") + no_hints)}
