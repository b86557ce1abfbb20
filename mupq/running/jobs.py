"""A job is all that one run on a board needs, as a record that can be pickled.

It holds the program itself, so whoever runs it needs neither the cross compiler nor the folder that
it was built in. Its outcome, or the Failure that it raises, can be pickled too. It prints nothing
unless it is watched, and keeps nothing.
"""

import math
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Generic, Protocol, TypeVar

from mupq.base import processes
from mupq.base.elf import with_rounds
from mupq.base.links import Board
from mupq.model.primitives import Primitive
from mupq.model.product import Product
from mupq.model.results import Round
from mupq.running import protocol
from mupq.running.nist import Record
from mupq.virtual.board import VirtualBoard

PATIENT_SECONDS = 1000

Outcome = TypeVar("Outcome", covariant=True)


@dataclass(frozen=True)
class Deadline:
    seconds_a_round: float = PATIENT_SECONDS
    seconds_to_start: float = math.inf


class Work(Protocol[Outcome]):
    """A record of what is wanted from a program, such as which of its rounds."""

    def carry_out(self, job: "Job[object]", program: Path) -> Outcome: ...


@dataclass(frozen=True)
class Job(Generic[Outcome]):
    product: Product
    program: bytes = field(repr=False)  # of the product's file
    board: Board  # with its seed, if it is virtual
    work: Work[Outcome]
    deadline: Deadline
    is_watched: bool = False
    rounds: int | None = None  # if not as many as the program was built for

    def identity(self) -> bytes | None:
        facts = repr((self.board, self.work, self.rounds)).encode()
        return facts + self.program if isinstance(self.board, VirtualBoard) else None

    def run(self) -> Outcome:
        code = with_rounds(self.program, self.rounds) if self.rounds else self.program
        with tempfile.TemporaryDirectory(prefix="sigm4-") as folder:
            processes.write_program(program := Path(folder, self.product.path.name), code)
            return self.work.carry_out(self, program)

    @contextmanager
    def started(self, program: Path) -> Iterator[protocol.Run]:
        a_round, to_start = self.deadline.seconds_a_round, self.deadline.seconds_to_start
        with self.board.start(program) as link:
            yield protocol.Run(link, a_round, to_start, self.is_watched)


@dataclass(frozen=True)
class RoundTrips:
    count: int

    def carry_out(self, job: Job[object], program: Path) -> None:
        with job.started(program) as run:
            protocol.read_test(run, self.count)


@dataclass(frozen=True)
class Measured:
    rounds: list[Round]
    remarks: list[str]  # of the board
    seconds: float = field(compare=False)  # that passed meanwhile


@dataclass(frozen=True)
class Rounds:
    main: str
    primitive: Primitive
    count: int  # the stack's firmware counts none

    def carry_out(self, job: Job[object], program: Path) -> Measured:
        began = time.monotonic()
        with job.started(program) as run:
            rounds = protocol.read_rounds(run, self.main, self.primitive, self.count)
            remarks = run.link.remarks()
        return Measured(rounds, remarks, time.monotonic() - began)


@dataclass(frozen=True)
class Answers:
    requests: Sequence[Record]

    def carry_out(self, job: Job[object], program: Path) -> tuple[str, list[Record]]:
        """CRYPTO_ALGNAME, and the answers."""
        with job.started(program) as run:
            firmware = protocol.KnownAnswers(run)
            answers = [firmware.answer(request) for request in self.requests]
            firmware.finish()
        return firmware.algorithm, answers


@dataclass(frozen=True)
class Pqm4Vectors:
    primitive: Primitive

    def carry_out(self, job: Job[object], program: Path) -> list[dict[str, bytes]]:
        with job.started(program) as run:
            return protocol.read_test_vectors(run, self.primitive)
