"""The reader of firmware files, beside objcopy."""

import tracemalloc
from pathlib import Path

import pytest
from bincopy import pack_ihex, pack_srec
from support import VIRTUAL, check, seeded

from mupq.base.errors import UsageError
from mupq.model.firmware_files import MCUBOOT_MAGIC, Form, as_records, read_firmware
from mupq.model.images import read_image

START, FIRMWARE = 0x0800FFC0, bytes(range(200))  # which crosses a boundary of 64 KiB
END = ":00000001FF"


def saved(data, name="app"):
    Path(name).write_bytes(data.encode() if isinstance(data, str) else data)
    return Path(name)


def refusal(data, name="app"):
    with pytest.raises(UsageError) as raised:
        read_firmware(saved(data, name))
    return str(raised.value)


def objcopy(source, *words):
    check("arm-none-eabi-objcopy", *words, saved(source, "source"), "made")
    return Path("made").read_bytes()


@pytest.fixture(params=[("ihex", Form.HEX), ("srec", Form.SREC)], ids=lambda x: x[0])
def records(request, here):
    name, form = request.param
    text = objcopy(FIRMWARE, "-Ibinary", f"-O{name}", f"--change-addresses={START}").decode()
    return name, form, text.replace("\r", "")


def test_records_under_any_name_and_as_people_save_them(records):
    ending, form, text = records
    lines = text.splitlines()
    for name in "app", "app.txt", f"APP.{ending.upper()}":
        for data in (
            text,
            text.rstrip().lower(),
            text.replace("\n", "\r"),
            ("\n" + text.replace("\n", " \r\n\r\n\t")).encode("utf-8-sig"),
            text.encode("utf-16"),
            "\n".join([lines[0], lines[2], lines[1], *lines[3:]]),
        ):
            firmware = read_firmware(saved(data, name))
            assert (firmware.form, firmware.pieces) == (form, [(START, FIRMWARE)])
    assert objcopy(as_records(firmware.pieces, form), f"-I{ending}", "-Obinary") == FIRMWARE


def test_damaged_records_are_never_a_binary_or_other_firmware(records):
    random, (_, form, text) = seeded(), records
    lines = text.splitlines(keepends=True)
    for count in range(1, len(lines)):
        assert "truncated" in refusal("".join(lines[:count]))
    assert f"goes on after its end record, in line {len(lines) + 1}" in refusal(text * 2)
    assert f"{form}, but is damaged: line 1 " in refusal(b"; \xa9 us\n" + text.encode())
    assert "two records for the address" in refusal("".join(lines[:3] + lines[2:]))
    for at in range(len(text)):
        byte = random.choice([b"\0", b"\x80", b"\xff", b"x"])
        assert "damaged" in refusal(text[:at].encode() + byte + text[at + 1 :].encode()), at


def test_rarer_records(here):
    def hex_of(*records):
        return "\n".join([*(pack_ihex(x, at, len(data), data) for x, at, data in records), END])

    mixed = hex_of((2, 0, b"\x10\0"), (0, 4, b"a"), (4, 0, b"\x08\0"), (0, 4, b"b"), (0, 9, b""))
    assert read_firmware(saved(mixed)).pieces == [(0x10004, b"a"), (0x08000004, b"b")]
    assert "0x00000002" in refusal(hex_of((0, 2, b"c"), (0, 0, b"a"), (0, 1, b"bC")))
    assert "damaged" in refusal(hex_of((4, 0, b"\x08"))) and "damaged" in refusal(
        hex_of((6, 0, b""))
    )
    assert "is empty" in refusal(END)
    counted = f"{pack_srec('1', 4, 1, b'a')}\n"
    assert read_firmware(saved(counted + pack_srec("5", 1, 0, b""))).pieces == [(4, b"a")]
    assert "damaged" in refusal(counted + pack_srec("5", 2, 0, b""))


def test_records_take_memory_in_proportion(here):
    path = saved(as_records([(0, bytes(1 << 16)), (0xF0000000, b"a")], Form.HEX))
    tracemalloc.start()
    read_firmware(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 6 * path.stat().st_size


def test_other_files_are_called_what_they_are(here):
    others = {
        b"UF2\nWQ]\x9e" + bytes(504): "a UF2 file",
        b"DfuSe\1" + bytes(99): "a DfuSe file",
        b"PK\3\4" + bytes(99): "a ZIP archive",
        b"Comment\n-----BEGIN PRIVATE KEY-----\n": "a key, a certificate or a signature in text",
        b"\x30\x06\x02\x01\x00\x04\x01a": "a key or a certificate in DER",
        b"@8000\n01 02\nq\n": "text",
        "caf\u00e9".encode("utf-16"): "text",
    }
    for data, what in others.items():
        assert f"app is {what}, and not" in refusal(data) and "objcopy" in refusal(data)
    assert "is not a binary, as its name says: it is an Intel HEX file" in refusal(END, "a.bin")
    assert "is not an S-record file, as its name says: it is a binary" in refusal(b"\1", "a.s19")
    assert "is empty" in refusal(b"", "a.hex")


def test_a_binary_under_any_name_whatever_strings_it_holds(here):
    random = seeded()
    strings = f"\n{END}\n-----BEGIN PRIVATE KEY-----\n".encode()
    starts = [bytes(512), b"\xff" * 8, bytes.fromhex("30000220 c1010008"), MCUBOOT_MAGIC + bytes(4)]
    starts += [random.randbytes(2) + b"\2\x20" + random.randbytes(3) + b"\x08" for _ in range(50)]
    for data in (x + bytes.fromhex("c1010008") * 2 + strings for x in starts):
        image = read_image(saved(data, "app.img"), START, VIRTUAL)
        assert image.pieces == [(START, data)]
    assert read_image(saved("SN 1234", "serial.bin"), START, VIRTUAL).pieces == [
        (START, b"SN 1234")
    ]
    with pytest.raises(UsageError, match=r"is an MCUboot image.* app\.img@0x08020000"):
        read_image(saved(MCUBOOT_MAGIC + FIRMWARE, "app.img"), None, VIRTUAL)
