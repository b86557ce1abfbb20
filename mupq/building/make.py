"""Runs make, in a new folder that has links to a tree's sources."""

import json
import logging
import os
import re
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from mupq.base import processes
from mupq.base.compilers import first_error
from mupq.base.errors import Failure, OutOfMemory, Skipped, Unresolved
from mupq.base.installation import SOURCE_FOLDERS
from mupq.model.implementation import Tree

# The rest of the environment stays out: it could change a build without appearing in its results.
INHERITED = ["PATH", "HOME", "LD_LIBRARY_PATH", "CROSS_PREFIX", "HOST_CC", "EXTRA_CFLAGS"]

log = logging.getLogger("mupq")


def inherited_environment() -> dict[str, str]:
    return {name: os.environ[name] for name in INHERITED if name in os.environ} | {"LC_ALL": "C"}


class BuildFolder:
    """For one choice of variables. So whatever make finds built in it is up to date."""

    def __init__(
        self,
        tree: Tree,
        variables: Sequence[str] = (),
        environment: Mapping[str, str] | None = None,
        links: Mapping[str, Path] | None = None,
    ) -> None:
        """`links` give short names to other folders, whose own paths may have spaces."""
        self.tree, self.variables = tree, ["FROZEN=1", *variables]
        self.path = Path(tempfile.mkdtemp(prefix="build-", dir=tree.path))
        sources = {name: tree.path / name for name in (*SOURCE_FOLDERS, "mupq", "Makefile")}
        for name, target in {**sources, **(links or {})}.items():
            (self.path / name).symlink_to(target)
        (self.path / "tmp").mkdir()
        temporary = dict.fromkeys(("TMPDIR", "CCACHE_TEMPDIR"), str(self.path / "tmp"))
        self.environment = {**inherited_environment(), **temporary, **(environment or {})}

    def make(self, *arguments: str) -> None:
        command = ["make", *self.variables, *arguments]
        passed, output = processes.capture(command, self.path, self.environment)
        if not passed:
            log.error("%s\n%s", " ".join(command), output)
            raise self._failure(output)

    def _failure(self, output: str) -> Failure:
        """The compiler and the linker tell these causes in no other way than by their messages."""
        if full := re.search(r"region `\w+' overflowed.*|not within region `\w+'", output):
            return OutOfMemory(f"the linker found no room: {full[0]}")
        header = re.search(r"fatal error: (\S+\.h): No such file", output)
        if header and self.tree.foreign:
            return Skipped(f"it needs the header {header[1]}, which sigm4 lacks")
        kind = Unresolved if "undefined reference to" in output else Failure
        return kind(f"the build failed: {first_error(output)}")

    def describe(self, *arguments: str) -> list[dict[str, str]]:
        """The records of a target in mk/describe.mk."""
        with tempfile.NamedTemporaryFile(dir=self.path) as file:
            self.make(f"DESCRIPTION={Path(file.name).name}", *arguments)
            return [json.loads(os.fsdecode(line)) for line in file if line.strip()]
