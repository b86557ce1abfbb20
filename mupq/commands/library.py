"""build libsigm4, and install it with its header and pkg-config file"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from mupq import host_library
from mupq.commands import options


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("prefix", metavar="PREFIX", type=Path, help="gets include/ and lib/")
    parser.add_argument("schemes", nargs="*", metavar="SCHEME", help="default: all, in minutes")
    options.add_jobs(parser)


def run(arguments: Namespace) -> bool:
    with host_library.built(arguments.schemes, ["library"], arguments.jobs) as tree:
        host_library.install(tree, arguments.prefix)
    print(arguments.prefix / host_library.SHARED_LIBRARY)
    return True
