"""What `sigm4 glitch` gives a PERK verifier, beside an honest signature on another message."""

import hashlib
import struct
from collections.abc import Iterator
from itertools import islice

Q, ENTRY_BITS = 1021, 10
TREE, STREAM = b"\3", b"\4"


def words(numbers: dict[str, int], data: bytes) -> Iterator[int]:
    """Of a stream: several times as many as the largest matrix takes."""
    shake = hashlib.shake_128 if numbers["PERK_SEED_BYTES"] == 16 else hashlib.shake_256
    return (word for (word,) in struct.iter_unpack("<H", shake(data + STREAM).digest(2**16)))


def permutation(numbers: dict[str, int], data: bytes) -> list[int]:
    stream, length = words(numbers, data), numbers["PERK_LENGTH"]
    if "VARIANT_FY" in numbers:
        shuffled: list[int] = []
        for bound in range(1, length + 1):
            place = next(x * bound >> 16 for x in stream if x * bound % 2**16 >= 2**16 % bound)
            shuffled.append(bound - 1)
            shuffled[place], shuffled[-1] = shuffled[-1], shuffled[place]
        return shuffled
    while len(set(keys := list(islice(stream, length)))) < length:
        pass
    return sorted(range(length), key=keys.__getitem__)


def kernel_vector(numbers: dict[str, int], key: bytes) -> list[int]:
    """Each row of H in turn takes one vector from a basis, and makes itself 0 at the others."""
    length, rows = numbers["PERK_LENGTH"], numbers["PERK_ROWS"]
    candidates = (x % 2**ENTRY_BITS for x in words(numbers, key[: numbers["PERK_SEED_BYTES"]]))
    entries = (x for x in candidates if x < Q)
    basis = [[int(i == k) for k in range(length)] for i in range(rows + 1)]
    for _ in range(rows):
        row = list(islice(entries, length))
        products = [(sum(h * x for h, x in zip(row, v, strict=True)) % Q, v) for v in basis]
        *others, (factor, pivot) = sorted(products)
        basis = [
            [((factor or 1) * x - product * y) % Q for x, y in zip(v, pivot, strict=True)]
            for product, v in others
        ]
    return basis[0]


def later_seeds(numbers: dict[str, int], signature: bytes) -> list[bytes]:
    """Those of the first round's parties behind the hidden one, in their order."""
    size, depth = numbers["PERK_SEED_BYTES"], numbers["PERK_TREE_DEPTH"]
    salt, h2, copath = signature[: 2 * size], signature[4 * size :], signature[8 * size :]
    hidden = next(words(numbers, h2[:size])) % 2**depth
    seeds: list[bytes] = []
    for level in range(depth):
        first = 2**level + (hidden >> depth - level)  # the number of the first of those nodes
        inputs = (salt + bytes([number]) + x + TREE for number, x in enumerate(seeds, first))
        digests = (hashlib.new(f"sha3_{16 * size}", x).digest() for x in inputs)
        seeds = [half for digest in digests for half in (digest[:size], digest[size:])]
        if not hidden >> depth - 1 - level & 1:
            seeds.insert(0, copath[level * size :][:size])
    return seeds


def with_moved_response(numbers: dict[str, int], key: bytes, signature: bytes) -> bytes:
    """The later parties turn the move of the hidden one's output into a vector of H's kernel."""
    size, move = numbers["PERK_SEED_BYTES"], kernel_vector(numbers, key)
    for seed in reversed(later_seeds(numbers, signature)):
        move = [move[place] for place in permutation(numbers, signature[: 2 * size] + seed)]
    start = 8 * size * (6 + numbers["PERK_ROUNDS"] * (2 + numbers["PERK_TREE_DEPTH"]))
    bits = int.from_bytes(signature, "little")
    for k, step in enumerate(move):
        entry = (bits >> start + k * ENTRY_BITS) % 2**ENTRY_BITS
        bits ^= (entry ^ (entry + step) % Q) << start + k * ENTRY_BITS
    return bits.to_bytes(len(signature), "little")


def forgeries(
    numbers: dict[str, int], key: bytes, message: bytes, signature: bytes
) -> dict[str, tuple[bytes, bytes]]:
    """Another message makes both h1 and h2 wrong. Another commitment of a hidden party makes only
    h1 wrong, and a response that H cannot tell from the honest one only h2. A verifier that omits
    either check can be made to accept any message. The first commitment follows the salt, h1 and
    h2."""
    changed = bytearray(signature)
    changed[3 * 2 * numbers["PERK_SEED_BYTES"]] ^= 1
    return {
        "commitment": (message, bytes(changed)),
        "response": (message, with_moved_response(numbers, key, signature)),
    }
