"""Follows secrets through compiled code: on the virtual board, or by valgrind on the host."""

from dataclasses import dataclass, replace
from pathlib import Path

from tqdm import tqdm

from mupq.base import processes
from mupq.base.elf import Program
from mupq.base.errors import Failure
from mupq.boards.process import host
from mupq.building.builder import Builder
from mupq.model.build_options import BuildOptions
from mupq.model.families import SecretAddresses
from mupq.model.findings import Finding
from mupq.model.implementation import Implementation
from mupq.running import valgrind
from mupq.running.jobs import Deadline, Job
from mupq.running.judging import Judge
from mupq.running.runner import AMPLE_RAM_KIB, Runner
from mupq.running.workers import Workers
from mupq.virtual import secrets
from mupq.virtual.board import VirtualBoard
from mupq.virtual.routine import Routine


@dataclass(frozen=True)
class Memcheck:
    def carry_out(self, job: Job[object], program: Path) -> list[Finding]:
        return valgrind.findings(program, seconds=job.deadline.seconds_a_round)


@dataclass(frozen=True)
class Tracing:
    may_index_the_stack: bool

    def carry_out(self, job: Job[object], program: Path) -> secrets.Trace:
        routine = Routine(Program(program), "main", seconds=job.deadline.seconds_a_round)
        return secrets.trace(routine, self.may_index_the_stack)


class Checker:
    def __init__(
        self,
        options: BuildOptions,
        seconds: float,
        rule: SecretAddresses | None,
        judge: Judge,
        workers: Workers,
    ) -> None:
        """With no `rule`, each implementation is held to the one that it declares."""
        self.rule, self.judge = rule, judge.judge
        if options.platform.is_host:
            processes.require("valgrind", "valgrind")
            runner = Runner(Builder(replace(options, valgrind=True)), host())
        else:
            roomy = replace(options, other_ram_kib=AMPLE_RAM_KIB)
            runner = Runner(Builder(roomy), VirtualBoard(options.platform))
        self.runner = replace(runner, deadline=lambda _, __: Deadline(seconds), workers=workers)

    def check(self, each: Implementation) -> None:
        if self.runner.builder.options.platform.is_host:
            self.judge(each, self.runner.job(each, "secrets", Memcheck()).run())
            return
        work = Tracing((self.rule or each.secret_addresses) == SecretAddresses.STACK)
        trace = self.runner.outcome(self.runner.job(each, "secrets", work))
        self.judge(each, trace.findings)
        if trace.result != 0:
            raise Failure("one of its operations failed")
        if trace.on_secrets == 0:
            raise Failure("nothing was computed from randombytes, so no secret could be followed")
        tqdm.write(f"{each}: {trace.instructions:,} instructions, {trace.on_secrets:,} on secrets")
