"""Which implementations exist, what each is made of, and which of them a command line means."""

import os
import re
import shutil
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from mupq.base.errors import Failure, UsageError
from mupq.base.names import matching
from mupq.building.make import BuildFolder
from mupq.building.tree import copy_sources
from mupq.model.families import Family, Offer, SecretAddresses
from mupq.model.implementation import Implementation, Limit, Tree
from mupq.model.platforms import Platform
from mupq.model.primitives import PRIMITIVES

FOR_OTHER_PROCESSORS = ["avx", "avx2", "sse", "aesni", "aarch64"]  # PQClean's names

Record = Mapping[str, str]  # from mk/describe.mk


def _family(record: Record) -> Family:
    words = {name: tuple(value.split()) for name, value in record.items()}
    return Family(
        name=record["name"],
        offers=frozenset(map(Offer, words["offers"])),
        has_kernel_benchmark=bool(record["kernel_benchmark"]),
        sample=words["sample"],
        structures=words["structures"] or words["sample"],
        deferred=words["deferred"],
        tls_benchmarked=words["tls_benchmarked"],
    )


def _implementation(
    tree: Tree, record: Record, shared: Record, family: Family | None
) -> Implementation:
    *_, primitive, scheme, name = record["path"].split("/")
    batched = shared["hashing_avx2"].split() if record["HOST_flags"] else []
    return Implementation(
        scheme=scheme,
        name=name,
        tree=tree,
        path=record["path"],
        folder=record["folder"],
        primitive=PRIMITIVES[primitive],
        family=family,
        namespace=record["namespace"],
        secret_addresses=SecretAddresses(record["secret_addresses"]),
        limit=Limit(record["on_the_board"]),
        ample_ram_kib=int(shared["ample_ram_kib"]),
        host_flags=record["HOST_flags"].split(),
        includes=[*record["includes"].split(), *shared["includes"].split()],
        sources=record["sources"].split(),
        signing_only=record["signing_only"].split(),
        host_sources=record["HOST_sources"].split(),
        hashing_m4=shared["hashing_m4"].split(),
        hashing_portable=[*shared["hashing_portable"].split(), *batched],
    )


def _describe(tree: Tree) -> list[Implementation]:
    try:
        shared, *records = BuildFolder(tree).describe("describe")
    except Failure as failure:  # which is that of a manifest or a config.mk, and of no check
        raise UsageError(failure) from None
    families = {x["name"]: _family(x) for x in records if x["record"] == "family"}
    found = [
        _implementation(tree, x, shared, families.get(x["family"]))
        for x in records
        if x["record"] == "implementation"
    ]
    return [each for each in found if each.family or each.name not in FOR_OTHER_PROCESSORS]


def discover(workspace: Path, foreign: Sequence[Path] = ()) -> list[Implementation]:
    """Ours, then those of each foreign folder. A name that is taken gets that folder's added."""
    catalog = _describe(copy_sources(workspace.resolve() / "own"))
    taken = set(map(str, catalog))
    for number, folder in enumerate(dict.fromkeys(path.resolve() for path in foreign)):
        suffix = re.sub(r"[^\w.-]+", "_", folder.name, flags=re.ASCII)
        for found in _describe(copy_sources(workspace.resolve() / f"from-{number}", folder)):
            while str(found) in taken:
                found = replace(found, name=f"{found.name}@{suffix}")
            catalog.append(found)
            taken.add(str(found))
    return catalog


@contextmanager
def opened(foreign: Sequence[Path] = ()) -> Iterator[list[Implementation]]:
    """The catalog, with its copies of the sources and all that is built from them meanwhile."""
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
