"""However the work is divided, by -j or by --shard, the results are the same."""

import csv
import shutil
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from itertools import count, islice
from pathlib import Path

import pytest
from in_process import refusal, run
from support import loaded, result, toy_tree

from mupq.base.errors import Failure
from mupq.commands import cli
from mupq.reporting import result_files
from mupq.reporting.comparison import Comparison
from mupq.reporting.figures import read_figures
from mupq.running import glitching
from mupq.running.parts import Shard, parts_of, seed_of
from mupq.running.workers import MOST_WAITING, ManyWorkers

BENCH = "bench toy --from toys --nohashing -i 7"


def test_parts_cover_the_rounds_and_keep_their_starts_and_seeds():
    longest = parts_of(10**6)
    for rounds in range(1, 200):
        parts = parts_of(rounds)
        assert [n for part in parts for n in part] == [*range(rounds)]
        assert [x.start for x in parts] == [x.start for x in longest[: len(parts)]]
    assert len({seed_of(part, seed) for part in longest for seed in range(3)}) == 3 * len(longest)
    assert seed_of(longest[0], 9) == 9


def test_shards_get_each_job_once_and_equally_many():
    groups = [range(0, 1), range(1, 9), range(9, 9), range(9, 20)]
    shards = [Shard(number, 3) for number in (1, 2, 3)]
    dealt = [[job for jobs in groups for job in shard.of(jobs)] for shard in shards]
    assert dealt == [[*range(first, 20, 3)] for first in range(3)]


def taken_by(*lines):
    """Each in a folder of its own, and then copied together."""
    merged = Path(f"merged{len([*Path().iterdir()])}")
    for line in lines:
        run(line)
        shutil.copytree("benchmarks", merged, dirs_exist_ok=True)
        shutil.rmtree("benchmarks")
    return sorted((x.kind, x.draw or (), [*x.figures.values()]) for x in loaded(merged)[0])


def test_the_figures_depend_neither_on_the_workers_nor_on_the_shards(here):
    toy_tree(here / "toys", "varies")
    whole = taken_by(f"{BENCH} -j 1")
    assert len({signing for kind, _, (_, signing, *_) in whole if kind == "speed"}) == 7
    assert taken_by(f"{BENCH} -j 3") == whole
    assert taken_by(*(f"{BENCH} --shard {number}/3" for number in (1, 2, 3))) == whole
    assert "gets none of the 7 jobs" in refusal(f"{BENCH} --shard 8/8")
    assert "is no shard" in refusal(f"{BENCH} --shard 0/8")


def test_the_shards_of_a_campaign_add_up(here, monkeypatch):
    toy_tree(here / "toys", "good")
    monkeypatch.setattr(glitching, "MOST_EXECUTIONS_A_PART", 40)

    def counts(shard):
        options = "--operation verify --input changed --model skip1 --not-function *keccak*"
        line = f"glitch toy --from toys {options} --csv a.csv --shard {shard}"
        cli.passes(*cli.parse(line.split()))
        with Path("a.csv").open() as table:
            rows = list(csv.DictReader(table))
        outcomes = "harmless", "crashes", "hangs", "findings"
        return +Counter({(x["address"], name): int(x[name]) for x in rows for name in outcomes})

    first, second, whole = map(counts, ("1/2", "2/2", "1/1"))
    assert first and second and first + second == whole


def test_rounds_of_one_long_run_are_paired_only_where_the_bytes_are_the_same(here):
    """That is how they were stored before they had parts."""
    rounds = [replace(result("speed", 5, 10 + n, 5), seed=0, round=n) for n in range(20)]
    parts = [replace(rounds[n], part_start=part.start) for part in parts_of(20) for n in part]
    for name, results in ("old", rounds), ("new", parts):
        result_files.store(here / name, results)
    old, new = read_figures(here / "old"), read_figures(here / "new")
    assert [len(x.rounds) for x in Comparison(old, new, 0, False).pairs] == [0, 0, 0]
    assert [len(x.rounds) for x in Comparison(new, new, 0, False).pairs] == [20, 20, 20]


@dataclass
class Call:
    run: object

    def identity(self):
        return None


def test_only_a_few_of_endless_jobs_are_held_at_a_time():
    numbers = count()
    with ThreadPoolExecutor(2) as threads:
        outcomes = ManyWorkers(threads, 2).outcomes(Call(lambda n=n: n) for n in numbers)
        assert [*islice(outcomes, 1000)] == [*range(1000)]
    assert next(numbers) <= 1002 + MOST_WAITING


def test_the_earliest_failure_is_reported_and_no_later_job_starts():
    second_has_failed, ran = threading.Event(), []

    def first():
        second_has_failed.wait()
        raise Failure("first")

    def second():
        second_has_failed.set()
        raise Failure("second")

    with ThreadPoolExecutor(2) as threads, pytest.raises(Failure, match="first"):
        list(ManyWorkers(threads, 2).outcomes(map(Call, (first, second, lambda: ran.append(3)))))
    assert not ran
