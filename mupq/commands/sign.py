"""sign a file on the host, and write FILE.sig"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from mupq.base.outputs import Outputs
from mupq.commands import output_options
from mupq.signing import PrivateKey, key_files
from mupq.signing.armour import Armoured
from mupq.signing.messages import Message


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("key", metavar="NAME.key", type=Path, help="from `sigm4 keygen`")
    add("file", metavar="FILE", type=Message, help="signed byte for byte, as it is; - is stdin")
    add("--output", metavar="PATH", type=output_options.file, help="default: FILE.sig")
    add("--raw", action="store_true", help="write only the signature's bytes, as a device takes")
    output_options.add_force(parser)


def run(arguments: Namespace) -> bool:
    message: Message = arguments.file
    path = message.signature_path(arguments.output, "--output")
    message.refuse_to_share(arguments.key)
    key = key_files.read(arguments.key, PrivateKey.load)
    with message.opened() as file:
        outputs = Outputs(arguments.force, [arguments.key, message.path])
        output = outputs.claim(path, key_files.kind_of("signature", key.scheme))
        signer = key.signer()
        message.feed(file, signer.update)
    signature = signer.finalize()
    if not arguments.raw:
        signature = bytes(
            Armoured("signature", key.scheme, key.public_key().fingerprint, signature)
        )
    output.write(signature)
    output_options.announce(output)
    key_files.warn_if_exposed(arguments.key)
    return True
