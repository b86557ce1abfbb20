"""Which other code an implementation's answers can be held to."""

import re
from collections.abc import Sequence

from mupq.model.implementation import PORTABLE_NAMES, Implementation

COMMENT = re.compile(rb"//[^\n]*|/\*.*?\*/", re.DOTALL)


def of_its_scheme(each: Implementation, among: Sequence[Implementation]) -> list[Implementation]:
    return [x for x in among if (x.scheme, x.primitive) == (each.scheme, each.primitive)]


def _code(each: Implementation) -> set[bytes]:
    files = each.with_headers([*each.sources, *each.nested_sources()])
    return {b"".join(COMMENT.sub(b"", file.read_bytes()).split()) for file in files}


def is_same_code(one: Implementation, other: Implementation) -> bool:
    """Whatever their folders and files are called, however they are spaced and commented, and
    whatever else lies beside them."""
    return one == other or _code(one) == _code(other)


def reference_for(each: Implementation, catalog: Sequence[Implementation]) -> Implementation | None:
    """Portable code of its scheme. That is its own code only if there is no other."""
    portable = [x for x in of_its_scheme(each, catalog) if x.name in PORTABLE_NAMES]
    portable.sort(key=lambda x: PORTABLE_NAMES.index(x.name))
    others = (x for x in portable if not is_same_code(x, each))
    return next(others, portable[0] if portable else None)
