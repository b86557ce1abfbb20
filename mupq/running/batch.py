"""Runs independent tasks on all cores, and gives each implementation one verdict."""

import logging
import sys
import threading
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from concurrent.futures import as_completed
from dataclasses import dataclass
from itertools import zip_longest

from tqdm import tqdm

from mupq.base import parallel, processes
from mupq.base.errors import BoardLost, DoesNotFit, Failure, Skipped
from mupq.model.implementation import Implementation

log = logging.getLogger("mupq")


@dataclass(frozen=True)
class Task:
    """One step towards a verdict. It stays on this machine, where it builds, has its jobs run, and
    judges or keeps their outcomes."""

    implementation: Implementation
    step: str
    work: Callable[[], object]
    note: str = ""  # for a good verdict: what it was held to, or that less ran than usual


def in_turns(by_implementation: Iterable[Sequence[Task]]) -> list[Task]:
    """One of each, and then the next, because the builds of one wait for each other."""
    return [task for turn in zip_longest(*by_implementation) for task in turn if task]


def _say(line: str, to_stderr: bool = False) -> None:
    log.info("%s", line)
    tqdm.write(line, file=sys.stderr if to_stderr else sys.stdout)
    sys.stdout.flush()


class Remarks:
    """Says once for each implementation what a board has remarked on any of its runs."""

    def __init__(self) -> None:
        self._said = set[str]()
        self._lock = threading.Lock()

    def say(self, whose: Implementation, remarks: Sequence[str]) -> None:
        with self._lock:
            for line in (f"{whose}: {remark}" for remark in remarks):
                if line not in self._said:
                    self._said.add(line)
                    _say(line, to_stderr=True)


def _verdict(
    name: Implementation, note: str, failures: Sequence[tuple[Task, Failure]], insist: bool
) -> str:
    def counts(why: Failure) -> bool:
        return not isinstance(why, Skipped) or (insist and isinstance(why, DoesNotFit))

    real = [(task, why) for task, why in failures if counts(why)]
    for cause, task in {str(why): task for task, why in reversed(real)}.items():
        _say(f"{name}, {task.step}: {cause}", to_stderr=True)
    verdict = "FAILED" if real else "SKIPPED" if failures else "SUCCESSFUL"
    remark = "" if real else str(failures[0][1]) if failures else note
    _say(f"{name} {verdict}: {remark}" if remark else f"{name} {verdict}")
    return verdict


@dataclass(frozen=True)
class Batch:
    workers: int
    named: Collection[str] = ()  # schemes that were asked for by name, and so must fit

    def run(self, tasks: Sequence[Task]) -> bool:
        """True if nothing failed and something passed."""
        lost = threading.Event()

        def attempt(task: Task) -> None:
            if lost.is_set():
                raise processes.Cancelled
            try:
                task.work()
            except BoardLost:
                lost.set()
                raise

        remaining = Counter(task.implementation for task in tasks)
        failures = defaultdict(list)
        verdicts = []
        with (
            tqdm(total=len(tasks), unit="run", leave=False, disable=None) as progress,
            parallel.pool(self.workers) as pool,
        ):
            futures = {pool.submit(attempt, task): task for task in tasks}
            for future in as_completed(futures):
                task = futures[future]
                whose = task.implementation
                try:
                    future.result()
                except processes.Cancelled:  # the task that lost the board is still to come
                    continue
                except Failure as failure:
                    failures[whose].append((task, failure))
                progress.update()
                remaining[whose] -= 1
                if remaining[whose] == 0:
                    notes = (x.note for x in tasks if x.note and x.implementation == whose)
                    note = "; ".join(dict.fromkeys(notes))
                    insist = whose.scheme in self.named
                    verdicts.append(_verdict(whose, note, failures[whose], insist))
        if set(verdicts) <= {"SKIPPED"}:
            _say("nothing ran", to_stderr=True)
        return "SUCCESSFUL" in verdicts and "FAILED" not in verdicts
