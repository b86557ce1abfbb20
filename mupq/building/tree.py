"""Lays out a folder to build in, which has links to the sources where a checkout has them.

So the installation is never written to, and the paths in a folder's config.mk hold.
"""

import shutil
from collections.abc import Iterable, Sequence
from pathlib import Path

from mupq.base import processes
from mupq.base.errors import UsageError
from mupq.base.installation import PACKAGE, ROOT, SOURCE_FOLDERS, VERSION
from mupq.building.firmware import FIRMWARE
from mupq.model.implementation import COMMON_FOLDERS, COMMON_LIST, THEIR_CHECKOUT, Tree
from mupq.model.primitives import PRIMITIVES, SIGNATURE

PQM4_PLACES = ["mupq/pqclean", "mupq", ""]  # within a checkout
OUR_HEADERS = ["hal.h", "sendfn.h", "randombytes.h", "crypto_declassify.h"]  # whichever common/


def _link(folder: Path, targets: Iterable[Path]) -> None:
    """The first of a name stays."""
    folder.mkdir(parents=True, exist_ok=True)
    for target in targets:
        if not (folder / target.name).is_symlink():
            (folder / target.name).symlink_to(target)


def _within_its_checkout(foreign: Path) -> tuple[Path, str]:
    place = next((x for x in PQM4_PLACES if x and foreign.match(x)), "")
    return foreign.parents[place.count("/")] if place else foreign, place


def _link_common(path: Path, foreign: Sequence[Path]) -> None:
    """That of the first of these folders that is in a checkout of pqm4."""
    checkouts = (_within_its_checkout(folder)[0] for folder in foreign)
    if checkout := next((x for x in checkouts if (x / COMMON_LIST).is_file()), None):
        _link((path / THEIR_CHECKOUT / COMMON_LIST).parent, [checkout / COMMON_LIST])
        for name in COMMON_FOLDERS:
            files = (checkout / name).glob("*")
            _link(path / THEIR_CHECKOUT / name, (x for x in files if x.name not in OUR_HEADERS))


def _link_foreign(path: Path, foreign: Path) -> None:
    # Its flags go by its path within pqm4, so a folder keeps that path.
    checkout, own_place = _within_its_checkout(foreign)
    places = {own_place: foreign} if own_place else {x: foreign / x for x in PQM4_PLACES}
    roots = {Path(x, name): folder / name for x, folder in places.items() for name in PRIMITIVES}
    if not any(any(root.glob("*/*/api.h")) for root in roots.values()):
        raise UsageError(f"{foreign / SIGNATURE.folder} has no <scheme>/<implementation>/api.h")
    for place, root in roots.items():
        _link(path / place, root.glob("*"))
    for name in PRIMITIVES:  # their sets may be of our families
        _link(path / name, (x.parent for x in ROOT.glob(f"{name}/*/manifest.toml")))
    _link(path, [checkout / "mk"])


def laid_out(path: Path, foreign: Path | None = None, others: Sequence[Path] = ()) -> Tree:
    """With `foreign`, the schemes under that folder take the place of ours."""
    if foreign:
        _link_foreign(path, foreign)
        _link_common(path, [foreign, *others])
    _link(path, (ROOT / x for x in SOURCE_FOLDERS if not (foreign and x in PRIMITIVES)))
    _link((path / FIRMWARE).parent, [PACKAGE / "firmware"])
    return Tree(path, foreign)


def _commit(folder: Path, *paths: str) -> str:
    """The last that touched those paths. Empty if git does not know them."""
    if not shutil.which("git"):
        return ""
    known, commit = processes.capture(["git", "log", "-1", "--format=%H", "--", *paths], folder)
    _, changes = processes.capture(["git", "status", "--porcelain", "--", *paths], folder)
    return commit[:10] + ("-modified" if changes else "") if known and commit else ""


def revision(tree: Tree) -> str:
    """Of what is compiled: its commit, or outside git the release or the folder's name."""
    if tree.foreign:
        sources = (str(Path(place, name)) for place in PQM4_PLACES for name in PRIMITIVES)
        commit = _commit(tree.foreign, *sources, "mk", *COMMON_FOLDERS, "mupq")
        return f"from {tree.foreign.name!r}" + (f" at {commit}" if commit else "")
    commit = _commit(ROOT, FIRMWARE, *SOURCE_FOLDERS) if (ROOT / ".git").exists() else ""
    return commit or f"sigm4 {VERSION}"
