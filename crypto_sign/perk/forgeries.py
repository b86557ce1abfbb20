"""What `sigm4 glitch` gives a PERK verifier, beside an honest signature on another message."""


def forgeries(
    numbers: dict[str, int], _: bytes, message: bytes, signature: bytes
) -> dict[str, tuple[bytes, bytes]]:
    """Another message makes both h1 and h2 wrong. Another commitment of a hidden party makes only
    h1 wrong, and a verifier that does not hold a signer to its commitments can be made to accept
    any message. The first follows the salt, h1 and h2."""
    changed = bytearray(signature)
    changed[3 * 2 * numbers["PERK_SEED_BYTES"]] ^= 1
    return {"commitment": (message, bytes(changed))}
