"""Takes the stack, the cycles, the share of hashing and the code size of implementations."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial

from mupq.base import processes
from mupq.base.errors import Failure, Skipped
from mupq.building.tree import revision
from mupq.model.implementation import Implementation
from mupq.model.results import TIMED_KINDS, Provenance, Result, Round
from mupq.running import variation
from mupq.running.batch import Job
from mupq.running.rig import Rig

MEASURED_KINDS = ["stack", "speed", "hashing", "size"]
PRINTING = "it prints, and its cycles include the time that this takes"

Keep = Callable[[Sequence[Result]], None]


@contextmanager
def noting_trouble(blank: Result, keep: Keep) -> Iterator[None]:
    """A skip or a failure is a result too, or it would look like a row not asked for."""
    unclocked = replace(blank, provenance=replace(blank.provenance, clock="none"), fast_mhz=0)
    try:
        yield
    except Skipped as reason:
        keep([replace(unclocked, kind="skipped", reason=str(reason))])
        raise
    except Failure as cause:
        if processes.is_cancelled():  # which is then the cause
            raise
        failed = blank if blank.fast_mhz else unclocked
        keep([replace(failed, kind="failed", reason=str(cause), measurement=blank.kind)])
        raise


def _signed_apart(result: Result) -> Result:
    """The tables show each row's revision."""
    noted = f"{result.provenance.revision}, signing with separate buffers"
    return replace(result, provenance=replace(result.provenance, revision=noted))


@dataclass
class Measurements:
    rig: Rig
    keep: Keep  # gets each run's results as it ends
    earlier: Sequence[Result] = ()  # what need not be measured again
    known_spreads: variation.KnownSpreads = field(default_factory=dict)
    taken: list[Result] = field(default_factory=list)

    def _rounds(self, each: Implementation, kind: str) -> list[Round]:
        builder = self.rig.builder
        if kind == "size":
            return [Round({f"{x} bytes": size for x, size in builder.code_size(each).items()})]
        return self.rig.measure(each, kind)

    def _measure(self, each: Implementation, blank: Result) -> None:
        with noting_trouble(blank, self.keep):
            rounds = self._rounds(each, blank.kind)
        if each in self.rig.signing_apart and blank.kind != "size":
            blank = _signed_apart(blank)
        results = [
            replace(blank, figures=x.figures, printed=self.rig.printed(each, [x]), round=number)
            for number, x in enumerate(rounds)
        ]
        self.keep(results)
        self.taken += results
        if blank.kind == "speed":
            self.rig.remarks.say(each, [PRINTING] * any(x.printed or x.unread for x in rounds))
            self.rig.remarks.say(
                each, variation.remarks(self.rig, each, rounds, self.known_spreads)
            )

    def _job(self, each: Implementation, kind: str, provenance: Provenance) -> Job:
        options = self.rig.builder.options
        clock = "none" if kind == "size" else f"{options.megahertz(kind)} MHz"
        clocked = replace(provenance, clock=clock)
        blank = Result(kind, each.scheme, each.name, clocked, {}, primitive=each.primitive)
        blank = replace(blank, seed=None if kind == "size" else self.rig.seed)
        if options.on_fast_clock and kind in TIMED_KINDS:
            blank = replace(blank, fast_mhz=options.timed_mhz)
        done = [x for x in self.earlier if self._stands_for(x, blank)]
        count = len(done) if self.rig.seed is None else len({x.round for x in done})
        note = options.limit(each).what_ran
        if count >= (options.iterations if kind in TIMED_KINDS else 1):
            return Job(each, kind, partial(self.taken.extend, done), note)
        return Job(each, kind, partial(self._measure, each, blank), note)

    @staticmethod
    def _stands_for(earlier: Result, blank: Result) -> bool:
        """One that has no seed on record may be of any."""
        seed = blank.seed if earlier.seed is None else earlier.seed
        return replace(earlier, figures={}, printed=(), time="", round=0, seed=seed) in (
            blank,
            _signed_apart(blank),
        )

    def jobs(self, chosen: Sequence[Implementation], kinds: Sequence[str]) -> list[Job]:
        builder, jobs = self.rig.builder, []
        revisions = {tree: revision(tree) for tree in {each.tree for each in chosen}}
        for each in chosen:
            setting = builder.setting(each.tree)
            provenance = Provenance(
                platform=builder.options.platform.name,
                placement=builder.options.placement(each),
                compiler=setting.compiler,
                flags=setting.flags,
                revision=revisions[each.tree],
                source=each.source_digest(),
            )
            jobs += [self._job(each, kind, provenance) for kind in kinds]
        return jobs
