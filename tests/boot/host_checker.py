"""The device's image checker, built for the host, and images for it."""

import copy
import ctypes
import struct
from unittest.mock import patch

from in_process import run
from support import QUICK_BOUNDS, STRICT, TESTS, Watched, check

from mupq.building import levels
from mupq.model.firmware_files import MCUBOOT_MAGIC
from mupq.signing import InvalidSignature, PrivateKey, armour, image_format, key_tables
from mupq.signing.image_format import HEAD, HEADER, McubootImage

GOOD, ABSENT, UNREADABLE, MALFORMED, UNSIGNED, UNKNOWN_KEY, FORGED = range(7)
OTHER_DIGEST, UNSTEADY, KEY_NOT_ALLOWED, KEY_REVOKED, OUTDATED = range(7, 12)
ACCEPTED = 0xA5A5A5A5
CHECKERS = {}
REPORT = struct.Struct("@5I2BHIINI0N")
COUNTER = image_format.SECURITY_COUNTER, (7).to_bytes(4, "little")


def built(key, body=b"firmware", before=(COUNTER,), after=(), signer=None, sha=256, flags=16):
    """The signed part of an image, with any protected TLVs."""

    def image(ours):
        tlvs = *before, (image_format.SIGNATURE, ours), *after
        tlvs += tuple(image_format.digest_tlvs(sha).items())
        area = b"".join(HEAD.pack(kind, len(value)) + value for kind, value in tlvs)
        size = HEAD.size + len(area)
        header = HEADER.pack(MCUBOOT_MAGIC, 9, 40, size, len(body), flags, 1, 2, 300, 70000)
        return header + bytes(8) + body + HEAD.pack(image_format.PROTECTED_MAGIC, size) + area

    named = (signer or key).public_key()
    name = image_format.signer_of(named)
    try:
        statement = McubootImage.parse(
            image(name + bytes(armour.size_of("signature", named.scheme)))
        ).statement()
    except ValueError:
        statement = b""
    return image(name + key.sign(statement))


class Checker:
    def __init__(self, folder, scheme):
        self.keys = [PrivateKey.generate(scheme) for _ in range(3)]
        with patch.object(levels, "shas_for", lambda _: [512, 384, 256]):  # for a quick set too
            run(f"export '{folder}' {scheme} --impl ref --verify-only --mcuboot '{QUICK_BOUNDS}'")
        export = folder / "crypto_sign" / scheme / "ref"
        (export / "keys.c").write_bytes(key_tables.plain([x.public_key() for x in self.keys[:2]]))
        self.hook, self.path = export / "sigm4_mcuboot_hook.c", folder / "checker.so"
        sources = *{*export.glob("*.c")} - {self.hook}, "-xc", TESTS / "programs/watched_reader.h"
        flags = "-O1", "-shared", "-fPIC", "-DWATCHED_RUNS=2", *STRICT
        check("cc", *flags, *sources, "-o", self.path)
        self.library = ctypes.CDLL(str(self.path))

    def for_one_digest(self, sha):
        """The checker is compiled again, and takes all else from the whole one."""
        one, path = copy.copy(self), self.path.with_name(f"checker-{sha}.so")
        sources = self.hook.with_name("sigm4_image.c"), self.path
        check(
            "cc",
            "-O1",
            "-shared",
            "-fPIC",
            *STRICT,
            f"-DSIGM4_IMAGE_SHA={sha}",
            *sources,
            "-o",
            path,
        )
        one.library = ctypes.CDLL(str(path))
        return one

    def through(self, reader, context, size):
        library, report = self.library, ctypes.create_string_buffer(b"\xff" * REPORT.size)
        status = library.sigm4_image_check(
            *(report, reader, context, ctypes.c_size_t(size)),
            *(library.sigm4_image_keys, ctypes.c_size_t.in_dll(library, "sigm4_image_key_count")),
        )
        *facts, verdict = REPORT.unpack_from(report)
        self.report = tuple(facts)
        assert (any(facts), verdict) == ((False, 0) if status else (True, ACCEPTED))
        return status

    def status(self, data, failing_call=2**40):
        watched = Watched.of(data, failing_call)
        status = self.through(self.library.watched_reader, ctypes.byref(watched), len(data))
        self.calls, runs = watched.calls, 2 if status in (GOOD, UNREADABLE) else 1
        assert watched.faults == 0 and watched.most_reads() <= runs
        assert status in (UNREADABLE, OTHER_DIGEST) or (status == GOOD) == self.holds_in_python(
            data
        )
        return status

    def holds_in_python(self, data):
        try:
            image, keys = McubootImage.parse(data), (x.public_key() for x in self.keys[:2])
            (key,) = (x for x in keys if (x.scheme, x.fingerprint) == image.signer())
            key.verify(image.signature(), image.statement())
        except (ValueError, InvalidSignature):
            return False
        return True


def checker_of(scheme, tmp_path_factory):
    if scheme not in CHECKERS:
        CHECKERS[scheme] = Checker(tmp_path_factory.mktemp("checker"), scheme)
    return CHECKERS[scheme]
