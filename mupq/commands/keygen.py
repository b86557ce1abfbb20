"""make a key pair on the host: NAME.key and NAME.pub"""

import os
from argparse import ArgumentParser, Namespace
from pathlib import Path

from mupq.base.errors import BadValue, UsageError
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
    try:
        key = PrivateKey.generate(arguments.scheme)
    except BadValue:
        if arguments.encrypt:  # and the word behind it may be the passphrase
            raise UsageError(
                "SCHEME is none that `sigm4 list` names; --encrypt takes no value, but asks"
            ) from None
        raise
    outputs = Outputs(arguments.force, [arguments.passphrase_file])
    claimed = outputs.claim(secret, key_files.kind_of("secret key"))
    # A public key that is there may be the last copy of another pair's.
    files = {claimed: b"", outputs.claim(public, IRREPLACEABLE): key.public_key().public_bytes()}
    passphrase = key_options.new_passphrase(arguments, "passphrase")
    if passphrase == os.fsencode(arguments.name):
        raise UsageError("the files would be named after the passphrase: give another NAME")
    files[claimed] = key.private_bytes(passphrase)
    write_together(files)
    output_options.announce(*files)
    key_files.warn_if_exposed(secret)
