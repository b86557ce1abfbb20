"""MCUboot images as files. imgtool makes them as binaries."""

import base64
import io
import re
import struct
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import redirect_stdout
from dataclasses import dataclass
from pathlib import Path

import click
from imgtool import image as imgtool_image
from imgtool import main as imgtool

from mupq.base.errors import UsageError
from mupq.base.files import MIB, read_at_most
from mupq.base.outputs import Kind, same_words, whole_text
from mupq.model.firmware_files import MCUBOOT_MAGIC, RECORDS, Form, as_records, read_firmware
from mupq.model.images import ERASED
from mupq.signing import armour, conversion, image_format
from mupq.signing.image_classical import ClassicalKey
from mupq.signing.image_format import McubootImage
from mupq.signing.keys import PublicKey

MOST_BYTES = 64 * MIB
TLV_NAMES = {y: x for x, y in imgtool_image.TLV_VALUES.items()} | {image_format.SIGNATURE: "sigm4"}
FIELD_BYTES = 8  # the least that a field of a slot's trailer takes
TRAILER_MAGICS = tuple(imgtool_image.Image(max_align=x).boot_magic for x in (8, 16, 32))
CONFIRMED = b"\1"


@dataclass(frozen=True, repr=False)
class Contents:
    data: bytes
    address: int | None  # which only records have


def read(path: Path) -> Contents:
    """The gaps between records count as erased flash."""
    firmware = read_firmware(path)
    if firmware.form is Form.ELF:
        raise UsageError(f"{path} is an ELF file: make a .bin or .hex of it with objcopy")
    if firmware.form in (Form.PEM, Form.DER):
        raise UsageError(f"{path} is {firmware.form}, and no firmware")
    start, data = firmware.pieces[0][0], bytearray()
    for address, piece in firmware.pieces:
        if (end := address + len(piece)) - start > MOST_BYTES:
            raise UsageError(
                f"{path} spans more than {MOST_BYTES // MIB} MiB, from {start:#x} to {end:#x}"
            )
        data += ERASED * (address - start - len(data)) + piece
    return Contents(bytes(data), start if firmware.form in RECORDS else None)


def read_signed(path: Path) -> bytes:
    """What at least claims to be an image."""
    if not (data := read(path).data).startswith(MCUBOOT_MAGIC):
        raise UsageError(
            f"{path} is no MCUboot image: it does not start with the magic number, as what "
            "`sigm4 image sign` makes of firmware does"
        )
    return data


def in_records(data: bytes, address: int, form: Form) -> bytes:
    """A slot's padding is left out, since some flash cannot be written twice even if with ones."""
    size = McubootImage.parse(data).size
    written = len(data[size:].lstrip(data[size : size + 1]))
    start = len(data) - written - -written % FIELD_BYTES
    return as_records([(address, data[:size]), (address + start, data[start:])], form)


def _is_an_image(path: Path) -> bool:
    """With nothing behind it but, perhaps, erased flash and a trailer."""
    data = read_signed(path)
    rest = data[McubootImage.parse(data).size :]
    marks = rest[: -len(TRAILER_MAGICS[0])].translate(None, b"\0" + ERASED)
    return not rest or (rest.endswith(TRAILER_MAGICS) and marks in (b"", CONFIRMED))


def _is_a_table(path: Path) -> bool:
    """Its keys are read, and must give the whole file again."""
    if not (found := re.search(r'\}, "([a-z0-9-]+)"\}', text := whole_text(path))):
        return False
    rows = re.findall(r'"\}, \{([^}]*)', text)
    keys = [PublicKey(found[1], bytes.fromhex(re.sub("0x|,", "", row))) for row in rows]
    return bool(keys) and same_words(text, key_table(keys).decode())


IMAGE = Kind("MCUboot image", _is_an_image)
STATEMENT = Kind(
    "statement to sign",
    lambda path: bool(image_format.STATEMENT.fullmatch(read_at_most(path, MIB))),
)
TABLE = Kind("table of keys", _is_a_table)


@dataclass(frozen=True, repr=False)
class Recipe:
    """All that an image is made from, but for its signatures."""

    firmware: bytes
    key: PublicKey
    options: Sequence[str]  # of `imgtool sign`, with numbers that fit their fields
    tlvs: Mapping[int, bytes]

    def _made(self, signature: bytes, files: Mapping[str, bytes]) -> bytes:
        """`files` has the contents for those of imgtool's options that name one."""
        tlvs = {**self.tlvs, image_format.SIGNATURE: image_format.signer_of(self.key) + signature}
        inputs = [
            *((["--custom-tlv-file", str(kind)], value) for kind, value in tlvs.items()),
            *(([option], value) for option, value in files.items()),
            ([], self.firmware),
        ]
        with tempfile.TemporaryDirectory(prefix="sigm4-") as folder, redirect_stdout(io.StringIO()):
            words, made = list(self.options), Path(folder, "image")
            for number, (option, value) in enumerate(inputs):
                (path := Path(folder, str(number))).write_bytes(value)
                words += *option, str(path)
            try:
                imgtool.sign.main([*words, str(made)], standalone_mode=False)
            except click.ClickException as error:
                cause = error.format_message().replace("requested size", "the --slot-size")
                raise UsageError(cause) from None
            except struct.error:
                raise UsageError(
                    f"a signature of {self.key.scheme} has {len(signature):,} bytes, and all "
                    f"protected TLVs may have {image_format.MOST_AREA_BYTES:,}: "
                    + ("shorten --custom-tlv" if self.tlvs else "take a set with a smaller one")
                ) from None
            return made.read_bytes()

    def statement(self) -> bytes:
        blank = bytes(armour.size_of("signature", self.key.scheme))
        return McubootImage.parse(self._made(blank, {})).statement()

    def image(self, signature: bytes, classical: ClassicalKey | None = None) -> bytes:
        """imgtool gets the classical signature, and never the secret key."""
        made = self._made(signature, {})
        if not classical:
            return made
        theirs = base64.b64encode(classical.sign(made[: McubootImage.parse(made).signed_bytes]))
        return self._made(
            signature, {"--fix-sig": theirs, "--fix-sig-pubkey": classical.public_pem()}
        )


def key_table(keys: Sequence[PublicKey]) -> bytes:
    """As a C file."""
    scheme = keys[0].scheme
    lines = [
        f"/* The keys that may sign an image, of {scheme}. */",
        '#include "sigm4_image.h"',
        "",
        f"#if CRYPTO_PUBLICKEYBYTES != {len(keys[0].public_bytes_raw())} || "
        f"CRYPTO_BYTES != {armour.size_of('signature', scheme)}",
        f'#error "these keys need an export of {scheme}"',
        "#endif",
        "",
        "const struct sigm4_image_key sigm4_image_keys[] = {",
    ]
    for key in keys:
        lines += [
            "{{{",
            *conversion.c_rows(bytes.fromhex(key.fingerprint)),
            f'}}, "{scheme}"}}, {{',
        ]
        lines += [*conversion.c_rows(key.public_bytes_raw()), "}},"]
    lines += ["};", f"const size_t sigm4_image_key_count = {len(keys)};"]
    return "".join(f"{line}\n" for line in lines).encode()
