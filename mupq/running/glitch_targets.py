"""What `sigm4 glitch` gives a scheme, by the firmware crypto_sign/checks/glitch.c."""

import random
import re
import runpy
import struct
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from mupq.base.elf import Program
from mupq.base.errors import DoesNotFit, Failure, UsageError
from mupq.base.files import MIB, read_text
from mupq.model.glitches import MODELS_OF_KINDS, Sampling
from mupq.model.images import Image, elf_image
from mupq.model.implementation import Implementation, Limit
from mupq.model.platforms import KIB
from mupq.running import nist
from mupq.running.jobs import Answers
from mupq.running.runner import Runner
from mupq.virtual import flash_file
from mupq.virtual.board import VirtualBoard
from mupq.virtual.campaigns import Subject, Words
from mupq.virtual.faults import Campaign, bounds, code_of, is_named

FIRMWARE = "mupq/firmware/crypto_sign/checks/glitch.c"
SPARED = ["PQCLEAN_randombytes", "main_signer", "main_opener", "main_judge"]  # of its own
ORDER = struct.Struct("<13I")
MOST_OPENED_BYTES = 1024
# Times the work of both calls. A signer that draws other randomness may need many more attempts.
PATIENCE = {"verify": 2, "sign": 8}


class Facts(NamedTuple):
    output: int
    output_length: int
    sign: int
    verify: int
    verdict: int
    accepted: int
    is_detached: int


@dataclass(frozen=True)
class Signed:
    key: bytes
    message: bytes
    signature: bytes


def _family_forgeries(like: Implementation, honest: Signed) -> Iterator[tuple[str, Signed]]:
    """docs/adding-a-scheme.md describes the family's file."""
    if not (like.family and like.family.forgeries):
        return
    header = read_text(like.tree.path / like.folder / "api.h", MIB)
    numbers = {name: int(x) for name, x in re.findall(r"(?m)^#define (\w+) +(\d+)\b", header)}
    if variant := like.scheme.removeprefix(like.base_scheme).removeprefix("-"):
        numbers[f"VARIANT_{variant.upper()}"] = 1
    if numbers.get("CRYPTO_PUBLICKEYBYTES") == len(honest.key):
        forge = runpy.run_path(str(like.tree.path / like.family.forgeries))["forgeries"]
        for name, pair in forge(numbers, honest.key, honest.message, honest.signature).items():
            yield name, Signed(honest.key, *pair)


class _Flash:
    """What lies at its end, below the order."""

    def __init__(self, end: int) -> None:
        self.start = self.end = end - ORDER.size
        self.places: dict[bytes, int] = {}

    def place(self, data: bytes) -> int:
        if data not in self.places:
            self.places[data] = self.start = (self.start - len(data) - 1) // 4 * 4
        return self.places[data]

    def image(self, *order: int) -> Image:
        pieces = [(address, data) for data, address in self.places.items()]
        return Image(Path("the input"), [*pieces, (self.end, ORDER.pack(*order))])


