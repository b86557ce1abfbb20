"""Names and globs from a command line."""

import difflib
import fnmatch
from collections.abc import Sequence

from mupq.base.errors import BadValue


def matching(what: str, patterns: Sequence[str], names: set[str]) -> set[str]:
    """Every pattern must match something."""
    matched = set()
    for pattern in patterns:
        hits = fnmatch.filter(names, pattern)
        if not hits:
            nearest = difflib.get_close_matches(pattern.lower(), sorted(names), n=1, cutoff=0)
            raise BadValue(f"no {what} {pattern!r}; did you mean {''.join(nearest)}?")
        matched.update(hits)
    return matched
