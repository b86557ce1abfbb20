"""What can go wrong. Each message is one line that names the cause."""


class UsageError(Exception):
    """Wrong usage or a missing tool. Ends the command with status 2."""


class BadValue(UsageError, ValueError):
    """A name, an argument or a file will not do. mupq.signing promises a ValueError for that."""


class TooLarge(UsageError):
    """An input is past one of the limits that docs/commands.md states."""


class Failure(Exception):
    """A check failed. The rest of a batch goes on, and the command ends with status 1."""


class OutOfMemory(Failure):
    """The linker found no room, or the stack overflowed."""


class Unresolved(Failure):
    """The linker lacks a symbol."""


class NotGivenBack(Failure):
    """What a scheme has signed or encapsulated does not come out of it again."""


class PowerCut(Failure):
    """The virtual board's power was cut, as the user asked. Ends the command with status 3."""


class Skipped(Failure):
    """The implementation cannot run here, for a reason that is no fault of its own."""


class DoesNotFit(Skipped):
    """It works, but only with more memory than the board has."""


class BoardLost(Exception):
    """The board, its probe or its port is out of reach, so the batch ends, with status 2."""
