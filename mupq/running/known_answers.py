"""Judges an implementation's answers, and says where a wrong one first goes wrong."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import zip_longest
from pathlib import Path

from mupq.base.errors import Failure, Skipped
from mupq.base.files import read_lines
from mupq.boards.host import Host
from mupq.building.builder import Builder
from mupq.building.catalog import reference_for
from mupq.model.build_options import BuildOptions
from mupq.model.implementation import Implementation
from mupq.model.platforms import HOST
from mupq.running import nist
from mupq.running.batch import Job
from mupq.running.nist import Record
from mupq.running.protocol import KnownAnswers, read_test_vectors
from mupq.running.rig import Rig

PINNED_FILE = "kat.sha256"


def pinned_file(each: Implementation) -> Path:
    """That of the variant -fy is kat-fy.sha256."""
    file = each.tree.path / each.folder / PINNED_FILE
    return file.with_stem(file.stem + each.scheme.removeprefix(each.base_scheme))


def first_difference(found: Mapping[str, bytes], expected: Mapping[str, bytes]) -> str | None:
    for name, right in expected.items():
        for at, (one, other) in enumerate(zip(found[name], right, strict=False)):
            if one != other:
                return f"{name} differs at byte {at}, 0x{one:02X} for 0x{other:02X}"
        if len(found[name]) != len(right):
            at = min(len(found[name]), len(right))
            return f"{name} differs at byte {at}, with {len(found[name])} bytes for {len(right)}"
    return None


@dataclass
class Examiner:
    rig: Rig
    catalog: Sequence[Implementation]
    algorithms: dict[str, str] = field(default_factory=dict)  # CRYPTO_ALGNAME, by scheme

    @cached_property
    def host(self) -> Rig:
        is_there = self.rig.builder.options.platform.is_host
        return self.rig if is_there else Rig(Builder(BuildOptions(HOST)), Host())

    def answers(
        self, rig: Rig, implementation: Implementation, requests: Sequence[Record]
    ) -> list[Record]:
        def ask(rig: Rig) -> list[Record]:
            with rig.run(implementation, "kat") as run:
                firmware = KnownAnswers(run)
                self.algorithms[implementation.scheme] = firmware.algorithm or implementation.scheme
                answers = [firmware.answer(request) for request in requests]
                firmware.finish()
            return answers

        return rig.in_place_or_apart(implementation, ask)

    def pinned(self, scheme: str) -> list[str]:
        files = [pinned_file(x) for x in self.catalog if x.scheme == scheme]
        file = next((file for file in files if file.exists()), None)
        return [line for line in read_lines(file) if not line.startswith("#")] if file else []

    def _reference(self, implementation: Implementation) -> Implementation:
        reference = reference_for(self.catalog, implementation.scheme)
        if reference is None:
            raise Failure(
                f"the scheme has no ref to compare with, and no {PINNED_FILE} that agrees"
            )
        return reference

    def _mismatch(self, implementation: Implementation, what: str) -> Failure:
        setting = self.rig.builder.setting(implementation.tree)
        return Failure(f"{what}; compiled by {setting.compiler} with {setting.flags}")

    def _judge(self, implementation: Implementation, answer: Record) -> None:
        pinned = self.pinned(implementation.scheme)[answer.count :]
        if pinned and answer.digest() == pinned[0]:
            return
        reference = self._reference(implementation)
        try:
            (expected,) = self.answers(self.host, reference, [answer])
        except Failure as failure:
            what = f"cannot be confirmed: on the host, {reference.name} fails too ({failure})"
            raise self._mismatch(implementation, f"record {answer.count} {what}") from None
        if difference := first_difference(answer.answers(), expected.answers()):
            what = f"record {answer.count}: {difference}, against {reference.name} on the host"
            raise self._mismatch(implementation, what)
        if pinned:
            what = f"lacks its pinned digest, and so does the same of {reference.name} on the host"
            raise self._mismatch(implementation, f"record {answer.count} {what}")
        if reference == implementation and self.host is self.rig:
            what = f"record {answer.count} has no digest in {pinned_file(implementation).name}"
            raise Failure(f"{what}, and there is nothing but itself to compare it with")

    def check(self, implementation: Implementation, requests: Sequence[Record]) -> list[Record]:
        """Holds the answers to the set's pinned digests, or else to ref on the host."""
        answers = self.answers(self.rig, implementation, requests)
        for answer in answers:
            self._judge(implementation, answer)
        return answers

    def check_against(
        self, implementation: Implementation, records: Sequence[Record], source: str
    ) -> list[Record]:
        answers = self.answers(self.rig, implementation, records)
        for answer, expected in zip(answers, records, strict=True):
            if difference := first_difference(answer.answers(), expected.answers()):
                what = f"record {answer.count}: {difference}, against {source}"
                raise self._mismatch(implementation, what)
        return answers

    def check_pqm4_vectors(self, implementation: Implementation) -> None:
        reference = self._reference(implementation)
        with self.rig.run(implementation, "testvectors") as run:
            found = read_test_vectors(run, implementation.primitive)
        with self.host.run(reference, "testvectors") as run:
            expected = read_test_vectors(run, implementation.primitive)
        for number, pair in enumerate(zip(found, expected, strict=True)):
            if difference := first_difference(*pair):
                what = f"vector {number}: {difference}, against {reference.name} on the host"
                raise self._mismatch(implementation, what)


@dataclass
class Examination:
    """The same requests for every implementation of one primitive, shared out among jobs."""

    examiner: Examiner
    requests: Sequence[Record]
    source: Path | None = None  # the file that they came from, with their answers
    needs_all: bool = False
    stops_at_the_digests: bool = False  # for a scheme that has some, but not for every request
    times: int = 1  # that each is asked for
    answers: dict[int, Record] = field(default_factory=dict)  # by count, if all are needed

    def _check(self, each: Implementation, share: Sequence[Record]) -> None:
        if self.examiner.rig.builder.options.limit(each).has_given_keys:
            first_seed = nist.standard_requests()[0].seed
            if self.needs_all or all(record.seed != first_seed for record in self.requests):
                raise Skipped("the board is given the keys of record 0, and cannot make others")
            share = [record for record in share if record.seed == first_seed]
            if not share:
                return
        if self.source:
            passed = self.examiner.check_against(each, share, str(self.source))
        else:
            passed = self.examiner.check(each, share)
        self.answers.update((record.count, record) for record in passed if self.needs_all)

    def _requests_for(self, scheme: str) -> Sequence[Record]:
        pinned = len(self.examiner.pinned(scheme)) if self.stops_at_the_digests else 0
        return self.requests[: pinned or None]

    def _jobs_of(self, each: Implementation, workers: int) -> list[Job]:
        requests = self._requests_for(each.scheme)
        note = self.examiner.rig.builder.options.limit(each).what_ran
        if len(requests) < len(self.requests):
            note = f"the {len(requests)} records that have a digest"
        asked = [*requests] * self.times
        shares = [asked[first::workers] for first in range(min(workers, len(asked)))]
        return [Job(each, "kat", partial(self._check, each, share), note) for share in shares]

    def jobs(self, chosen: Sequence[Implementation], workers: int) -> list[Job]:
        """Share by share, because the builds of one implementation wait for each other."""
        turns = zip_longest(*(self._jobs_of(each, workers) for each in chosen))
        return [job for turn in turns for job in turn if job]

    def response_text(self, scheme: str) -> str:
        records = [self.answers[request.count] for request in self._requests_for(scheme)]
        return nist.response_text(self.examiner.algorithms[scheme], records)
