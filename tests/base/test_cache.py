"""The user's cache."""

import re

import pytest
from support import seeded

from mupq.base import cache
from mupq.base.errors import UsageError


@pytest.fixture(autouse=True)
def folder(here, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(here))
    return cache.folder()


def test_a_damaged_index_is_named(folder):
    folder.mkdir(parents=True)
    (folder / "cache.db").write_bytes(seeded().randbytes(9000))
    with pytest.raises(UsageError, match=re.escape(f"delete {folder}")):
        cache.store()


def test_old_entries_make_room(folder, monkeypatch):
    monkeypatch.setenv("SIGM4_CACHE_MIB", "1")
    for number in range(40):
        cache.store()[str(number)] = bytes(100_000)
    assert 0 < sum(path.stat().st_size for path in folder.rglob("*.val")) < 1 << 20
