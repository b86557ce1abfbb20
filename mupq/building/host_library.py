"""Builds libsigm4, and the OpenSSL provider over it."""

import hashlib
import re
import shutil
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

from mupq.base.errors import UsageError
from mupq.base.files import MIB, PROGRAM, SHARED, read_at_most, read_lines
from mupq.base.outputs import IRREPLACEABLE, Kind, Outputs, text_kind
from mupq.building import catalog
from mupq.building.builder import built
from mupq.building.firmware import Planner
from mupq.building.library_plan import LINK, PROVIDER, SHARED_LIBRARY, STAGE, LibraryPlan
from mupq.model.build_options import BuildOptions
from mupq.model.families import Offer
from mupq.model.implementation import Implementation
from mupq.model.platforms import HOST

MOST_FILE_BYTES = 1024 * MIB
LIBRARY_FILES = {  # and their modes
    SHARED_LIBRARY: PROGRAM,
    "lib/libsigm4.a": SHARED,
    "lib/pkgconfig/sigm4.pc": SHARED,
    "include/sigm4.h": SHARED,
}
PROVIDER_FILES = LIBRARY_FILES | {PROVIDER: PROGRAM}
DIGESTS = "share/sigm4/SHA256SUMS"  # by which a later installation knows the files of this one
LIST_OF_DIGESTS = text_kind(
    "list of installed files", rf"([0-9a-f]{{64}}  ({'|'.join(map(re.escape, PROVIDER_FILES))})\n)+"
)


def sets(everything: Sequence[Implementation], patterns: Sequence[str]) -> list[Implementation]:
    """The ref of each scheme that matches, or else of all. Only families are in the library."""
    return catalog.select([each for each in everything if each.family], patterns, ["ref"])


def provided_sets(
    everything: Sequence[Implementation], patterns: Sequence[str]
) -> list[Implementation]:
    chosen = sets(everything, patterns)
    provided = [each for each in chosen if each.offers(Offer.PROVIDER)]
    for each in chosen:
        if each not in provided and (each.scheme in patterns or not provided):
            raise UsageError(f"{each.scheme} has no place in the provider: see its manifest.toml")
    return provided


def build(
    chosen: Sequence[Implementation], goals: Sequence[str], jobs: int, openssl: Path | None = None
) -> Path:
    """A folder in which those targets of make's are made. It lasts as long as the catalog."""
    tree, names = chosen[0].tree, {each.scheme for each in chosen}
    profiles = [each for each in catalog.implementations_in(tree) if each.scheme in names]
    plan = LibraryPlan(Planner(BuildOptions(HOST, openssl=openssl), tree), profiles)
    steps = {path: each for goal in goals for path, each in plan.goal(goal).items()}
    what = min(names) if len(names) == 1 else f"{len(names)} sets"
    built(tree, *steps.values(), jobs=jobs, notice=f"Compiling {what}, which is needed only once")
    for path, each in steps.items():
        (tree.path / path).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(tree.path / each.output, tree.path / path)
    return tree.path


def _line_for(name: str, data: bytes) -> str:
    return f"{hashlib.sha256(data).hexdigest()}  {name}"


class Installation:
    def __init__(self, prefix: Path, modes: Mapping[str, int], outputs: Outputs) -> None:
        claim = partial(outputs.claim, makes_folders=True)
        self.digests = claim(listing := prefix / DIGESTS, LIST_OF_DIGESTS)
        is_listed = listing.is_file() and LIST_OF_DIGESTS.includes(listing)
        self.listed = set(read_lines(listing) if is_listed else [])
        self.files = {
            name: claim(prefix / name, Kind("file of sigm4's", partial(self._has, name), mode))
            for name, mode in modes.items()
        }
        self.link = prefix / LINK
        if not self._is_linked():
            claim(self.link, IRREPLACEABLE)

    def _has(self, name: str, path: Path) -> bool:
        return _line_for(name, read_at_most(path, MOST_FILE_BYTES)) in self.listed

    def _list(self, lines: set[str]) -> None:
        self.digests.write("".join(f"{line}\n" for line in sorted(lines)).encode())

    def _is_linked(self) -> bool:
        return self.link.is_symlink() and self.link.readlink().name == Path(SHARED_LIBRARY).name

    def fill(self, folder: Path) -> None:
        """Replaces each file whole, because a running program may have the old one mapped."""
        contents = {name: (folder / STAGE / name).read_bytes() for name in self.files}
        lines = {_line_for(name, data) for name, data in contents.items()}
        self._list(self.listed | lines)  # for a run that is interrupted among the files
        for name, output in self.files.items():
            output.write(contents[name])
        self._list({line for line in self.listed if line.split()[1] not in contents} | lines)
        if not self._is_linked():
            self.link.unlink(missing_ok=True)
            self.link.symlink_to(Path(SHARED_LIBRARY).name)
