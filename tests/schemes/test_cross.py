"""What no known answer of CROSS reaches: each rule alone, extreme covers, the ends of windows."""

import ctypes
import hashlib
from functools import cache
from statistics import fmean

import pytest
from support import COUNTING, SCHEMES, TESTS, all_schemes, get_bits, seeded, with_bits

MESSAGE = b"a message"
ACCEPTED, V1, V2, V3, V4, V5, V6, V7 = range(8)
HOOKED = ["sample_opened", "pack_values", "pack_exponents", "unpack_values", "unpack_exponents"]
HOOKED += ["sample_usual_masks", "tree_respond"]
RESPELL = ctypes.CFUNCTYPE(None, ctypes.POINTER(ctypes.c_uint8), ctypes.c_size_t)

# Keccak calls of a signer that parks what it can and of a verifier, from the input lengths.
PERMUTATIONS = {
    "cross-rsdp-1-fast": (1310, 516),
    "cross-rsdp-1-balanced": (2880, 1189),
    "cross-rsdp-1-small": (5651, 2494),
    "cross-rsdp-3-fast": (3113, 1255),
    "cross-rsdp-3-balanced": (5848, 2460),
    "cross-rsdp-3-small": (8635, 3768),
    "cross-rsdp-5-fast": (4402, 1913),
    "cross-rsdp-5-balanced": (8112, 3572),
    "cross-rsdp-5-small": (12810, 5877),
    "cross-rsdpg-1-fast": (843, 354),
    "cross-rsdpg-1-balanced": (2197, 891),
    "cross-rsdpg-1-small": (4327, 1816),
    "cross-rsdpg-3-fast": (2021, 804),
    "cross-rsdpg-3-balanced": (3157, 1232),
    "cross-rsdpg-3-small": (5743, 2505),
    "cross-rsdpg-5-fast": (3220, 1358),
    "cross-rsdpg-5-balanced": (4697, 1860),
    "cross-rsdpg-5-small": (8174, 3429),
}
WITH_TREES = [name for name in PERMUTATIONS if "fast" not in name]
FEW = ["cross-rsdp-1-fast", "cross-rsdp-3-balanced", "cross-rsdpg-1-small"]
USUAL = [*FEW, "cross-rsdp-1-balanced", "cross-rsdpg-1-fast", "cross-rsdpg-5-small"]


class Set:
    def __init__(self, workshop, scheme, *flags):
        prefix = scheme.replace("-", "_") + "_ref_"
        wraps = ",".join(f"--wrap={prefix}{name}" for name in HOOKED)
        hooks = TESTS / "programs/cross_hooks.c", f"-Wl,{wraps}", *COUNTING
        self.library = workshop.library(scheme, *hooks, *flags)
        numbers = {key.removeprefix("CROSS_"): value for key, value in self.library.numbers.items()}
        self.n, self.t, self.w = numbers["LENGTH"], numbers["ROUNDS"], numbers["OPENED"]
        self.r, self.seed = self.n - numbers["DIMENSION"], numbers["SEED_BYTES"]
        self.m, self.slots = numbers.get("SUBGROUP_RANK", self.n), numbers.get("TREE_SLOTS", self.w)
        self.p, self.z = (127, 7) if self.m == self.n else (509, 127)
        self.pk, self.sk = self.library.keypair()

    def hook(self, name, kind=ctypes.c_int):
        return kind.in_dll(self.library.handle, name)

    def sign(self):
        return self.library.sign(MESSAGE, self.sk)

    def verdict(self, signature, pk=None, message=MESSAGE):
        pk = pk or self.pk
        verdict = self.library.verdict(signature, message, pk)
        assert self.library.accepts(signature, message, pk, message + signature) == (not verdict)
        return verdict

    def is_wrong_in_its_encoding_alone(self, signature, pk=None):
        self.hook("unpacks_anything").value = 1
        verdict = self.verdict(signature, pk)
        self.hook("unpacks_anything").value = 0
        return verdict == ACCEPTED

    def fields(self, signature):
        """The slots of the path and of the proof."""
        path, proof = 6 * self.seed, (6 + self.slots) * self.seed
        return [
            [signature[start + i * size :][:size] for i in range(self.slots)]
            for start, size in ((path, self.seed), (proof, 2 * self.seed))
        ]


@pytest.fixture(scope="module")
def sets(workshop):
    return cache(lambda scheme, *flags: Set(workshop, scheme, *flags))


@pytest.fixture(autouse=True)
def random():
    return seeded()


@pytest.fixture(params=[*FEW, "cross-rsdp-1-fast -Os", "cross-rsdpg-1-fast -Os"])
def case(request, sets):
    return sets(*request.param.split())