@dataclass(frozen=True)
class Target:
    """An implementation, with the key of known-answer record 0 and a message from the seed."""

    each: Implementation
    runner: Runner
    board: VirtualBoard

    @cached_property
    def firmware(self) -> Image:
        return elf_image(self.runner.product(self.each, FIRMWARE).path)

    @property
    def _program(self) -> Program:
        assert self.firmware.program
        return self.firmware.program

    @cached_property
    def facts(self) -> Facts:
        program = self._program
        data = program.bytes_at(program.address_of_data("main_facts"), 4 * len(Facts._fields))
        return Facts(*(word for (word,) in struct.iter_unpack("<I", data)))

    @property
    def _can_sign(self) -> bool:
        return self.runner.builder.options.limit(self.each) != Limit.VERIFY_ONLY

    @cached_property
    def _record(self) -> nist.Record:
        """A hash that misses the message's last byte finds a zero in its place."""
        request = nist.standard_requests()[0]
        if self._can_sign:
            request = replace(request, msg=random.Random(self.board.seed).randbytes(31) + b"\0")
        work, each = Answers([request]), self.each
        _, (record,) = self.runner.in_place_or_apart(each, lambda x: x.run(each, "kat", work))
        if request.msg not in record.sm:
            raise Failure("its signed message does not hold the message as it is")
        return record

    @cached_property
    def honest(self) -> Signed:
        record = self._record
        return Signed(record.pk, record.msg, record.sm.replace(record.msg, b"", 1))

    @cached_property
    def _changed(self) -> bytes:
        return self.honest.message[:-1] + bytes([self.honest.message[-1] ^ 1])

    def forgeries(self, catalog: Sequence[Implementation]) -> dict[str, Signed]:
        """A plain folder gets those of our set of the same name."""
        honest, each = self.honest, self.each
        like = next((x for x in (each, *catalog) if x.family and x.scheme == each.scheme), each)
        return {
            **dict(_family_forgeries(like, honest)),
            "changed": replace(honest, message=self._changed),
            "longer": replace(honest, message=honest.message + b"\1"),
        }

    def _flash(self) -> _Flash:
        return _Flash(self.board.platform.flash_origin + self.board.platform.flash_kib * KIB)

    def _to_verify(self, flash: _Flash, signed: Signed) -> list[int]:
        facts, message, signature = self.facts, signed.message, signed.signature
        if facts.is_detached:
            given = [flash.place(signature), len(signature), flash.place(message), len(message)]
        elif len(message) > MOST_OPENED_BYTES:
            raise UsageError(f"{self.each} takes messages of up to {MOST_OPENED_BYTES} bytes here")
        else:
            at = self._record.sm.index(self._record.msg)
            joined = signature[:at] + message + signature[at:]
            given = [facts.output, facts.output_length, flash.place(joined), len(joined)]
        return [*given, flash.place(signed.key)]

    def _campaign(self, given: Image, aim: Words, sampling: Sampling) -> Campaign:
        flash = flash_file.content(self.board.platform, [self.firmware, given])
        spared = code_of([self._program], lambda name: is_named(name, SPARED))
        aim = {"call": 2, "spared": bounds(spared), "least-cycles": 10**6, **aim}
        return Campaign(Subject(self.board, [self.firmware], flash), aim, sampling)

    def verifying(self, forgery: Signed, sampling: Sampling, limits: Words) -> Iterator[Campaign]:
        """One cleared register can make any result 0, so registers are attacked in the call that
        gives a verdict of many bits, if there is one."""
        facts, skips = self.facts, MODELS_OF_KINDS["skip"]
        # What the honest call leaves on the stack is of use only to a forgery that resembles it.
        honest = self.honest
        clears_stack = forgery.message != honest.message and forgery.signature != honest.signature
        models_by_call: dict[tuple[int, int], list[str]] = {}
        for model in sampling.models:
            is_plain = model in skips or not facts.verdict
            call = (facts.verify, 0) if is_plain else (facts.verdict, facts.accepted)
            models_by_call.setdefault(call, []).append(model)
        for (function, accepted), models in models_by_call.items():
            flash = self._flash()
            both = *self._to_verify(flash, honest), *self._to_verify(flash, forgery)
            aim = {"routine": function & ~1, "accepted": accepted, "patience": PATIENCE["verify"]}
            given = flash.image(function, accepted, clears_stack, *both)
            yield self._campaign(given, aim | dict(limits), replace(sampling, models=models))

    def signing(self, sampling: Sampling, limits: Words) -> Campaign:
        if not self._can_sign:
            raise DoesNotFit("it has too little RAM to sign: give it more with --ram")
        facts, flash, both = self.facts, self._flash(), []
        for message in (self._changed, self.honest.message):
            both += [facts.output, facts.output_length, flash.place(message), len(message)]
            both.append(flash.place(self._record.sk))
        output = f"{facts.output},{facts.output_length}"
        aim = {"routine": facts.sign & ~1, "output": output, "patience": PATIENCE["sign"], **limits}
        return self._campaign(flash.image(facts.sign, 0, False, *both), aim, sampling)
