"""ML-DSA against OpenSSL's, its arithmetic, and each rule of its verifier and signer."""

import ctypes
import hashlib
import re
import struct
from functools import reduce
from itertools import product

import pytest
from cryptography.exceptions import InvalidSignature
from support import ROOT, SEED, STRICT, TESTS, check, flags_of, get_bits, seeded, with_bits

from mupq.signing.standard_keys import STANDARDS

SETS = list(STANDARDS)
PROFILES = ["m4", "m4stack"]  # on the host, ref is the same as the second
WRONG_LENGTH, HINT_COUNT, HINT_ORDER, PADDING, TOO_LARGE, WRONG_COMMITMENT = range(1, 7)
Q = 2**23 - 2**13 + 1
MESSAGE = b"a message"
HARDENED = ("-DSIGM4_HARDENED",)
both_structures = pytest.mark.parametrize("scheme", SETS[:2])
both_profiles = pytest.mark.parametrize("name", PROFILES)


class Keyed:
    def __init__(self, library, seed=bytes(32)):
        self.library, self.call = library, library.call
        self.size, self.rows, self.columns, self.omega = (
            library.numbers[x]
            for x in ("CRYPTO_BYTES", "MLDSA_ROWS", "MLDSA_COLUMNS", "MLDSA_MOST_HINTS")
        )
        pk, sk = (self.room(library.numbers[f"CRYPTO_{x}KEYBYTES"]) for x in ("PUBLIC", "SECRET"))
        assert self.call("crypto_sign_keypair_from_seed", pk, sk, seed) == 0
        self.pk, self.sk = pk.raw, sk.raw

    room = staticmethod(ctypes.create_string_buffer)

    def output(self, form, *arguments, size=None):
        """Of a call that starts with a buffer and its length. A failure must write nothing."""
        room, length = self.room(self.size if size is None else size), ctypes.c_size_t(1)
        failed = self.call(f"crypto_sign_{form}", room, ctypes.byref(length), *arguments)
        assert length.value == (0 if failed else len(room))
        assert not (failed and any(room.raw))
        return None if failed else room.raw

    def holds(self, signature, message, context):
        given = *sized(signature, message, context), self.pk
        return self.call("crypto_sign_verify_ctx", *given) == 0

    def prepared(self):
        prepared = (ctypes.c_uint32 * (4 + 256 * self.rows * (self.columns + 1) + 24))()
        assert self.call("crypto_sign_prepare", prepared, self.pk) == 0
        return prepared

    def verdict(self, signature):
        """With the plain key, which must also be that with the prepared one, and with a reader."""
        verdict, prepared = self.library.verdict(signature, MESSAGE, self.pk), self.prepared()
        for init, end, *source in (
            ("init_prepared", "prepared", signature),
            ("init_from_prepared", "prepared_by_reader", reader_of(signature), None),
        ):
            state, found = new_state(), WRONG_LENGTH
            given = *source, len(signature), prepared
            if self.call(f"crypto_sign_verify_{init}", state, *given) == 0:
                self.call("crypto_sign_update", state, *sized(MESSAGE))
                found = self.call(f"end_verifying_{end}", type(state).from_buffer_copy(state))
            assert found == verdict
            assert self.call("crypto_sign_verify_final", state) == -bool(verdict)
        return verdict


def new_state():
    return (ctypes.c_uint64 * 128)()


def reader_of(signature):
    @ctypes.CFUNCTYPE(
        ctypes.c_int, ctypes.c_void_p, ctypes.c_size_t, ctypes.c_void_p, ctypes.c_size_t
    )
    def reader(_, offset, out, length):
        return not ctypes.memmove(out, signature[offset : offset + length], length)

    return reader


def sized(*buffers):
    return [x for buffer in buffers for x in (buffer, len(buffer))]


