"""build libsigm4, and install it with its header and pkg-config file"""

from argparse import ArgumentParser, Namespace

from mupq.base.outputs import Outputs
from mupq.building import host_library, library_plan
from mupq.commands import options, output_options


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "prefix",
        metavar="PREFIX",
        type=output_options.folder,
        help="gets include/, lib/ and share/",
    )
    parser.add_argument("schemes", nargs="*", metavar="SCHEME", help="default: all, in minutes")
    output_options.add_force(parser)
    options.add_jobs(parser)


def run(arguments: Namespace) -> None:
    outputs = Outputs(arguments.force)
    installation = host_library.Installation(arguments.prefix, host_library.LIBRARY_FILES, outputs)
    chosen = host_library.sets(options.everything(arguments), arguments.schemes)
    installation.fill(host_library.build(chosen, ["library"], arguments.jobs))
    print(arguments.prefix / library_plan.SHARED_LIBRARY)
