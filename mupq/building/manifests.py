"""Reads a family's manifest.toml. docs/adding-a-scheme.md explains each key."""

import tomllib
from collections.abc import Sequence
from typing import Any

from mupq.base.errors import UsageError
from mupq.base.files import MIB, read_at_most, text_of
from mupq.model.families import Family, Offer, Profile, SecretAddresses
from mupq.model.implementation import Tree


class _Table:
    """Each key is taken once, so what is left at the end means nothing."""

    def __init__(self, tree: Tree, values: object, path: str = "") -> None:
        if not isinstance(values, dict):
            raise ValueError(f"{path[:-1]} must be a table")
        self.tree, self.path = tree, path
        self.values: dict[str, Any] = values

    def table(self, key: str) -> "_Table":
        return _Table(self.tree, self.values.pop(key, {}), f"{self.path}{key}.")

    def words(self, key: str, among: Sequence[str] = ()) -> tuple[str, ...]:
        words = self.values.pop(key, [])
        if not (isinstance(words, list) and all(isinstance(x, str) and x for x in words)):
            raise ValueError(f"{self.path}{key} must be a list of strings")
        if among and (wrong := [x for x in words if x not in among]):
            raise ValueError(f"{self.path}{key}: {wrong[0]!r} is none of {', '.join(among)}")
        return tuple(words)

    def word(self, key: str, default: str = "", among: Sequence[str] = ()) -> str:
        word = self.values.pop(key, default)
        if not isinstance(word, str) or (among and word not in among):
            raise ValueError(f"{self.path}{key} must be {' or '.join(among) or 'a string'}")
        return word

    def found(self, key: str, *patterns: str) -> tuple[str, ...]:
        if lacking := [x for x in patterns if x.startswith("/") or not self.tree.files(x)]:
            raise ValueError(f"{self.path}{key}: there is no {lacking[0]} in the project")
        return tuple(self.tree.files(*patterns))

    def paths(self, key: str) -> tuple[str, ...]:
        return self.found(key, *self.words(key))

    def file(self, key: str, default: str = "") -> str:
        name = self.word(key, default)
        return name and self.found(key, name)[0]

    def close(self) -> None:
        if self.values:
            raise ValueError(f"{self.path}{min(self.values)} means nothing")


def _profile(profiles: _Table, name: str) -> Profile:
    table = profiles.table(name)
    rule = table.word("secret_addresses", among=list(SecretAddresses))
    paths = (table.paths(key) for key in ("sources", "includes", "kernels", "twins"))
    profile = Profile(name, SecretAddresses(rule), table.words("host_flags"), *paths)
    table.close()
    return profile


def _family(table: _Table, folder: str) -> Family:
    profiles, tests = table.table("profiles"), table.table("tests")
    if "ref" not in profiles.values:
        raise ValueError("profiles.ref is missing")
    variants, sample = table.words("variants"), tuple(tests.word("sample").split())
    table.found("variants", *(f"{folder}/variants/{name}" for name in variants))
    family = Family(
        folder=folder,
        profiles=tuple(_profile(profiles, name) for name in list(profiles.values)),
        variants=variants,
        offers=frozenset(map(Offer, table.words("offers", among=list(Offer)))),
        sources=(*table.tree.files(f"{folder}/*.c"), *table.paths("sources")),
        includes=table.paths("includes"),
        signing_only=table.paths("signing_only"),
        public_key_source=table.file("public_key_source", "host/library/public_key.c"),
        kernel_benchmark=table.file("kernel_benchmark"),
        forgeries=table.file("forgeries"),
        tls_benchmarked=table.words("tls_benchmarked"),
        sample=sample,
        structures=tests.words("structures") or sample,
        deferred=tests.words("deferred"),
        linted=tests.words("linted") or tuple(f"{name}/ref" for name in sample),
    )
    tests.close()
    table.close()
    return family


def read(tree: Tree, folder: str) -> Family:
    name = f"{folder}/manifest.toml"
    try:
        values = tomllib.loads(text_of(read_at_most(tree.path / name, MIB)))
        return _family(_Table(tree, values), folder)
    except ValueError as cause:
        raise UsageError(f"{name}: {cause}") from None