def aliased(packed, count, modulus):
    """With the first zero written as the modulus, if there is one."""
    width = modulus.bit_length()
    zeros = [at for at in range(0, count * width, width) if get_bits(packed, at, width) == 0]
    return with_bits(packed, zeros[0], width, modulus) if zeros else packed


def with_last_bit(packed, *_):
    return with_bits(packed, 8 * len(packed) - 1, 1, 1)


def test_there_are_eighteen_sets():
    assert sorted(PERMUTATIONS) == [name for name in SCHEMES if name.startswith("cross-")]


def test_v1_the_length(case):
    assert case.verdict(case.sign()[1:], message=b"") == V1


@pytest.mark.parametrize("change", [aliased, with_last_bit])
def test_v2_the_public_key(case, change):
    while True:
        seed, syndrome = case.pk[: 2 * case.seed], case.pk[2 * case.seed :]
        if (pk := seed + change(syndrome, case.r, case.p)) != case.pk:
            break
        case.pk, case.sk = case.library.keypair()
    signature = case.sign()
    assert case.verdict(signature, pk) == V2
    assert case.is_wrong_in_its_encoding_alone(signature, pk)


@pytest.mark.parametrize("scheme", FEW[1:])
def test_v3_every_unused_slot(sets, scheme):
    case = sets(scheme)
    signature = case.sign()
    used = sum(map(any, case.fields(signature)[0]))
    assert used < case.slots
    for start, size in (6 * case.seed, case.seed), ((6 + case.slots) * case.seed, 2 * case.seed):
        for byte in (start + used * size, start + case.slots * size - 1):
            assert case.verdict(with_bits(signature, 8 * byte, 1, 1)) == V3


@pytest.mark.parametrize("change", [aliased, with_last_bit])
@pytest.mark.parametrize("rule", [V4, V5], ids=["y", "d"])
def test_v4_and_v5_on_an_answer_that_was_changed_before_it_was_hashed(case, rule, change):
    count, modulus = (case.n, case.p) if rule == V4 else (case.m, case.z)
    spellings = {}

    @RESPELL
    def respell(pointer, length):
        packed = bytes(pointer[:length])
        if length == (count * modulus.bit_length() + 7) // 8:
            if not spellings and (changed := change(packed, count, modulus)) != packed:
                spellings[packed] = changed
            ctypes.memmove(pointer, spellings.get(packed, packed), length)

    case.hook("respell", ctypes.c_void_p).value = ctypes.cast(respell, ctypes.c_void_p).value
    signature = b""
    while not any(changed in signature for changed in spellings.values()):  # in a closed round
        spellings.clear()
        signature = case.sign()
    case.hook("respell", ctypes.c_void_p).value = None
    assert case.verdict(signature) == rule
    assert case.is_wrong_in_its_encoding_alone(signature)


