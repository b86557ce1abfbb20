"""The device's image checker beside the one in Python."""

import ctypes
import struct

import pytest
from host_checker import (
    ABSENT,
    COUNTER,
    FORGED,
    GOOD,
    MALFORMED,
    OTHER_DIGEST,
    UNKNOWN_KEY,
    UNREADABLE,
    UNSIGNED,
    UNSTEADY,
    built,
    checker_of,
)
from support import seeded

from mupq.signing import PrivateKey, image_format

each_digest = pytest.mark.parametrize("sha", [256, 384, 512])
pytestmark = pytest.mark.xdist_group("signing")


@pytest.fixture(
    scope="module",
    params=[
        "ml-dsa-44",
        *(
            pytest.param(x, marks=pytest.mark.long)
            for x in ("perk-128-fast-3", "cross-rsdpg-1-small", "qruov-1-q127-l3")
        ),
    ],
)
def checker(request, tmp_path_factory):
    return checker_of(request.param, tmp_path_factory)


def test_each_trusted_key_and_what_is_reported(checker):
    first, second, stranger = checker.keys
    for number, key in enumerate([first, second]):
        image = built(key, after=[(0xA0, b"mine")])
        assert checker.status(image + b"\xff" * 100) == GOOD
        assert checker.report == (9, 16, 40, 8, len(image), 1, 2, 300, 70000, 7, number)
    assert checker.status(built(stranger)) == UNKNOWN_KEY
    assert checker.status(built(stranger, signer=first)) == FORGED
    assert checker.status(built(second, signer=first)) == FORGED
    assert checker.status(built(PrivateKey.generate("cross-rsdpg-1-small"))) == UNKNOWN_KEY
    assert (checker.status(built(first, before=[])), checker.report[-2]) == (GOOD, 0)


@each_digest
def test_lengths_around_those_of_the_hashs_blocks(checker, sha):
    random = seeded()
    for length in *range(292, 420), 0, 5000:
        assert checker.status(built(checker.keys[0], random.randbytes(length), sha=sha)) == GOOD


@each_digest
def test_a_checker_for_one_digest(checker, sha):
    one = checker.for_one_digest(sha)
    statuses = {x: one.status(built(checker.keys[0], sha=x)) for x in (256, 384, 512)}
    assert statuses == dict.fromkeys(statuses, OTHER_DIGEST) | {sha: GOOD}


def test_only_the_last_tlv_names_a_digest_and_none_can_pass_for_another(checker):
    key, named = checker.keys[0], list(image_format.digest_tlvs(512).items())
    assert checker.status(built(key, before=named)) == GOOD
    for value in b"", b"\1", struct.pack("<I", 256), struct.pack("<I", 513):
        assert checker.status(built(key, after=[(image_format.DIGEST, value)])) == GOOD
    assert checker.status(built(key, sha=512)[:-4] + struct.pack("<I", 384)) == FORGED


@pytest.mark.parametrize("sha", [256, 512])
def test_no_bit_can_change_and_no_byte_be_missing(checker, sha):
    random, image = seeded(), built(checker.keys[0], after=[(0xA0, b"mine")], sha=sha)
    start = image.index(image_format.signer_of(checker.keys[0].public_key())) + 48
    places = [*range(start), *random.sample(range(start, len(image)), 40), *range(len(image))[-9:]]
    statuses = set()
    for at in places:
        assert checker.status(image[:at]) in (ABSENT, MALFORMED)
        for bit in range(8) if at < 64 else [random.randrange(8)]:
            statuses.add(
                checker.status(image[:at] + bytes([image[at] ^ 1 << bit]) + image[at + 1 :])
            )
    assert statuses == {ABSENT, MALFORMED, UNSIGNED, UNKNOWN_KEY, FORGED}


def test_hostile_lengths_and_repeated_fields(checker):
    key = checker.keys[0]
    for extra in COUNTER, (COUNTER[0], bytes(5)), (image_format.SIGNATURE, bytes(100)):
        assert checker.status(built(key, after=[extra])) == MALFORMED
    assert checker.status(built(key, before=[(image_format.SIGNATURE, bytes(47))])) == MALFORMED
    image = built(key)
    for sizes in (31, 0, 0), (40, 4, 2**32 - 40), (40, 65535, 2**32 - 1), (65535, 4, 0), (40, 3, 8):
        assert checker.status(image[:8] + struct.pack("<HHI", *sizes) + image[16:]) == MALFORMED
    assert checker.status(image[:10] + bytes(2) + image[12:]) == UNSIGNED


def test_a_reader_that_fails_at_each_call_in_turn(checker):
    image = built(checker.keys[0], bytes(2000))
    assert checker.status(image) == GOOD
    for call in range(checker.calls):
        assert (checker.status(image, call), checker.calls) == (UNREADABLE, call + 1)


def test_each_run_must_hold_by_itself_and_both_must_agree(checker):
    key, spare, _ = checker.keys
    good, older = built(key), built(key, before=[(COUNTER[0], bytes(4))])
    forged = good.replace(b"firmware", b"firmwarf")

    def status(*in_turn):
        waiting, shown = list(in_turn), []

        @ctypes.CFUNCTYPE(ctypes.c_int, *[ctypes.c_size_t] * 4)
        def reader(_, offset, out, length):
            if offset == 0:
                shown.append(waiting.pop(0))
            return not ctypes.memmove(out, shown[-1][offset : offset + length], length)

        return checker.through(reader, None, len(good))

    assert (status(good, good), status(good, forged), status(forged, good)) == (
        GOOD,
        FORGED,
        FORGED,
    )
    assert {status(good, older), status(older, good), status(good, built(spare))} == {UNSTEADY}
