"""A job gives the same outcome in a thread as in a process that has only its pickle."""

import os
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from support import VIRTUAL, toy_tree

from mupq.base.errors import Failure
from mupq.boards.process import host
from mupq.building import catalog
from mupq.building.builder import Builder
from mupq.model.build_options import BuildOptions
from mupq.model.platforms import HOST
from mupq.model.primitives import SIGNATURE
from mupq.running import nist
from mupq.running.constant_time import Tracing
from mupq.running.jobs import Answers, Pqm4Vectors, Rounds, RoundTrips
from mupq.running.profiling import Profiling
from mupq.running.runner import Runner
from mupq.virtual.board import VirtualBoard

WORKER = """
import pickle, sys
from concurrent.futures import ThreadPoolExecutor
with ThreadPoolExecutor(1) as pool:
    futures = [pool.submit(job.run) for job in pickle.load(sys.stdin.buffer)]
pickle.dump([x.exception() or x.result() for x in futures], sys.stdout.buffer)
"""


def test_an_unpickled_job_gives_the_same_outcome_in_another_process(here):
    board = Runner(Builder(BuildOptions(VIRTUAL, iterations=3)), VirtualBoard(VIRTUAL, seed=7))
    native = Runner(Builder(BuildOptions(HOST)), host())
    once = replace(board, builder=Builder(BuildOptions(VIRTUAL)))
    with catalog.opened([toy_tree(here, "varies")]) as everything:
        (toy,) = catalog.select(everything, ["toy"])
        timing = board.job(toy, "speed", Rounds("speed", SIGNATURE, 3))
        jobs = [
            timing,
            replace(timing, work=Rounds("speed", SIGNATURE, 2), rounds=2),
            replace(timing, board=VirtualBoard(VIRTUAL, seed=8)),
            replace(timing, work=RoundTrips(1)),  # which that firmware fails
            once.job(toy, "speed", Profiling(SIGNATURE, None)),
            once.job(toy, "secrets", Tracing(may_index_the_stack=False)),
            once.job(toy, "kat", Answers(nist.standard_requests()[:2])),
            native.job(toy, "testvectors", Pqm4Vectors(SIGNATURE)),
        ]
        with ThreadPoolExecutor(1) as pool:
            futures = [pool.submit(job.run) for job in jobs]
    for job in jobs:
        job.product.path.unlink(missing_ok=True)
    worker = subprocess.run(
        [sys.executable, "-c", WORKER],
        input=pickle.dumps(jobs),
        stdout=subprocess.PIPE,
        env=os.environ | {"CROSS_PREFIX": "absent"},
        check=True,
    )
    whole, part, reseeded, failure, profile, *rest = pickle.loads(worker.stdout)
    assert [whole, part, reseeded, *rest] == [x.result() for x in (*futures[:3], *futures[5:])]
    assert part.rounds == whole.rounds[:2] != reseeded.rounds[:2]
    assert (type(failure), str(failure)) == (Failure, str(futures[3].exception()))
    assert profile[0].by_function() == futures[4].result()[0].by_function()
