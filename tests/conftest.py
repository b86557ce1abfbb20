import os
import shlex
import shutil

import pytest
from support import Workshop

os.environ["EXTRA_CFLAGS"] = "-Werror -g1"  # lines alone, which is quicker


@pytest.fixture(scope="session", autouse=True)
def _compilers_that_remember(tmp_path_factory):
    """Every command builds the HAL and Keccak anew, which would be a quarter of the tests' time."""
    folder = tmp_path_factory.mktemp("compilers")
    cache = shlex.quote(str(tmp_path_factory.getbasetemp().parent / "ccache"))
    for name in "cc", "arm-none-eabi-gcc":
        (folder / name).write_text(
            f"#!/bin/sh\nexport CCACHE_DIR={cache} CCACHE_NOHASHDIR=1 CCACHE_NODIRECT=1\n"
            f'exec {shutil.which("ccache")} {shutil.which(name)} "$@"\n'
        )
        (folder / name).chmod(0o700)
    os.environ["PATH"] = f"{folder}{os.pathsep}{os.environ['PATH']}"


@pytest.fixture(scope="session", autouse=True)
def _python_that_remembers(tmp_path_factory):
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    os.environ["PYTHONPYCACHEPREFIX"] = str(tmp_path_factory.getbasetemp().parent / "bytecode")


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
