"""write flat folders of sources that build in pqm4 or in your own firmware"""

import re
import shutil
import sys
import tempfile
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Collection, Mapping
from functools import partial
from pathlib import Path

from mupq import processes, stack_bound
from mupq.batch import in_parallel
from mupq.catalog import Implementation, select
from mupq.commands import options
from mupq.errors import UsageError
from mupq.files import write_whole
from mupq.tree import ROOT

SUPPLIED_BY_THE_USER = "randombytes.h"
BUILT_SUFFIXES = {".c", ".h", ".s", ".S", ".mk"}
OPERATIONS = {
    "KEYPAIR": ["crypto_sign_keypair"],
    "SIGN": ["crypto_sign", "crypto_sign_signature"],
    "VERIFY": ["crypto_sign_open", "crypto_sign_verify"],
}
BOUNDS = """\
/* The most stack that a call can take, for any input, as compiled by
 *     {version}
 *     {flags}
 * without link-time optimisation. For other flags, export with --cflags. They allow {library} bytes
 * for a function of <string.h>. Add what your randombytes and your interrupts need. */
"""


def compiler_flags(text: str) -> list[str]:
    flags = text.split()
    if "-flto" in text or not all(re.fullmatch(r"-[\w=.,+-]+", x, re.ASCII) for x in flags):
        raise ArgumentTypeError(f"{text!r} is not a list of flags such as -O2, without -flto")
    return flags


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("destination", metavar="DEST", type=Path, help="gets crypto_sign/<scheme>/<impl>/")
    add("schemes", nargs="+", metavar="SCHEME", help="names or globs")
    add("--impl", metavar="NAME", action="append", help="default: m4")
    add("--force", action="store_true", help="overwrite files that are there")
    add(
        "--cflags",
        metavar="FLAGS",
        type=compiler_flags,
        default=stack_bound.USUAL_FLAGS,
        help="for api.h's stack bounds, as in --cflags='-Os -mthumb ...' (default: %(default)s)",
    )
    options.add_scratch(parser)
    options.add_jobs(parser)
    parser.set_defaults(foreign=[])


def _stack_bounds(contents: Mapping[str, bytes], prefix: str, flags: list[str]) -> bytes:
    bounds = stack_bound.bounds(contents, flags)
    version = processes.capture([stack_bound.compiler(), "--version"])[1].splitlines()[0]
    text = BOUNDS.format(version=version, flags=" ".join(flags), library=stack_bound.LIBRARY_BYTES)
    for name, calls in OPERATIONS.items():
        text += f"#define CRYPTO_{name}_STACK_BYTES {max(bounds[prefix + x] for x in calls)}\n"
    return text.encode()


def _contents(arguments: Namespace, implementation: Implementation) -> dict[str, bytes]:
    portable = implementation.is_portable
    hashing = implementation.hashing_portable if portable else implementation.hashing_m4
    files = implementation.with_headers([*implementation.sources, *hashing])
    contents = {file.name: file.read_bytes() for file in (*files, ROOT / "LICENSE")}
    if len(contents) != len(files) + 1:
        raise UsageError(f"{implementation} has two files of one name, so it cannot be made flat")
    prefix = re.sub(r"\W", "_", f"{implementation.scheme}_{implementation.name}_")
    contents["namespace.h"] = (
        "/* Keccak has the set's prefix too, so that any exports link into one program. */\n"
        f"#define SIGM4_NAME(name) {prefix}##name\n"
    ).encode()
    if "scratch.h" in contents:
        chosen = b"SCRATCH %d" % arguments.scratch
        contents["scratch.h"] = contents["scratch.h"].replace(b"SCRATCH 0", chosen)
    contents.pop(SUPPLIED_BY_THE_USER, None)
    if not implementation.is_host_only and shutil.which(stack_bound.compiler()):
        before, guard, after = contents["api.h"].rpartition(b"#endif")
        bounds = _stack_bounds(contents, prefix, arguments.cflags)
        contents["api.h"] = before + bounds + b"\n" + guard + after
    return contents


def _set_aside_strangers(folder: Path, ours: Collection[str]) -> None:
    """pqm4 compiles all that a folder holds, so sources from before must leave it."""
    strangers = [x for x in folder.iterdir() if x.suffix in BUILT_SUFFIXES and x.name not in ours]
    if strangers:
        aside = Path(tempfile.mkdtemp(prefix="replaced-", dir=folder))
        for path in strangers:
            path.rename(aside / path.name)
        print(f"{len(strangers)} files that are not the export's moved to {aside}", file=sys.stderr)


def run(arguments: Namespace) -> bool:
    if not shutil.which(stack_bound.compiler()):
        options.remark(f"api.h gets no stack bounds: {stack_bound.compiler()} is not installed")
    with options.open_catalog(arguments) as catalog:
        chosen = select(catalog, arguments.schemes, arguments.impl or ["m4"])
        folders = [arguments.destination / each.path for each in chosen]
        for folder in folders:
            if folder.is_dir() and any(folder.iterdir()) and not arguments.force:
                raise UsageError(f"{folder} is not empty; --force overwrites its files")
        exports = in_parallel(partial(_contents, arguments), arguments.jobs, "set", chosen)
    for folder, contents in zip(folders, exports, strict=True):
        folder.mkdir(parents=True, exist_ok=True)
        _set_aside_strangers(folder, contents)
        for name, data in contents.items():
            write_whole(folder / name, data)
        print(folder)
    return True
