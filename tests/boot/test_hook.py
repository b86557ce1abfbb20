"""The exported hook for MCUboot, against the stand-ins for MCUboot's headers and for a port."""

import ctypes
import struct

import pytest
from host_checker import FORGED, GOOD, KEY_NOT_ALLOWED, KEY_REVOKED, OUTDATED, built, checker_of
from support import CORTEX_M4, STRICT, TESTS, call, check, seeded

from mupq.signing import image_format

STAND_INS = TESTS / "boot/stand-ins"
HOOKS, PRIMARY, COUNTER = (
    "MCUBOOT_IMAGE_ACCESS_HOOKS",
    "MCUBOOT_VALIDATE_PRIMARY_SLOT",
    "MCUBOOT_HW_ROLLBACK_PROT",
)
SAFE = f"{HOOKS} {PRIMARY} {COUNTER}"
UNCHECKED = f"{HOOKS} {COUNTER} SIGM4_ALLOW_UNCHECKED_PRIMARY_SLOT"
FAULTS = NO_ID, NO_AREA, NO_BYTES, NO_COUNTER = range(1, 5)
IS_PRIMARY = 5
pytestmark = pytest.mark.xdist_group("signing")


@pytest.fixture
def checker(tmp_path_factory):
    return checker_of("ml-dsa-44", tmp_path_factory)


def flags(checker, macros):
    folders = STAND_INS, checker.hook.parent
    return ["-std=c11", *STRICT, *(f"-I{x}" for x in folders), *(f"-D{x}" for x in macros.split())]


def device(checker, path, macros, *more):
    sources = checker.hook, STAND_INS / "port.c", *more, checker.path
    check("cc", "-shared", "-fPIC", "-Wl,-z,defs", *flags(checker, macros), *sources, "-o", path)
    library = ctypes.CDLL(str(path))

    def goes_on(data, size=None, start=0, stored=0, fault=0):
        numbers = len(data) if size is None else size, start, stored, fault
        return [False, True][range(2).index(library.verdict(data, *map(ctypes.c_uint32, numbers)))]

    return goes_on, library


def logged(library):
    return ctypes.string_at(library.logged).decode().removeprefix("sigm4: image 1 in slot 1 is ")


def with_counter(checker, value):
    return built(
        checker.keys[0], before=[(image_format.SECURITY_COUNTER, struct.pack("<I", value))]
    )


def test_only_a_signed_image_goes_on_to_mcuboots_own_check(checker, tmp_path):
    goes_on, library = device(checker, tmp_path / "hook.so", SAFE)
    first, second, stranger = checker.keys
    good = built(first)
    assert goes_on(good) and goes_on(built(second) + b"\xff" * 99)
    assert logged(library) == "signed by key 1"
    for cause, data in {
        "its key is unknown": built(stranger),
        "its signature is wrong": built(stranger, signer=first),
        "it has no post-quantum signature": good[:10] + bytes(2) + good[12:],
        "there is no image": b"\xff" * 99,
    }.items():
        assert (goes_on(data), logged(library)) == (False, f"refused: {cause}")
    assert not goes_on(good.replace(b"firmware", b"firmwarf"))
    assert not goes_on(good, size=len(good) - 1)
    assert not any(goes_on(good, fault=fault) for fault in FAULTS)
    regular = "read_image_header", "read_swap_state_primary_slot", "perform_update"
    others = dict.fromkeys([*regular, "img_install_stat"], 1)
    others |= dict.fromkeys(["copy_region_post", "serial_uploaded", "reset_request"], 0)
    assert {x: getattr(library, f"boot_{x}_hook")(0, None, None) for x in others} == others


def test_a_counter_below_the_stored_one_is_refused(checker, tmp_path):
    goes_on, _ = device(checker, tmp_path / "hook.so", SAFE)
    verdicts = {x: goes_on(with_counter(checker, x), stored=5) for x in (1, 4, 5, 6, 2**31)}
    assert verdicts == {1: False, 4: False, 5: True, 6: True, 2**31: True}
    assert not goes_on(with_counter(checker, 6), stored=2**31)
    unprotected = struct.pack("<4HI", 0x6907, 12, image_format.SECURITY_COUNTER, 4, 99)
    without = built(checker.keys[0], before=[]) + unprotected
    assert goes_on(without) and not goes_on(without, stored=1)


def test_an_update_behind_an_offset_and_downgrades_that_are_meant(checker, tmp_path):
    macros = f"{HOOKS} {PRIMARY} MCUBOOT_SWAP_USING_OFFSET SIGM4_ALLOW_DOWNGRADES"
    goes_on, _ = device(checker, tmp_path / "hook.so", macros)
    good, sector = with_counter(checker, 1), b"\xff" * 4096
    assert goes_on(good, stored=5) and goes_on(sector + good, start=4096)
    assert not goes_on(good.ljust(8192, b"\xff"), start=4096)
    assert not goes_on(sector + good, start=4096, size=4096 + len(good) - 1)
    assert not goes_on(sector + good, start=4096, size=4095)


