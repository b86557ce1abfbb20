"""copy a board's serial port to stdout, until Ctrl-C"""

from argparse import ArgumentParser, Namespace

from mupq.base.errors import BoardLost, UsageError
from mupq.boards import ports
from mupq.boards.physical import SerialLink
from mupq.commands import board_options
from mupq.running import console


def configure(parser: ArgumentParser) -> None:
    board_options.add_board(parser)
    board_options.add_port(parser)


def run(arguments: Namespace) -> None:
    platform = arguments.platform
    with ports.open_port(ports.usable(platform, arguments.uart), platform.baud) as port:
        try:
            console.for_ever(SerialLink(port, platform.wiring_advice))
        except BoardLost as loss:  # no check has failed, and there is nothing to resume
            raise UsageError(loss) from None
