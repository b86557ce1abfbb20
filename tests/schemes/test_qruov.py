"""QR-UOV where known answers do not reach: rules Q1 to Q5, lost rank, and streams full of holes."""

import ctypes
import hashlib
import re
from functools import cache
from pathlib import Path

import pytest
from support import (
    HAS_AVX2,
    SCHEMES,
    SIGM4,
    TESTS,
    all_schemes,
    check,
    flags_of,
    get_bits,
    impl_options,
    needs_avx2,
    refused,
    seeded,
    sigm4,
    with_bits,
)

from mupq.reporting.figures import read_figures
from mupq.running import nist
from mupq.running.known_answers import AnswerChecker

MESSAGE = b"a message"
ACCEPTED, Q1, Q2, Q3, Q4, Q5 = range(6)
MOST_FREE = {127: 2, 31: 3, 7: 4}
ONE_FOR_EACH_Q = ["qruov-1-q127-l3", "qruov-1-q31-l10", "qruov-1-q7-l10"]
SETS = [x for x in SCHEMES if x.startswith("qruov")]
IN_FLASH = ["qruov-1-q127-l3", "qruov-1-q31-l3"]  # whose prepared keys fit the board's


def prepared(library, pk):
    """The bytes of a prepared key, or None if the key is refused."""
    v, m, degree = (library.numbers[f"QRUOV_{x}"] for x in ("VINEGARS", "OILS", "DEGREE"))
    digits = (v + m) * ((v + m) // degree + 1) // 2
    key = ctypes.create_string_buffer(b"\xff" * (32 + m * (digits + -digits % 16) + 1))
    failed = library.call("crypto_sign_prepare", key, pk)
    assert key.raw[-2] == 0xFF
    return None if failed else key.raw[:-2]


class Signed:
    def __init__(self, workshop, scheme):
        sample = f"{scheme.replace('-', '_')}_ref_sample"
        wraps = f"-Wl,--wrap={sample},--wrap=sigm4_sponge_squeeze,--wrap=sigm4_sponge_read_lanes"
        self.library = workshop.library(scheme, TESTS / "programs/qruov_hooks.c", wraps, "-O3")
        self.numbers = {k.removeprefix("QRUOV_"): v for k, v in self.library.numbers.items()}
        self.q, self.degree, self.v, self.m, self.salt = (
            self.numbers[x] for x in ("Q", "DEGREE", "VINEGARS", "OILS", "SALT_BYTES")
        )
        self.bits = self.q.bit_length()
        self.pk, self.sk = self.library.keypair()
        self.signature = self.library.sign(MESSAGE, self.sk)
        self.prepared = prepared(self.library, self.pk)

    def hook(self, name):
        return ctypes.c_int.in_dll(self.library.handle, name)

    def verdict(self, signature=None, pk=None, message=MESSAGE):
        """With the usual key, it must be the same whether or not that is prepared."""
        signature = signature or self.signature
        verdict = self.library.verdict(signature, message, pk or self.pk)
        assert pk or self.prepared_verdict(signature, self.prepared, message) == verdict
        return verdict

    def prepared_verdict(self, signature, key, message=MESSAGE):
        state, call = (ctypes.c_uint64 * 64)(), self.library.call
        if call("crypto_sign_verify_init_prepared", state, signature, len(signature), key):
            return Q1
        call("crypto_sign_update", state, message, len(message))
        return call("end_verifying_prepared", state)

    def with_digits(self, change):
        signature = self.signature
        for at in range(8 * self.salt, 8 * self.salt + self.bits * (self.v + self.m), self.bits):
            signature = with_bits(
                signature, at, self.bits, change(get_bits(signature, at, self.bits))
            )
        return signature


@pytest.fixture(scope="module")
def signed(workshop):
    return cache(lambda scheme: Signed(workshop, scheme))


@pytest.fixture(params=[pytest.param(x, marks=pytest.mark.xdist_group(x)) for x in ONE_FOR_EACH_Q])
def case(request, signed):
    return signed(request.param)


def test_q1_the_length(case):
    assert case.verdict() == ACCEPTED
    assert case.verdict(case.signature[:-1]) == case.verdict(case.signature + b"\0") == Q1


def test_q2_a_zero_written_as_q_and_every_padding_bit(case):
    start, end = 8 * case.salt, 8 * case.salt + case.bits * (case.v + case.m)
    assert case.verdict(case.with_digits(lambda digit: digit or case.q)) == Q2
    for at in start, start + 3 * case.bits, end - case.bits:
        assert case.verdict(with_bits(case.signature, at, case.bits, case.q)) == Q2
    for bit in range(end, 8 * len(case.signature)):
        assert case.verdict(with_bits(case.signature, bit, 1, 1)) == Q2


def test_q3_a_negated_signature(case):
    negated = case.with_digits(lambda digit: -digit % case.q)
    assert case.verdict(negated) == Q3
    assert not case.library.accepts(negated, MESSAGE, case.pk, negated + MESSAGE)
    zeros, last = case.with_digits(lambda _: 0), 8 * case.salt + case.bits * (case.v + case.m - 1)
    for digit, rule in (0, Q5), (case.q // 2, Q5), (case.q // 2 + 1, Q3):
        assert case.verdict(with_bits(zeros, last, case.bits, digit)) == rule


def test_q4_the_public_key(case):
    end = 128 + case.bits * case.m * case.m * (case.m // case.degree + 1) // 2
    keys = [with_bits(case.pk, at, case.bits, case.q) for at in (128, end - case.bits)]
    for pk in keys + [with_bits(case.pk, bit, 1, 1) for bit in range(end, 8 * len(case.pk))]:
        assert case.verdict(pk=pk) == Q4
        assert prepared(case.library, pk) is None


def test_q5_every_equation_counts(case):
    assert case.verdict(message=b"another") == Q5
    assert case.verdict(with_bits(case.signature, 0, 8, case.signature[0] ^ 1)) == Q5
    digits = case.m * (case.m // case.degree + 1) // 2
    for equation in 0, case.m - 1:
        places = (128 + case.bits * (equation * digits + i) for i in range(digits))
        keys = (
            with_bits(case.pk, at, case.bits, not get_bits(case.pk, at, case.bits)) for at in places
        )
        assert Q5 in (case.verdict(pk=pk) for pk in keys)  # a digit's weight may be zero


def test_q5_every_equation_of_a_prepared_key_counts(case):
    size = (len(case.prepared) - 32) // case.m
    for equation in 0, 1, 2, 3, case.m - 1:
        places = range(32 + equation * size, 32 + (equation + 1) * size, 97)
        keys = (with_bits(case.prepared, 8 * at, 8, not case.prepared[at]) for at in places)
        assert Q5 in (case.prepared_verdict(case.signature, key) for key in keys)


def sample(stream, count, q):
    symbols = [byte & q for byte in stream]
    spares = (symbol for symbol in symbols[count:] if symbol != q)
    return [next(spares, 0) if symbol == q else symbol for symbol in symbols[:count]]


def test_holes_take_spares_in_order_and_then_zeros(case):
    sponge, digits = (ctypes.c_uint64 * 26)(), (ctypes.c_uint8 * 900)()
    for budget in 900, 901, 905, 1200:
        case.library.call("open_stream", sponge, MESSAGE, len(MESSAGE), None, 0)
        case.library.call("sample", digits, 900, budget, sponge)
        assert list(digits) == sample(hashlib.shake_256(MESSAGE).digest(budget), 900, case.q)


def test_a_prepared_key_is_the_seed_and_the_matrices(case):
    """Keys are kept in firmware, so other words than these need another SCHEME_PREPARED_LAYOUT."""
    size, seed = (len(case.prepared) - 32) // case.m, case.pk[:16]
    in_a, in_c = (x * (x // case.degree + 1) // 2 for x in (case.v, case.m))
    counts = {"BUDGET_A": in_a, "BUDGET_B": case.v * case.m // case.degree}
    assert (case.prepared[4], case.prepared[16:32]) == (1, seed)
    for i in 0, case.m - 1:
        digits = []
        for label, (budget, count) in enumerate(counts.items(), 2 * i):
            stream = hashlib.shake_128(seed + label.to_bytes(2)).digest(case.numbers[budget])
            digits += sample(stream, count, case.q)
        packed = get_bits(case.pk, 128 + case.bits * i * in_c, case.bits * in_c)
        digits += [packed >> case.bits * k & case.q for k in range(in_c)]
        assert case.prepared[32 + i * size :][:size] == bytes(digits).ljust(size, b"\0")


def test_the_largest_digits_overflow_nothing_with_a_prepared_key(case):
    m, q, degree = case.m, case.q, case.degree
    s = bytes([q // 2] + [q - 1] * (case.v + m - 1))
    size, values = (len(case.prepared) - 32) // m, (ctypes.c_uint32 * m)()
    elements = (case.v + m) // degree * ((case.v + m) // degree + 1) // 2
    weights, state, done = ctypes.create_string_buffer(size), (ctypes.c_uint64 * 32)(), 0
    in_a, in_b = case.v // degree * (case.v // degree + 1) // 2, case.v * m // degree**2
    for part, count in enumerate((in_a, in_b, elements - in_a - in_b)):
        case.library.call("begin_monomials", state, s, part)
        case.library.call("next_monomials", ctypes.byref(weights, done), count, state)
        done += count * degree
    case.library.call("evaluate_prepared", values, s, bytes([q - 1]) * (16 + m * size))
    assert list(values) == [sum(weights.raw) * (q - 1) % q] * m


@pytest.mark.long
@needs_avx2
def test_avx2_prepares_the_same_words(workshop, signed):
    case = signed(ONE_FOR_EACH_Q[0])
    assert prepared(workshop.library(ONE_FOR_EACH_Q[0], name="avx2"), case.pk) == case.prepared


def test_public_streams_that_run_out_of_spares(signed):
    case = signed(ONE_FOR_EACH_Q[0])
    count = case.v * (case.v // case.degree + 1) // 2
    stream = hashlib.shake_128(case.pk[:16] + bytes(2)).digest(case.numbers["BUDGET_A"])
    digits = (ctypes.c_uint8 * count)()
    case.hook("extra_holes").value = 1
    case.library.handle.read_a(digits, case.pk)
    pk, sk = case.library.keypair()
    signature, key = case.library.sign(MESSAGE, sk), prepared(case.library, pk)
    verdict = case.verdict(signature, pk)
    holed = prepared(case.library, case.pk)
    case.hook("extra_holes").value = 0
    expected = sample([255 if byte % 16 == 5 else byte for byte in stream], count, case.q)
    assert expected.count(0) > count / 25
    assert [digit % case.q for digit in digits] == expected
    assert verdict == case.prepared_verdict(signature, key) == ACCEPTED
    assert list(holed[32 : 32 + count]) == expected


def test_systems_of_every_rank_that_is_allowed_and_one_less(case):
    random, m, q = seeded(), case.m, case.q

    def dot(a, b):
        return sum(x * y for x, y in zip(a, b, strict=False)) % q

    for loss in range(MOST_FREE[q] + 2):
        free = sorted(random.sample([0, 1, 2, 3, 17, m - 2, m - 1], loss))
        order, columns = random.sample(range(m), m), []
        for c in range(m):  # a column that is not free brings in a row of its own
            weights = [random.randrange(q) * random.randrange(2) for _ in columns]
            column = [dot(weights, row) for row in zip(*columns, strict=True)] or [0] * m
            column[order[c]] += 0 if c in free else random.randrange(1, q)
            columns.append([digit % q for digit in column])
        rows, wanted = list(zip(*columns, strict=True)), random.choices(range(q), k=m)
        right, free_values = [dot(row, wanted) for row in rows], [wanted[c] for c in free[::-1]]
        found = (ctypes.c_uint8 * m)()
        given = found, b"".join(map(bytes, rows))
        outcome = case.library.handle.solve(*given, bytes(right), bytes(free_values + [0] * 4))
        if loss > MOST_FREE[q]:
            assert outcome == 0
            continue
        assert (outcome, list(found)) == (2, wanted)
        for c in free:  # whose row is all zeros
            unmet = [x + (i == order[c]) for i, x in enumerate(right)]
            assert case.library.handle.solve(*given, bytes(unmet), bytes(4)) == 1


def test_too_low_a_rank_fails_the_call_and_writes_nothing(signed):
    case = signed(ONE_FOR_EACH_Q[0])
    sm, length = ctypes.create_string_buffer(MESSAGE * 99), ctypes.c_size_t(1)
    case.hook("zero_vinegar").value = 1
    status = case.library.call("crypto_sign", sm, ctypes.byref(length), sm, 9, case.sk)
    case.hook("zero_vinegar").value = 0
    assert (status, length.value, sm.value) == (-1, 0, MESSAGE * 99)


def test_two_free_columns_take_their_values_in_the_right_order(workshop):
    request = nist.Record(0, bytes.fromhex("1149").ljust(48, b"\0"), b"abc")
    ref = workshop.implementation("qruov-1-q7-l10", "ref")
    (answer,) = AnswerChecker(workshop.host, workshop.catalog).answers(
        workshop.host, ref, [request]
    )
    assert answer.digest() == "b99562ccbdee9187f97e5326d624a9873e854385b29ab96101b0f10e7bd70f55"


@pytest.mark.parametrize("scheme", ONE_FOR_EACH_Q)
def test_the_kernels_equal_their_twins_and_take_one_time(workshop, scheme):
    m4 = workshop.implementation(scheme, "m4")
    sources = [source for source in m4.sources if source.endswith((".S", "_field.c"))]
    includes = [f"-I{folder}" for folder in m4.includes]
    lines = workshop.lines(workshop.link(TESTS / "programs/qruov_twins.c", *sources, *includes))
    assert len(lines) >= 4 * 9 * 4
    assert lines == lines[: len(lines) // 4] * 4


@pytest.mark.parametrize("scheme", all_schemes(ONE_FOR_EACH_Q[:1], SETS))
def test_known_answers_with_a_prepared_key_on_the_host(here, scheme):
    names = ["ref", "avx2"] if HAS_AVX2 else ["ref"]
    words = scheme, *impl_options(names), "--prepared", "-p", "host", "--records", "2", "-j1"
    assert check(*SIGM4, "kat", *words).count("SUCCESSFUL") == len(names)


@pytest.mark.parametrize("scheme", all_schemes(ONE_FOR_EACH_Q[:1], IN_FLASH))
def test_the_known_answer_with_a_prepared_key_in_flash(here, scheme):
    assert "SUCCESSFUL" in check(*SIGM4, "kat", scheme, "--impl", "m4", "--prepared", "-j1")


@pytest.mark.long
@pytest.mark.parametrize("scheme", [x for x in SETS if x.startswith("qruov-1")])
def test_a_key_that_is_prepared_on_the_board(here, scheme):
    words = scheme, "--impl", "m4", "--prepared", "-j1"
    assert "SUCCESSFUL" in check(*SIGM4, "kat", *words, "--ram", "8192", "--records", "1")
    check(*SIGM4, "ct", *words)


@pytest.mark.long
def test_a_prepared_key_has_the_same_words_on_a_big_endian_host(workshop, tmp_path):
    ref = workshop.implementation(ONE_FOR_EACH_Q[0], "ref")
    sources = TESTS / "programs/qruov_words.c", *ref.host_sources, *ref.host_hashing
    outputs = []
    for compiler, runner in ("cc", []), ("s390x-linux-gnu-gcc", ["qemu-s390x"]):
        words = "-O1", "-static", "-DSEED=1", *flags_of(ref), *sources, "-o", tmp_path / compiler
        check(compiler, *words, TESTS / "programs/seeded_random.c", cwd=workshop.tree.path)
        outputs.append(check(*runner, tmp_path / compiler))
    assert outputs[0] == outputs[1]


@pytest.mark.long
@needs_avx2
def test_threads_change_no_byte(here):
    words = "qruov-1-q127-l3", "--impl", "avx2", "-p", "host", "--records", "20", "-j1"
    assert "SUCCESSFUL" in check(*SIGM4, "kat", *words, "--threads", "5")
    refused(sigm4("kat", *words[:3]), 2, "for the host alone")
    refused(sigm4("kat", words[0], "--threads", "2"), 2, "needs -p host")


def test_a_set_that_cannot_make_keys_on_the_board_is_given_them(here):
    words = "qruov-5-q127-l3", "--impl", "m4"
    assert "n/a" in check(*SIGM4, "bench", *words, "--nohashing", "--nostack", "--nosize")
    Path("table.csv").write_text(check(*SIGM4, "tables", "csv"))
    figures = read_figures(Path("table.csv"))
    assert set(figures) == set(read_figures(here))
    assert [str(figure.measure) for figure in figures] == ["sign cycles", "verify cycles"]
    assert figures[0].setting.placement.endswith("the public key in flash")
    assert "SUCCESSFUL: signing and verification only" in check(*SIGM4, "kat", *words)
    done = sigm4("kat", *words, "--record", "1")
    assert (done.returncode, "given the keys of record 0" in done.stdout) == (1, True)


def test_the_list_says_what_each_set_does_on_the_board(here):
    lines = check(*SIGM4, "list", "qruov-*", "--impl", "m4").splitlines()[2:]
    fits = {line.split()[0]: re.split(r"\s\s+", line)[-1] for line in lines}
    assert sum(fit.startswith("yes") for fit in fits.values()) == 12
    assert fits["qruov-5-q7-l10"] == "only verifies"
    assert fits["qruov-5-q31-l3"] == fits["qruov-5-q127-l3"] != "yes"
