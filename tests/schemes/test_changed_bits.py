"""No bit of a signature can change, nor one of a key but QR-UOV's. The implementations agree on
which rule refuses."""

import pytest
from support import CATALOG, DEFERRED, HAS_AVX2, STRUCTURES, all_schemes, seeded

MESSAGE = b"a message"
SAMPLE = 40
TUNED = ["m4", "avx2"] if HAS_AVX2 else ["m4"]


def changed(data, bit, pattern=1):
    return data[: bit // 8] + bytes([data[bit // 8] ^ pattern << bit % 8]) + data[bit // 8 + 1 :]


def signed_by(library):
    pk, sk = library.keypair()
    signature = library.sign(MESSAGE, sk)
    assert library.verdict(signature, MESSAGE, pk) == 0
    return signature, pk


def accepted_changes(library, signature, pk, has_key):
    for bit in range(8 * len(signature)):
        if library.verdict(changed(signature, bit), MESSAGE, pk) == 0:
            yield "signature", bit
    for bit in range(8 * len(pk) * has_key):
        if library.verdict(signature, MESSAGE, changed(pk, bit)) == 0:
            yield "key", bit


@pytest.mark.parametrize("scheme", all_schemes(set(STRUCTURES) - set(DEFERRED), STRUCTURES))
def test_a_sample(workshop, scheme):
    """Also the last bits, where padding is, and bytes of all ones, which are out of range."""
    names = sorted(set(workshop.names(scheme)) - {"ref", "m4ct"})
    libraries, random = [workshop.library(scheme, name=name) for name in names], seeded()
    signature, pk = signed_by(libraries[0])

    def variations(data):
        bits = [*random.sample(range(8 * len(data)), SAMPLE), 8 * len(data) - 1]
        yield from (changed(data, bit) for bit in bits)
        for at in random.sample(range(len(data) - 1), SAMPLE // 4):
            yield data[:at] + b"\xff\xff" + data[at + 2 :]

    cases = [(x, pk) for x in variations(signature)]
    cases += [] if scheme.startswith("qruov") else [(signature, x) for x in variations(pk)]
    rules = set()
    for wrong, key in cases:
        (rule,) = {library.verdict(wrong, MESSAGE, key) for library in libraries}
        assert (rule == 0) == ((wrong, key) == (signature, pk))
        rules.add(rule)
    assert len(rules) >= 2


def test_a_verifier_that_skips_a_bit_is_found():
    class Careless:
        def verdict(self, signature, message, pk):
            return signature[0] & 0xDF | pk[0] & 0x7F

    found = list(accepted_changes(Careless(), b"\0", b"\0", has_key=True))
    assert found == [("signature", 5), ("key", 7)]


@pytest.mark.long
@pytest.mark.parametrize(
    ("scheme", "name"),
    [(x.scheme, x.name) for x in CATALOG if x.scheme in STRUCTURES and x.name in TUNED],
)
def test_every_bit(workshop, scheme, name):
    flags = ["-O3", "-march=haswell"] if HAS_AVX2 else ["-O3"]
    library = workshop.library(scheme, *flags, name=name)
    has_key = not scheme.startswith("qruov")  # where a changed digit passes about once in q
    assert list(accepted_changes(library, *signed_by(library), has_key)) == []
