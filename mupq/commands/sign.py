"""sign a file on the host, and write FILE.sig"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from mupq.base.outputs import Outputs
from mupq.commands import key_options, output_options
from mupq.signing import key_files
from mupq.signing.armour import Armoured
from mupq.signing.messages import Message


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("key", metavar="NAME.key", type=Path, help="from `sigm4 keygen`, or PKCS#8")
    add("file", metavar="FILE", type=Message, help="signed byte for byte, as it is; - is stdin")
    add("--output", metavar="PATH", type=output_options.file, help="default: FILE.sig")
    add("--raw", action="store_true", help="write only the signature's bytes, as a device takes")
    key_options.add_context(parser)
    key_options.add_deterministic(parser)
    key_options.add_passphrase(parser)
    output_options.add_force(parser)


def run(arguments: Namespace) -> bool:
    message: Message = arguments.file
    path = message.signature_path(arguments.output, "--output")
    message.refuse_to_share(arguments.key, *filter(None, [arguments.passphrase_file]))
    key = key_options.secret_key(arguments.key, arguments)
    with message.opened() as file:
        outputs = Outputs(arguments.force, [arguments.key, message.path, arguments.passphrase_file])
        output = outputs.claim(path, key_files.kind_of("signature", key.scheme))
        with key_options.usage_errors():
            signer = key.signer(arguments.context)
            if arguments.deterministic:  # to refuse before a long message is read
                key.sign(b"", deterministic=True)
        message.feed(file, signer.update)
    signature = signer.finalize(deterministic=arguments.deterministic)
    if not arguments.raw:
        signature = bytes(
            Armoured("signature", key.scheme, key.public_key().fingerprint, signature)
        )
    output.write(signature)
    output_options.announce(output)
    key_files.warn_if_exposed(arguments.key)
    return True
