"""Jobs on a real Dask scheduler and its workers, all on loopback, and with the manual's TLS."""

import os
import re
import signal
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import distributed
import pytest
from in_process import refusal
from support import ROOT, SIGM4, check, installation_copy, loaded, refused, sigm4, toy_tree

pytestmark = pytest.mark.xdist_group("cluster")

LOOPBACK = "--host=127.0.0.1", "--no-dashboard", "--dashboard-address=127.0.0.1:0"
TOY = "toy", "--from=toys"
SPEED = "bench", *TOY, "--impl=varies", "--nostack", "--nohashing", "--nosize"


def until(condition):
    deadline = time.monotonic() + 120
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


@contextmanager
def started(*command, **options):
    with subprocess.Popen(command, start_new_session=True, text=True, **options) as process:
        try:
            yield process
        finally:
            process.kill()


class Lab:
    def __init__(self, folder, stack):
        self.folder, self.stack = folder, stack
        self.scheduler = self.start("scheduler", "--port=0", "--scheduler-file=scheduler.json")
        self.client = distributed.Client(
            scheduler_file=str(folder / "scheduler.json"), timeout=120, set_as_default=False
        )
        stack.enter_context(closing(self.client))
        self.address = self.client.scheduler.address
        self.option = f"--cluster={self.address}"

    def start(self, *words, environment=os.environ):
        """With no cross compiler."""
        command = sys.executable, "-m", "dask", *words, *LOOPBACK, "--protocol=tls"
        environment = {**environment, "CROSS_PREFIX": "absent"}
        return self.stack.enter_context(started(*command, cwd=self.folder, env=environment))

    def worker(self, environment=os.environ):
        before = set(self.client.nthreads())
        words = "worker", self.address, "--nthreads=1", "--no-nanny"
        process = self.start(*words, environment=environment)
        (process.address,) = until(lambda: set(self.client.nthreads()) - before)
        return process

    def kill(self, worker):
        worker.kill()
        until(lambda: worker.address not in self.client.nthreads())

    def jobs(self):
        return self.client.run_on_scheduler(lambda dask_scheduler: len(dask_scheduler.tasks))

    def finished(self):
        return len(self.client.get_task_stream())


@pytest.fixture(scope="module")
def tls(tmp_path_factory):
    """The manual's lines make the certificate, and set the variables."""
    folder = tmp_path_factory.mktemp("tls")
    (script,) = re.findall(r"(?s)```bash tls\n(.*?)```", (ROOT / "docs/clusters.md").read_text())
    lines = check("bash", "-ec", f"{script}\nenv", cwd=folder).splitlines()
    with pytest.MonkeyPatch.context() as patch:
        for line in (x for x in lines if x.startswith("DASK_")):
            patch.setenv(*line.split("=", 1))
        distributed.dask.config.refresh()
        yield
    distributed.dask.config.refresh()


@pytest.fixture(scope="module")
def lab(tls, tmp_path_factory):
    with ExitStack() as stack:
        lab = Lab(tmp_path_factory.mktemp("lab"), stack)
        lab.worker()
        lab.finished()  # which starts the record
        yield lab


@pytest.fixture
def toys(here):
    toy_tree(here / "toys", "ref", "varies", "faults", "leaks", "wrong")


def figures():
    """Of the results here, which it then moves away."""
    results, complaints = loaded(Path("benchmarks"))
    Path("benchmarks").rename(f"old-{time.monotonic_ns()}")
    assert results and not complaints
    return sorted((x.kind, x.implementation, x.draw or (), [*x.figures.items()]) for x in results)


def said(done):
    return done.returncode, sorted(done.stdout.splitlines()), sorted(done.stderr.splitlines())


@pytest.mark.parametrize(
    ("line", "status"),
    [
        ("test -i 3 --impl=varies --impl=faults", 1),
        pytest.param("kat --records=3 --impl=varies --impl=wrong", 1, marks=pytest.mark.long),
        pytest.param("ct --impl=leaks", 1, marks=pytest.mark.long),
        ("glitch --impl=wrong --operation=verify --model=skip1 --not-function=*keccak*", 1),
    ],
)
def test_a_command_says_what_it_says_alone(lab, toys, line, status):
    command, *more = line.split()
    before = lab.finished()
    there, alone = (said(sigm4(command, *TOY, *more, "-j2", *x)) for x in ([lab.option], []))
    assert (there, there[0]) == (alone, status)
    assert lab.finished() > before


def test_a_worker_that_is_killed_costs_nothing(lab, toys):
    check(*SIGM4, *SPEED, "-i", 100, "-j1")
    alone, doomed = figures(), lab.worker()
    doomed.send_signal(signal.SIGSTOP)  # so that it cannot finish what it is given
    with started(*SIGM4, *SPEED, "-i", "100", lab.option) as command:
        until(lambda: lab.client.processing()[doomed.address])
        lab.kill(doomed)
        assert command.wait(120) == 0
    assert figures() == alone
    assert len(alone) == 100


def test_ctrl_c_cancels_the_queue_and_resume_runs_only_the_rest(lab, toys):
    words = *SPEED, "-i", "200", "--seed=5", lab.option
    before = lab.finished()
    with started(*SIGM4, *words) as command:
        until(lambda: lab.finished() > before + 5)
        command.send_signal(signal.SIGINT)
        assert command.wait(60) == 130
    until(lambda: not lab.jobs())
    middle, parts = lab.finished(), 28
    check(*SIGM4, *words, "--resume")
    assert middle - before < parts
    assert 0 < lab.finished() - middle < parts
    resumed = figures()
    check(*SIGM4, *words[:-1])
    assert figures() == resumed


def test_a_worker_with_another_board_is_refused(lab, toys, tmp_path):
    environment = installation_copy(tmp_path)
    with (tmp_path / "virtual-board/timing/rules.c").open("a") as source:
        source.write("/* another version */\n")
    other = lab.worker(environment)
    done = sigm4(*SPEED, "-i", 30, lab.option)
    lab.kill(other)
    refused(done, 2, "is refused", "of sigm4 and its board")


@pytest.mark.long
def test_a_client_without_the_certificate_is_not_let_in(lab, toys):
    environment = {x: y for x, y in os.environ.items() if not x.startswith("DASK_")}
    refused(sigm4(*SPEED, lab.option, env=environment), 2, "no Dask scheduler can be reached")


@pytest.mark.long
def test_a_scheduler_that_dies_ends_the_command_and_records_no_failure(tls, toys, tmp_path):
    with ExitStack() as stack:
        empty = Lab(tmp_path, stack)
        command = stack.enter_context(started(*SIGM4, *SPEED, empty.option, stderr=subprocess.PIPE))
        until(empty.jobs)
        empty.client.close()
        empty.scheduler.kill()
        assert re.search(
            "(?s)no worker yet.*is lost.*--resume", command.communicate(timeout=120)[1]
        )
    assert (command.returncode, loaded(Path("benchmarks"))[0]) == (2, [])


def test_a_scheduler_that_is_not_there(tls, toys):
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        address = f"tls://127.0.0.1:{unanswered.getsockname()[1]}"
        refused(sigm4(*SPEED, "--cluster", address), 2, f"can be reached at {address}")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("test ml-dsa-44 -p host --cluster x", "only the jobs of a virtual board"),
        ("test ml-dsa-44 --watch --cluster x", "--watch"),
        ("test ml-dsa-44 --cluster=", "needs an address"),
    ],
)
def test_what_no_cluster_can_do(here, line, cause):
    assert cause in refusal(line)