@pytest.mark.parametrize(
    ("scheme", "name", "flags"), [*product(SETS, PROFILES, [()]), (SETS[0], "m4stack", HARDENED)]
)
def test_against_openssl_both_ways(workshop, scheme, name, flags):
    random = seeded()
    for length in 0, 255, *random.sample(range(255), 20):
        seed, context, message = (random.randbytes(x) for x in (32, length, random.randrange(600)))
        ours = Keyed(workshop.library(scheme, *flags, name=name), seed)
        theirs = STANDARDS[scheme].secret.from_seed_bytes(seed)
        public, given = theirs.public_key(), (*sized(message, context), ours.sk)
        assert ours.pk == public.public_bytes_raw()
        signed = ours.output("ctx", *given, size=ours.size + len(message))
        made = [ours.output(x, *given) for x in ("signature_ctx", "signature_deterministic") * 2]
        assert (len(set(made)), made[1], signed[ours.size :]) == (3, made[3], message)
        for signature in *made[:2], signed[: ours.size]:
            public.verify(signature, message, context)
        with pytest.raises(InvalidSignature):
            public.verify(made[0], message, context[1:] or b"other")

        signature = theirs.sign(message, context)
        assert ours.holds(signature, message, context)
        assert not ours.holds(signature, context[-1:] + message, context[:-1] or b"other")
        opening = *sized(signature + message, context), ours.pk
        assert ours.output("open_ctx", *opening, size=len(message)) == message

        mu = ours.room(64)
        assert ours.call("crypto_sign_compute_mu", mu, *sized(message, context), ours.pk) == 0
        tr = hashlib.shake_256(ours.pk).digest(64)
        assert mu.raw == hashlib.shake_256(tr + bytes([0, length]) + context + message).digest(64)
        assert ours.output("signature_mu", mu, bytes(32), ours.sk) == made[1]
        public.verify_mu(hedged := ours.output("signature_mu", mu, seed, ours.sk), mu.raw)
        assert hedged != made[1]
        for digest, size, verdict in (mu, 0, 0), (tr, 0, -1), (mu, 1, -1):
            words = signature, ours.size - size, digest, ours.pk
            assert ours.call("crypto_sign_verify_mu", *words) == verdict


@pytest.mark.parametrize("kind", ["", "_prepared"])
@pytest.mark.parametrize(("name", "flags"), [*product(PROFILES, [()]), ("m4stack", HARDENED)])
def test_a_context_in_pieces_and_one_that_is_too_long(workshop, name, flags, kind):
    ours, state = Keyed(workshop.library(SETS[0], *flags, name=name)), new_state()
    update = "crypto_sign_update_twice" if flags else "crypto_sign_update"
    expected = ours.output("signature_deterministic", *sized(MESSAGE, bytes(255)), ours.sk)
    reader, key = reader_of(expected), ours.prepared() if kind else ours.pk
    keys = (ours.sk, key) if kind else (ours.sk,)

    for context, status in (bytes(255), 0), (bytes(256), -1), (bytes(511), -1):
        signature, size = ours.room(ours.size), ctypes.byref(ctypes.c_size_t())
        for final in "final", "final_deterministic":
            assert ours.call(f"crypto_sign_init{kind}_ctx", state, *sized(context), *keys) == status
            ours.call(update, state, *sized(MESSAGE))
            assert ours.call(f"crypto_sign_{final}", state, signature, size) == status
            assert ours.holds(signature.raw, MESSAGE, context) == (status == 0)
            is_expected = status == 0 and final != "final"
            assert (signature.raw == expected, any(state)) == (is_expected, False)
        for init, *source in ("init", expected), ("init_from", reader, None):
            given = *source, ours.size, *sized(context), key
            assert ours.call(f"crypto_sign_verify_{init}{kind}_ctx", state, *given) == status
            ours.call(update, state, *sized(MESSAGE))
            assert ours.call("crypto_sign_verify_final", state) == status
    # A length that wrapped around would be 0, with the context as the start of the message.
    assert not ours.holds(ours.library.sign(bytes(256), ours.sk), b"", bytes(256))
    for form in "signature_ctx", "signature_deterministic", "ctx":
        assert ours.output(form, *sized(b"", bytes(256)), ours.sk) is None
    assert (
        ours.call("crypto_sign_compute_mu", ours.room(64), *sized(b"", bytes(256)), ours.pk) == -1
    )


def matrix_entry(rho, row, column):
    stream = hashlib.shake_128(rho + bytes([column, row])).digest(3 * 300)
    candidates = (get_bits(stream, 24 * i, 23) for i in range(300))
    return [x for x in candidates if x < Q][:256]


def ntt(poly):
    """By its definition: the values at the roots of X^256 + 1."""
    roots = (pow(1753, 2 * int(f"{i:08b}"[::-1], 2) + 1, Q) for i in range(256))
    return [reduce(lambda value, a, x=x: (value * x + a) % Q, poly[::-1]) for x in roots]


