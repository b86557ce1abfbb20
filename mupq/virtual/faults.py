"""Has virtual-board/glitch/ try faults, and reads what became of them."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cache
from itertools import pairwise

from mupq.base.elf import Program
from mupq.base.errors import Failure, UsageError
from mupq.model.glitches import MODELS, SLICES, Census, Example, Fault, Outcome, Sampling, Tally
from mupq.virtual.board import Ending
from mupq.virtual.campaigns import Server, Subject, Words, cause_of

EVERY_EXECUTION = 2**32


class Unfit(Failure):
    """The run that has no fault does not end as it should."""

    def __init__(self, outcome: Outcome, cause: str) -> None:
        super().__init__(cause)
        self.outcome = outcome


def bounds(ranges: Iterable[range]) -> str | None:
    return ",".join(f"{x.start},{x.stop}" for x in ranges) or None


def is_named(function: str, globs: Iterable[str]) -> bool:
    """A compiler adds a suffix to the name of a function that it has specialised."""
    return any(
        fnmatchcase(x, glob) for x in (function, function.partition(".")[0]) for glob in globs
    )


def code_of(programs: Sequence[Program], is_wanted: Callable[[str], bool]) -> list[range]:
    """Each function reaches up to the next, since assembly often has no size."""
    found: list[range] = []
    for program in programs:
        starts = sorted(program.functions().items())
        last = [(start + len(program.bytes_at(start, 1 << 20)), "") for start, _ in starts[-1:]]
        for (start, name), (end, _) in pairwise([*starts, *last]):
            if is_wanted(name):
                joins = bool(found) and found[-1].stop == start
                found.append(range(found.pop().start if joins else start, end))
    return found


def serve(subject: Subject, words: Words, stack: ExitStack) -> tuple[Server, Census]:
    server = Server(stack.enter_context(subject.started(words)))
    match server.line().split():
        case ["ready", *numbers, usual]:
            executions, faults, taken, length = map(int, numbers)
            return server, Census(executions, faults, taken, length, usual)
        case [*_, outcome]:
            raise Unfit(Outcome(int(outcome)), server.last_words())
    raise AssertionError


@dataclass(frozen=True)
class Campaign:
    subject: Subject
    aim: Words  # of glitch/judge.h, and the limits of glitch/campaign.h
    sampling: Sampling
    takes_shortcuts: bool = True

    @property
    def programs(self) -> list[Program]:
        return [image.program for image in self.subject.images if image.program]

    def _chosen_code(self) -> list[range]:
        wanted, unwanted = self.sampling.functions, self.sampling.other_functions
        if not (wanted or unwanted):
            return []
        for glob in (*wanted, *unwanted):
            if not any(is_named(x, [glob]) for y in self.programs for x in y.functions().values()):
                raise UsageError(f"no function of the firmware matches {glob!r}")
        is_chosen = lambda x: is_named(x, wanted or ["*"]) and not is_named(x, unwanted)  # noqa: E731
        return code_of(self.programs, is_chosen) or [range(0)]

    def words(self) -> Words:
        sampling = self.sampling
        return {
            **self.aim,
            "campaign": "faults",
            "models": sum(1 << MODELS.index(model) for model in set(sampling.models)),
            "samples": EVERY_EXECUTION if sampling.samples is None else sampling.samples,
            "share": round(sampling.share * 2**32),
            "all-bits": int(sampling.has_all_bits),
            "only": bounds(self._chosen_code()),
            "shortcuts": int(self.takes_shortcuts),
        }

    def serve(self, stack: ExitStack) -> tuple[Server, Census]:
        return serve(self.subject, self.words(), stack)

    def replay(
        self, fault: Fault, census: Census, show: Callable[[bytes], None]
    ) -> tuple[Outcome, str]:
        """From the reset, and with the cause of its end. `show` gets the serial output."""
        named = MODELS.index(fault.model), fault.address, fault.execution, fault.register, fault.bit
        more = {"campaign": "replay", "replay": ",".join(map(str, named)), "usual": census.usual}
        with self.subject.started({**self.aim, **more}) as link:
            while output := link.read(1e8):
                show(output)
            cause = cause_of(link)
            if not (outcome := re.search(r"^outcome: (\d)", link.last_words(), re.MULTILINE)):
                raise UsageError(f"this run has no such fault as {fault}: are the options others?")
            if link.ending() == Ending.BY_GDB:
                raise UsageError(f"there is no verdict, since {cause}")
        return Outcome(int(outcome[1])), cause


@cache
def _tried(line: str) -> tuple[str, int, int, Outcome]:
    model, register, bit, outcome = map(int, line.split())
    return MODELS[model], register, bit, Outcome(outcome)


def outcomes_in(lines: Iterable[str]) -> Iterator[tuple[Example, Outcome]]:
    """Of every fault in an answer."""
    for line in lines:
        if line.startswith("at"):
            time, address, execution, *returns = map(int, line.split()[1:])
        else:
            model, register, bit, outcome = _tried(line)
            fault = Fault(model, address, execution, register, bit)
            yield Example(time, fault, tuple(returns)), outcome


def tally_of(lines: Iterable[str], census: Census) -> Tally:
    """It makes no record of a fault that is no finding, since there may be millions."""
    tally = Tally()
    for line in lines:
        if line.startswith("at"):
            heading, (_, time, place, _) = line, line.split(maxsplit=3)
            address, part = int(place), int(time) * SLICES // census.length
            tally.executions += 1
            continue
        model, _, _, outcome = _tried(line)
        tally.by_site[address, model, outcome] += 1
        tally.by_slice[part, outcome] += 1
        if outcome == Outcome.FINDING and (address, model) not in tally.examples:
            tally.examples[address, model], _ = next(outcomes_in([heading, line]))
    return tally
