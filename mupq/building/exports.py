"""Flat folders of sources that build in pqm4 or in other firmware."""

import codecs
import hashlib
import os
import re
import shutil
import sys
import tempfile
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

from mupq.base import compilers
from mupq.base.errors import UsageError
from mupq.base.files import write_whole
from mupq.base.installation import ROOT, SOURCE_FOLDERS, VERSION
from mupq.base.outputs import whole_text
from mupq.base.parallel import in_parallel
from mupq.building import cmake_lists, levels, stack_bound
from mupq.model.families import SecretAddresses
from mupq.model.implementation import Implementation

SUPPLIED_BY_THE_USER = "randombytes.h"
IMAGE_CHECKER = ["boot/sigm4_image.c", "boot/sigm4_image.h", "common/sha2/sha2_blocks.h"]
SHA2_M4 = ["common/sha2/sha{}_constants.c", "common/sha2/sha{}_m4.S"]
SHA2_PORTABLE = [SHA2_M4[0], "common/sha2/sha{}_portable.c", "common/sha2/sha2_compress.h"]
COMPRESSIONS = {256: 256, 384: 512, 512: 512}  # the function that each digest is made with
MCUBOOT_HOOK = ROOT / "boot/mcuboot/sigm4_mcuboot_hook.c"
MCUBOOT_HEADER = "boot/mcuboot/sigm4_mcuboot.h"
DIGESTS = "SHA256SUMS"  # by which a later export knows that nothing here was edited
LICENCE_TAG = "SPDX-License-Identifier:"
COMMENTS = {"LICENSE": "{}\n", "CMakeLists.txt": "# {}\n", DIGESTS: "# {}\n"}  # else those of C
STAMP_OF_DIGESTS = re.compile(rf"\A# {LICENCE_TAG} MIT\n# Exported by sigm4 \S+\n")
BUILT_SUFFIXES = {".c", ".h", ".s", ".S", ".mk"}
REQUIRED_CALLS = {
    "KEYPAIR": ["_keypair"],
    "SIGN": ["", "_signature"],
    "VERIFY": ["_open", "_verify"],
}
CALLS = {  # how the names of all those start that a bound is for, after crypto_sign
    "KEYPAIR": "_keypair",
    "SIGN": "$|_ctx|_signature",
    "VERIFY": "_open|_compute|_verdict$|_verify(?!_init|_final)",
    "SIGN_IN_PIECES": "_init|_final|_update|_abort",
    "VERIFY_IN_PIECES": "_verify_init|_verify_final|_verdict_final|_update|_abort",
    "PREPARE": "_prepare$",
}
AFTER_A_PREPARED_INIT = {"SIGN_IN_PIECES": "SIGN_PREPARED", "VERIFY_IN_PIECES": "VERIFY_PREPARED"}
BOUNDS = """\
/* The most stack that a call can take, for any input, as compiled by
 *     {version}
 *     {flags}
 * without link-time optimisation. For other flags, export with --cflags. They allow {library} bytes
 * for a function of <string.h>. Add what your randombytes, your reader and your interrupts need. */
"""
INDEXES_THE_STACK = b"""\
/* A secret may index the stack, which must therefore be in memory without a cache. */
#define SIGM4_SECRETS_INDEX_THE_STACK 1

"""
VERIFIES_ONLY = b"""\
/* This export leaves out key generation and signing. */
#define SIGM4_VERIFY_ONLY 1

"""
HARDENED = b"""\
/* This export signs and verifies twice, against glitches. */
#define SIGM4_HARDENED 1

"""
PREPARED = b"""\
/* The image checker takes prepared keys. */
#define SIGM4_IMAGE_PREPARED 1

"""
ONE_DIGEST = b"""\
/* The image checker takes this digest alone. */
#define SIGM4_IMAGE_SHA %d

"""


@dataclass(frozen=True)
class ExportOptions:
    scratch: int
    flags: Sequence[str]  # that the stack bounds are for
    force: bool
    jobs: int
    verify_only: bool = False
    image_checker: bool = False
    mcuboot: bool = False  # which needs the checker
    sha: str | None = None  # the checker's only digest: its bits, or "auto"
    hardened: bool = False
    prepared: bool = False  # the checker's keys

    def shas(self, scheme: str) -> list[int]:
        """The digests that the checker takes."""
        possible = levels.shas_for(scheme) if self.image_checker else []
        if self.sha in (None, "auto"):
            return possible[:1] if self.sha else possible
        if not (chosen := [x for x in possible if str(x) == self.sha]):
            raise UsageError(f"--sha {self.sha}: images of {scheme} are signed with SHA-256 alone")
        return chosen


