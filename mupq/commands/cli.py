"""The sigm4 command.

Exit status: 0 passed, 1 a check failed, 2 wrong usage, a missing tool or anything unforeseen,
3 the power was cut as `run --cut-power` asked.
"""

import gc
import logging
import os
import re
import signal
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from importlib import import_module
from io import TextIOWrapper
from itertools import takewhile
from pathlib import Path
from types import FrameType, ModuleType
from typing import NoReturn

from mupq.base.errors import BoardLost, Failure, PowerCut, UsageError
from mupq.base.installation import VERSION

COMMANDS_BY_JOB = {
    "check the schemes": ["list", "test", "kat", "ct", "glitch"],
    "measure them": ["bench", "tables", "compare", "chart", "profile"],
    "put them in firmware": ["export", "build", "run", "board"],
    "use keys and signatures": ["keygen", "pubkey", "sign", "verify", "convert"],
    "sign firmware images": ["image sign", "image verify", "image show", "image keys"],
    "install them on the host": ["library", "provider"],
    "reach a real board": ["doctor", "watch"],
    "study one part": ["bench-perm", "perm-config", "bench-threads", "bench-tls"],
    "check the virtual board": ["calibrate", "bench-board"],
}
COMMANDS = [command for commands in COMMANDS_BY_JOB.values() for command in commands]
LOG_FILE = "mupq.log"
ENDING_SIGNALS = signal.SIGINT, signal.SIGTERM, signal.SIGHUP
PASSPHRASE_ITSELF = re.compile(r"--?(\w+-)?pass(?!phrase-[fe])", re.IGNORECASE)


class Parser(ArgumentParser):
    """A word that no option takes may be a passphrase, so no error repeats one."""

    def error(self, message: str) -> NoReturn:
        message = re.sub(r"(?s)^(ambiguous option: [^=]*)=.*( could match )", r"\1\2", message)
        message = re.sub(r"(?s)ignored explicit argument .*", "it takes no value", message)
        raise UsageError(f"{message} (see {self.prog} --help)")

    def parse_all(self, words: Sequence[str]) -> Namespace:
        arguments, others = self.parse_known_intermixed_args(words)
        if others and (option := re.match(r"--[\w-]+|-[A-Za-z]", others[0])):
            self.error(f"there is no option {option[0]}")
        if others:
            self.error(f"there are more arguments than it takes, by {len(others)}")
        return arguments


class Overview(Parser):
    """For words that name no command, which end in help, the version or an error."""

    def __init__(self, commands: Sequence[str]) -> None:
        usage = "sigm4 [-h] [--version] COMMAND ..."
        super().__init__("sigm4", usage, "Post-quantum signatures for the Cortex-M4.")
        self.commands = commands
        self.add_argument("--version", action="version", version=f"sigm4 {VERSION}")
        self.add_argument(
            "command", metavar="COMMAND", choices=commands, help="each has its own --help"
        )

    def format_help(self) -> str:
        """Only now are the commands imported, which takes a while."""
        for job, commands in COMMANDS_BY_JOB.items():
            section = self.add_argument_group(job)
            for name in (x for x in commands if x in self.commands):
                section.add_argument(name, help=_module(name).__doc__)
        return super().format_help()


class Interrupted(KeyboardInterrupt):
    pass


class Log(logging.Handler):
    """If it cannot be written, that costs nothing but the log."""

    is_broken = False

    def emit(self, record: logging.LogRecord) -> None:
        try:
            with Path(LOG_FILE).open("a", encoding="utf-8", errors="replace") as file:
                print(self.format(record), file=file)
        except OSError as error:
            if not self.is_broken and record.levelno >= logging.ERROR:
                self.is_broken = True
                print(f"sigm4: {LOG_FILE} gets no details: {error.strerror}", file=sys.stderr)


def _prepare_streams() -> None:
    """One that is closed takes what it is given, and a name that is not text comes out as it is."""
    while (lowest := os.open(os.devnull, os.O_RDWR)) <= 2:  # or the next file would take its place
        os.set_inheritable(lowest, True)
    sys.stdout = sys.stdout or os.fdopen(lowest, "w", closefd=False)
    sys.stderr = sys.stderr or os.fdopen(lowest, "w", closefd=False)
    if isinstance(sys.stdout, TextIOWrapper):
        is_unicode = sys.stdout.encoding.lower() == "utf-8"
        sys.stdout.reconfigure(errors="surrogateescape" if is_unicode else "backslashreplace")


