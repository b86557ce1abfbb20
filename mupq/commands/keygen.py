"""make a key pair on the host: NAME.key and NAME.pub"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from mupq.base.errors import UsageError
from mupq.base.outputs import IRREPLACEABLE, Outputs, write_together
from mupq.commands import key_options, output_options
from mupq.signing import PrivateKey, key_files


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("scheme", metavar="SCHEME", help="one that `sigm4 list` names")
    parser.add_argument("name", metavar="NAME", help="of the two files, without their endings")
    parser.add_argument("--force", action="store_true", help="overwrite keys that are there")
    key_options.add_encryption(parser, "passphrase")


def run(arguments: Namespace) -> None:
    if arguments.name.rpartition("/")[2] in ("", ".", "..", "-"):
        raise UsageError(f"{arguments.name!r} has no name for the two files, such as keys/release")
    secret, public = Path(f"{arguments.name}.key"), Path(f"{arguments.name}.pub")
    key_files.refuse_to_publish(secret)
    key = PrivateKey.generate(arguments.scheme)
    outputs = Outputs(arguments.force, [arguments.passphrase_file])
    claimed = outputs.claim(secret, key_files.kind_of("secret key"))
    # A public key that is there may be the last copy of another pair's.
    files = {claimed: b"", outputs.claim(public, IRREPLACEABLE): key.public_key().public_bytes()}
    files[claimed] = key.private_bytes(key_options.new_passphrase(arguments, "passphrase"))
    write_together(files)
    output_options.announce(*files)
    key_files.warn_if_exposed(secret)
