"""Independent work on all cores."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

from tqdm import tqdm

from mupq.base import processes

CORES = os.cpu_count() or 1

Outcome = TypeVar("Outcome")


@contextmanager
def pool(workers: int) -> Iterator[ThreadPoolExecutor]:
    """Whatever ends the waiting for it also ends the processes that its threads wait for."""
    with ThreadPoolExecutor(workers) as threads:
        try:
            yield threads
        except BaseException:
            with processes.all_cancelled():
                threads.shutdown(cancel_futures=True)
            raise


def in_parallel(
    work: Callable[..., Outcome], workers: int, unit: str, *arguments: Sequence[object]
) -> list[Outcome]:
    """Like map. The first failure ends it."""
    with pool(workers) as threads:
        outcomes = threads.map(work, *arguments)
        return list(tqdm(outcomes, total=len(arguments[0]), unit=unit, leave=False, disable=None))
