"""What `sigm4 ct` finds."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

KINDS = {  # the gravest first
    "branch": "a secret decides a branch in",
    "division": "a secret is divided, or divides in",
    "multiplication": "a secret is in a long multiplication, whose time varies on a Cortex-M3, in",
    "access": "a secret decides whether memory is accessed in",
    "address": "a secret is an address in",
    "output": "a secret is kept in the output buffer for a while by",
    "stack-left": "a secret stays in the dead stack, in the frame of",
    "interrupt-left": "an interrupt would leave a secret in the dead stack, if it came in",
    "register-left": "a secret stays in a register in",
    "output-left": "a secret stays in the output after a failure in",
    "below-stack": "memory below the stack pointer is used in",
    "convention": "a callee-saved register or the stack pointer is not restored in",
    "memory": "valgrind reports a misuse of memory in",
}
GROUPS_OF_KINDS = {
    "timing": ["branch", "division", "multiplication", "access", "address"],
    "wiping": ["output", "stack-left", "interrupt-left", "register-left", "output-left"],
}
MOST_PLACES = 4


@dataclass(frozen=True)
class Finding:
    kind: str
    path: tuple[str, ...]  # of calls, which ends in its function
    place: str  # a source line, or an address
    origins: tuple[str, ...] = ()  # what made the value secret


@dataclass(frozen=True)
class Group:
    """The findings of one kind in one function, in the order in which they came."""

    kind: str
    function: str
    findings: list[Finding]

    def __str__(self) -> str:
        return f"{KINDS[self.kind]} {self.function}"

    def describe(self) -> str:
        places = list(dict.fromkeys(x.place for x in self.findings))
        places = places[:1] if self.kind == "stack-left" else places
        more = f" and {len(places) - MOST_PLACES} more" if len(places) > MOST_PLACES else ""
        origins = dict.fromkeys(origin for x in self.findings for origin in x.origins)
        lines = [f"{self} at {', '.join(places[:MOST_PLACES])}{more} [{self.kind}]"]
        lines.append(f"call path: {' > '.join(self.findings[0].path)}")
        return "\n    ".join([*lines, *(f"secret from: {origin}" for origin in origins)])


def grouped(findings: Iterable[Finding]) -> list[Group]:
    groups = defaultdict(list)
    for finding in findings:
        groups[finding.kind, finding.path[-1]].append(finding)
    ranked = sorted(groups, key=lambda key: list(KINDS).index(key[0]))
    return [Group(*key, groups[key]) for key in ranked]
