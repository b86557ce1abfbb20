import os
import re
from argparse import ArgumentTypeError

import pytest
from workshop import Workshop

from mupq.base.files import locked
from mupq.base.installation import ROOT, SOURCE_FOLDERS
from mupq.virtual.emulators import emulator

os.environ["EXTRA_CFLAGS"] = "-Werror -g1"  # lines alone, which is quicker
CANNOT_BE_INSTALLED = re.compile("(Skipped: )?this (processor|kernel) ")


def _part(text):
    numbers = re.fullmatch("([0-9]+)/([0-9]+)", text)
    if not (numbers and 1 <= int(numbers[1]) <= int(numbers[2])):
        raise ArgumentTypeError(f"{text!r} is not I/N, with I from 1 to N")
    return slice(int(numbers[1]) - 1, None, int(numbers[2]))


def pytest_addoption(parser):
    parser.addoption("--part", metavar="I/N", type=_part, default="1/1", help="of the tests")


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(config, items):
    """The chosen tests are dealt out in turn, since the slow ones stand next to each other."""
    items[:] = items[config.getoption("part")]


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """Under CI nobody reads the skips, so one for something that could be installed fails."""
    report = yield
    if os.environ.get("CI") and report.skipped:
        *_, reason = report.longrepr
        if not CANNOT_BE_INSTALLED.match(reason):
            report.outcome, report.longrepr = "failed", f"CI is set, so this must run. {reason}"
    return report


pytest_make_collect_report = pytest_runtest_makereport  # for a module that skips itself


@pytest.fixture(scope="session", autouse=True)
def _caches_of_this_run(tmp_path_factory, worker_id):
    """They start empty, and all workers share them. The user's own stay as they are."""
    base = tmp_path_factory.getbasetemp()
    shared = base if worker_id == "master" else base.parent
    os.environ["XDG_CACHE_HOME"] = str(shared / "a $cache")
    os.environ.pop("SIGM4_CACHE_MIB", None)
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    if worker_id != "master":
        with locked(shared):  # or each worker would compile it
            emulator()


@pytest.fixture(scope="session", autouse=True)
def _sources_stay_as_they_are():
    """A tree has links to them, through which a test could write by mistake."""

    def contents():
        files = (x for name in SOURCE_FOLDERS for x in (ROOT / name).rglob("*.[chS]"))
        return {file: file.read_bytes() for file in files}

    before = contents()
    yield
    assert not [file for file, data in contents().items() if before.get(file) != data]


@pytest.fixture(scope="session")
def workshop(tmp_path_factory):
    return Workshop(tmp_path_factory.mktemp("workshop"))


@pytest.fixture
def here(tmp_path, monkeypatch):
    """An empty current directory, with a space in its path."""
    folder = tmp_path / "my work"
    folder.mkdir()
    monkeypatch.chdir(folder)
    return folder