def test_the_users_policy_decides_and_gets_each_verdict(checker, tmp_path):
    goes_on, library = device(checker, tmp_path / "hook.so", SAFE, STAND_INS / "policy.c")
    first, second, stranger = checker.keys

    def outcome(data, **settings):
        return goes_on(data, **settings), *(ctypes.c_int * 5).in_dll(library, "reported")

    assert outcome(built(second)) == (True, 1, 1, GOOD, 1, 7)
    assert outcome(built(first)) == (False, 1, 1, KEY_NOT_ALLOWED, 0, 7)
    assert outcome(built(second), stored=8) == (False, 1, 1, OUTDATED, 1, 7)
    assert outcome(built(stranger, signer=second)) == (False, 1, 1, FORGED, 0, 0)
    ctypes.c_int.in_dll(library, "fuse").value = 1
    assert outcome(built(second)) == (False, 1, 1, KEY_REVOKED, 1, 7)


def test_an_encrypted_update_is_checked_as_its_plain_firmware(checker, tmp_path):
    macros = f"{SAFE} MCUBOOT_ENC_IMAGES MCUBOOT_SWAP_USING_OFFSET"
    (goes_on, library), random = device(checker, tmp_path / "hook.so", macros), seeded()
    key = random.randbytes(16)
    area = struct.pack("<4H", 0x6907, 25, 0x32, 17) + key + b"\0"
    for length in 1, 472, 475, 2000:  # behind a header of 40 bytes, so reads start within blocks
        plain = built(checker.keys[0], body := random.randbytes(length), flags=4, sha=512)
        cipher = bytes(x ^ (key[at % 16] + at // 16) % 256 for at, x in enumerate(body))
        update = plain[:40] + cipher + plain[40 + length :]
        assert goes_on(update + area) and goes_on(bytes(64) + update + area, start=64)
        assert goes_on(plain + area, fault=IS_PRIMARY) and not goes_on(plain + area)
        assert not goes_on(update + area, fault=IS_PRIMARY)
    assert not goes_on(update + area.replace(key, bytes(16)))
    for damaged in b"", area[:-1] + b"\1", area.replace(b"\x32\0\x11", b"\x32\0\x10"):
        assert not goes_on(update + damaged)
        assert logged(library) == "refused: it cannot be read or decrypted"
    assert goes_on(built(checker.keys[0]))


def test_it_compiles_only_where_it_can_keep_its_promises(checker):
    in_software = "MCUBOOT_DOWNGRADE_PREVENTION MCUBOOT_DOWNGRADE_PREVENTION_SECURITY_COUNTER"
    recoveries = "MCUBOOT_SERIAL", "MCUBOOT_USB_DFU", "CONFIG_MCUBOOT_SERIAL"
    recoveries += "CONFIG_BOOT_USB_DFU_WAIT", "CONFIG_BOOT_USB_DFU_GPIO"
    unhooked = "SINGLE_APPLICATION_SLOT", "FIRMWARE_LOADER", "SINGLE_APPLICATION_SLOT_RAM_LOAD"
    changed = "RAM_LOAD", "DECOMPRESS_IMAGES"
    errors = {
        SAFE: None,
        f"{SAFE} MCUBOOT_SERIAL": None,
        f"{HOOKS} {COUNTER} MCUBOOT_DIRECT_XIP MCUBOOT_SERIAL": None,
        f"{HOOKS} {PRIMARY} SIGM4_ALLOW_DOWNGRADES": None,
        UNCHECKED: None,
        f"{SAFE} MCUBOOT_ENC_IMAGES": None,
        f"{UNCHECKED} MCUBOOT_SERIAL SIGM4_ALLOW_UNCHECKED_RECOVERY": None,
        f"{PRIMARY} {COUNTER}": f"define {HOOKS}",
        f"{HOOKS} {PRIMARY}": f"define {COUNTER}, or SIGM4_ALLOW_DOWNGRADES",
        f"{HOOKS} {PRIMARY} {in_software}": "SIGM4_ALLOW_DOWNGRADES",
        f"{HOOKS} MCUBOOT_DIRECT_XIP": "SIGM4_ALLOW_DOWNGRADES",
        f"{HOOKS} {COUNTER}": f"define {PRIMARY}, or SIGM4_ALLOW_UNCHECKED_PRIMARY_SLOT",
        **{f"{UNCHECKED} {x}": "SIGM4_ALLOW_UNCHECKED_RECOVERY" for x in recoveries},
        **{f"{SAFE} MCUBOOT_{x}": "without calling the hook" for x in unhooked},
        **{f"{SAFE} MCUBOOT_{x}": "as it lies in its slot" for x in changed},
    }
    for macros, error in errors.items():
        words = *CORTEX_M4, *flags(checker, macros), "-fsyntax-only", checker.hook
        done = call("arm-none-eabi-gcc", *words)
        assert done.returncode == done.stderr.count("error:") == bool(error), macros + done.stderr
        assert not error or error in done.stderr
    words = *flags(checker, f"{SAFE} MCUBOOT_ENC_IMAGES BEFORE_2_3"), "-E", checker.hook
    assert "needs MCUboot 2.3" in call("cc", *words).stderr
