"""Each of the verifier's rules, R1 to R8, refuses for its own reason."""

import ctypes
import hashlib
import math
from functools import cache

import pytest
from support import SCHEMES, TESTS, get_bits, seeded, with_bits

MESSAGE = b"a message"
Q = 1021
PAIRS = {16: (90, 13), 24: (128, 14), 32: (181, 15)}
FAST, SHORT = ["perk-128-fast-3", "perk-192-fast-5", "perk-256-fast-3"], ["perk-128-short-5"]
ACCEPTED, R1, R2, R3, R4, R5, R6, R7, R8 = range(9)


class Signed:
    """A signature with rounds in which party 0 is hidden, and rounds in which it is not."""

    def __init__(self, library):
        self.library = library
        numbers = {name.removeprefix("PERK_"): value for name, value in library.numbers.items()}
        self.seed, self.n, self.rounds = (numbers[x] for x in ("SEED_BYTES", "LENGTH", "ROUNDS"))
        self.key_entries = numbers["SYNDROMES"] * numbers["ROWS"]
        self.rank_bytes = numbers.get("RANK_BYTES")
        self.vectors = 8 * self.seed * (6 + self.rounds * (2 + numbers["TREE_DEPTH"]))
        self.vectors_end = self.vectors + 10 * self.rounds * self.n
        self.permutations = self.vectors_end + -self.vectors_end % 8
        self.pk, self.sk = library.keypair()
        self.hidden = []
        while 0 not in self.hidden:
            self.signature = library.sign(MESSAGE, self.sk)
            shake = hashlib.shake_128 if self.seed == 16 else hashlib.shake_256
            stream = shake(self.signature[4 * self.seed : 5 * self.seed] + b"\4")
            self.hidden = [
                low % 2 ** numbers["TREE_DEPTH"] for low in stream.digest(2 * self.rounds)[::2]
            ]

    def verdict(self, signature=None, pk=None, message=MESSAGE):
        signature, pk = signature or self.signature, pk or self.pk
        verdict = self.library.verdict(signature, message, pk)
        if len(signature) == len(self.signature):
            assert self.library.accepts(signature, message, pk, signature + message) == (
                verdict == ACCEPTED
            )
        return verdict

    def with_rank(self, round_number, rank):
        width = 8 * self.rank_bytes
        return with_bits(self.signature, self.permutations + round_number * width, width, rank)

    def with_entries(self, round_number, entries):
        """For the fast sets: replaces the first entries of a round's permutation."""
        (radix, width), signature = PAIRS[self.seed], self.signature
        for at, entry in enumerate(entries, round_number * self.n):
            offset = self.permutations + at // 2 * width
            high, low = divmod(get_bits(signature, offset, width), radix)
            field = low + radix * entry if at % 2 else entry + radix * high
            signature = with_bits(signature, offset, width, field)
        return signature


@pytest.fixture(scope="module")
def signed(workshop):
    seeded()
    return cache(lambda scheme: Signed(workshop.library(scheme)))


@pytest.fixture(params=FAST + SHORT)
def case(request, signed):
    return signed(request.param)


def test_there_are_twelve_sets():
    assert len([name for name in SCHEMES if name.startswith("perk-")]) == 12


def test_an_honest_signature_is_accepted(case):
    assert case.verdict() == ACCEPTED


def test_r1_the_length(case):
    assert case.verdict(case.signature[:-1]) == R1
    assert case.verdict(case.signature + b"\0") == R1


def test_r2_the_public_key_which_the_signer_checks_too(case):
    start = 8 * case.seed
    end = start + 10 * case.key_entries
    keys = [with_bits(case.pk, at, 10, value) for at in (start, end - 10) for value in (Q, 1023)]
    keys += [with_bits(case.pk, bit, 1, 1) for bit in range(end, 8 * len(case.pk))]
    for pk in keys:
        assert case.verdict(pk=pk) == R2
        assert case.library.sign(MESSAGE, case.sk[: case.seed] + pk) is None
    assert (
        case.verdict(
            pk=with_bits(case.pk, start, 10, Q - 1 - (get_bits(case.pk, start, 10) == Q - 1))
        )
        == R7
    )


def test_r3_entries_below_q(case):
    for at in (case.vectors, case.vectors_end - 10):
        for value in (1021, 1022, 1023):
            assert case.verdict(with_bits(case.signature, at, 10, value)) == R3


