"""Which implementations exist, what each is made of, and which of them a command line means."""

import os
import re
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cache, partial
from itertools import product
from pathlib import Path

from mupq.base.errors import UsageError
from mupq.base.files import MIB, read_at_most, text_of
from mupq.base.names import matching
from mupq.building import manifests
from mupq.building.tree import PQM4_PLACES, laid_out
from mupq.model.families import Family, SecretAddresses
from mupq.model.implementation import SHARED_INCLUDES, Implementation, Limit, Tree
from mupq.model.platforms import Platform
from mupq.model.primitives import PRIMITIVES

FOR_OTHER_PROCESSORS = ["avx", "avx2", "sse", "aesni", "aarch64"]  # PQClean's names
SAFE_NAME = re.compile(r"\w[\w.+-]*", re.ASCII)


def _text(path: Path) -> str:
    return text_of(read_at_most(path, 16 * MIB), "replace") if path.is_file() else ""


def _plain(tree: Tree, folder: str, limit: Limit) -> Implementation:
    *_, primitive, scheme, name = folder.split("/")
    if unsafe := [x for x in (scheme, name) if not SAFE_NAME.fullmatch(x)]:
        raise UsageError(
            f"{(tree.path / folder).resolve()}: make cannot take the name {unsafe[0]!r}"
        )
    header, sources = _text(tree.path / folder / "api.h"), tree.files(f"{folder}/*.[csS]")
    prefix = re.search(r"(PQCLEAN_[A-Z0-9_]*_)CRYPTO_BYTES", header)
    indexes = re.search(r"\bSIGM4_SECRETS_INDEX_THE_STACK\b", header)
    return Implementation(
        scheme=scheme,
        name=name,
        tree=tree,
        path=folder,
        folder=folder,
        primitive=PRIMITIVES[primitive],
        family=None,
        namespace=prefix[1] if prefix else "",
        secret_addresses=SecretAddresses.STACK if indexes else SecretAddresses.NEVER,
        limit=limit,
        host_flags=(),
        includes=[folder, *SHARED_INCLUDES],
        sources=sources,
        host_sources=[source for source in sources if source.endswith(".c")],
    )


def _profiles(plain: Implementation, family: Family) -> Iterator[Implementation]:
    """A set's folder stands for every profile, and does so again for each variant."""
    for variant, profile in product(["base", *family.variants], family.profiles):
        scheme = plain.scheme if variant == "base" else f"{plain.scheme}-{variant}"
        own = (f"{family.folder}/{name}" for name in (profile.name, f"variants/{variant}"))
        includes = plain.folder, *own, family.folder, *family.includes, *profile.includes
        shared = *family.sources, *profile.sources
        yield replace(
            plain,
            scheme=scheme,
            name=profile.name,
            path=f"{plain.folder.rsplit('/', 2)[0]}/{scheme}/{profile.name}",
            family=family,
            secret_addresses=profile.secret_addresses,
            host_flags=profile.host_flags,
            includes=[*includes, *SHARED_INCLUDES],
            sources=[*shared, *(profile.kernels or profile.twins)],
            host_sources=[*shared, *profile.twins],
        )


def implementations_in(tree: Tree) -> list[Implementation]:
    family_in, found = cache(partial(manifests.read, tree)), list[Implementation]()
    roots = (Path(place, name) for place in PQM4_PLACES for name in PRIMITIVES)
    for header in tree.files(*(f"{root}/*/*/api.h" for root in roots)):
        folder = header.removesuffix("/api.h")
        config = _text(tree.path / folder / "config.mk")
        said = dict(re.findall(r"(?m)^ *(\w+) *:?= *([^#\s]*)", config))
        if (limit := said.get("ON_THE_BOARD", "")) not in list(Limit):
            limits = ", ".join(filter(None, Limit))
            raise UsageError(f"{folder}/config.mk: ON_THE_BOARD is none of {limits}")
        plain = _plain(tree, folder, Limit(limit))
        if name := said.get("FAMILY"):
            if not (tree.path / plain.primitive.folder / name / "manifest.toml").is_file():
                raise UsageError(
                    f'{folder}/config.mk names the family "{name}", which has no manifest.toml'
                )
            found += _profiles(plain, family_in(f"{plain.primitive.folder}/{name}"))
        elif plain.name not in FOR_OTHER_PROCESSORS:
            found.append(plain)
    return sorted(found, key=lambda each: each.path)


def discover(workspace: Path, foreign: Sequence[Path] = ()) -> list[Implementation]:
    """Ours, then those of each foreign folder. A name that is taken gets that folder's added."""
    catalog = implementations_in(laid_out(workspace.resolve() / "own"))
    taken = set(map(str, catalog))
    folders = list(dict.fromkeys(Path(os.path.realpath(x)) for x in foreign))
    for number, folder in enumerate(folders):
        suffix = re.sub(r"[^\w.-]+", "_", folder.name, flags=re.ASCII)
        tree = laid_out(workspace.resolve() / f"from-{number}", folder, folders)
        for found in implementations_in(tree):
            while str(found) in taken:
                found = replace(found, name=f"{found.name}@{suffix}")
            catalog.append(found)
            taken.add(str(found))
    return catalog


@contextmanager
def opened(foreign: Sequence[Path] = ()) -> Iterator[list[Implementation]]:
    """The catalog, with the trees in which all is built meanwhile."""
    workspace, owner = tempfile.mkdtemp(prefix="sigm4-"), os.getpid()
    try:
        yield discover(Path(workspace), foreign)
    finally:
        if os.getpid() == owner:  # and not a child that another thread has forked meanwhile
            shutil.rmtree(workspace, ignore_errors=True)


def select(
    catalog: Sequence[Implementation],
    schemes: Sequence[str],
    names: Sequence[str] = (),
    exclude: bool = False,
) -> list[Implementation]:
    """Both lists hold globs. An empty one means all."""
    named = matching("scheme", schemes, {each.scheme for each in catalog})
    chosen = [each for each in catalog if not schemes or (each.scheme in named) != exclude]
    if not chosen:
        raise UsageError("every scheme is excluded, so there is nothing to run")
    wanted = matching("implementation", names or ["*"], {each.name for each in chosen})
    return sorted((each for each in chosen if each.name in wanted), key=str)


def runnable_on(platform: Platform, named: Sequence[Implementation]) -> list[Implementation]:
    usable = [each for each in named if platform.is_host or not each.is_host_only]
    if not usable:
        raise UsageError(f"{named[0].name} is for the host alone: use -p host")
    return usable
