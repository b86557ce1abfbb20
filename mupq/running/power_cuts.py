"""Cuts the power at many operations of the flash, and holds each boot after a cut to the marks."""

from contextlib import ExitStack

from tqdm import tqdm

from mupq.base.errors import Failure, UsageError
from mupq.running.console import Marks
from mupq.running.protocol import last_output
from mupq.virtual import power_cuts
from mupq.virtual.campaigns import Subject, ranges_of, share_out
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

    def take(numbers: range, lines: list[str]) -> None:
        for cut in power_cuts.cuts_in(server, lines):
            if failure := _failure_of(cut.boot, marks):
                failures.append((cut, failure))
        progress.update(len(numbers))

    with ExitStack() as stack:
        server, uncut = power_cuts.serve(subject, writes, seconds, stack)
        if failure := _failure_of(uncut.boot, marks):
            raise Failure(f"even without a cut, {failure}")
        if not uncut.taken:
            raise UsageError(f"there is nothing to cut in {uncut.operations:,} flash operations")
        progress = stack.enter_context(
            tqdm(total=uncut.taken, unit="cut", leave=False, disable=None)
        )
        another = lambda own: power_cuts.serve(subject, writes, seconds, own)[0]  # noqa: E731
        share_out(server, another, jobs, ranges_of(uncut.taken, 1), take)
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
