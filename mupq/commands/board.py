"""keep a virtual board running as on a desk, with a serial port and a probe for OpenOCD"""

import re
from argparse import ArgumentParser, Namespace

from mupq.base.errors import UsageError
from mupq.commands import board_options, chip_options, options, output_options
from mupq.model.platforms import DEFAULT_PHYSICAL, OPENOCD_CONFIG, SERIAL_PORT, Platform, model_of
from mupq.virtual import desk


def _can_be_probed(platform: Platform) -> bool:
    return bool((model := model_of(platform)) and model.openocd_target)


def configure(parser: ArgumentParser) -> None:
    meaning = f"gets its flash, {desk.BUTTON}, {SERIAL_PORT} and {OPENOCD_CONFIG}"
    parser.add_argument("folder", metavar="DIR", type=output_options.folder, help=meaning)
    board_options.add_platform(parser, _can_be_probed, DEFAULT_PHYSICAL)
    chip_options.add_chip(parser)
    meaning = f"give the board an SPI flash, which is kept in DIR/{desk.SPI_FLASH}"
    parser.add_argument("--spi-flash", action="store_true", help=meaning)
    meaning = f"for OpenOCD, at {chip_options.LOOPBACK} (default: any that is free)"
    options.add_number(parser, "--port N", 1, 65535, meaning)


def run(arguments: Namespace) -> None:
    folder, model = arguments.folder, model_of(arguments.platform)
    assert model
    board = chip_options.board(arguments, model, folder / desk.SPI_FLASH)
    images = chip_options.images(arguments)
    probe = chip_options.listener(arguments, arguments.port or 0)
    with desk.powered(board, folder, images, probe) as process:
        options.remark(f"A virtual {model.chip} is running in {folder}, until Ctrl-C")
        line = "the virtual board has died"
        for data in process.stderr or ():
            line = data.decode(errors="replace").rstrip()
            if remark := re.fullmatch(r"remark: (.)(.*)", line):
                options.remark(remark[1].upper() + remark[2])
    raise UsageError(f"the board has ended: {line.lstrip('0123456789 ')}")
