"""copy a board's serial port to stdout, until Ctrl-C"""

from argparse import ArgumentParser, Namespace

from mupq.base.errors import BoardLost, UsageError
from mupq.boards import ports
from mupq.boards.physical import SerialLink
from mupq.commands import board_options, options
from mupq.model.platforms import platforms
from mupq.running import console
from mupq.running.connection import Cables


def configure(parser: ArgumentParser) -> None:
    board_options.add_board(parser)


def run(arguments: Namespace) -> bool:
    platform = platforms()[arguments.platform]
    if board_options.cables(arguments) != Cables(arguments.uart):
        options.remark("Nothing is flashed, so only --uart chooses the port")
    with ports.open_port(ports.usable(platform, arguments.uart), platform.baud) as port:
        try:
            console.for_ever(SerialLink(port, platform.wiring_advice))
        except BoardLost as loss:  # no check has failed, and there is nothing to resume
            raise UsageError(loss) from None
