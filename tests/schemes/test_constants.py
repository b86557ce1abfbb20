"""Derives the numbers and the circuit that the sources of ML-DSA and AES spell out."""

import ctypes
import re
from fractions import Fraction
from functools import reduce
from operator import xor

from support import ROOT, STRICT, check

Q = 2**23 - 2**13 + 1
ROOT_OF_UNITY = 1753
SBOX_CONSTANT = 0x63


def table_in(path):
    (entries,) = re.findall(r"\] = \{(.*?)\};", (ROOT / path).read_text(), re.DOTALL)
    return [int(entry, 0) for entry in entries.split(",")]


def centred(x):
    return (x + Q // 2) % Q - Q // 2


def barrett(b):
    """The form in which ML-DSA's kernels take a constant factor."""
    return round(Fraction(centred(b) * 2**32, Q))


def test_the_roots_of_the_ntt():
    assert next(x for x in range(Q) if pow(x, 256, Q) == Q - 1) == ROOT_OF_UNITY
    roots = [pow(ROOT_OF_UNITY, int(f"{k:08b}"[::-1], 2), Q) for k in range(256)]
    assert table_in("crypto_sign/ml-dsa/mldsa_ring.c") == [barrett(b) for b in roots]


def test_every_large_number_that_ml_dsa_defines():
    text = "".join(path.read_text() for path in ROOT.glob("crypto_sign/ml-dsa/**/*.[chS]"))
    defined = re.findall(r"#define MLDSA_(\w+) \(?(-?\d{5,})\b", text)
    assert {name: int(value) for name, value in defined} == {
        "Q": Q,
        "MINUS_Q_INVERSE": pow(-Q, -1, 2**32),
        "MONTGOMERY_ONE": centred(2**32),
        "SCALE": 2**64 // 256 % Q,
        "FIRST_ROOT": centred(ROOT_OF_UNITY**128),
    }


def times(a, b):
    """In the field of AES: polynomials over GF(2) modulo x^8 + x^4 + x^3 + x + 1."""
    product = 0
    for bit in reversed(range(8)):
        product = product << 1 ^ (0x11B if product & 0x80 else 0) ^ (a if b >> bit & 1 else 0)
    return product


def sbox():
    """FIPS 197, section 5.1.1: the inverse, plus four rotations of it, plus a constant."""
    powers = [1]
    while len(powers) < 255:
        powers.append(times(powers[-1], 3))
    inverses = {0: 0} | {power: powers[-k] for k, power in enumerate(powers)}
    rotations = ([inverses[x] * 0x101 >> (8 - n) & 0xFF for n in range(5)] for x in range(256))
    return [reduce(xor, each, SBOX_CONSTANT) for each in rotations]


def test_the_table_of_aes():
    columns = (bytes([times(s, 2), s, s, times(s, 3)]) for s in sbox())
    assert table_in("common/aes/aes_table.c") == [int.from_bytes(x, "little") for x in columns]


def slices(values):
    """Slice i has bit i of every value."""
    return [sum((x >> i & 1) << k for k, x in enumerate(values)) for i in range(8)]


def test_the_circuit_of_the_sbox_on_every_input():
    """Runs the assembly's text, with registers that are wide enough for all 256 inputs at once."""
    text = re.sub(r"/\*.*?\*/", "", (ROOT / "common/aes/aes_sbox_m4.S").read_text(), flags=re.S)
    (body,) = re.findall(r"^function \w+\n(.*)^end_function", text, re.DOTALL | re.MULTILINE)
    registers = [f"r{n}" for n in range(4, 12)]
    held = dict(zip(registers, slices(range(256)), strict=True), lr="the return address")
    for line in body.splitlines():
        match re.findall(r"\[.*\]|[^\s,]+", line):
            case ["eor.w", to, a, b]:
                held[to] = held[a] ^ held[b]
            case ["and.w", to, a, b]:
                held[to] = held[a] & held[b]
            case ["mov.w" | "ldr.w", to, source] | ["str.w", source, to]:
                held[to] = held[source]
            case ["bx", target]:
                assert held[target] == "the return address"
                break
            case words:
                assert words[0].startswith(".cfi_"), line
    assert [held[x] for x in registers] == slices([s ^ SBOX_CONSTANT for s in sbox()])


def test_its_portable_twin_on_every_input(tmp_path):
    source, library = ROOT / "common/aes/aes_sliced_portable.c", tmp_path / "aes.so"
    check("cc", "-shared", "-fPIC", *STRICT, f"-I{ROOT / 'common'}", source, "-o", library)
    substitute = ctypes.CDLL(str(library)).sigm4_aes_sliced_substitute_word
    substitute.argtypes, substitute.restype = [ctypes.c_uint32], ctypes.c_uint32
    words = (int.from_bytes(range(x, x + 4), "little") for x in range(0, 256, 4))
    images = b"".join(substitute(word).to_bytes(4, "little") for word in words)
    assert [x ^ SBOX_CONSTANT for x in images] == sbox()
