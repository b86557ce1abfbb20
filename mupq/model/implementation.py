"""One implementation of one scheme, and the copy of the sources that it lies in."""

import hashlib
import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path

from mupq.model.families import Family, Offer, SecretAddresses
from mupq.model.primitives import Primitive

INCLUDE = re.compile(rb'^\s*#\s*include\s*"([^"]+)"', re.MULTILINE)


@dataclass(frozen=True)
class Common:
    """The hash functions and ciphers of a checkout of pqm4. The paths are relative to a tree."""

    sources: tuple[str, ...]
    includes: tuple[str, ...]
    digest: str


@dataclass(frozen=True)
class Tree:
    """A private copy of the sources, which does not change once it is made."""

    path: Path
    foreign: Path | None  # the folder whose schemes took the place of ours
    digest: str  # of every file's name and contents
    names_digest: str
    assembler_includes: tuple[bytes, ...]  # what follows each .include and .incbin
    common: Common | None = None  # of the foreign folder, if it has one


class Limit(StrEnum):
    """What a board that is short of RAM does about a set's keys. See mk/given.mk."""

    NONE = ""
    KEY_IN_CCM = "key-in-ccm"
    NO_KEYPAIR = "no-keypair"
    VERIFY_ONLY = "verify-only"

    @property
    def has_given_keys(self) -> bool:
        return self in (Limit.NO_KEYPAIR, Limit.VERIFY_ONLY)

    @property
    def what_ran(self) -> str:
        """If that is not everything."""
        return {
            Limit.NO_KEYPAIR: "signing and verification only, with record 0's keys from the host",
            Limit.VERIFY_ONLY: "verification only, of record 0's signature from the host",
        }.get(self, "")


@dataclass(frozen=True)
class Implementation:
    scheme: str
    name: str
    tree: Tree
    path: str  # for make; this and the other paths are relative to the tree
    folder: str = field(compare=False)
    primitive: Primitive = field(compare=False)
    family: Family | None = field(compare=False)  # none for a plain pqm4 folder
    namespace: str = field(compare=False)  # PQClean's prefix
    secret_addresses: SecretAddresses = field(compare=False)
    limit: Limit = field(compare=False)
    ample_ram_kib: int = field(compare=False)  # from which on the limit does not apply
    host_flags: Sequence[str] = field(compare=False)
    includes: Sequence[str] = field(compare=False)
    sources: Sequence[str] = field(compare=False)
    signing_only: Sequence[str] = field(compare=False)  # of the sources
    host_sources: Sequence[str] = field(compare=False)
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
    def is_host_only(self) -> bool:
        return bool(self.host_flags)

    @property
    def has_twins(self) -> bool:
        """It has kernels for the board, and on the host portable ones take their place."""
        return self.family is not None and self.sources != self.host_sources

    def offers(self, what: Offer) -> bool:
        return self.family is not None and what in self.family.offers

    def with_headers(self, sources: Iterable[str]) -> list[Path]:
        found = [self.tree.path / source for source in sources]
        searched = [self.tree.path / folder for folder in self.includes]
        seen = set()
        for file in found:
            for name in INCLUDE.findall(file.read_bytes()):
                if (file.parent, name) in seen:
                    continue
                seen.add((file.parent, name))
                candidates = (x / name.decode(errors="replace") for x in (file.parent, *searched))
                header = next((path.resolve() for path in candidates if path.is_file()), None)
                if header and header not in found:
                    found.append(header)
        return found

    def nested_sources(self) -> list[str]:
        """Those in a plain folder's subfolders that none of its files includes."""
        folder = self.tree.path / self.folder
        nested = {path.resolve() for path in folder.glob("*/**/*.[csS]") if not self.family}
        names = {path: str(path.relative_to(self.tree.path)) for path in nested}
        read = self.with_headers([*self.sources, *names.values()])
        texts = b"\n".join(path.read_bytes() for path in read) if nested else b""
        included = {Path(os.fsdecode(name)).name for name in INCLUDE.findall(texts)}
        return sorted(name for path, name in names.items() if path.name not in included)

    def source_digest(self, on_the_host: bool = False) -> str:
        """Changes with any source or header of the scheme, or of the hashing under it."""
        for_a_board = [*self.sources, *self.hashing_m4]
        for_the_host = [*self.host_sources, *self.hashing_portable]
        files = set(self.with_headers(for_the_host if on_the_host else for_a_board))
        files.update(x for x in (self.tree.path / self.folder).rglob("*") if x.suffix != ".sha256")
        texts = (file.read_bytes() for file in files if file.is_file())
        digests = sorted(hashlib.sha256(text.replace(b"\r\n", b"\n")).digest() for text in texts)
        return hashlib.sha256(b"".join(digests)).hexdigest()[:12]
