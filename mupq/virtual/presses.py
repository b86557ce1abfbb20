"""When the board's button is pressed, in modelled milliseconds since the power came on."""

from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from mupq.base.errors import UsageError

USUAL_MS = 100  # as in parts/button.c


class Press(NamedTuple):
    start: int
    end: int


def changes(presses: Iterable[Press]) -> list[int]:
    """When it goes down and up, in turn."""
    ordered = sorted(presses)
    for first, second in pairwise(ordered):
        if second.start <= first.end:
            raise UsageError(
                f"the button cannot be pressed at {second.start} ms, since it is held from "
                f"{first.start} to {first.end} ms"
            )
    return [time for press in ordered for time in press]
