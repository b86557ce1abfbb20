"""Makes a private copy of the sources to build from.

An edit during a run cannot reach it, and the installation is never written to. make sees only
relative paths, so spaces do no harm.
"""

import hashlib
import os
import re
import shutil
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from mupq.base import processes
from mupq.base.errors import UsageError
from mupq.base.files import read_lines
from mupq.base.installation import PACKAGE, ROOT, SOURCE_FOLDERS, VERSION
from mupq.model.implementation import Common, Tree
from mupq.model.primitives import PRIMITIVES, SIGNATURE

FIRMWARE = "mupq/firmware"
PQM4_PLACES = ["mupq/pqclean", "mupq", ""]  # within a checkout
COMMON_COPY, COMMON_FOLDERS = "mupq/checkout", ["common", "mupq/common"]
OUR_HEADERS = ["hal.h", "sendfn.h", "randombytes.h", "crypto_declassify.h"]  # whichever common/
SAFE_NAME = re.compile(r"\w[\w.+-]*", re.ASCII)
ASSEMBLER_INCLUDE = re.compile(rb"\.inc(?:lude|bin)\b([^\n]*)", re.IGNORECASE)


def _copy_folder(source: Path, target: Path) -> None:
    """Without modes, since the installation may be read-only. Links are followed, but pqm4 has
    some into submodules, which dangle if those are not checked out."""
    for folder, _, names in os.walk(source, followlinks=True):
        copy = target / os.path.relpath(folder, source)
        copy.mkdir(parents=True, exist_ok=True)
        for name in names:
            with suppress(FileNotFoundError):
                shutil.copyfile(f"{folder}/{name}", f"{copy}/{name}")


def _place_in_checkout(foreign: Path) -> tuple[Path, str]:
    place = next((x for x in PQM4_PLACES if x and foreign.match(x)), "")
    return foreign.parents[place.count("/")] if place else foreign, place


def _copy_foreign_schemes(path: Path, foreign: Path) -> None:
    # Its flags go by its path within pqm4, so a folder keeps that path.
    checkout, own_place = _place_in_checkout(foreign)
    places = {own_place: foreign} if own_place else {x: foreign / x for x in PQM4_PLACES}
    roots = [(Path(x, name), folder / name) for x, folder in places.items() for name in PRIMITIVES]
    headers = sorted(header for _, root in roots for header in root.glob("*/*/api.h"))
    if not headers:
        raise UsageError(f"{foreign / SIGNATURE.folder} has no <scheme>/<implementation>/api.h")
    for folder in (header.parent for header in headers):
        for named in (folder.parent, folder, *folder.glob("*.[csS]")):
            if not SAFE_NAME.fullmatch(named.name):
                raise UsageError(f"{folder}: make cannot take the name {named.name!r}")
    for primitive in PRIMITIVES:
        for ours in ROOT.glob(f"{primitive}/*/"):  # a family stays, unless they have their own
            theirs = foreign / primitive / ours.name
            if not (any(ours.glob("*/api.h")) or any(theirs.glob("*.mk"))):
                _copy_folder(ours, path / primitive / ours.name)
        for flags in checkout.glob(f"mk/*{primitive}_*"):
            shutil.copyfile(flags, path / "mk" / flags.name)
    for place, root in roots:
        _copy_folder(root, path / place)


def _copy_common(path: Path, foreign: Path) -> Common | None:
    """pqm4 lists the sources in mk/crypto.mk."""
    checkout, _ = _place_in_checkout(foreign)
    makefile = checkout / "mk/crypto.mk"
    text = " ".join(read_lines(makefile)) if makefile.is_file() else ""
    listed = re.search(r"SYMCRYPTO_SRC\s*:?=((?:[\s\\]*[\w/+-][\w/.+-]*\.[csS]\b)+)", text)
    if not listed:
        return None
    for folder in COMMON_FOLDERS:
        _copy_folder(checkout / folder, path / COMMON_COPY / folder)
        for name in OUR_HEADERS:
            (path / COMMON_COPY / folder / name).unlink(missing_ok=True)
    return Common(
        tuple(f"{COMMON_COPY}/{name}" for name in listed[1].replace("\\", " ").split()),
        tuple(f"{COMMON_COPY}/{folder}" for folder in COMMON_FOLDERS),
        _surveyed(path, None, [COMMON_COPY]).digest[:12],
    )


def _surveyed(path: Path, foreign: Path | None, folders: list[str]) -> Tree:
    everything, names, included = hashlib.sha256(), hashlib.sha256(), []
    walked = (step for folder in folders for step in os.walk(path / folder))
    for file in sorted(f"{folder}/{name}" for folder, _, found in walked for name in found):
        name, data = os.fsencode(file.removeprefix(str(path))) + b"\0", Path(file).read_bytes()
        names.update(name)
        everything.update(name + hashlib.sha256(data).digest())
        included += ASSEMBLER_INCLUDE.findall(data) if not file.endswith((".mk", ".md")) else []
    return Tree(path, foreign, everything.hexdigest(), names.hexdigest(), tuple(included))


def copy_sources(path: Path, foreign: Path | None = None) -> Tree:
    """With `foreign`, the schemes under that folder take the place of ours."""
    replaced = PRIMITIVES if foreign else {}
    for folder in SOURCE_FOLDERS:
        (path / folder).mkdir(parents=True)
        if folder not in replaced:
            _copy_folder(ROOT / folder, path / folder)
    _copy_folder(PACKAGE / "firmware", path / FIRMWARE)
    shutil.copyfile(ROOT / "Makefile", path / "Makefile")
    if foreign:
        _copy_foreign_schemes(path, foreign)
    common = _copy_common(path, foreign) if foreign else None
    return replace(_surveyed(path, foreign, [*SOURCE_FOLDERS, "mupq"]), common=common)


def installed_digest() -> str:
    """Changes with any source that a tree would get, but for the firmware."""
    return _surveyed(ROOT, None, SOURCE_FOLDERS).digest


def revision(tree: Tree) -> str:
    """The last commit that touched what is compiled; outside a checkout, the release."""
    if tree.foreign:
        return f"from {tree.foreign.name!r}"
    paths = ["--", "Makefile", FIRMWARE, *SOURCE_FOLDERS]
    if (ROOT / ".git").exists() and shutil.which("git"):
        known, commit = processes.capture(["git", "log", "-1", "--format=%H", *paths], ROOT)
        _, changes = processes.capture(["git", "status", "--porcelain", *paths], ROOT)
        if known and commit:
            return commit[:10] + ("-modified" if changes else "")
    return f"sigm4 {VERSION}"
