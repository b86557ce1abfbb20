"""The cache of whole programs and small facts."""

import re

import pytest
from support import seeded

from mupq.base import cache
from mupq.base.errors import UsageError


@pytest.fixture(autouse=True)
def folder(here, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(here))
    return cache.folder()


def test_a_value_is_made_once_for_each_input():
    assert cache.remembered(("a", 1), lambda: b"first") == b"first"
    assert cache.remembered(("a", 1), lambda: b"again") == b"first"
    assert cache.remembered(("a", 2), lambda: b"other") == b"other"


def test_a_failure_is_passed_on_and_not_kept():
    with pytest.raises(ZeroDivisionError):
        cache.remembered("a", lambda: bytes(1 // 0))
    assert cache.remembered("a", lambda: b"now") == b"now"


def test_a_damaged_index_is_named(folder):
    folder.mkdir(parents=True)
    (folder / "cache.db").write_bytes(seeded().randbytes(9000))
    with pytest.raises(UsageError, match=re.escape(f"delete {folder}")):
        cache.store()


def test_old_entries_make_room(folder, monkeypatch):
    monkeypatch.setenv("SIGM4_CACHE_MIB", "1")
    for number in range(40):
        cache.remembered(number, lambda: bytes(100_000))
    assert 0 < sum(path.stat().st_size for path in folder.rglob("*.val")) < 1 << 20
