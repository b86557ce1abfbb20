"""Builds every main of some implementations, into the folders where pqm4 has them."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path

from mupq.base.elf import Program, is_one_program
from mupq.base.errors import DoesNotFit, OutOfMemory
from mupq.base.files import PROGRAM
from mupq.base.outputs import Kind, Output, Outputs
from mupq.building.builder import Builder
from mupq.model.implementation import Implementation
from mupq.running.batch import Task, in_turns

Recipes = Mapping[Output, Callable[[Implementation, str], Path]]


ELF = Kind("program", is_one_program, PROGRAM)


def _is_image_of(elf: Path, path: Path) -> bool:
    """A raw image says nothing of itself, so only its ELF file can vouch for it."""
    if not elf.is_file() or not (pieces := sorted(Program(elf).loaded())):
        return False
    (start, _), (last, tail) = pieces[0], pieces[-1]
    if path.stat().st_size != last + len(tail) - start:
        return False
    image = bytearray(path.stat().st_size)
    for address, data in pieces:
        image[address - start : address - start + len(data)] = data
    return path.read_bytes() == image


def _build(recipes: Recipes, each: Implementation, main: str) -> None:
    for output in reversed([*recipes]):  # an image before the ELF file that it is known by
        output.remove()  # a failed build must leave nothing old to run
    for output, recipe in recipes.items():
        try:
            output.write(recipe(each, main).read_bytes())
        except OutOfMemory as failure:
            raise DoesNotFit(str(failure)) from None


def _task(builder: Builder, outputs: Outputs, each: Implementation, main: str) -> Task:
    name, claim = f"{each.primitive.folder}_{each.scheme}_{each.name}_{main}", outputs.claim
    if builder.options.platform.is_host:
        recipes = {claim(Path("bin-host", name), ELF, makes_folders=True): builder.program}
    else:
        elf = Path("elf", f"{name}.elf")
        image = Kind(f"image of {elf}", partial(_is_image_of, elf), PROGRAM)
        recipes = {
            claim(elf, ELF, makes_folders=True): builder.program,
            claim(Path("bin", f"{name}.bin"), image, makes_folders=True): builder.raw_image,
        }
    return Task(each, main, partial(_build, recipes, each, main))


def tasks(builder: Builder, chosen: Sequence[Implementation], outputs: Outputs) -> list[Task]:
    return in_turns(
        [_task(builder, outputs, each, main) for main in builder.options.mains(each)]
        for each in chosen
    )
