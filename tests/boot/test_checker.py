"""The device's image checker, built for the host, beside the one in Python."""

import ctypes
import struct
from pathlib import Path

import pytest
from support import QUICK_BOUNDS, SIGM4, STRICT, TESTS, Watched, check, seeded

from mupq.signing import InvalidSignature, PrivateKey, image_files, image_format
from mupq.signing.image_format import HEAD, HEADER, Image

GOOD, ABSENT, UNREADABLE, MALFORMED, UNSIGNED, UNKNOWN_KEY, FORGED = range(7)
REPORT = struct.Struct("@5I2BHIIN")
COUNTER = image_format.SECURITY_COUNTER, (7).to_bytes(4, "little")
pytestmark = pytest.mark.xdist_group("signing")


def built(key, body=b"firmware", before=(COUNTER,), after=(), signer=None):
    """The signed part of an image, with any protected TLVs."""

    def image(ours):
        tlvs = *before, (image_format.SIGNATURE, ours), *after
        area = b"".join(HEAD.pack(kind, len(value)) + value for kind, value in tlvs)
        size = HEAD.size + len(area)
        header = HEADER.pack(image_format.MAGIC, 9, 40, size, len(body), 16, 1, 2, 300, 70000)
        return header + bytes(8) + body + HEAD.pack(image_format.PROTECTED_MAGIC, size) + area

    named = (signer or key).public_key()
    try:
        statement = Image.parse(image(image_format.blank_tlv(named))).statement()
    except ValueError:
        statement = b""
    return image(image_format.signer_of(named) + key.sign(statement))


class Checker:
    def __init__(self, folder, scheme):
        self.keys = [PrivateKey.generate(scheme) for _ in range(3)]
        words = folder, scheme, "--impl", "ref", "--verify-only", "--image-checker", QUICK_BOUNDS
        export = Path(check(*SIGM4, "export", *words).strip())
        (export / "keys.c").write_bytes(
            image_files.key_table([x.public_key() for x in self.keys[:2]])
        )
        sources = *export.glob("*.c"), "-xc", TESTS / "programs/watched_reader.h"
        check("cc", "-O1", "-shared", "-fPIC", *STRICT, *sources, "-o", folder / "checker.so")
        self.library = ctypes.CDLL(str(folder / "checker.so"))

    def status(self, data, failing_call=2**40):
        library, report = self.library, ctypes.create_string_buffer(b"\xff" * REPORT.size)
        watched = Watched.of(data, failing_call)
        status = library.sigm4_image_check(
            *(report, library.watched_reader, ctypes.byref(watched), ctypes.c_size_t(len(data))),
            *(library.sigm4_image_keys, ctypes.c_size_t.in_dll(library, "sigm4_image_key_count")),
        )
        self.calls, self.report = watched.calls, REPORT.unpack_from(report)
        assert (watched.faults, watched.most_reads() <= 1, any(self.report)) == (
            0,
            True,
            not status,
        )
        assert status == UNREADABLE or (status == GOOD) == self.holds_in_python(data)
        return status

    def holds_in_python(self, data):
        try:
            image, keys = Image.parse(data), (x.public_key() for x in self.keys[:2])
            (key,) = (x for x in keys if (x.scheme, x.fingerprint) == image.signer())
            key.verify(image.signature(), image.statement())
        except (ValueError, InvalidSignature):
            return False
        return True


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
    return Checker(tmp_path_factory.mktemp("checker"), request.param)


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


def test_lengths_around_those_of_the_hashs_blocks(checker):
    random = seeded()
    for length in *range(340, 420), 0, 5000:
        assert checker.status(built(checker.keys[0], random.randbytes(length))) == GOOD


def test_no_bit_can_change_and_no_byte_be_missing(checker):
    random, image = seeded(), built(checker.keys[0], after=[(0xA0, b"mine")])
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
