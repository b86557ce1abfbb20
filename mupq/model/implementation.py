"""One implementation of one scheme, and the tree of sources that it lies in."""

import glob
import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from pathlib import Path

from mupq.base.errors import UsageError
from mupq.base.files import digest_of_sources, read_lines
from mupq.model.families import Family, Offer, SecretAddresses
from mupq.model.primitives import Primitive

INCLUDE = re.compile(rb'^\s*#\s*include\s*"([^"]+)"', re.MULTILINE)
UNLIMITED_RAM_KIB = 256  # from which on no set has a limit
SHARED_INCLUDES = "common", "common/keccak", "common/hal", "common/pqm4"
AVX2_FLAGS = "-mavx2", "-mbmi", "-mbmi2"
KECCAK_PORTABLE = ["common/keccak/sponge.c", "common/keccak/keccak_portable.c"]
KECCAK_M4 = ["common/keccak/sponge.c"]
KECCAK_M4 += (f"common/keccak/m4/keccak_{x}" for x in ("permute_m4.S", "lanes_m4.S", "partly_m4.c"))
KECCAK_AVX2 = [
    f"common/keccak/avx2/{x}.c" for x in ("keccak_x4_avx2", "sponge_batch", "sponge_jobs_avx2")
]
PORTABLE_NAMES = ["ref", "clean", "opt", "opt-ct"]  # pqm4's, the most trusted first
THEIR_CHECKOUT, COMMON_FOLDERS = "mupq/checkout", ["common", "mupq/common"]  # pqm4's, in a tree
COMMON_LIST = "mk/crypto.mk"  # in a checkout


@dataclass(frozen=True)
class Tree:
    """A folder to build in, which has the sources where a checkout has them."""

    path: Path
    foreign: Path | None = None  # the folder whose schemes took the place of ours

    def files(self, *patterns: str) -> list[str]:
        """Each pattern's, by name. pqm4 has links that dangle unless its submodules are there."""
        found = (sorted(glob.glob(x, root_dir=self.path, recursive=True)) for x in patterns)  # noqa: PTH207
        return [name for names in found for name in names if (self.path / name).exists()]

    def common_sources(self) -> list[str]:
        """The hash functions and ciphers of a checkout of pqm4, as it lists them."""
        makefile = self.path / THEIR_CHECKOUT / COMMON_LIST
        text = " ".join(read_lines(makefile)) if makefile.is_file() else ""
        listed = re.search(r"SYMCRYPTO_SRC\s*:?=((?:[\s\\]*[\w/+-][\w/.+-]*\.[csS]\b)+)", text)
        if not listed:
            raise UsageError(
                f"--pqm4-common: no --from has a {COMMON_LIST} that lists SYMCRYPTO_SRC"
            )
        names = listed[1].replace("\\", " ").split()
        if missing := [x for x in names if not (self.path / THEIR_CHECKOUT / x).is_file()]:
            raise UsageError(f"pqm4 lacks {missing[0]}: are its submodules checked out?")
        return [f"{THEIR_CHECKOUT}/{name}" for name in names]


class Limit(StrEnum):
    """What a board that is short of RAM does about a set's keys, by its config.mk."""

    NONE = ""
    KEY_IN_CCM = "key-in-ccm"  # it keeps the public key there
    NO_KEYPAIR = "no-keypair"  # it takes the key pair of known-answer record 0 from flash
    VERIFY_ONLY = "verify-only"  # and that record's signature too

    @property
    def has_precomputed_keys(self) -> bool:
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
    path: str  # this and the other paths are relative to the tree
    folder: str = field(compare=False)
    primitive: Primitive = field(compare=False)
    family: Family | None = field(compare=False)  # none for a plain pqm4 folder
    namespace: str = field(compare=False)  # PQClean's prefix
    secret_addresses: SecretAddresses = field(compare=False)
    limit: Limit = field(compare=False)
    host_flags: Sequence[str] = field(compare=False)
    includes: Sequence[str] = field(compare=False)
    sources: Sequence[str] = field(compare=False)
    host_sources: Sequence[str] = field(compare=False)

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

    @property
    def can_be_hardened(self) -> bool:
        return "common/pieces/twice_verify.c" in self.sources

    @property
    def signing_only(self) -> list[str]:
        """The sources that a verifier does not need."""
        named = self.family.signing_only if self.family else ()
        return [x for x in self.sources if x in named or x.endswith(("_sign.c", "_keygen.c"))]

    @property
    def host_hashing(self) -> list[str]:
        return KECCAK_PORTABLE + (KECCAK_AVX2 if self.is_host_only else [])

    @property
    def hashing(self) -> list[str]:
        """The sources of Keccak in its export."""
        return self.host_hashing if self.is_portable else KECCAK_M4

    def offers(self, what: Offer) -> bool:
        return self.family is not None and what in self.family.offers

    def with_headers(self, sources: Iterable[str]) -> list[Path]:
        """With all that they may include under any compiler's options, as an export needs."""
        found = [self.tree.path / source for source in sources]
        searched = [self.tree.path / folder for folder in self.includes]
        seen, known = set(), {path.resolve() for path in found}
        for file in found:
            for name in INCLUDE.findall(file.read_bytes()):
                if (file.parent, name) in seen:
                    continue
                seen.add((file.parent, name))
                candidates = (x / name.decode(errors="replace") for x in (file.parent, *searched))
                header = next((path for path in candidates if path.is_file()), None)
                if header and header.resolve() not in known:
                    known.add(header.resolve())
                    found.append(header)
        return found

    def nested_sources(self) -> list[str]:
        """Those in a plain folder's subfolders that none of its files includes."""
        paths = [] if self.family else (self.tree.path / self.folder).glob("*/**/*.[csS]")
        nested = [str(path.relative_to(self.tree.path)) for path in paths if path.is_file()]
        read = self.with_headers([*self.sources, *nested]) if nested else []
        texts = b"\n".join(path.read_bytes() for path in read)
        included = {Path(os.fsdecode(name)).name for name in INCLUDE.findall(texts)}
        return sorted(name for name in nested if Path(name).name not in included)

    def with_subfolders(self) -> "Implementation":
        sources = [*self.sources, *self.nested_sources()]
        return replace(self, sources=sources, host_sources=[x for x in sources if x.endswith(".c")])

    def source_digest(self, on_the_host: bool = False) -> str:
        """Changes with any source or header of the scheme, or of the hashing under it."""
        for_a_board = [*self.sources, *KECCAK_M4]
        for_the_host = [*self.host_sources, *self.host_hashing]
        files = set(self.with_headers(for_the_host if on_the_host else for_a_board))
        files.update(x for x in (self.tree.path / self.folder).rglob("*") if x.suffix != ".sha256")
        return digest_of_sources(files)
