"""Judges an implementation's answers, and says where a wrong one first goes wrong."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path

from mupq.base.errors import Failure, Skipped, UsageError
from mupq.base.files import read_lines
from mupq.boards.process import host
from mupq.building.builder import Builder
from mupq.model.build_options import BuildOptions
from mupq.model.implementation import Implementation
from mupq.model.platforms import HOST
from mupq.running import nist, provenance
from mupq.running.batch import Task, in_turns
from mupq.running.jobs import Answers, Pqm4Vectors
from mupq.running.nist import Record
from mupq.running.parts import Shard, parts_of
from mupq.running.references import is_same_code, of_its_scheme, reference_for
from mupq.running.runner import Runner

PINNED_FILE = "kat.sha256"


def pinned_file(each: Implementation) -> Path:
    """That of the variant -fy is kat-fy.sha256."""
    file = each.tree.path / each.folder / PINNED_FILE
    return file.with_stem(file.stem + each.scheme.removeprefix(each.base_scheme))


def _pinned(each: Implementation, catalog: Sequence[Implementation]) -> tuple[str, list[str]]:
    """The name of its scheme's file, and the digest of each record in that."""
    for owner in of_its_scheme(each, catalog):
        if (file := pinned_file(owner)).exists():
            name = str(Path(owner.folder, file.name))
            digests = [x.lower() for x in read_lines(file) if not x.startswith("#")]
            if other := next((x for x in digests if not re.fullmatch("[0-9a-f]{64}", x)), None):
                raise UsageError(f"{name} has the line {other[:80]!r}, which is no SHA-256")
            return name, digests
    return PINNED_FILE, []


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
class AnswerChecker:
    """Asks for known answers, and holds them to digests, to a file or to other code."""

    runner: Runner
    catalog: Sequence[Implementation]
    chosen: Sequence[Implementation] = ()  # all that are checked
    algorithms: dict[str, str] = field(default_factory=dict)  # CRYPTO_ALGNAME, by scheme

    @cached_property
    def host(self) -> Runner:
        if self.runner.builder.options.platform.is_host:
            return self.runner
        return Runner(Builder(BuildOptions(HOST)), host(), workers=self.runner.workers)

    def answers(
        self, runner: Runner, each: Implementation, requests: Sequence[Record]
    ) -> list[Record]:
        work = Answers(requests)
        algorithm, answers = runner.in_place_or_apart(each, lambda x: x.run(each, "kat", work))
        self.algorithms[each.scheme] = algorithm or each.scheme
        return answers

    def _reference(self, each: Implementation) -> Implementation:
        if reference := reference_for(each, self.catalog):
            return reference
        raise Failure(f"the scheme has no ref to compare with, and no {PINNED_FILE} that agrees")

    def named_reference(self, implementation: Implementation) -> str:
        reference = reference_for(implementation, self.catalog)
        return f"{reference.name} on the host" if reference else ""

    def _refuse_itself(self, each: Implementation, reference: Implementation, what: str) -> None:
        """Code that agrees with itself has not passed. It is only skipped if other code is held to
        it meanwhile, since that verdict then covers the scheme."""
        if not is_same_code(each, reference):
            return
        itself = "itself" if each == reference else f"itself, as {reference.name},"
        cause = f"{what}, and there is nothing but {itself} to compare it with"
        fellows = of_its_scheme(each, self.chosen)
        if all(is_same_code(each, other) for other in fellows):
            raise Failure(cause)
        raise Skipped(cause)

    def _mismatch(self, each: Implementation, what: str, main: str = "kat") -> Failure:
        builder = self.runner.builder
        flags = provenance.described(builder.product(each, main).flags, builder.options, each)
        return Failure(f"{what}; compiled by {builder.compiler.version} with {flags}")

    def _hold_to(self, each: Implementation, answer: Record, expected: Record, source: str) -> None:
        if difference := first_difference(answer.answers(), expected.answers()):
            raise self._mismatch(each, f"record {answer.count}: {difference}, against {source}")

    def _judge(self, implementation: Implementation, answer: Record) -> None:
        file, digests = _pinned(implementation, self.catalog)
        pinned = digests[answer.count :]
        if pinned and answer.digest() == pinned[0]:
            return
        reference = self._reference(implementation)
        try:
            (expected,) = self.answers(self.host, reference, [answer])
        except Failure as failure:
            what = f"cannot be confirmed: on the host, {reference.name} fails too ({failure})"
            raise self._mismatch(implementation, f"record {answer.count} {what}") from None
        self._hold_to(implementation, answer, expected, f"{reference.name} on the host")
        if pinned:
            what = f"lacks its pinned digest, and so does the same of {reference.name} on the host"
            raise self._mismatch(implementation, f"record {answer.count} {what}")
        what = f"record {answer.count} has no digest in {Path(file).name}"
        self._refuse_itself(implementation, reference, what)

    def check(
        self, each: Implementation, requests: Sequence[Record], source: Path | None = None
    ) -> list[Record]:
        """Holds the answers to those that came with the requests from a `source`. Without one, it
        holds them to the set's pinned digests, or else to other code on the host."""
        answers = self.answers(self.runner, each, requests)
        for answer, request in zip(answers, requests, strict=True):
            if source:
                self._hold_to(each, answer, request, str(source))
            else:
                self._judge(each, answer)
        return answers

    def _check_pqm4_vectors(self, implementation: Implementation) -> None:
        reference = self._reference(implementation)
        work = Pqm4Vectors(implementation.primitive)
        found = self.runner.run(implementation, "testvectors", work)
        expected = self.host.run(reference, "testvectors", work)
        for number, pair in enumerate(zip(found, expected, strict=True)):
            if difference := first_difference(*pair):
                what = f"vector {number}: {difference}, against {reference.name} on the host"
                raise self._mismatch(implementation, what, "testvectors")
        self._refuse_itself(implementation, reference, "no file pins pqm4's vectors")

    def pqm4_task(self, each: Implementation) -> Task:
        note = f"pqm4's vectors agree with {self.named_reference(each)}"
        return Task(each, "testvectors", partial(self._check_pqm4_vectors, each), note)


