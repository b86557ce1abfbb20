"""turn a key or a signature into another form: raw bytes, C, text, PEM, DER or a prepared key"""

import re
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from functools import partial
from pathlib import Path

from mupq.base.errors import UsageError
from mupq.base.outputs import Outputs
from mupq.commands import key_options, output_options
from mupq.signing import PublicKey, conversion, key_files, prepared_keys


def identifier(text: str) -> str:
    if not re.fullmatch(r"[A-Za-z_]\w*", text, re.ASCII):
        raise ArgumentTypeError(f"{text!r} is not an identifier in C")
    return text


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("input", metavar="INPUT", type=Path, help="a key or a signature")
    add(
        "output",
        metavar="OUTPUT",
        type=output_options.file,
        help="gets mode 0600 if it is a secret key",
    )
    add(
        "--to",
        choices=["raw", "c", "text", "pem", "der", "prepared"],
        required=True,
        help="text is sigm4's own form, and a prepared key is C too",
    )
    add(
        "--scheme",
        help="INPUT is raw bytes, base64 or hex of this scheme, whose size tells its kind",
    )
    add("--name", type=identifier, help="of the C array (default: public_key, and so on)")
    key_options.add_passphrase(parser)
    key_options.add_encryption(parser, "new-passphrase")
    output_options.add_force(parser)


def _prepare(arguments: Namespace, key: conversion.Thing) -> None:
    if not isinstance(key, PublicKey):
        raise UsageError(f"only a public key can be prepared, and {arguments.input} is none")
    output = Outputs(arguments.force, [arguments.input]).claim(arguments.output, prepared_keys.FILE)
    output.write(prepared_keys.c_file(key, arguments.name or "prepared_key"))


def run(arguments: Namespace) -> None:
    if arguments.name and arguments.to not in ("c", "prepared"):
        raise UsageError("--name needs --to c or --to prepared")
    scheme, form = arguments.scheme, arguments.to
    thing, was_encrypted = key_options.unlocked(
        arguments, arguments.input, partial(conversion.from_file, scheme=scheme)
    )
    if scheme not in (None, thing.scheme):
        raise UsageError(f"--scheme is {scheme}, but {arguments.input} is of {thing.scheme}")
    file = conversion.for_a_device(thing)
    encrypts = arguments.encrypt or key_options.source_of(arguments, "new-passphrase") is not None
    if encrypts and (file.kind != "secret key" or form in ("raw", "c")):
        raise UsageError("only a secret key as text, PEM or DER can be encrypted")
    if form == "prepared":
        _prepare(arguments, thing)
        return
    if file.kind == "secret key":
        key_files.refuse_to_publish(arguments.output)
    inputs = arguments.input, arguments.passphrase_file, arguments.new_passphrase_file
    kind = key_files.kind_of(file.kind).or_exactly(file.raw)
    output = Outputs(arguments.force, inputs).claim(arguments.output, kind)
    if form in ("raw", "c"):
        output.write(file.raw if form == "raw" else conversion.c_array(file, arguments.name))
    else:
        passphrase = key_options.new_passphrase(arguments, "new-passphrase")
        output.write(conversion.to_file(thing, None if form == "text" else form, passphrase))
    if was_encrypted and not encrypts:
        print(f"warning: the secret key in {output} is not encrypted", file=sys.stderr)
    if file.kind == "secret key":
        key_files.warn_if_exposed(arguments.input)
