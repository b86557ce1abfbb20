"""sign a file on the host, and write FILE.sig"""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from mupq.base.outputs import Outputs
from mupq.commands import key_options, output_options
from mupq.signing import InvalidSignature, PublicKey, armour, key_files
from mupq.signing.armour import Armoured
from mupq.signing.messages import Message


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("key", metavar="NAME.key", type=Path, help="from `sigm4 keygen`, or PKCS#8")
    add("file", metavar="FILE", type=Message, help="signed byte for byte, as it is; - is stdin")
    output_options.add_file(parser, "--output", "PATH", "default: FILE.sig")
    add("--raw", action="store_true", help="write only the signature's bytes, as a device takes")
    key_options.add_context(parser)
    key_options.add_deterministic(parser)
    key_options.add_passphrase(parser)
    output_options.add_force(parser)


def _raw_signature_at(path: Path, key: PublicKey) -> bytes:
    """What is in that file, if it may be one."""
    size = armour.size_of("signature", key.scheme)
    return path.read_bytes() if path.is_file() and path.stat().st_size == size else b""


def run(arguments: Namespace) -> None:
    message: Message = arguments.file
    path = message.signature_path(arguments.output, "--output")
    message.refuse_to_share(arguments.key, *filter(None, [arguments.passphrase_file]))
    key = key_options.secret_key(arguments.key, arguments)
    signer = key.signer(arguments.context)
    if arguments.deterministic:  # to refuse before a long message is read
        key.sign(b"", deterministic=True)
    # Raw bytes are known to be a signature only once they hold for this message.
    kind = key_files.kind_of("signature")
    earlier = b"" if arguments.force else _raw_signature_at(path, key.public_key())
    verifiers = [key.public_key().verifier(earlier, arguments.context)] if earlier else []
    with message.opened() as file:
        outputs = Outputs(arguments.force, [arguments.key, message.path, arguments.passphrase_file])
        output = outputs.claim(path, kind.or_exactly(earlier))
        message.feed(file, signer.update, *(verifier.update for verifier in verifiers))
    try:
        for verifier in verifiers:
            verifier.verify()
    except InvalidSignature:
        output = replace(output, kind=replace(kind, name="signature of this message"))
    signature = signer.finalize(deterministic=arguments.deterministic)
    if not arguments.raw:
        signature = bytes(
            Armoured("signature", key.scheme, key.public_key().fingerprint, signature)
        )
    output.write(signature)
    output_options.announce(output)
    key_files.warn_if_exposed(arguments.key)
