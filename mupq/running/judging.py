"""Which findings count: those of the chosen kinds that the user has not accepted."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path

from tqdm import tqdm

from mupq.base.errors import Failure, UsageError
from mupq.base.files import MIB, read_lines
from mupq.model.findings import KINDS, Finding, Group, grouped


@dataclass(frozen=True)
class Acceptance:
    kind: str
    function: str  # a glob
    reason: str

    def covers(self, group: Group) -> bool:
        return group.kind == self.kind and fnmatchcase(group.function, self.function)


def read_acceptances(path: Path, kinds: Collection[str] = tuple(KINDS)) -> Iterator[Acceptance]:
    """From lines "KIND FUNCTION: REASON", and comments that start with #."""
    for line in (x for x in read_lines(path, MIB) if not x.startswith("#")):
        if not (parts := re.fullmatch(r"(\S+)\s+([^\s:]+)\s*:\s*(.+)", line)):
            raise UsageError(f"{path}: {line[:80]!r} is not of the form KIND FUNCTION: REASON")
        if (kind := parts[1].lower()) not in kinds:
            raise UsageError(f"{path}: {parts[1][:40]!r} is none of the kinds {', '.join(kinds)}")
        yield Acceptance(kind, parts[2], parts[3])


@dataclass
class Judge:
    kinds: Collection[str] = tuple(KINDS)
    acceptances: Sequence[Acceptance] = ()
    _used: set[Acceptance] = field(default_factory=set)

    def judge(self, name: object, findings: Sequence[Finding]) -> None:
        counted, accepted, others = [], [], 0
        for group in grouped(findings):
            covering = [x for x in self.acceptances if x.covers(group)]
            self._used.update(covering)
            if group.kind not in self.kinds:
                others += 1
            elif covering:
                accepted.append(f"accepted that {group}: {covering[0].reason}")
            else:
                counted.append(group.describe())
        left_out = [f"findings of kinds that were not chosen: {others}"] if others else []
        if lines := [*counted, *accepted, *left_out]:
            tqdm.write("\n".join(f"{name}: {line}" for line in lines))
        if counted:
            raise Failure("1 finding" if len(counted) == 1 else f"{len(counted)} findings")

    def unused(self) -> list[Acceptance]:
        return [x for x in self.acceptances if x not in self._used]