def _leave(status: int) -> NoReturn:
    """Python would exit with 120 if it found output that it cannot flush."""
    for stream in filter(None, (sys.__stdout__, sys.__stderr__)):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    sys.exit(status)


def _interrupt(number: int, _: FrameType | None) -> None:
    for each in ENDING_SIGNALS:  # a second one must not cut the clean-up short
        signal.signal(each, signal.SIG_IGN)
    raise Interrupted(number)


def _module(command: str) -> ModuleType:
    return import_module(f"mupq.commands.{re.sub('[ -]', '_', command)}")


def parse(words: Sequence[str]) -> tuple[str, Namespace]:
    if any(map(PASSPHRASE_ITSELF.match, takewhile(lambda word: word != "--", words))):
        raise UsageError(
            "others can read a command line, so it takes no passphrase: use --passphrase-file FILE "
            "or --passphrase-env VARIABLE"
        )
    group = [x for x in COMMANDS if words and x.startswith(f"{words[0]} ")]
    if group and words[1:] and not words[1].startswith("-"):
        words = [" ".join(words[:2]), *words[2:]]
    elif group and not words[1:]:
        raise UsageError(f"name one of these commands: {', '.join(group)}")
    elif group:
        words = words[1:]
    if not words or words[0] not in COMMANDS:
        Overview(group or COMMANDS).parse_args(words[:1])
    module = _module(words[0])
    module.configure(parser := Parser(f"sigm4 {words[0]}", description=module.__doc__))
    parser.set_defaults(command_line=words[1:])
    return words[0], parser.parse_all(words[1:])


def passes(command: str, arguments: Namespace) -> bool:
    """Most commands raise what fails. One that goes on after a failure returns its verdict."""
    with ExitStack() as arguments.until_the_end:
        verdict: bool | None = _module(command).run(arguments)
    return verdict is None or verdict


def _execute(words: Sequence[str]) -> bool:
    gc.disable()  # the imports make many objects, and no garbage
    command, arguments = parse(words)
    gc.freeze()
    gc.enable()
    passed = passes(command, arguments)
    sys.stdout.flush()
    return passed


def _fail(status: int, cause: object) -> NoReturn:
    with suppress(OSError):
        print("sigm4:", *str(cause).splitlines(), file=sys.stderr)
    _leave(status)


def main(words: Sequence[str] | None = None) -> NoReturn:
    for number in ENDING_SIGNALS:
        if signal.getsignal(number) != signal.SIG_IGN or number == signal.SIGINT:
            signal.signal(number, _interrupt)
    _prepare_streams()
    logging.basicConfig(handlers=[Log()], level=logging.INFO, format="%(asctime)s %(message)s")
    try:
        _leave(0 if _execute(sys.argv[1:] if words is None else words) else 1)
    except PowerCut as cut:
        _fail(3, cut)
    except Failure as failure:
        _fail(1, failure)
    except BoardLost as loss:
        _fail(2, f"{loss}. Finished results are kept, and --resume goes on from them")
    except UsageError as error:
        _fail(2, error)
    except BrokenPipeError:  # the reader has left, as `head` does
        _leave(128 + signal.SIGPIPE)
    except OSError as error:
        _fail(2, f"{error.filename}: {error.strerror}" if error.filename else error)
    except Interrupted as interruption:
        _fail(128 + interruption.args[0], "interrupted; finished results are kept")
    except MemoryError as error:
        _fail(2, str(error) or "there is not enough memory")
    except ModuleNotFoundError as error:
        _fail(2, f"the Python package {error.name} is missing: run `make setup`")
    except Exception as error:  # with a traceback, Python's status would be 1, which is a verdict
        logging.getLogger("mupq").exception("unforeseen")
        _fail(2, f"{type(error).__name__}: {error}; this was not foreseen, see {LOG_FILE}")
