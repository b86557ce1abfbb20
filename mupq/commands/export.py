"""write flat folders of sources that build in pqm4 or in your own firmware"""

import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Sequence
from pathlib import Path

from mupq.base.compilers import cross_tool
from mupq.base.errors import UsageError
from mupq.base.outputs import Outputs
from mupq.building import catalog, exports, stack_bound
from mupq.commands import options, output_options
from mupq.model.implementation import Implementation


def compiler_flags(text: str) -> list[str]:
    flags = text.split()
    if "-flto" in text or not all(re.fullmatch(r"-[\w=.,+-]+", x, re.ASCII) for x in flags):
        raise ArgumentTypeError(f"{text!r} is not a list of flags such as -O2, without -flto")
    return flags


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "destination",
        metavar="DEST",
        type=output_options.folder,
        help="gets crypto_sign/<scheme>/<impl>/",
    )
    add("schemes", nargs="+", metavar="SCHEME", help="names or globs")
    add("--impl", metavar="NAME", action="append", help="default: m4")
    add("--force", action="store_true", help="overwrite even what is no unedited export")
    add("--verify-only", action="store_true", help="leave out key generation and signing")
    add("--image-checker", action="store_true", help="add the checker of signed images")
    add("--mcuboot", action="store_true", help="add that, and the hook by which MCUboot calls it")
    add(
        "--sha",
        choices=["auto", *map(str, exports.COMPRESSIONS)],
        help="the checker's only digest; auto is the set's usual one (default: all of the set's)",
    )
    output_options.add_file(parser, "--sbom", "FILE", "gets a bill of materials, in CycloneDX")
    add(
        "--cflags",
        metavar="FLAGS",
        type=compiler_flags,
        default=stack_bound.USUAL_FLAGS,
        help="for api.h's stack bounds, as in --cflags='-Os -mthumb ...' (default: %(default)s)",
    )
    options.add_scratch(parser)
    options.add_hardened(parser)
    options.add_prepared(parser, "the checker takes prepared keys")
    options.add_jobs(parser)


def _write_with_sbom(
    arguments: Namespace,
    chosen: Sequence[Implementation],
    how: exports.ExportOptions,
    folders: Sequence[Path],
) -> None:
    from mupq.building import sbom  # whose library is slow to import

    if arguments.sbom.resolve().parent in [folder.resolve() for folder in folders]:
        raise UsageError(f"{arguments.sbom} would lie among the files that it lists")
    output = Outputs(arguments.force).claim(arguments.sbom, sbom.KIND, makes_folders=True)
    output.write(sbom.document(exports.write(arguments.destination, chosen, how), how))


def run(arguments: Namespace) -> None:
    if arguments.verify_only and arguments.scratch:
        raise UsageError("--scratch is for a signer, which --verify-only leaves out")
    for name in "sha", "prepared":
        if getattr(arguments, name) and not (arguments.image_checker or arguments.mcuboot):
            adds = "which --image-checker or --mcuboot adds"
            raise UsageError(f"--{name} is for the checker, {adds}")
    if not exports.can_bound_the_stack():
        options.remark(f"api.h gets no stack bounds: {cross_tool('gcc')} is not installed")
    how = exports.ExportOptions(
        arguments.scratch,
        arguments.cflags,
        arguments.force,
        arguments.jobs,
        arguments.verify_only,
        arguments.image_checker or arguments.mcuboot,
        arguments.mcuboot,
        arguments.sha,
        arguments.hardened,
        arguments.prepared,
    )
    chosen = catalog.select(
        options.everything(arguments), arguments.schemes, arguments.impl or ["m4"]
    )
    options.remark_on_scratch(arguments.scratch, chosen)
    options.check_abilities(arguments, chosen)
    folders = [arguments.destination / each.path for each in chosen]
    if arguments.sbom:
        _write_with_sbom(arguments, chosen, how, folders)
    else:
        exports.write(arguments.destination, chosen, how)
    print(*folders, sep="\n")
