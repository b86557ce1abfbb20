"""Cuts the power at many operations of the flash, and holds each boot after a cut to the marks."""

from contextlib import ExitStack
from uuid import uuid4

from mupq.base.errors import Failure, UsageError
from mupq.base.parallel import in_parallel
from mupq.running.console import Marks
from mupq.running.protocol import last_output
from mupq.virtual import campaigns, power_cuts
from mupq.virtual.campaigns import Subject
from mupq.virtual.power_cuts import Boot, Cut

MOST_FAILURES_SHOWN = 10


def _failure_of(boot: Boot, marks: Marks) -> Failure | None:
    error = next(filter(None, map(marks.failure_in, boot.output.split(b"\n"))), None)
    if error or boot.ending == marks.good_ending:
        return error
    return Failure(f"{marks.stopped}: {boot.cause}{last_output(boot.output)}")


def cut_everywhere(subject: Subject, marks: Marks, writes: int, seconds: float, jobs: int) -> None:
    """Returns if every boot has passed."""
    failures: list[tuple[Cut, Failure]] = []
    name = uuid4().hex

    def another(own: ExitStack) -> campaigns.Server:
        return power_cuts.serve(subject, writes, seconds, own)[0]

    def cut_at(number: int) -> None:
        lines = campaigns.answer(name, another, range(number, number + 1))
        for cut in power_cuts.cuts_in(server, lines):
            if failure := _failure_of(cut.boot, marks):
                failures.append((cut, failure))

    with ExitStack() as stack:
        server, uncut = power_cuts.serve(subject, writes, seconds, stack)
        if failure := _failure_of(uncut.boot, marks):
            raise Failure(f"even without a cut, {failure}")
        if not uncut.taken:
            raise UsageError(f"there is nothing to cut in {uncut.operations:,} flash operations")
        campaigns.keep(name, server, stack)
        stack.callback(campaigns.dismiss, name)
        in_parallel(cut_at, jobs, "cut", range(uncut.taken))
    failures.sort(key=lambda each: each[0].operation)
    for cut, failure in failures[:MOST_FAILURES_SHOWN]:
        print(f"--cut-power {cut.operation}: {cut.cause}\n    in the next boot, {failure}")
    others = uncut.operations - uncut.writes
    print(
        f"The power was cut in {uncut.taken - others:,} of {uncut.writes:,} writes, and in all of "
        f"{others:,} erasures and changes of options; {uncut.taken - len(failures):,} boots passed"
    )
    if failures:
        raise Failure(f"{len(failures):,} of {uncut.taken:,} boots after a power cut failed")