def can_bound_the_stack() -> bool:
    return bool(shutil.which(compilers.cross_tool("gcc")))


def _stack_bounds(contents: Mapping[str, bytes], prefix: str, options: ExportOptions) -> bytes:
    frames, callees = stack_bound.call_graph(contents, options.flags)
    bounds = stack_bound.deepest(frames, callees)
    # Where a function calls one of two by the kind of key, their names differ by that word.
    pruned = {
        x: y - {z.replace("_prepared", "") for z in y if "_prepared" in z}
        for x, y in callees.items()
    }
    prepared = stack_bound.deepest(frames, pruned)
    version, flags = compilers.cross().version, " ".join(options.flags)
    text = BOUNDS.format(version=version, flags=flags, library=stack_bound.LIBRARY_BYTES)
    prefix += "crypto_sign"
    for name, pattern in CALLS.items():
        if options.verify_only and name.startswith(("KEYPAIR", "SIGN")):
            continue
        if missing := [x for x in REQUIRED_CALLS.get(name, []) if prefix + x not in bounds]:
            raise UsageError(f"an export needs a function {prefix}{missing[0]}, and there is none")
        if calls := [x for x in bounds if re.match(f"{prefix}(?:{pattern})", x)]:
            text += f"#define CRYPTO_{name}_STACK_BYTES {max(bounds[x] for x in calls)}\n"
        if name in AFTER_A_PREPARED_INIT and f"{prefix}_prepare" in bounds:
            most = max(prepared[x] for x in calls if "_prepared" in x or "_init" not in x)
            text += f"#define CRYPTO_{AFTER_A_PREPARED_INIT[name]}_STACK_BYTES {most}\n"
    if options.image_checker:  # whose reader of the signature is called by way of a pointer
        reader = max(y for x, y in bounds.items() if x.endswith("read_signature"))
        text += f"#define SIGM4_IMAGE_STACK_BYTES {bounds['sigm4_image_check'] + reader}\n"
    return text.encode()


def _stamped(name: str, data: bytes) -> bytes:
    """With the licence and the version at its top. A file that names a licence keeps that one."""
    lines = [] if LICENCE_TAG.encode() in data else [f"{LICENCE_TAG} MIT"]
    lines.append(f"Exported by sigm4 {VERSION}")
    stamp = "".join(map(COMMENTS.get(name, "/* {} */\n").format, lines))
    return stamp.encode() + data.removeprefix(codecs.BOM_UTF8)


def _digest(data: bytes) -> str:
    return hashlib.sha256(data.replace(b"\r\n", b"\n")).hexdigest()


def _contents(options: ExportOptions, implementation: Implementation) -> dict[str, bytes]:
    left_out = implementation.signing_only if options.verify_only else []
    sources = [x for x in implementation.sources if x not in left_out]
    files = implementation.with_headers([*sources, *implementation.hashing])
    if shas := options.shas(implementation.scheme):
        patterns = SHA2_PORTABLE if implementation.is_portable else SHA2_M4
        names = IMAGE_CHECKER + [x.format(COMPRESSIONS[sha]) for x in patterns for sha in shas]
        names += [MCUBOOT_HEADER] if options.mcuboot else []
        files = sorted({*files, *(implementation.tree.path / name for name in names)})
    contents = {file.name: file.read_bytes() for file in (*files, ROOT / "LICENSE")}
    if len(contents) != len(files) + 1:
        raise UsageError(f"{implementation} has two files of one name, so it cannot be made flat")
    prefix = re.sub(r"\W", "_", f"{implementation.scheme}_{implementation.name}_")
    contents["namespace.h"] = (
        "/* Keccak has the set's prefix too, so that any exports link into one program. */\n"
        f"#define SIGM4_NAME(name) {prefix}##name\n"
    ).encode()
    if "scratch.h" in contents:
        chosen = b"SCRATCH %d" % options.scratch
        contents["scratch.h"] = contents["scratch.h"].replace(b"SCRATCH 0", chosen)
    contents.pop(SUPPLIED_BY_THE_USER, None)
    settings = VERIFIES_ONLY if options.verify_only else b""
    settings += HARDENED if options.hardened else b""
    settings += PREPARED if options.prepared else b""
    settings += ONE_DIGEST % shas[0] if len(shas) == 1 else b""
    contents["api.h"] = contents["api.h"].replace(b"#include", settings + b"#include", 1)
    added = b""
    if not options.verify_only and implementation.secret_addresses == SecretAddresses.STACK:
        added = INDEXES_THE_STACK
    if not implementation.is_host_only and can_bound_the_stack():
        added += _stack_bounds(contents, prefix, options) + b"\n"
    guarded, guard, rest = contents["api.h"].rpartition(b"#endif")
    contents["api.h"] = guarded + added + guard + rest
    hooks = {MCUBOOT_HOOK.name: MCUBOOT_HOOK.read_bytes()} if options.mcuboot else {}
    contents["CMakeLists.txt"] = cmake_lists.text(
        prefix[:-1], contents, implementation.host_flags, hooks
    )
    contents = {name: _stamped(name, data) for name, data in (contents | hooks).items()}
    sums = (f"{_digest(data)}  {name}\n" for name, data in sorted(contents.items()))
    return contents | {DIGESTS: _stamped(DIGESTS, "".join(sums).encode())}


