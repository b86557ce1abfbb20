"""A private copy of the sources to build in.

No two runs share a binary, nothing old can be picked up, an edit during a run cannot reach it, and
the installation is never written to. make sees only relative paths, so spaces do no harm.
"""

import copy
import logging
import os
import re
import shutil
from pathlib import Path

from mupq import processes
from mupq.errors import Failure, OutOfMemory, Skipped, UsageError

PACKAGE = Path(__file__).resolve().parent
ROOT = PACKAGE / "sources" if (PACKAGE / "sources").is_dir() else PACKAGE.parent
SOURCE_FOLDERS = ["common", "crypto_sign", "host", "ldscripts", "mk"]
PQM4_PLACES = ["mupq/pqclean", "mupq"]
SAFE_NAME = re.compile(r"\w[\w.+-]*", re.ASCII)

# The rest of the environment stays out: it could change a build without appearing in its results.
INHERITED = ["PATH", "HOME", "LD_LIBRARY_PATH", "CROSS_PREFIX", "HOST_CC", "EXTRA_CFLAGS"]

log = logging.getLogger("mupq")


def first_error(output: str) -> str:
    lines = [line.strip() for line in output.splitlines() if line.strip()]
    errors = re.compile(r"\b[Ee]rror:|undefined reference|multiple definition|overflowed|\*\*\*")
    return next(filter(errors.search, lines), lines[-1] if lines else "no output")


class Tree:
    def __init__(self, path: Path, foreign: Path | None = None) -> None:
        """With `foreign`, the schemes under its crypto_sign/ take the place of ours."""
        self.path = path
        self.foreign = foreign
        for folder in SOURCE_FOLDERS:
            shutil.copytree(ROOT / folder, path / folder, copy_function=shutil.copyfile)
        shutil.copytree(PACKAGE / "firmware", path / "mupq/firmware", copy_function=shutil.copyfile)
        shutil.copyfile(ROOT / "Makefile", path / "Makefile")
        for copied, _, _ in os.walk(path):
            Path(copied).chmod(0o700)  # the installation may be read-only
        (path / "tmp").mkdir()
        if foreign:
            self._replace_schemes(foreign)

    def _replace_schemes(self, foreign: Path) -> None:
        source = foreign / "crypto_sign"
        headers = sorted(source.glob("*/*/api.h"))
        if not headers:
            raise UsageError(f"{source} has no <scheme>/<implementation>/api.h")
        for ours in {header.parents[1] for header in self.path.glob("crypto_sign/*/*/api.h")}:
            shutil.rmtree(ours)
        for folder in (header.parent for header in headers):
            for path in (folder.parent, folder, *folder.glob("*.[csS]")):
                if not SAFE_NAME.fullmatch(path.name):
                    raise UsageError(f"{folder}: make cannot take the name {path.name!r}")
        # Its flags go by its path within pqm4, so a folder keeps that path.
        place = next((x for x in PQM4_PLACES if foreign.match(x)), "")
        target = self.path / place / "crypto_sign"
        shutil.copytree(source, target, dirs_exist_ok=True, copy_function=_copy_if_there)
        for flags in (
            foreign.parents[place.count("/")].glob("mk/*") if place else foreign.glob("mk/*")
        ):
            if "crypto_sign_" in flags.name:
                shutil.copyfile(flags, self.path / "mk" / flags.name)

    def copy(self, path: Path) -> "Tree":
        """Of the sources alone, for a build with other settings."""
        other = copy.copy(self)
        other.path = path
        for folder in (*SOURCE_FOLDERS, "mupq"):
            shutil.copytree(self.path / folder, path / folder)
        shutil.copyfile(self.path / "Makefile", path / "Makefile")
        (path / "tmp").mkdir()
        return other

    def make(self, *arguments: str) -> str:
        environment = {name: os.environ[name] for name in INHERITED if name in os.environ}
        environment |= {"LC_ALL": "C", "TMPDIR": str(self.path / "tmp")}
        passed, output = processes.capture(["make", *arguments], self.path, environment)
        if passed:
            return output
        log.error("make %s\n%s", " ".join(arguments), output)
        if missing := re.search(
            r"([^\s:]+): (?:command )?(?:not found|No such file.*)\n.*127", output
        ):
            raise UsageError(f"{missing[1]} is not installed, or not on the PATH")
        if full := re.search(r"region `\w+' overflowed.*|not within region `\w+'", output):
            raise OutOfMemory(f"the linker found no room: {full[0]}")
        if self.foreign and (header := re.search(r"fatal error: (\S+\.h): No such file", output)):
            raise Skipped(f"it needs the header {header[1]}, which sigm4 lacks")
        if stopped := re.search(r"\*\*\* (.*OPENCM3_DIR.*)\.  Stop", output):
            raise UsageError(stopped[1])
        raise Failure(f"the build failed: {first_error(output)}")


def _copy_if_there(source: str, target: str) -> None:
    """pqm4's folders have links into submodules, which dangle if those are not checked out."""
    if Path(source).exists():
        shutil.copyfile(source, target)
