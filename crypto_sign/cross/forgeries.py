"""What `sigm4 glitch` gives a CROSS verifier, beside an honest signature on another message."""


def forgeries(
    numbers: dict[str, int], _: bytes, message: bytes, signature: bytes
) -> dict[str, tuple[bytes, bytes]]:
    """Another message makes both h0 and h2 wrong. Another seal of a closed round makes only h0
    wrong, and a verifier that does not hold a signer to its commitments can be made to accept any
    message. The first follows the salt, h0, h2, the path and the proof."""
    seed, changed = numbers["CROSS_SEED_BYTES"], bytearray(signature)
    slots = numbers.get("CROSS_TREE_SLOTS", numbers["CROSS_OPENED"])
    changed[3 * 2 * seed + slots * (seed + 2 * seed)] ^= 1
    return {"commitment": (message, bytes(changed))}
