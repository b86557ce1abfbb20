"""Has jobs run, several at once, and notes each that ends well so that it can be resumed."""

import hashlib
import math
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future
from dataclasses import dataclass
from functools import cache as once
from itertools import islice
from typing import Protocol, TypeVar

from mupq.base import cache, processes
from mupq.base.files import digest_of_sources
from mupq.base.installation import PACKAGE
from mupq.virtual.emulators import model

MOST_WAITING = 64  # jobs that are handed over beyond those that run

Outcome = TypeVar("Outcome", covariant=True)
T = TypeVar("T")


class AnyJob(Protocol[Outcome]):
    def run(self) -> Outcome: ...

    def identity(self) -> bytes | None:
        """All that decides its outcome. Only a job for a virtual board has one."""


class Elsewhere(Protocol):
    def run(self, job: AnyJob[T], is_wanted: Callable[[], bool]) -> T: ...


@once
def version() -> str:
    """Of all the code that runs a virtual board's job."""
    return f"{model()}-{digest_of_sources(PACKAGE.glob('*/*.py'))}"


class Workers:
    """The thread that asks is the only one."""

    def outcomes(self, jobs: Iterable[AnyJob[T]]) -> Iterator[T]:
        """In their order. The first that fails ends it."""
        return (job.run() for job in jobs)


@dataclass(frozen=True)
class ManyWorkers(Workers):
    threads: Executor
    count: int
    resumes: bool = False
    elsewhere: Elsewhere | None = None  # to which the threads send the virtual boards' jobs

    def _outcome(self, job: AnyJob[T], is_wanted: Callable[[], bool]) -> T:
        if not is_wanted():
            raise processes.Cancelled
        if not (identity := job.identity()):
            return job.run()
        journal, key = cache.store(), f"job {version()} {hashlib.sha256(identity).hexdigest()}"
        noted: list[T] = journal.get(key, []) if self.resumes else []
        if not noted:
            noted = [self.elsewhere.run(job, is_wanted) if self.elsewhere else job.run()]
            journal[key] = noted
        return noted[0]

    def outcomes(self, jobs: Iterable[AnyJob[T]]) -> Iterator[T]:
        last_wanted = math.inf

        def attempt(number: int, job: AnyJob[T]) -> T:
            nonlocal last_wanted
            try:
                return self._outcome(job, lambda: number <= last_wanted)
            except BaseException:
                last_wanted = min(last_wanted, number)
                raise

        futures = (self.threads.submit(attempt, *each) for each in enumerate(jobs))
        try:
            waiting = deque[Future[T]](islice(futures, self.count + MOST_WAITING))
            while waiting:
                yield waiting.popleft().result()
                waiting.extend(islice(futures, 1))
        finally:
            last_wanted = -1
