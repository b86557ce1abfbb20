"""MCUboot images as files. imgtool makes them as binaries."""

import base64
import hashlib
import io
import struct
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import redirect_stdout
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import click
from imgtool import image as imgtool_image
from imgtool import main as imgtool

from mupq.base.errors import UsageError
from mupq.base.files import MIB, read_at_most
from mupq.base.outputs import Kind, whole_text
from mupq.model.firmware_files import MCUBOOT_MAGIC, RECORDS, Form, as_records, read_firmware
from mupq.model.images import ERASED
from mupq.signing import armour, image_classical, image_format
from mupq.signing.image_classical import ClassicalKey
from mupq.signing.image_encryption import DeviceKey
from mupq.signing.image_format import McubootImage
from mupq.signing.keys import PublicKey

MOST_BYTES = 64 * MIB
TLV_NAMES = {y: x for x, y in imgtool_image.TLV_VALUES.items()}
TLV_NAMES |= {image_format.SIGNATURE: "sigm4", image_format.DIGEST: "sigm4 digest"}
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


def _is_a_vector(path: Path) -> bool:
    """A statement or a payload. A digest cannot be told from a key."""
    data = read_at_most(path, 2 * MOST_BYTES)
    is_a_statement = bool(image_format.STATEMENT.fullmatch(data))
    return is_a_statement or McubootImage.parse(data).signed_bytes == len(data)


def _is_a_classical_signature(path: Path) -> bool:
    return image_classical.could_be_a_signature(base64.b64decode(whole_text(path), validate=True))


IMAGE = Kind("MCUboot image", _is_an_image)
VECTOR = Kind("vector to sign", _is_a_vector)
SIG_OUT = Kind("classical signature", _is_a_classical_signature)


@dataclass(frozen=True, repr=False)
class Recipe:
    """All that an image is made from, but for its signatures."""

    firmware: bytes
    key: PublicKey
    options: Sequence[str]  # of `imgtool sign`, with numbers that fit their fields
    tlvs: Mapping[int, bytes]
    sha: int = 256  # for our signature
    classical: ClassicalKey | None = None
    device: DeviceKey | None = None  # for which it is encrypted

    def _inputs(self, ours: bytes, theirs: bytes) -> Iterator[tuple[list[str], bytes]]:
        """The options that name a file, with its contents. imgtool never gets a secret key."""
        tlvs = {**self.tlvs, image_format.SIGNATURE: image_format.signer_of(self.key) + ours}
        for kind, value in (tlvs | image_format.digest_tlvs(self.sha)).items():
            yield ["--custom-tlv-file", str(kind)], value
        if self.classical:
            yield ["--fix-sig"], base64.b64encode(theirs)
            yield ["--fix-sig-pubkey"], image_classical.pem_of(self.classical.public)
        if self.device:
            yield ["--encrypt"], image_classical.pem_of(self.device.public)
        yield [], self.firmware

    def image(self, ours: bytes, theirs: bytes = b"", *more_options: str) -> bytes:
        with tempfile.TemporaryDirectory(prefix="sigm4-") as folder, redirect_stdout(io.StringIO()):
            words, made = [*self.options, *more_options], Path(folder, "image")
            for number, (option, value) in enumerate(self._inputs(ours, theirs)):
                (path := Path(folder, str(number))).write_bytes(value)
                words += *option, str(path)
            try:
                imgtool.sign.main([*words, str(made)], standalone_mode=False)
            except click.ClickException as error:
                cause = error.format_message().replace("requested size", "the --slot-size")
                raise UsageError(cause) from None
            except ValueError as cause:
                raise UsageError(str(cause).replace("for UUID", "(--vid) for --cid")) from None
            except struct.error:
                raise UsageError(
                    f"a signature of {self.key.scheme} has {len(ours):,} bytes, and all "
                    f"protected TLVs may have {image_format.MOST_AREA_BYTES:,}: "
                    + ("shorten --custom-tlv" if self.tlvs else "take a set with a smaller one")
                ) from None
            return made.read_bytes()

    @cached_property
    def _draft(self) -> McubootImage:
        """In the clear, with zeros for the longest signatures. If this can be made, so can the
        image, and no key has signed in vain."""
        ours = bytes(armour.size_of("signature", self.key.scheme))
        theirs = bytes(self.classical.algorithm.most_bytes if self.classical else 0)
        return McubootImage.parse(self.image(ours, theirs, "--clear"))

    def statement(self) -> bytes:
        return self._draft.statement()

    def payload(self, ours: bytes) -> bytes:
        """What MCUboot's own hash and the classical signature cover."""
        return self._draft.signed_part(ours)

    def digest(self, ours: bytes) -> bytes:
        name: str = TLV_NAMES[self._draft.unprotected()[0].type]
        return hashlib.new(name, self.payload(ours)).digest()
