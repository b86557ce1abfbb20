"""Sends jobs to the workers of a Dask scheduler. This is the only module that knows Dask."""

import asyncio
import pickle
import socket
import sys
import threading
import time
import zlib
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from itertools import count
from typing import TypeVar, cast

import distributed
from distributed.comm.core import connect

from mupq.base import processes
from mupq.base.errors import BoardLost, Failure, UsageError
from mupq.running.workers import AnyJob, version

SECONDS_TO_CONNECT = 5
SECONDS_BETWEEN_LOOKS = 0.2

T = TypeVar("T")


def _carry_out(wanted: str, packed: bytes) -> object:
    """On a worker. A job is unpacked only by the code that it was made for. A refusal is returned,
    since Dask would try again what raises one."""
    if version() != wanted:
        what = f"has version {version()} of sigm4 and its board, and this command has {wanted}"
        return UsageError(f"a worker on {socket.gethostname()} is refused: it {what}")
    return pickle.loads(zlib.decompress(packed)).run()


@contextmanager
def _explaining_losses(address: str) -> Iterator[None]:
    try:
        yield
    except (Failure, UsageError, processes.Cancelled):
        raise
    except CancelledError:
        raise BoardLost(f"the scheduler at {address} is lost") from None
    except Exception as error:  # of Dask's, of the network's, or any that a worker met
        raise BoardLost(f"the cluster at {address} cannot run a job: {error!r}") from None


def _is_given_up(is_wanted: Callable[[], bool]) -> bool:
    return processes.cancelled.is_set() or not is_wanted()


class Cluster:
    def __init__(self, client: distributed.Client, address: str) -> None:
        self.client, self.address = client, address
        self._version = version()  # before hundreds of threads would each work it out
        self._priorities = count(0, -1)  # a campaign's emulators only go forwards
        self._waiting: dict[threading.Event, Callable[[], bool]] = {}
        threading.Thread(target=self._wake_the_unwanted, daemon=True).start()

    def _wake_the_unwanted(self) -> None:
        """One thread looks for all, or the looking would cost more than the jobs."""
        while True:
            time.sleep(SECONDS_BETWEEN_LOOKS)
            for wake, is_wanted in self._waiting.copy().items():
                if _is_given_up(is_wanted):
                    wake.set()

    def run(self, job: AnyJob[T], is_wanted: Callable[[], bool]) -> T:
        """A job that fails is run once more, since a worker that is being shut down may see its
        emulator end first."""
        packed, wake = zlib.compress(pickle.dumps(job), 1), threading.Event()
        with _explaining_losses(self.address):
            future = self.client.submit(
                _carry_out,
                self._version,
                packed,
                pure=False,
                retries=1,
                priority=next(self._priorities),
            )
            self._waiting[wake] = is_wanted
            try:
                future.add_done_callback(lambda _: wake.set())
                wake.wait()
                if _is_given_up(is_wanted):
                    raise processes.Cancelled
                if isinstance(outcome := future.result(), UsageError):
                    raise outcome
                return cast(T, outcome)
            finally:
                del self._waiting[wake]
                future.release()  # which cancels it, if it is still queued


async def _knock(address: str) -> None:
    """A Client that has failed to connect holds up Python's exit."""
    how = distributed.Security().get_connection_args("client")
    await (await connect(address, SECONDS_TO_CONNECT, **how)).close()


@contextmanager
def connected(address: str) -> Iterator[Cluster]:
    try:
        asyncio.run(_knock(address))
    except Exception as error:  # a wrong address or certificate raises all kinds
        cause = error.__cause__ or error
        raise UsageError(f"no Dask scheduler can be reached at {address}: {cause}") from None
    with distributed.Client(address, set_as_default=False) as client:
        try:
            client.run_on_scheduler(version)
        except ImportError as error:
            raise UsageError(f"the scheduler needs sigm4 too: {error}") from None
        if not client.nthreads():
            print(f"{address} has no worker yet, so the jobs wait for one", file=sys.stderr)
        yield Cluster(client, address)
