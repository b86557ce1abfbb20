"""What `sigm4 glitch` gives a CROSS verifier, beside an honest signature on another message."""

from hashlib import shake_128, shake_256


def below(data: bytes, modulus: int) -> list[int]:
    """Unpacks a vector, or samples from a window."""
    width, bits = modulus.bit_length(), int.from_bytes(data, "little")
    fields = ((bits >> at) % 2**width for at in range(0, 8 * len(data), width))
    return [field for field in fields if field < modulus]


def moved_response(numbers: dict[str, int], key: bytes, answer: bytes) -> bytes:
    """The syndrome of (1, 0, ..., 0), followed by minus the first row of A, is 0. So y moves by
    that vector divided by exp(d), and the round's commitment stays as it is."""
    n, k, seed = (numbers[f"CROSS_{x}"] for x in ("LENGTH", "DIMENSION", "SEED_BYTES"))
    m, window = numbers.get("CROSS_SUBGROUP_RANK", n), numbers.get("CROSS_WINDOW_B", 0)
    p, z, g = (127, 7, 2) if m == n else (509, 127, 16)
    shake, tag = shake_128 if seed == 16 else shake_256, 3 * numbers["CROSS_ROUNDS"] + 2
    stream = shake(key[: 2 * seed] + tag.to_bytes(2, "little")).digest(window + 2 * n)
    b, a = below(stream[:window], z), below(stream[window:], p)
    kernel_vector = [1, *[0] * (k - 1), *(-x for x in a[: n - k])]

    y_bytes = (n * p.bit_length() + 7) // 8
    y, d = below(answer[:y_bytes], p)[:n], below(answer[y_bytes:][:m], z)[:m]
    lifted = [sum(d[i] * b[i * (n - m) + j] for i in range(m)) for j in range(n - m)] + d
    moved = ((x + v * pow(g, -e, p)) % p for x, v, e in zip(y, kernel_vector, lifted, strict=True))
    return sum(x << j * p.bit_length() for j, x in enumerate(moved)).to_bytes(y_bytes, "little")


def forgeries(
    numbers: dict[str, int], key: bytes, message: bytes, signature: bytes
) -> dict[str, tuple[bytes, bytes]]:
    """Another message makes both h0 and h2 wrong. Another seal of a closed round makes only h0
    wrong, and a response with the honest one's syndrome only h2. A verifier that omits either check
    can be made to accept any message. The seals follow the salt, h0, h2, the path and the proof,
    and the answers follow the seals."""
    seed, opened = numbers["CROSS_SEED_BYTES"], numbers["CROSS_OPENED"]
    seals = 3 * 2 * seed + numbers.get("CROSS_TREE_SLOTS", opened) * (seed + 2 * seed)
    answers = seals + (numbers["CROSS_ROUNDS"] - opened) * 2 * seed
    changed = bytearray(signature)
    changed[seals] ^= 1
    y = moved_response(numbers, key, signature[answers:])
    return {
        "commitment": (message, bytes(changed)),
        "response": (message, signature[:answers] + y + signature[answers + len(y) :]),
    }
