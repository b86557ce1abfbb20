"""One firmware for many mistakes, since compiling takes longer than running."""

import re

import pytest

from mupq.base.errors import Failure


class Mistakes:
    """The byte that the firmware is sent chooses one from a table of causes and their code."""

    def __init__(self, workshop, table, before=""):
        cases = "".join(f"case {n}: {{ {code} }} break;" for n, code in enumerate(table.values()))
        body = (
            f"start_usart2(0); while (!(USART2->sr & BIT(5))) {{}} switch (USART2->dr) {{{cases}}}"
        )
        self.workshop, self.causes = workshop, list(table)
        self.elf = workshop.bare_main(body, before)

    def stops_for(self, cause, **board):
        with pytest.raises(Failure, match=re.escape(cause)):
            self.workshop.notes(self.elf, bytes([self.causes.index(cause)]), **board)
