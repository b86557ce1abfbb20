"""A plan is plain records: for each file, the commands that make it and what they need."""

import hashlib
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePath

from mupq.base.compilers import Compiler

OUTPUT = "<output>"  # in a command, for the path that the step gets
SEARCHING = re.compile(r"\0-(?:I|isystem|iquote)\0?([^\0]+)")

Words = tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Step:
    """Paths start at a tree. A tool lists what it has read in files named `<output>*.d`."""

    output: str
    verb: str
    commands: tuple[Words, ...]
    needs: tuple["Step", ...]
    source: str  # if it has one

    @property
    def searched(self) -> list[str]:
        """The folders in which its compiler looks for files."""
        return SEARCHING.findall("\0".join(self.commands[0]))


def step(
    name: str,
    verb: str,
    *commands: Sequence[str],
    needs: Iterable[Step] = (),
    source: str = "",
    tool: str = "",
) -> Step:
    """Its folder is named for all that it is, so that equal steps are one, and no others share."""
    folder = hashlib.sha256(repr((name, tool, [*map(list, commands)])).encode()).hexdigest()[:16]
    output = f"obj/{folder}/" + re.sub(r"[^\w.+-]", "_", name, flags=re.ASCII)
    filled = tuple(tuple(word.replace(OUTPUT, output) for word in each) for each in commands)
    return Step(output, verb, filled, tuple(needs), source)


def in_order(wanted: Iterable[Step]) -> list[Step]:
    """With all that they need, each once and behind its own needs."""
    found: dict[str, Step] = {}

    def visit(each: Step) -> None:
        if each.output not in found:
            for need in each.needs:
                visit(need)
            found[each.output] = each

    for each in wanted:
        visit(each)
    return list(found.values())


@dataclass(frozen=True)
class Toolchain:
    """A compiler with its flags, which have make's names."""

    compiler: Compiler
    ar: str
    cflags: Words
    cppflags: Words
    ldflags: Words = ()
    ldlibs: Words = ()

    def adding(self, *flags: str) -> "Toolchain":
        """Before the others, so that a folder's headers hide the shared ones."""
        return replace(self, cppflags=(*flags, *self.cppflags))

    def compile(self, source: str, *last: str) -> Step:
        listing = "-MD", "-MF", f"{OUTPUT}.d", *self.compiler.assembling, f"-Wa,--MD,{OUTPUT}.as.d"
        command = *self.compiler.words, *self.cflags, *self.cppflags, *last, *listing
        return step(
            f"{PurePath(source).name}.o",
            "CC",
            (*command, "-c", source, "-o", OUTPUT),
            source=source,
            tool=self.compiler.identity,
        )

    def objects(self, sources: Iterable[str]) -> list[Step]:
        return [self.compile(source) for source in sources]

    def archive(self, name: str, objects: Iterable[Step]) -> Step:
        members = sorted(objects, key=lambda each: PurePath(each.output).name)
        command = self.ar, "qcsD", OUTPUT, *(each.output for each in members)
        return step(name, "AR", command, needs=members)

    def link(self, name: str, objects: Sequence[Step], archives: Sequence[Step] = ()) -> Step:
        group = "-Wl,--start-group", *(x.output for x in archives), *self.ldlibs, "-Wl,--end-group"
        flags = *self.cflags, *self.ldflags, f"-Wl,--dependency-file={OUTPUT}.d"
        command = *self.compiler.words, *flags, "-o", OUTPUT, *(x.output for x in objects), *group
        return step(name, "LD", command, needs=[*objects, *archives], tool=self.compiler.identity)
