"""Notices when an operation's time varies, and the rounds are too few for their mean."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

from mupq.model.implementation import Implementation
from mupq.model.results import Round, labels_of
from mupq.model.spread import Spread
from mupq.running.runner import Runner
from mupq.virtual.board import VirtualBoard

ENOUGH_TO_TELL = 5  # rounds
CYCLES_TO_SPEND = 2 * 10**9  # on more, which are not kept
GOOD_MARGIN = 0.02
JITTER = 100  # cycles, by which starting the RNG or a timer's interrupt may move a figure

KnownSpreads = Mapping[tuple[str, str, str], Spread]  # by scheme, implementation and operation


def _more_rounds(runner: Runner, each: Implementation, rounds: Sequence[Round]) -> list[Round]:
    """The same firmware with other seeds, where a board has them."""
    if not isinstance(runner.board, VirtualBoard):
        return []
    a_run = sum(sum(x.figures.values()) for x in rounds)
    runs = min((ENOUGH_TO_TELL - 1) // len(rounds), CYCLES_TO_SPEND // a_run)
    boards = (replace(runner.board, seed=(runner.board.seed + 1 + n) % 2**64) for n in range(runs))
    measure = partial(Runner.measure, each=each, main="speed")
    runners = (replace(runner, board=board) for board in boards)
    return [x for other in runners for x in other.in_place_or_apart(each, measure)]


def remarks(
    runner: Runner, each: Implementation, rounds: Sequence[Round], known: KnownSpreads
) -> list[str]:
    labels, count = labels_of("speed", each.primitive), len(rounds)
    keys = ((each.base_scheme, each.name, operation) for operation in each.primitive.labels)
    spreads = [known.get(key) if each.family else None for key in keys]
    if count >= ENOUGH_TO_TELL or not any(spreads):
        seen = [*rounds, *_more_rounds(runner, each, rounds)]
        if len(seen) == 1:
            return ["one round cannot show whether its time varies; -i gives more"]
        spreads = [Spread.of([x.figures[label] for x in seen]) for label in labels]
    return [
        f"its {name} time varies by {spread.deviation / spread.mean:.0%} from round to round, so "
        f"{count:,} {'round is' if count == 1 else 'rounds are'} too few; a mean within "
        f"{GOOD_MARGIN:.0%} takes about -i {needed}"
        for name, spread in zip(each.primitive.labels, spreads, strict=True)
        if spread
        and spread.deviation > max(JITTER, GOOD_MARGIN * spread.mean)
        and (needed := spread.rounds_for(GOOD_MARGIN)) > count
    ]