@pytest.mark.parametrize("scheme", SETS)
def test_the_words_of_a_prepared_key(workshop, scheme):
    """Users store them, so this changes only together with SCHEME_PREPARED_LAYOUT."""
    first, second = (Keyed(workshop.library(scheme, name=name)) for name in PROFILES)
    first.pk = second.pk = pk = first.pk[:32] + b"\xff" * 320 + first.pk[32 + 320 :]
    words = []
    for row in range(first.rows):
        words += [x for column in range(first.columns) for x in matrix_entry(pk[:32], row, column)]
        words += ntt([get_bits(pk, 256 + 10 * (256 * row + i), 10) for i in range(256)])
    words += struct.unpack("<24I", pk[:32] + hashlib.shake_256(pk).digest(64))
    assert first.prepared()[1:] == second.prepared()[1:] == [1, len(pk), first.size, *words]


@both_profiles
def test_a_prepared_key_must_have_the_secret_keys_rho_and_tr(workshop, name):
    ours = Keyed(workshop.library(SETS[0], name=name))
    prepared = ours.prepared()
    for at in range(128):
        sk = with_bits(ours.sk, 8 * at, 8, ours.sk[at] ^ 1 << at % 8)
        status = ours.call("crypto_sign_init_prepared", new_state(), sk, prepared)
        assert status == (0 if 32 <= at < 64 else -1)
    out_of_range = with_bits(ours.sk, 8 * 128, 3, 7)
    assert ours.call("crypto_sign_init_prepared", new_state(), out_of_range, prepared) == -1


@both_profiles
def test_the_calls_for_a_whole_message_link_nothing_for_prepared_keys(here, workshop, name):
    each, prefix = workshop.implementation(SETS[0], name), f"ml_dsa_44_{name}_crypto_sign"
    whole = "_keypair _ctx _signature _signature_ctx _signature_deterministic _signature_mu"
    whole += " _open _open_ctx _verify _verify_ctx _verify_mu _compute_mu"
    (here / "main.c").write_text("int main(void) {}")
    for calls, is_linked in (["", *whole.split()], False), (["_final", "_verify_final"], True):
        kept = (f"-Wl,--require-defined={prefix}{x}" for x in calls)
        program = here / "main.c", *each.sources, "-ffunction-sections"
        symbols = check("arm-none-eabi-nm", workshop.link(*flags_of(each), "-Os", *program, *kept))
        assert bool(re.search("prepare|longer_row|add_product", symbols)) == is_linked


@pytest.fixture(params=[(x, y) for x in SETS[:2] for y in PROFILES], ids=" ".join)
def signed(request, workshop):
    """With two hints in the first row, and with padding."""
    ours = Keyed(workshop.library(request.param[0], name=request.param[1]))
    while True:
        signature = ours.library.sign(MESSAGE, ours.sk)
        if signature[-ours.rows] >= 2 and signature[-1] < ours.omega:
            assert ours.verdict(signature) == 0
            return ours, bytearray(signature), ours.size - ours.rows - ours.omega


def test_a_wrong_length(signed):
    ours, signature, _ = signed
    for wrong in b"", signature[:-1], signature + b"\0":
        assert ours.verdict(bytes(wrong)) == WRONG_LENGTH


def test_hints_out_of_order(signed):
    ours, signature, at = signed
    signature[at], signature[at + 1] = signature[at + 1], signature[at]
    assert ours.verdict(bytes(signature)) == HINT_ORDER


def test_a_repeated_hint(signed):
    """It names the same places as the good signature."""
    ours, signature, at = signed
    signature[at + 1 : at + ours.omega] = signature[at : at + ours.omega - 1]
    signature[-ours.rows :] = bytes(count + 1 for count in signature[-ours.rows :])
    assert ours.verdict(bytes(signature)) == HINT_ORDER


def test_a_count_of_hints_that_falls(signed):
    ours, signature, _ = signed
    signature[-1] = signature[-2] - 1
    assert ours.verdict(bytes(signature)) == HINT_COUNT


@pytest.mark.parametrize(("excess", "verdict"), [(0, WRONG_COMMITMENT), (1, HINT_COUNT)])
def test_a_count_of_hints_above_omega(signed, excess, verdict):
    ours, signature, at = signed
    signature[at:] = bytes([*range(ours.omega), *[ours.omega + excess] * ours.rows])
    assert ours.verdict(bytes(signature)) == verdict


