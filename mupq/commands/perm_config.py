"""search for the cut points of quasi-optimal ranking, and print a perm_config.h"""

import re
from argparse import ArgumentParser, Namespace

from mupq.base.errors import UsageError
from mupq.commands import options
from mupq.studies import perm_codes


def configure(parser: ArgumentParser) -> None:
    add, longest = parser.add_argument, perm_codes.LONGEST
    options.add_number(parser, "length N", 2, longest, "of the permutations")
    meaning = "how many runs to cut (default: the least multiple of 8 that will do)"
    options.add_number(parser, "--words N", 1, longest, meaning)
    add("--smallest", action="store_true", help="the fewest bits, however uneven the runs are")
    add("--prefix", default="", help="for the functions' linker names")


def run(arguments: Namespace) -> None:
    if not re.fullmatch(r"([A-Za-z_]\w*)?", arguments.prefix, re.ASCII):
        raise UsageError(f"{arguments.prefix!r} cannot start a name in C")
    length, search = arguments.length, perm_codes.Search(arguments.length)
    words = arguments.words or len(search.usual()) - 1
    if not search.fewest_words <= words < length:
        raise UsageError(
            f"--words: length {length} takes {search.fewest_words} to {length - 1} words"
        )
    cuts = search.smallest(words) if arguments.smallest else search.balanced(words)
    if not cuts:
        raise UsageError(f"no {words} runs are balanced; give more --words, or --smallest")
    print(perm_codes.header(length, cuts, arguments.prefix), end="")
