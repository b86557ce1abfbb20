"""copy a board's serial port to stdout, until Ctrl-C"""

import sys
from argparse import ArgumentParser, Namespace

from mupq.base.errors import BoardLost, UsageError
from mupq.boards import ports
from mupq.boards.physical import SerialLink
from mupq.commands import board_options


def configure(parser: ArgumentParser) -> None:
    board_options.add_board(parser)
    board_options.add_port(parser)


def run(arguments: Namespace) -> None:
    platform = arguments.platform
    with ports.open_port(
        ports.usable(platform, board_options.port(arguments)), platform.baud
    ) as port:
        link = SerialLink(port, platform.wiring_advice)
        try:
            while True:
                sys.stdout.buffer.write(link.read(60) or b"")
                sys.stdout.buffer.flush()
        except BoardLost as loss:  # no check has failed, and there is nothing to resume
            raise UsageError(loss) from None
