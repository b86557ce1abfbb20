"""Which implementations exist, what each is made of, and which of them a command line means."""

import difflib
import fnmatch
import hashlib
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from mupq.errors import UsageError
from mupq.tree import Tree

REFERENCE_NAMES = ["ref", "clean", "opt", "opt-ct"]  # pqm4's names for portable code
FOR_OTHER_PROCESSORS = ["avx", "avx2", "sse", "aesni", "aarch64"]  # and PQClean's for these
GIVEN_KEYS = ["no-keypair", "verify-only"]
INCLUDE = re.compile(rb'^\s*#\s*include\s*"([^"]+)"', re.MULTILINE)


@dataclass(frozen=True)
class Implementation:
    scheme: str
    name: str
    tree: Tree
    path: str  # for make; this and the rest are relative to the tree
    folder: str
    family: str
    namespace: str  # PQClean's prefix
    is_host_only: bool
    on_the_board: str  # see mk/given.mk
    includes: Sequence[str] = field(compare=False)
    sources: Sequence[str] = field(compare=False)
    hashing_m4: Sequence[str] = field(compare=False)
    hashing_portable: Sequence[str] = field(compare=False)

    def __str__(self) -> str:
        return f"{self.scheme} - {self.name}"

    @property
    def target_name(self) -> str:
        return self.path.replace("/", "_")

    @property
    def base_scheme(self) -> str:
        """The set whose folder it is built from. For a variant, the scheme's name is longer."""
        return Path(self.folder).parent.name

    @property
    def is_portable(self) -> bool:
        return all(source.endswith(".c") for source in self.sources)

    @property
    def is_for_the_m4(self) -> bool:
        """On the host, such a profile has the portable twins of its kernels."""
        return bool(self.family) and self.name.startswith("m4")

    def with_headers(self, sources: Iterable[str]) -> list[Path]:
        found = [self.tree.path / source for source in sources]
        for file in found:
            folders = [file.parent, *(self.tree.path / folder for folder in self.includes)]
            for name in INCLUDE.findall(file.read_bytes()):
                candidates = (folder / name.decode(errors="replace") for folder in folders)
                header = next((path.resolve() for path in candidates if path.is_file()), None)
                if header and header not in found:
                    found.append(header)
        return found

    def source_digest(self) -> str:
        """Changes with any source or header of the scheme, or of the hashing under it."""
        files = set(self.with_headers([*self.sources, *self.hashing_m4]))
        files.update(x for x in (self.tree.path / self.folder).glob("*") if x.suffix != ".sha256")
        texts = (file.read_bytes() for file in files if file.is_file())
        digests = sorted(hashlib.sha256(text.replace(b"\r\n", b"\n")).digest() for text in texts)
        return hashlib.sha256(b"".join(digests)).hexdigest()[:12]


def _implementation(tree: Tree, line: str) -> Implementation:
    path, folder, family, includes, sources, *rest = (field.strip() for field in line.split("|"))
    sponge, keccak_m4, keccak, prefix, host_flags, on_the_board, _ = rest
    return Implementation(
        scheme=Path(path).parent.name,
        name=Path(path).name,
        tree=tree,
        path=path,
        folder=folder,
        family=family,
        namespace=prefix,
        is_host_only=bool(host_flags),
        on_the_board=on_the_board,
        includes=includes.split(),
        sources=sources.split(),
        hashing_m4=[sponge, *keccak_m4.split()],
        hashing_portable=[sponge, *keccak.split()],
    )


def _describe(tree: Tree) -> list[Implementation]:
    lines = [line for line in tree.make("describe").splitlines() if line.endswith("|")]
    found = [_implementation(tree, line) for line in lines]
    return [each for each in found if each.family or each.name not in FOR_OTHER_PROCESSORS]


def discover(workspace: Path, foreign: Sequence[Path] = ()) -> list[Implementation]:
    """Ours, then those of each foreign folder. A name that is taken gets that folder's added."""
    catalog = _describe(Tree(workspace.resolve() / "own"))
    for number, folder in enumerate(dict.fromkeys(path.resolve() for path in foreign)):
        suffix = re.sub(r"[^\w.-]+", "_", folder.name, flags=re.ASCII)
        for found in _describe(Tree(workspace.resolve() / f"from-{number}", folder)):
            while str(found) in map(str, catalog):
                found = replace(found, name=f"{found.name}@{suffix}")
            catalog.append(found)
    return catalog


def matching(what: str, patterns: Sequence[str], names: set[str]) -> set[str]:
    matched = set()
    for pattern in patterns:
        hits = fnmatch.filter(names, pattern)
        if not hits:
            nearest = difflib.get_close_matches(pattern.lower(), sorted(names), n=1, cutoff=0)
            raise UsageError(f"no {what} {pattern!r}; did you mean {''.join(nearest)}?")
        matched.update(hits)
    return matched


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


def reference_for(catalog: Sequence[Implementation], scheme: str) -> Implementation | None:
    return next((x for x in catalog if x.scheme == scheme and x.name in REFERENCE_NAMES), None)