def test_padding_that_is_not_zero(signed):
    ours, signature, at = signed
    for place in range(at + signature[-1], at + ours.omega):
        assert ours.verdict(with_bits(signature, 8 * place, 8, 1)) == PADDING


def test_the_bound_of_z_is_exact_in_each_polynomial(signed):
    ours, signature, _ = signed
    numbers = ours.library.numbers
    gamma1, width = 2 ** numbers["MLDSA_LOG_GAMMA1"], numbers["MLDSA_LOG_GAMMA1"] + 1
    bound = gamma1 - numbers["MLDSA_WEIGHT"] * numbers["MLDSA_ETA"]
    for index in 0, *range(255, 256 * ours.columns, 256):
        for z in bound, -bound, bound - 1, 1 - bound:
            bit = 8 * numbers["MLDSA_COMMITMENT_BYTES"] + width * index
            verdict = ours.verdict(with_bits(signature, bit, width, gamma1 - z))
            assert verdict == (TOO_LARGE if abs(z) == bound else WRONG_COMMITMENT)


@pytest.mark.parametrize("sign", [1, -1])
def test_a_signature_that_is_right_but_for_z_at_the_bound(workshop, sign):
    hook = TESTS / "programs/mldsa_hooks.c", "-Wl,--wrap=ml_dsa_44_m4_is_below"
    careless, ours = (Keyed(workshop.library(SETS[0], *x, name="m4")) for x in (hook, ()))
    largest = ctypes.c_int32.in_dll(careless.library.handle, "largest_response")
    for below, verdict in (1, 0), (0, TOO_LARGE):
        largest.value = sign * (2**17 - 39 * 2 - below)
        while not (signature := careless.library.sign(MESSAGE, careless.sk)):
            pass
        assert ours.verdict(signature) == verdict


@both_structures
def test_a_secret_key_out_of_range(workshop, scheme):
    ours, random = Keyed(workshop.library(scheme, name="m4")), seeded()
    eta, count = ours.library.numbers["MLDSA_ETA"], 256 * (ours.rows + ours.columns)
    width = (2 * eta).bit_length()
    for index in *range(8), count - 1, *random.sample(range(count), 8):
        for value in range(2**width):
            sk, state = with_bits(ours.sk, 8 * 128 + width * index, width, value), ours.room(512)
            assert get_bits(sk, 8 * 128 + width * index, width) == value
            assert (ours.call("crypto_sign_init", state, sk) == 0) == (value <= 2 * eta)
    assert ours.output("signature", *sized(MESSAGE), sk) is None
    assert ours.output("signature_mu", bytes(64), bytes(32), sk) is None


@both_profiles
def test_signing_gives_up_at_its_limit_and_leaves_nothing(workshop, name):
    ours = Keyed(workshop.library(SETS[0], "-DMLDSA_MOST_ATTEMPTS=2", name=name))
    made = [ours.output("signature", *sized(MESSAGE), ours.sk) for _ in range(60)]
    assert 10 < made.count(None) < 55
    assert {ours.verdict(x) for x in made if x} == {0}


@both_structures
def test_rounding_and_hints_over_all_of_z_q(here, workshop, scheme):
    flags = flags_of(workshop.implementation(scheme, "ref"))
    check("cc", "-O2", *STRICT, *flags, TESTS / "programs/mldsa_rounding.c")
    check("./a.out")


@pytest.mark.parametrize(
    ("scheme", "name", "level"),
    [*product(SETS, ["m4"], ["-O2"]), *product(SETS[:1], ["m4stack"], ["-O2", "-Os"])],
)
def test_the_kernels_against_their_twins_at_their_bounds(workshop, scheme, name, level):
    flags, family = flags_of(workshop.implementation(scheme, name)), ROOT / "crypto_sign/ml-dsa"
    program = TESTS / "programs/mldsa_twins.c", family / "mldsa_ring.c", f"-DSEED={SEED}"
    assembly, twins = (
        workshop.lines(workshop.link(*flags, level, *program, *family.glob(kernels)))
        for kernels in ("m4/*.S", "ref/*.c")
    )
    assert assembly == twins
    assert [x for x in assembly if x and not x.isdigit()] == []
    assert len(set(assembly)) > 120