@dataclass
class SharedRequests:
    """The same requests for every implementation of one primitive, shared out among tasks."""

    checker: AnswerChecker
    requests: Sequence[Record]
    source: Path | None = None  # the file that they came from, with their answers
    needs_all: bool = False
    stops_at_the_digests: bool = False  # for a scheme that has some, but not for every request
    times: int = 1  # that each is asked for
    answers: dict[int, Record] = field(default_factory=dict)  # by count, if all are needed

    def _check(self, each: Implementation, share: Sequence[Record]) -> None:
        if self.checker.runner.builder.options.limit(each).has_precomputed_keys:
            first_seed = nist.standard_requests()[0].seed
            if self.needs_all or all(record.seed != first_seed for record in self.requests):
                raise Skipped("the board is given the keys of record 0, and cannot make others")
            share = [record for record in share if record.seed == first_seed]
            if not share:
                return
        passed = self.checker.check(each, share, self.source)
        self.answers.update((record.count, record) for record in passed if self.needs_all)

    def _held_to(self, each: Implementation, requests: Sequence[Record]) -> str:
        if self.source:
            return str(self.source)
        file, digests = _pinned(each, self.checker.catalog)
        counts = [record.count for record in requests]
        names = [file] if min(counts) < len(digests) else []
        names += [self.checker.named_reference(each)] if max(counts) >= len(digests) else []
        return " and ".join(names)

    def _tasks_of(self, each: Implementation, shard: Shard) -> list[Task]:
        _, digests = _pinned(each, self.checker.catalog)
        requests = self.requests[: len(digests) if digests and self.stops_at_the_digests else None]
        part = self.checker.runner.builder.options.limit(each).what_ran
        if len(requests) < len(self.requests):
            part = f"the {len(requests)} records that have a digest"
        note = "; ".join(filter(None, [part, f"agrees with {self._held_to(each, requests)}"]))
        asked = shard.of([*requests] * self.times)
        shares = [asked[part.start : part.stop] for part in parts_of(len(asked))]
        if shares and self.checker.runner.builder.options.platform.is_physical:
            shares = [asked]  # so that it is flashed once
        return [Task(each, "kat", partial(self._check, each, share), note) for share in shares]

    def tasks(self, chosen: Sequence[Implementation], shard: Shard) -> list[Task]:
        return in_turns(self._tasks_of(each, shard) for each in chosen)

    def response_text(self, scheme: str) -> str:
        records = [self.answers[x.count] for x in self.requests if x.count in self.answers]
        return nist.response_text(self.checker.algorithms[scheme], records)
