"""write the public key of a secret one"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from mupq.base.outputs import Outputs
from mupq.commands import key_options, output_options
from mupq.signing import key_files


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("key", metavar="NAME.key", type=Path, help="from `sigm4 keygen`, or PKCS#8")
    output_options.add_file(parser, "--output", "PATH", "default: NAME.pub")
    key_options.add_passphrase(parser)
    output_options.add_force(parser)


def run(arguments: Namespace) -> None:
    public = key_options.secret_key(arguments.key, arguments).public_key()
    path = arguments.output or Path(f"{str(arguments.key).removesuffix('.key')}.pub")
    kind = key_files.kind_of("public key")
    output = Outputs(arguments.force, [arguments.key, arguments.passphrase_file]).claim(path, kind)
    output.write(public.public_bytes())
    output_options.announce(output)
    key_files.warn_if_exposed(arguments.key)
