"""QR-UOV where known answers do not reach: rules Q1 to Q5, lost rank, and streams full of holes."""

import ctypes
import hashlib
import re
from functools import cache
from pathlib import Path

import pytest
from support import (
    SIGM4,
    TESTS,
    check,
    get_bits,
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

    def hook(self, name):
        return ctypes.c_int.in_dll(self.library.handle, name)

    def verdict(self, signature=None, pk=None, message=MESSAGE):
        signature, pk = signature or self.signature, pk or self.pk
        return self.library.verdict(signature, message, pk)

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
    for at in 128, end - case.bits:
        assert case.verdict(pk=with_bits(case.pk, at, case.bits, case.q)) == Q4
    for bit in range(end, 8 * len(case.pk)):
        assert case.verdict(pk=with_bits(case.pk, bit, 1, 1)) == Q4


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


def test_public_streams_that_run_out_of_spares(signed):
    case = signed(ONE_FOR_EACH_Q[0])
    count = case.v * (case.v // case.degree + 1) // 2
    stream = hashlib.shake_128(case.pk[:16] + bytes(2)).digest(case.numbers["BUDGET_A"])
    digits = (ctypes.c_uint8 * count)()
    case.hook("extra_holes").value = 1
    case.library.handle.read_a(digits, case.pk)
    pk, sk = case.library.keypair()
    verdict = case.verdict(case.library.sign(MESSAGE, sk), pk)
    case.hook("extra_holes").value = 0
    expected = sample([255 if byte % 16 == 5 else byte for byte in stream], count, case.q)
    assert expected.count(0) > count / 25
    assert [digit % case.q for digit in digits] == expected
    assert verdict == ACCEPTED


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
