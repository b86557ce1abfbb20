"""print what an MCUboot image says of itself, without checking it"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from tabulate import tabulate

from mupq.base.errors import UsageError
from mupq.signing import image_files, image_format

SHOWN_BYTES = 32


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "image", metavar="IMAGE", type=Path, help="as a binary, Intel HEX or S-records"
    )


def run(arguments: Namespace) -> None:
    try:
        image = image_format.McubootImage.parse(image_files.read_signed(arguments.image))
        areas = {"protected": image.protected, "unprotected": image.unprotected()}
    except ValueError as cause:
        raise UsageError(f"{arguments.image}: {cause}") from None
    is_signed = any(x.type == image_format.SIGNATURE for x in image.protected)
    header, counter = image.header, image.security_counter
    facts = {
        "version": image.version,
        "security counter": "none" if counter is None else counter,
        "header": f"{header.header_bytes:,} bytes",
        "body": f"{header.body_bytes:,} bytes",
        "flags": f"{header.flags:#x}",
        "load address": f"{header.load_address:#x}",
        "post-quantum signature": "{}, key {}".format(*image.signer()) if is_signed else "none",
    }
    if is_signed:
        facts["its digest"] = f"SHA-{image.sha}, in format {image_format.FORMATS[image.sha]}"
    rows = [
        [
            area,
            f"{kind:#06x}",
            image_files.TLV_NAMES.get(kind, ""),
            at,
            len(value),
            value[:SHOWN_BYTES].hex() + ("..." if len(value) > SHOWN_BYTES else ""),
        ]
        for area, tlvs in areas.items()
        for kind, at, value in tlvs
    ]
    print(tabulate(facts.items(), tablefmt="plain", disable_numparse=True), end="\n\n")
    print(
        tabulate(rows, ["TLV", "type", "name", "offset", "bytes", "value"], disable_numparse=True)
    )
