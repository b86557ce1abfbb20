"""Every set against the designers' known answers, and the promises of the C interface."""

import ctypes
import hashlib
import mmap
import re

import pytest
from support import (
    HAS_AVX2,
    ONE_OF_EACH_FAMILY,
    SCHEMES,
    SIGM4,
    STRUCTURES,
    VARIANTS,
    all_schemes,
    check,
)

from mupq.running import nist
from mupq.running.known_answers import AnswerChecker, pinned_file

REQUESTS = nist.standard_requests()
# The first records with party 0 hidden, and with H ending exactly on a block boundary.
RARE_CASES = {
    "perk-128-fast-3": [2, 14],
    "perk-128-short-3": [14],
    "perk-128-short-5": [17],
    "perk-192-fast-3": [2],
    "perk-192-fast-5": [23],
    "perk-192-short-3": [11],
    "perk-192-short-5": [4],
    "perk-256-fast-5": [21],
    "perk-256-short-3": [2],
    # And QR-UOV's with a free column: the last one, or in record 75 another.
    "qruov-1-q127-l3": [87],
    "qruov-1-q31-l3": [31],
    "qruov-1-q31-l10": [27],
    "qruov-1-q7-l10": [75],
}
# Above level 1: each seed length and hash, and the largest tree.
LARGER = ["perk-192-fast-3", "perk-256-fast-5", "cross-rsdp-3-fast", "cross-rsdpg-5-small"]
ON_THE_BOARD = [*STRUCTURES, *ONE_OF_EACH_FAMILY, *LARGER, "ml-dsa-87"]
WITH_KEYS_FROM_THE_HOST = ["qruov-5-q127-l3", "qruov-5-q31-l3", "qruov-5-q7-l10"]
WITH_A_PUBLISHED_FILE = "cross-", "qruov-"  # whose designers give the digest of a whole one
ONE_OF_EACH_KIND = [*ONE_OF_EACH_FAMILY, "perk-128-short-5", "cross-rsdp-3-fast"]


def pinned_digests(implementation):
    return re.findall(r"^\w{64}$", pinned_file(implementation).read_text(), re.MULTILINE)


def assert_pinned(workshop, runner, scheme, name, counts):
    requests = [REQUESTS[count] for count in counts]
    implementation = workshop.implementation(scheme, name)
    answers = AnswerChecker(runner, workshop.catalog).check(implementation, requests)
    pinned = pinned_digests(implementation)
    assert [answer.digest() for answer in answers] == [pinned[count] for count in counts]


@pytest.mark.parametrize("scheme", all_schemes(ON_THE_BOARD, SCHEMES))
def test_the_first_record_on_the_virtual_board(workshop, scheme):
    assert_pinned(workshop, workshop.virtual, scheme, "m4", [0])


@pytest.mark.parametrize("scheme", all_schemes(ONE_OF_EACH_FAMILY, SCHEMES))
def test_more_records_on_the_host_under_sanitisers(workshop, scheme):
    name, counts = "m4", [*RARE_CASES.get(scheme, [1]), 99]
    if scheme.startswith(("qruov-3", "qruov-5")):  # where a portable key pair takes up to a minute
        name, counts = "avx2" if HAS_AVX2 else "m4", [99]
    assert_pinned(workshop, workshop.sanitized, scheme, name, counts)


@pytest.mark.parametrize("scheme", all_schemes(ONE_OF_EACH_FAMILY, ONE_OF_EACH_KIND))
def test_the_other_implementations_on_both_platforms(workshop, scheme):
    others = set(workshop.names(scheme)) - {"m4"}
    assert "ref" in others
    for name in others:
        assert_pinned(workshop, workshop.sanitized, scheme, name, RARE_CASES.get(scheme, [0])[:1])
        if "short" not in scheme and name != "avx2":
            assert_pinned(workshop, workshop.virtual, scheme, name, [1])


@pytest.mark.parametrize(
    ("scheme", "name"),
    [
        pytest.param("perk-128-fast-3-fy", "m4", marks=pytest.mark.long),
        ("perk-128-fast-5-fy", "m4ct"),
        ("perk-128-fast-3-qo", "m4stack"),
    ],
)
def test_the_variants(workshop, scheme, name):
    assert_pinned(workshop, workshop.virtual, scheme, name, [2])
    assert_pinned(workshop, workshop.sanitized, scheme, name, [0, 1])