def test_r4_every_padding_bit(case):
    padding = list(range(case.vectors_end, case.permutations))
    if not case.rank_bytes:
        end = case.permutations + case.rounds * case.n // 2 * PAIRS[case.seed][1]
        padding += range(end, 8 * len(case.signature))
    assert padding
    for bit in padding:
        assert case.verdict(with_bits(case.signature, bit, 1, 1)) == R4


@pytest.mark.parametrize("scheme", FAST)
def test_r5_pairs(signed, scheme):
    case = signed(scheme)
    width = PAIRS[case.seed][1]
    for round_number in (0, case.rounds - 1):
        assert case.verdict(case.with_entries(round_number, [case.n])) == R5
        assert case.verdict(case.with_entries(round_number, [7, 7])) == R5
    assert case.verdict(with_bits(case.signature, case.permutations, width, 2**width - 1)) == R5


@pytest.mark.parametrize("scheme", SHORT)
def test_r5_ranks(signed, scheme):
    case = signed(scheme)
    limit = math.factorial(case.n)
    shown = next(number for number, hidden in enumerate(case.hidden) if hidden)
    width = 8 * case.rank_bytes
    rank = get_bits(case.signature, case.permutations + shown * width, width)
    for too_large in (limit, rank + limit, rank | 1 << width - 1):
        assert case.verdict(case.with_rank(shown, too_large)) == R5
    assert case.verdict(case.with_rank(shown, limit - 1)) == R7


def test_r6_the_slot_that_nothing_hashes(case):
    number = case.hidden.index(0)
    changed = case.with_rank(number, 1) if case.rank_bytes else case.with_entries(number, [1, 0])
    assert case.verdict(changed) == R6


def test_r7_and_r8_both_whole_digests_and_all_that_they_cover(case):
    """The last bytes of h2 seed no challenge and enter no hash, so only R8 can see them."""
    for byte in (0, 4 * case.seed - 1, 6 * case.seed - 1, 6 * case.seed, case.vectors // 8 - 1):
        flipped = with_bits(case.signature, 8 * byte, 8, case.signature[byte] ^ 0x80)
        assert case.verdict(flipped) == (R8 if byte == 6 * case.seed - 1 else R7)
    assert case.verdict(message=MESSAGE + b"\0") == R7


def test_kappa_is_drawn_again_only_while_all_of_it_is_zero(workshop):
    """No known answer gets there, so this sets the state of the portable sponge by hand."""
    words = [0, 1021, 1024, 0, 0, 5, 0]
    sponge = (ctypes.c_uint16 * 104)(*words, *[0] * (100 - len(words)), 168, 0, 0, 0)
    kappa = (ctypes.c_uint16 * 3)()
    workshop.library("perk-128-fast-3").call("sample_kappa", kappa, sponge)
    assert list(kappa) == [0, 5, 0]


def test_a_variant_takes_the_base_sets_keys_only_if_it_is_qo(workshop):
    base, fy, qo = (workshop.library(f"perk-128-fast-3{end}") for end in ("", "-fy", "-qo"))
    pk, sk = base.keypair()
    signature = base.sign(MESSAGE, sk)
    assert not fy.accepts(signature, MESSAGE, pk, signature + MESSAGE)
    signature = qo.sign(MESSAGE, sk)
    assert qo.accepts(signature, MESSAGE, pk, signature + MESSAGE)
    end = 8 * len(signature) - 4  # 30 codes of 394 bits; the last word has 32
    for changed, rule in ((end + 3, 1, 1), R4), ((end - 32, 32, math.perm(79, 5)), R5):
        spoilt = with_bits(signature, *changed)
        assert qo.call("verify", spoilt, len(spoilt), MESSAGE, len(MESSAGE), pk) == rule


@pytest.mark.parametrize("scheme", ["perk-128-fast-3", "perk-192-fast-3", "perk-256-fast-5"])
def test_the_kernels_equal_their_twins_and_add_in_one_time(workshop, scheme):
    includes = [f"-I{folder}" for folder in workshop.implementation(scheme, "m4").includes]
    kernels = "crypto_sign/perk/m4/perk_vectors_m4.S"
    lines = workshop.lines(workshop.link(TESTS / "programs/perk_twins.c", kernels, *includes))
    assert len(lines) >= 4 * 79
    assert len(set(lines)) == 2
