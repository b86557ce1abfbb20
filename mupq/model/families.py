"""What a family's manifest.toml says. docs/adding-a-scheme.md explains each name."""

from dataclasses import dataclass
from enum import StrEnum


class Offer(StrEnum):
    SCRATCH = "scratch"
    THREADS = "threads"
    PROVIDER = "provider"
    PREPARED = "prepared"


class SecretAddresses(StrEnum):
    """What a secret may index."""

    NEVER = "never"
    STACK = "stack"


@dataclass(frozen=True)
class Profile:
    name: str
    secret_addresses: SecretAddresses
    host_flags: tuple[str, ...] = ()
    sources: tuple[str, ...] = ()
    includes: tuple[str, ...] = ()
    kernels: tuple[str, ...] = ()
    twins: tuple[str, ...] = ()


@dataclass(frozen=True)
class Family:
    folder: str
    profiles: tuple[Profile, ...]
    variants: tuple[str, ...]
    offers: frozenset[Offer]
    sources: tuple[str, ...]  # with those in its folder
    includes: tuple[str, ...]
    signing_only: tuple[str, ...]
    public_key_source: str
    kernel_benchmark: str
    forgeries: str
    tls_benchmarked: tuple[str, ...]  # globs
    sample: tuple[str, ...]  # the set that stands for it in the tests, if it has one
    structures: tuple[str, ...]  # sets that between them have every shape of its code
    deferred: tuple[str, ...]  # those of them that the costliest checks leave to the long tests
    linted: tuple[str, ...]

    @property
    def name(self) -> str:
        return self.folder.rpartition("/")[2]
