"""Follows secrets through compiled code: on the virtual board, or by valgrind on the host."""

from dataclasses import replace

from tqdm import tqdm

from mupq.base import processes
from mupq.base.elf import Program
from mupq.base.errors import Failure
from mupq.building.builder import Builder
from mupq.model.build_options import BuildOptions
from mupq.model.families import SecretAddresses
from mupq.model.implementation import Implementation
from mupq.running import valgrind
from mupq.running.judging import Judge
from mupq.running.rig import AMPLE_RAM_KIB
from mupq.virtual import secrets
from mupq.virtual.routine import Routine


class Checker:
    def __init__(
        self, options: BuildOptions, seconds: float, rule: SecretAddresses | None, judge: Judge
    ) -> None:
        """With no `rule`, each implementation is held to the one that it declares."""
        self.seconds, self.rule, self.judge = seconds, rule, judge.judge
        if options.platform.is_host:
            processes.require("valgrind", "valgrind")
            self.builder = Builder(replace(options, valgrind=True))
        else:
            self.builder = Builder(replace(options, other_ram_kib=AMPLE_RAM_KIB))

    def check(self, each: Implementation) -> None:
        program = self.builder.program(each, "secrets")
        if self.builder.options.platform.is_host:
            self.judge(each, valgrind.findings(program, seconds=self.seconds))
            return
        may_index = (self.rule or each.secret_addresses) == SecretAddresses.STACK
        trace = secrets.trace(Routine(Program(program), "main", seconds=self.seconds), may_index)
        self.judge(each, trace.findings)
        if trace.result != 0:
            raise Failure("one of its operations failed")
        if trace.on_secrets == 0:
            raise Failure("nothing was computed from randombytes, so no secret could be followed")
        tqdm.write(f"{each}: {trace.instructions:,} instructions, {trace.on_secrets:,} on secrets")
