"""Runs a fault campaign on all cores, and notes each finished part so that it can be resumed."""

import threading
from contextlib import ExitStack

from tqdm import tqdm

from mupq.base import cache
from mupq.model.glitches import Census, Tally
from mupq.virtual.campaigns import ranges_of, share_out
from mupq.virtual.faults import Campaign, tally_of

INSTRUCTIONS_A_PART = 4 * 10**9  # a few seconds, at the most
INSTRUCTIONS_A_START = 50_000  # which take as long as restoring a state and judging a run
MOST_EXECUTIONS_A_PART = 4000


def _parts(campaign: Campaign, census: Census) -> list[range]:
    work = (census.length + INSTRUCTIONS_A_START) * len(campaign.sampling.models)
    return ranges_of(census.taken, max(1, min(INSTRUCTIONS_A_PART // work, MOST_EXECUTIONS_A_PART)))


def carry_out(campaign: Campaign, name: str, jobs: int, resumes: bool) -> tuple[Census, Tally]:
    journal, digest = cache.store(), campaign.subject.digest(campaign.words())
    whole, lock = Tally(), threading.Lock()

    def add(numbers: range, tally: Tally) -> None:
        with lock:
            whole.add(tally)
            progress.update(len(numbers))

    def take(numbers: range, lines: list[str]) -> None:
        journal[f"glitch {digest} {numbers}"] = tally = tally_of(lines, census)
        add(numbers, tally)

    with ExitStack() as stack:
        server, census = campaign.serve(stack)
        bar = tqdm(desc=name, total=census.taken, unit=" executions", leave=False, disable=None)
        progress, left = stack.enter_context(bar), []
        for numbers in _parts(campaign, census):
            if resumes and (known := journal.get(f"glitch {digest} {numbers}")):
                add(numbers, known)
            else:
                left.append(numbers)
        share_out(server, lambda own: campaign.serve(own)[0], jobs, left, take)
    cache.trim()
    return census, whole