@pytest.mark.long
@pytest.mark.parametrize("scheme", VARIANTS)
def test_every_variant(workshop, scheme):
    output = check(*SIGM4, "kat", scheme, "-p", "host", "--impl", "ref", cwd=workshop.folder)
    assert "ref SUCCESSFUL: the 10 records" in output
    assert_pinned(workshop, workshop.virtual, scheme, "m4", [0])


@pytest.mark.parametrize("scheme", all_schemes(ONE_OF_EACH_FAMILY, ONE_OF_EACH_KIND))
def test_the_c_interface_under_sanitisers(workshop, scheme):
    assert workshop.scheme_program(workshop.sanitized, scheme, "m4", "scheme_interface") == ["OK"]


@pytest.mark.parametrize("scheme", ONE_OF_EACH_FAMILY)
def test_the_c_interface_on_the_virtual_board(workshop, scheme):
    assert workshop.scheme_program(workshop.virtual, scheme, "m4", "scheme_interface") == ["OK"]


@pytest.mark.long
@pytest.mark.parametrize("scheme", SCHEMES)
def test_all_records_on_the_host(here, workshop, scheme):
    output = check(*SIGM4, "kat", scheme, "-p", "host", "-j1", "--write-rsp", "all.rsp")
    assert "ref SUCCESSFUL" in output
    m4, written = workshop.implementation(scheme, "m4"), (here / "all.rsp").read_bytes()
    _title, *records = re.split(rb"(?m)^(?=count = )", written)
    assert len(records) == nist.RECORDS
    assert [hashlib.sha256(record).hexdigest() for record in records] == pinned_digests(m4)
    if scheme.startswith(WITH_A_PUBLISHED_FILE):
        (published,) = re.findall(r"^# (\w{64,})$", pinned_file(m4).read_text(), re.MULTILINE)
        assert hashlib.new(f"sha{4 * len(published)}", written).hexdigest() == published


@pytest.mark.long
@pytest.mark.parametrize("scheme", ONE_OF_EACH_FAMILY)
def test_a_signature_does_not_hold_with_2_to_the_32_bytes_appended(workshop, scheme):
    library, message = workshop.library(scheme), b"short"
    pk, sk = library.keypair()
    signature = library.sign(message, sk)
    length = len(message) + 2**32
    with mmap.mmap(-1, length + len(signature), flags=mmap.MAP_PRIVATE) as memory:
        at_message, at_signature = (len(signature), 0) if "cross" not in scheme else (0, length)
        memory[at_message : at_message + len(message)] = message
        memory[at_signature : at_signature + len(signature)] = signature
        start = ctypes.addressof(ctypes.c_char.from_buffer(memory))
        whole, long_message = ctypes.c_void_p(start), ctypes.c_void_p(start + at_message)
        verify = "crypto_sign_verify", signature, len(signature), long_message
        assert library.call(*verify, len(message), pk) == 0
        assert library.call(*verify, length, pk) == -1
        opened = ctypes.byref(ctypes.c_size_t())
        assert library.call("crypto_sign_open", whole, opened, whole, len(memory), pk) == -1


@pytest.mark.long
@pytest.mark.parametrize("scheme", SCHEMES)
def test_many_records_on_the_virtual_board(workshop, scheme):
    counts = range(2 if "short" in scheme else 10)
    if scheme.startswith("qruov"):
        counts = [0] if scheme in WITH_KEYS_FROM_THE_HOST else [0, 1, *RARE_CASES.get(scheme, [])]
    assert_pinned(workshop, workshop.virtual, scheme, "m4", counts)


@pytest.mark.long
@pytest.mark.parametrize("scheme", [x for x in SCHEMES if not re.search("short|qruov-[35]", x)])
def test_the_other_firmware_on_the_virtual_board(here, scheme):
    arguments = scheme, "--impl", "m4", "-j1"
    assert "SUCCESSFUL" in check(*SIGM4, "test", *arguments)
    assert "SUCCESSFUL" in check(*SIGM4, "kat", *arguments, "--records", "1", "--pqm4-vectors")