@cache
def _names_in_exports() -> set[str]:
    sources = (path for name in SOURCE_FOLDERS for path in (ROOT / name).rglob("*.[chS]"))
    return {"LICENSE", "CMakeLists.txt", *(path.name for path in sources)}


def _earlier_export(folder: Path) -> set[Path]:
    """The files that an export wrote there, and that are as it left them. Anyone may have a list of
    digests, so it counts only if it has a set's api.h, and no name that an export has not."""
    if not (folder / DIGESTS).is_file():
        return set()
    text = STAMP_OF_DIGESTS.sub("", whole_text(folder / DIGESTS))
    lines = [line.partition("  ") for line in text.splitlines() if line]
    listed = {name: digest for digest, _, name in lines}
    if not {"api.h", "namespace.h"} <= listed.keys() <= _names_in_exports():
        return set()
    files = (path for path in folder.iterdir() if path.is_file() and not path.is_symlink())
    unchanged = {x for x in files if x.name in listed and listed[x.name] == _digest(x.read_bytes())}
    return unchanged | {folder / DIGESTS}


def _check(folder: Path, force: bool) -> None:
    if any(Path(os.path.realpath(folder)).is_relative_to(ROOT / name) for name in SOURCE_FOLDERS):
        raise UsageError(f"{folder} is among sigm4's own sources, which are the export's input")
    if (
        folder.is_dir()
        and not force
        and (others := set(folder.iterdir()) - _earlier_export(folder))
    ):
        raise UsageError(
            f"{folder} has {min(others).name}, which is not as an export wrote it; --force "
            "overwrites the export's files"
        )


def _set_aside_strangers(folder: Path, ours: Collection[str]) -> None:
    """pqm4 compiles all that a folder holds, so sources from before must leave it. So must its
    links, which lead into other schemes."""
    strangers = [
        path
        for path in folder.iterdir()
        if (path.is_symlink() if path.name in ours else path.suffix in BUILT_SUFFIXES)
    ]
    if strangers:
        aside = Path(tempfile.mkdtemp(prefix="replaced-", dir=folder))
        for path in strangers:
            path.rename(aside / path.name)
        print(f"{len(strangers)} files that are not the export's moved to {aside}", file=sys.stderr)


def write(
    destination: Path, chosen: Sequence[Implementation], options: ExportOptions
) -> dict[Implementation, dict[str, bytes]]:
    """Returns the files of each."""
    folders = [destination / each.path for each in chosen]
    for folder in folders:
        _check(folder, options.force)
    exports = list(in_parallel(partial(_contents, options), options.jobs, "set", chosen))
    for folder, contents in zip(folders, exports, strict=True):
        folder.mkdir(parents=True, exist_ok=True)
        for outdated in _earlier_export(folder) - {folder / name for name in contents}:
            outdated.unlink()
        _set_aside_strangers(folder, contents)
        for name, data in contents.items():
            write_whole(folder / name, data)
    return dict(zip(chosen, exports, strict=True))
