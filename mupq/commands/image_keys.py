"""write the public keys that a bootloader trusts as a C file"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from mupq.base.errors import UsageError
from mupq.base.outputs import Outputs
from mupq.commands import options, output_options
from mupq.signing import PublicKey, key_files, key_tables


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "keys", metavar="PUB", type=Path, nargs="+", help="all of one parameter set"
    )
    output_options.add_file(parser, "--output", "FILE.c", "for sigm4_image.h", required=True)
    options.add_prepared(parser, "write them as prepared keys, for a checker exported likewise")
    output_options.add_force(parser)


def run(arguments: Namespace) -> None:
    keys: list[PublicKey] = []
    for path in arguments.keys:
        key = key_files.read(path, PublicKey.load)
        if key in keys:
            raise UsageError(f"{path} is the same key as {arguments.keys[keys.index(key)]}")
        if keys and key.scheme != keys[0].scheme:
            raise UsageError(
                f"{path} is of {key.scheme}, but a bootloader has one set: {keys[0].scheme}"
            )
        keys.append(key)
    output = Outputs(arguments.force, arguments.keys).claim(arguments.output, key_tables.KIND)
    output.write(key_tables.prepared(keys) if arguments.prepared else key_tables.plain(keys))
    output_options.announce(output)
