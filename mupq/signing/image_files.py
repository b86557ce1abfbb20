"""MCUboot images as files. imgtool makes them, and checks its own hash and signature."""

import io
import struct
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click
from imgtool import image as imgtool_image
from imgtool import keys as imgtool_keys
from imgtool import main as imgtool
from intelhex import IntelHex

from mupq.base.errors import Failure, UsageError
from mupq.base.files import MIB, read_at_most
from mupq.base.outputs import Kind
from mupq.model.images import ERASED, hex_image
from mupq.signing import conversion, image_format
from mupq.signing.image_format import Image
from mupq.signing.keys import PublicKey

MOST_BYTES = 64 * MIB
TLV_NAMES = {y: x for x, y in imgtool_image.TLV_VALUES.items()} | {image_format.SIGNATURE: "sigm4"}
CLASSICAL_TLVS = {"RSA2048", "RSA3072", "ECDSASIG", "ED25519"}


def is_hex(path: Path) -> bool:
    return path.suffix.lower() == ".hex"


@dataclass(frozen=True, repr=False)
class Contents:
    data: bytes
    address: int | None  # which only a .hex file has


def read(path: Path) -> Contents:
    """The gaps of a .hex file count as erased flash."""
    if not is_hex(path):
        return Contents(read_at_most(path, MOST_BYTES), None)
    pieces = hex_image(path).pieces or [(0, b"")]
    start, data = pieces[0][0], bytearray()
    for address, piece in pieces:
        if address + len(piece) - start > MOST_BYTES:
            raise UsageError(f"{path} spans more than {MOST_BYTES // MIB} MiB, up to {address:#x}")
        data += ERASED * (address - start - len(data)) + piece
    return Contents(bytes(data), start)


def _is_an_image(path: Path) -> bool:
    try:
        return bool(Image.parse(read(path).data))
    except (ValueError, UsageError):
        return False


IMAGE = Kind("MCUboot image", _is_an_image)


@contextmanager
def _workspace() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="sigm4-") as folder, redirect_stdout(io.StringIO()):
        try:
            yield Path(folder)
        except click.ClickException as error:
            raise UsageError(error.format_message()) from None
        except struct.error as error:
            raise UsageError(f"a number is too large for its field in an image: {error}") from None


def _loaded(path: Path, load: Callable[[str], Any]) -> Any:
    read_at_most(path, MIB)
    try:
        return load(str(path))
    except Exception:  # which is what imgtool raises for a key of another kind
        raise UsageError(
            f"{path} is no RSA, ECDSA or Ed25519 key in PEM, or its passphrase is wrong"
        ) from None


def classical_key(path: Path) -> Any:
    """imgtool asks for its passphrase, if it has one."""
    return _loaded(path, imgtool.load_key)


def check_classical_key(path: Path) -> None:
    """Without asking."""
    _loaded(path, imgtool_keys.load)


@dataclass(frozen=True, repr=False)
class Recipe:
    """All that an image is made from, but for its signatures."""

    firmware: Contents
    key: PublicKey
    options: Sequence[str]  # of `imgtool sign`
    tlvs: Mapping[int, bytes]

    def _made(self, ours: bytes, ending: str, more: Sequence[str]) -> bytes:
        values = ours, bytes(4), *self.tlvs.values()  # the second stands for a security counter
        if (
            sum(image_format.HEAD.size + len(x) for x in (b"", *values))
            > image_format.MOST_AREA_BYTES
        ):
            raise UsageError(
                f"a signature of {self.key.scheme} has {len(ours) - image_format.SIGNER.size:,} "
                f"bytes, and all protected TLVs may have {image_format.MOST_AREA_BYTES:,}: "
                + ("shorten yours" if self.tlvs else "take a set with a smaller signature")
            )
        with _workspace() as folder:
            words = [*self.options, *more]
            for kind, value in {**self.tlvs, image_format.SIGNATURE: ours}.items():
                (folder / str(kind)).write_bytes(value)
                words += "--custom-tlv-file", str(kind), str(folder / str(kind))
            source = folder / ("in.bin" if self.firmware.address is None else "in.hex")
            if self.firmware.address is None:
                source.write_bytes(self.firmware.data)
            else:
                records = IntelHex()
                records.frombytes(self.firmware.data, self.firmware.address)
                records.write_hex_file(str(source))
            made = folder / f"out{ending}"
            imgtool.sign.main([*words, str(source), str(made)], standalone_mode=False)
            return made.read_bytes()

    def statement(self) -> bytes:
        return Image.parse(self._made(image_format.blank_tlv(self.key), ".bin", [])).statement()

    def image(self, signature: bytes, as_hex: bool, classical: Path | None) -> bytes:
        signing = ["--key", str(classical.absolute())] if classical else []
        ours = image_format.signer_of(self.key) + signature
        return self._made(ours, ".hex" if as_hex else ".bin", signing)


def has_classical_signature(image: Image) -> bool:
    return any(TLV_NAMES.get(x.type) in CLASSICAL_TLVS for x in image.unprotected())


def check_with_imgtool(image: Image, classical: Any) -> None:
    """MCUboot's own hash, and the signature of that key unless it is None."""
    kinds = {TLV_NAMES.get(x.type) for x in image.unprotected()}
    with _workspace() as folder:
        (folder / "image.bin").write_bytes(image.data)
        verdict = imgtool_image.Image.verify(str(folder / "image.bin"), classical)[0].name
    if classical and not kinds & CLASSICAL_TLVS:
        raise Failure("it has no classical signature")
    if verdict != "OK":
        wrong = "hash" if verdict == "INVALID_HASH" or not classical else "classical signature"
        raise Failure(f"its {wrong} is wrong or missing, so MCUboot would refuse it")


def key_table(keys: Sequence[PublicKey]) -> bytes:
    """As a C file."""
    scheme, first = keys[0].scheme, image_format.blank_tlv(keys[0])
    lines = [
        f"/* The keys that may sign an image, of {scheme}. */",
        '#include "sigm4_image.h"',
        "",
        f"#if CRYPTO_PUBLICKEYBYTES != {len(keys[0].public_bytes_raw())} || "
        f"CRYPTO_BYTES != {len(first) - image_format.SIGNER.size}",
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
