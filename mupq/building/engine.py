"""Has make run a plan, from a makefile with no logic in it.

Time stamps are not trusted, since copying or unpacking files sets them back. What a step has made
is filed under the contents of all that its compiler, assembler or linker says that it read. Make
gets only the steps for which nothing is on file.
"""

import hashlib
import os
import re
import shlex
import tempfile
import threading
import time
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, MutableMapping, Sequence
from contextlib import ExitStack
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from mupq.building.plan import Step, in_order

# The rest of the environment stays out: it could change a build without appearing in its plan.
INHERITED = ["PATH", "HOME", "LD_LIBRARY_PATH"]


def environment() -> dict[str, str]:
    return {name: os.environ[name] for name in INHERITED if name in os.environ} | {"LC_ALL": "C"}


def _rule(step: Step) -> str:
    name = f"{step.verb:<7} {step.source or Path(step.output).name}"
    words = [("echo", f"  {name}"), *step.commands, ("touch", f"{step.output}.done")]
    first, *commands, last = (shlex.join(each).replace("$", "$$") for each in words)
    needs = " ".join(each.output for each in step.needs)
    return "\n\t".join(
        [f"{step.output}: | {needs}", f"@{first}", *(f"$(Q){x}" for x in commands), f"@{last}\n"]
    )


def _named_in(listing: Path) -> Iterable[str]:
    """Compilers and assemblers escape a name as make does. The linker gives it a line."""
    text = os.fsdecode(listing.read_bytes())
    for word in re.findall(r"(?:\\.|[^\s\\])+", text):
        yield re.sub(r"\\(.)", r"\1", word).replace("$$", "$")
    yield from (line.strip(" \\") for line in text.splitlines())


@lru_cache(maxsize=1 << 14)
def _digest_of(path: Path, *state: int) -> bytes:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()


class _Files:
    """Those of a tree, as they are during one look at them."""

    def __init__(self, tree: Path) -> None:
        self.tree = tree
        self.status, self.listing = cache(self._status), cache(self._listing)
        self.digest = cache(self._digest)

    def _status(self, name: str) -> os.stat_result | None:
        path = self.tree / name
        return path.stat() if os.path.isfile(path) else None  # noqa: PTH113, which takes any name

    def _digest(self, name: str) -> bytes:
        if not (status := self.status(name)):
            return b""
        state = status.st_ino, status.st_size, status.st_ctime_ns
        return os.fsencode(name) + _digest_of(self.tree / name, *state)

    def _listing(self, folder: str) -> set[str]:
        path = self.tree / folder
        return {each.name for each in path.iterdir()} if path.is_dir() else set()

    def key(self, step: Step, names: Sequence[str], may_be_hidden: Iterable[str] = ()) -> str:
        """A new file may hide one that was read, so the key also has where else their names are."""
        digest = hashlib.sha256(step.output.encode() + b"".join(map(self.digest, names)))
        parts = {part for name in may_be_hidden for part in name.split("/")}
        for folder in sorted({*step.searched, *(x.rpartition("/")[0] for x in may_be_hidden)}):
            digest.update(ascii((folder, sorted(parts & self.listing(folder)))).encode())
        return digest.hexdigest()

    def inputs_key(self, step: Step) -> str:
        """Under this is the list of all else that it read."""
        return "reads " + self.key(step, [step.source, *(each.output for each in step.needs)])

    def output_key(self, step: Step, read: Sequence[str]) -> str:
        return self.inputs_key(step) + self.key(step, read, read if step.source else ())


class Engine:
    """For one tree. Several threads may use it at once."""

    def __init__(self, tree: Path, store: MutableMapping[str, Any]) -> None:
        self.tree, self.store = tree, store
        self.done: set[str] = set()
        self._locks: dict[str, threading.Lock] = defaultdict(threading.Lock)

    def _restore(self, step: Step, files: _Files) -> bool:
        read = self.store.get(files.inputs_key(step))
        if read is None or (made := self.store.get(files.output_key(step, read))) is None:
            return False
        with open(self.tree / step.output, "wb", opener=lambda x, y: os.open(x, y, 0o777)) as file:
            file.write(zlib.decompress(made))
        return True

    def _remember(self, step: Step, files: _Files, began_ns: int) -> None:
        output = self.tree / step.output
        named = {x for listing in output.parent.glob("*.d") for x in _named_in(listing)}
        made = {step.output, *(each.output for each in step.needs)}
        read = {
            x: status for x in sorted({*named, step.source} - made) if (status := files.status(x))
        }
        if all(status.st_ctime_ns < began_ns for status in read.values()):  # and not edited since
            self.store[files.output_key(step, [*read])] = zlib.compress(output.read_bytes(), 1)
            self.store[files.inputs_key(step)] = [*read]

    def _run(self, missing: Sequence[Step], make: Callable[[list[str]], None]) -> None:
        began_ns = time.time_ns()
        with tempfile.NamedTemporaryFile(dir=self.tree / "obj", suffix=".mk") as makefile:
            goal = " ".join([".PHONY: all\nall:", *(each.output for each in missing)])
            makefile.write(os.fsencode("\n".join([goal, *map(_rule, missing)])))
            makefile.flush()
            try:
                make(["make", "--no-builtin-rules", "--file", makefile.name])
            finally:
                files = _Files(self.tree)
                for each in (x for x in missing if (self.tree / f"{x.output}.done").exists()):
                    self._remember(each, files, began_ns)
                    self.done.add(each.output)

    def build(self, wanted: Iterable[Step], make: Callable[[list[str]], None]) -> bool:
        """Whether anything had to be made. `make` runs its command in the tree, or raises."""
        steps = [each for each in in_order(wanted) if each.output not in self.done]
        with ExitStack() as locks:
            for output in sorted(each.output for each in steps):
                locks.enter_context(self._locks[output])
            files, missing = _Files(self.tree), []
            for each in (x for x in steps if x.output not in self.done):
                folder = (self.tree / each.output).parent
                folder.mkdir(parents=True, exist_ok=True)
                for old in folder.iterdir():
                    old.unlink()
                if all(x.output in self.done for x in each.needs) and self._restore(each, files):
                    self.done.add(each.output)
                else:
                    missing.append(each)
            if missing:
                self._run(missing, make)
        return bool(missing)
