"""The options of `glitch`: which faults it tries, and what it attacks in any firmware."""

import re
import shlex
from argparse import ArgumentParser, ArgumentTypeError, Namespace, _ActionsContainer
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from mupq.base.elf import Program
from mupq.base.errors import UsageError
from mupq.commands import chip_options, options, output_options, routine_options, worker_options
from mupq.model.glitches import MODELS, MODELS_OF_KINDS, Sampling
from mupq.model.images import elf_image
from mupq.model.platforms import KIB, Platform
from mupq.virtual.campaigns import Words
from mupq.virtual.faults import Campaign, bounds

# Of a fault's run, over that of the fault-free one, which may refuse an image at its first bytes.
PATIENCE, LEAST_CYCLES = 4, 20 * 10**6


def _percent(text: str) -> float:
    with suppress(ValueError):
        if 1e-6 <= (percent := float(text.removesuffix("%"))) <= 100:
            return percent
    raise ArgumentTypeError(f"{text[:40]!r} is not a percentage from 0.000001 to 100")


def add_campaign(parser: _ActionsContainer) -> None:
    """Those that a replay has no use for."""
    add = parser.add_argument
    choices = list(dict.fromkeys([*MODELS_OF_KINDS, *MODELS]))
    meaning = "only such faults, where skip is skip1 to skip4; may be repeated (default: all)"
    add("--model", choices=choices, action="append", default=[], help=meaning)
    meaning = (
        f"of each instruction's executions, beside the first and last (default: {Sampling.samples})"
    )
    options.add_number(parser, "--samples N", 0, 10**9, meaning)
    add("--all", action="store_true", help="take every execution")
    add("--all-bits", action="store_true", help="flip all 32 bits, also of frequent instructions")
    add("--share", metavar="PERCENT", type=_percent, help="take only so much of that, by the seed")
    meaning = "only the instructions of such functions; may be repeated"
    add("--function", metavar="GLOB", action="append", default=[], help=meaning)
    add("--not-function", metavar="GLOB", action="append", default=[], help="and not of these")
    meaning = "only this forgery, by its name; may be repeated"
    add("--input", metavar="NAME", action="append", default=[], help=meaning)
    meaning = "with lines KIND FUNCTION: REASON, for findings that do not count"
    add("--accept", metavar="FILE", type=Path, action="append", default=[], help=meaning)
    worker_options.add_workers(parser)
    add("--csv", metavar="FILE", type=output_options.file, help="for each instruction's outcomes")
    add("--map", metavar="FILE.svg", type=output_options.file, help="of outcomes over the run")


def replay_command(arguments: Namespace, fault: str) -> str:
    add_campaign(parser := ArgumentParser(add_help=False, allow_abbrev=False))
    _, kept = parser.parse_known_args(arguments.command_line)
    return shlex.join(["sigm4", "glitch", "--replay", fault, *kept])


def sampling(arguments: Namespace) -> Sampling:
    if arguments.all and arguments.samples is not None:
        raise UsageError("--all takes every execution, so leave out --samples")
    named = {model for name in arguments.model for model in MODELS_OF_KINDS.get(name, [name])}
    samples = Sampling.samples if arguments.samples is None else arguments.samples
    return Sampling(
        models=[model for model in MODELS if model in named or not named],
        samples=None if arguments.all else samples,
        share=(arguments.share or 100) / 100,
        has_all_bits=arguments.all_bits,
        functions=arguments.function,
        other_functions=arguments.not_function,
    )


def add_limits(parser: _ActionsContainer) -> None:
    meaning = "a run hangs once it has executed for so many cycles"
    options.add_number(parser, "--max-cycles N", 1, 10**13, meaning)
    options.add_number(parser, "--max-wait MS", 1, 10**9, "or has waited for so long")


def limits(arguments: Namespace) -> Words:
    return {"max-cycles": arguments.max_cycles, "max-wait": arguments.max_wait}


def add_firmware(parser: _ActionsContainer) -> None:
    add = parser.add_argument
    meaning = "in place of schemes: firmware to run from reset. Other arguments are further images"
    add("--elf", metavar="FILE", type=Path, help=meaning)
    add("--routine", metavar="NAME", help="attack this function and its callees (default: all)")
    meaning = "a function, 0xADDRESS or 0xSTART-0xEND that must not be reached; may be repeated"
    add("--never", metavar="PLACE", action="append", default=[], help=meaning)
    add("--never-print", metavar="TEXT", type=chip_options.mark, help="output that must not come")
    meaning = "where a run ends well; may be repeated (default: where the firmware comes to rest)"
    add("--end-at", metavar="PLACE", action="append", default=[], help=meaning)
    add("--until", metavar="TEXT", type=chip_options.mark, help="output at which a run ends well")
    add("--flash", metavar="FILE", type=Path, help="load the flash from this, which stays as it is")
    add("--spi-flash", metavar="FILE", type=Path, help="likewise for an SPI flash")
    chip_options.add_wiring(parser)
    chip_options.add_running(parser)


def refuse_those_of_firmware(arguments: Namespace) -> None:
    add_firmware(parser := ArgumentParser())
    for name, usual in vars(parser.parse_args([])).items():
        if getattr(arguments, name) != usual:
            raise UsageError(f"--{name.replace('_', '-')} needs --elf")


def _address_of(name: str, programs: Sequence[Program]) -> int:
    has_it = (x for x in programs if name in x.functions().values())
    return next(has_it, programs[0]).address_of(name)


def _place(text: str, programs: Sequence[Program], chip: Platform, ram_kib: int) -> range:
    if not (ends := re.fullmatch(r"(?i)(0x[0-9a-f]{1,8})(?:-(0x[0-9a-f]{1,8}))?", text)):
        start = _address_of(text, programs)
        return range(start, start + 2)
    start = int(ends[1], 16) & ~1
    place = range(start, int(ends[2], 16) if ends[2] else start + 2)
    memories = (0, chip.flash_kib), (chip.flash_origin, chip.flash_kib), (chip.ram_origin, ram_kib)
    if not any(x <= place.start < place.stop <= x + kib * KIB for x, kib in memories):
        raise UsageError(f"{text} is no place in the {chip.chip}'s flash or SRAM")
    return place


def firmware_campaign(arguments: Namespace) -> Campaign:
    if not (arguments.never or arguments.never_print):
        raise UsageError("say what must not happen, with --never or --never-print")
    if arguments.operation or arguments.forgery or arguments.input:
        raise UsageError("--operation, --forgery and --input are for schemes, and not for --elf")
    routine_options.refuse_a_build(arguments, takes_ram=True)
    platform, elf = arguments.platform, elf_image(arguments.elf)
    images = [chip_options.image(word, platform) for word in arguments.schemes]
    programs = [image.program for image in (elf, *images) if image.program]
    ram_kib = arguments.ram or platform.sram_kib or platform.ram_kib
    never, ends = (
        bounds(_place(text, programs, platform, ram_kib) for text in texts)
        for texts in (arguments.never, arguments.end_at)
    )
    aim = {
        "routine": _address_of(arguments.routine, programs) if arguments.routine else None,
        "never": never,
        "ends": ends,
        "never-print": arguments.never_print,
        "patience": PATIENCE,
        "least-cycles": LEAST_CYCLES,
        **limits(arguments),
    }
    subject = chip_options.subject(arguments, chip_options.running_board(arguments), [elf], images)
    return Campaign(subject, aim, sampling(arguments))
