"""The sizes of a scheme's keys and outputs, as the compiler reads its api.h."""

import re
from dataclasses import replace
from functools import cache

from mupq.base import compilers
from mupq.building.builder import built
from mupq.building.plan import Toolchain
from mupq.model.implementation import Implementation


@cache
def _compiled(each: Implementation) -> list[int]:
    marks = "".join(f"SIZE({each.namespace}{macro})" for _, macro in each.primitive.sizes)
    tools = Toolchain(compilers.host(), "", (), tuple(f"-I{path}" for path in each.includes))
    sizes = built(each.tree, tools.compile("mupq/firmware/sizes.c", f"-DSIZES={marks}"))
    return [int(size) for size in re.findall(rb"its size is (\d+)", sizes.read_bytes())]


def api_sizes(each: Implementation) -> list[int]:
    """In the order of its primitive's sizes. A family's profiles all have the same."""
    return _compiled(replace(each, name="", path=each.folder))
