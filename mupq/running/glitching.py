"""Divides a fault campaign into jobs, and adds up their tallies."""

from contextlib import ExitStack
from dataclasses import dataclass, replace

from tqdm import tqdm

from mupq.base import cache
from mupq.model.glitches import Census, Tally
from mupq.running.parts import Shard
from mupq.running.workers import Workers
from mupq.virtual import campaigns, faults
from mupq.virtual.campaigns import Server, Subject, Words
from mupq.virtual.faults import Campaign

INSTRUCTIONS_A_PART = 4 * 10**9  # a few seconds, at the most
INSTRUCTIONS_A_START = 50_000  # which take as long as restoring a state and judging a run
MOST_EXECUTIONS_A_PART = 4000
# Most faults end early, and then such a part is too short for what it costs to send it to a worker.
# So a campaign that has parts to spare joins a few of them into each job.
ENOUGH_JOBS, MOST_PARTS_A_JOB = 64, 4


@dataclass(frozen=True)
class Faults:
    """A job: those of some of the executions that a campaign has taken."""

    subject: Subject  # without its ELF files
    words: Words
    digest: str  # of those two
    census: Census
    numbers: range

    def identity(self) -> bytes:
        return f"{self.digest} {self.numbers}".encode()

    def _start(self, stack: ExitStack) -> Server:
        return faults.serve(self.subject, self.words, stack)[0]

    def run(self) -> Tally:
        return faults.tally_of(
            campaigns.answer(self.digest, self._start, self.numbers), self.census
        )


def carry_out(
    campaign: Campaign, name: str, workers: Workers, shard: Shard
) -> tuple[Census, Tally]:
    subject, words, whole = replace(campaign.subject, images=()), campaign.words(), Tally()
    digest = subject.digest(words)
    with ExitStack() as stack:
        server, census = campaign.serve(stack)
        campaigns.keep(digest, server, stack)
        stack.callback(campaigns.dismiss, digest)
        work = (census.length + INSTRUCTIONS_A_START) * len(campaign.sampling.models)
        step = max(1, min(INSTRUCTIONS_A_PART // work, MOST_EXECUTIONS_A_PART))
        step *= max(1, min(census.taken // (step * ENOUGH_JOBS), MOST_PARTS_A_JOB))
        starts = shard.of(range(0, census.taken, step))
        parts = (range(start, min(start + step, census.taken)) for start in starts)
        tallies = workers.outcomes(Faults(subject, words, digest, census, x) for x in parts)
        for tally in tqdm(tallies, name, len(starts), leave=False, unit=" jobs", disable=None):
            whole.add(tally)
    cache.trim()
    return census, whole