def test_v6_and_v7_the_digests(case):
    signature = case.sign()
    assert case.verdict(signature) == ACCEPTED
    assert case.verdict(signature, message=b"another") == V6
    first_proof_bit = 8 * (6 + case.slots) * case.seed
    flipped = with_bits(signature, first_proof_bit, 1, 1 - get_bits(signature, first_proof_bit, 1))
    assert case.verdict(flipped) == V6
    forced = ctypes.create_string_buffer((2**case.w - 1).to_bytes(case.t // 8 + 1, "little"))
    case.hook("forced_challenge", ctypes.c_void_p).value = ctypes.addressof(forced)
    signature = case.sign()
    last_h2_byte = 8 * (6 * case.seed - 1)
    verdict = case.verdict(with_bits(signature, last_h2_byte, 8, signature[6 * case.seed - 1] ^ 1))
    case.hook("forced_challenge", ctypes.c_void_p).value = None
    assert verdict == V7


@cache
def extreme_covers(rounds, most_closed, best):
    """For each number of closed rounds: the extreme cover's size, and the opened rounds as bits."""
    if rounds == 1:
        return {0: (1, 1), 1: (0, 0)}
    half = 1 << (rounds - 1).bit_length() - 1
    left, right = (extreme_covers(count, most_closed, best) for count in (half, rounds - half))
    found = {0: (1, 2**rounds - 1)}
    for i, (left_size, left_bits) in left.items():
        for j, (right_size, right_bits) in right.items():
            if 0 < i + j <= most_closed:
                candidate = left_size + right_size, left_bits | right_bits << half
                found[i + j] = best(found.get(i + j, candidate), candidate)
    return found


@pytest.mark.parametrize("best", [max, min])
@pytest.mark.parametrize("scheme", all_schemes(USUAL, WITH_TREES))
def test_the_largest_and_smallest_covers(sets, scheme, best):
    case = sets(scheme)
    size, opened = extreme_covers(case.t, case.t - case.w, best)[case.t - case.w]
    assert size <= case.slots
    forced = ctypes.create_string_buffer(opened.to_bytes(case.t // 8 + 1, "little"))
    case.hook("forced_challenge", ctypes.c_void_p).value = ctypes.addressof(forced)
    signature = case.sign()
    verdict = case.verdict(signature)
    case.hook("forced_challenge", ctypes.c_void_p).value = None
    assert verdict == ACCEPTED
    for field in case.fields(signature):
        assert list(map(any, field)) == [True] * size + [False] * (case.slots - size)


def uniform(window, count, modulus):
    width, bits, kept = modulus.bit_length(), int.from_bytes(window, "little"), []
    while len(kept) < count:
        bits, candidate = divmod(bits, 2**width)
        if candidate < modulus:
            kept.append(candidate)
    return kept


def test_past_its_window_a_sampler_reads_zeros_and_squeezes_nothing(case, random):
    shake, rate = (hashlib.shake_128, 168) if case.seed == 16 else (hashlib.shake_256, 136)
    reader, call = (ctypes.c_uint64 * 128)(), case.library.call
    value = ctypes.c_uint8 if case.p == 127 else ctypes.c_uint16
    for first in (*range(1, 12), rate - 1, rate, rate + 1, 2 * rate + 5):
        for second in (1, 2, 3, 30, rate - first % rate, rate):
            seed = random.randbytes(2 * case.seed)
            stream = shake(seed + b"\7\0").digest(first + second)
            exponents, values = (ctypes.c_uint8 * 1000)(), (value * 250)()
            case.hook("permutations").value = 0
            call("reader_open", reader, seed, 7, first, second)
            call("sample_exponents", exponents, len(exponents), reader)
            assert list(exponents) == uniform(stream[:first], len(exponents), case.z)
            assert case.hook("permutations").value == -(-first // rate)
            case.library.handle.next_window(reader)
            call("sample_values", values, len(values), reader)
            assert list(values) == uniform(stream[first:], len(values), case.p)
            assert case.hook("permutations").value == -(-len(stream) // rate)


def verdict_with_the_rare_sampler(case, signature):
    case.hook("all_masks_are_rare").value = 1
    verdict = case.verdict(signature)
    case.hook("all_masks_are_rare").value = 0
    return verdict


def test_both_samplers_give_the_same_masks(case):
    assert verdict_with_the_rare_sampler(case, case.sign()) == ACCEPTED


def test_they_agree_where_the_usual_one_runs_out_of_candidates(sets):
    case = sets("cross-rsdp-3-balanced")  # in about one signature of a hundred
    case.hook("rare_masks").value = 0
    signatures = (case.sign() for _ in range(2000))
    signature = next(x for x in signatures if case.hook("rare_masks").value)
    assert verdict_with_the_rare_sampler(case, signature) == ACCEPTED


@pytest.mark.parametrize("scheme", all_schemes(USUAL, WITH_TREES))
def test_no_seed_waits_in_the_signature_buffer(sets, scheme):
    case = sets(scheme)
    signature = case.sign()
    between = bytes(case.hook("buffer_between_passes", ctypes.c_uint8 * len(signature)))
    path, proof = (list(filter(any, field)) for field in case.fields(signature))
    assert any(digest in between for digest in proof)
    assert {seed in between for seed in path} == {False}


@pytest.mark.parametrize("scheme", all_schemes(USUAL, PERMUTATIONS))
def test_nothing_is_hashed_that_need_not_be(sets, scheme):
    case, counts = sets(scheme), []
    counter = case.hook("permutations")
    for _ in range(3):
        counter.value = 0
        signature = case.sign()
        signing = counter.value
        assert case.library.verdict(signature, MESSAGE, case.pk) == ACCEPTED
        counts.append((signing, counter.value - signing))
    for measured, computed in zip(zip(*counts, strict=True), PERMUTATIONS[scheme], strict=True):
        assert 0.97 * computed < fmean(measured) < 1.03 * computed


@pytest.mark.parametrize("scheme", [name for name in PERMUTATIONS if "fast" in name])
def test_the_kernels_equal_their_twins_and_take_one_time(workshop, scheme):
    m4 = workshop.implementation(scheme, "m4")
    kernels = [source for source in m4.sources if source.endswith(".S")]
    includes = [f"-I{folder}" for folder in m4.includes]
    lines = workshop.lines(workshop.link(TESTS / "programs/cross_twins.c", *kernels, *includes))
    assert len(lines) >= 24
    assert lines == lines[: len(lines) // 4] * 4
