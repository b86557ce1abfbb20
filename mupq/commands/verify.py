"""check a file's signature on the host"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from mupq.base.errors import Failure
from mupq.commands import key_options
from mupq.signing import InvalidSignature, PublicKey, key_files
from mupq.signing.messages import Message


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("key", metavar="NAME.pub", type=Path, help="from `sigm4 keygen`, or in PEM or DER")
    add("file", metavar="FILE", type=Message, help="what was signed; - is stdin")
    add(
        "--signature", metavar="PATH", type=Path, help="text, raw, base64 or hex; default: FILE.sig"
    )
    add("--raw", action="store_true", help="take only the bare bytes that a device takes")
    key_options.add_context(parser)


def run(arguments: Namespace) -> None:
    message: Message = arguments.file
    path = message.signature_path(arguments.signature, "--signature")
    message.refuse_to_share(arguments.key, path)
    key = key_files.read(arguments.key, PublicKey.load)
    with message.opened() as file:
        signature = key_files.read_signature(path, key, arguments.raw)
        verifier = key.verifier(signature.raw, arguments.context)
        message.feed(file, verifier.update)
        try:
            verifier.verify()
        except InvalidSignature:
            other = "" if signature.key else ", or the key is another"
            if key.takes_a_context():
                other += ", or the context is another"
            raise Failure(
                f"the signature does not hold: {message} or {path} has changed{other}"
            ) from None
    print(f"{message}: good signature, {key.scheme}, key {key.fingerprint}")
