"""The options that name what a command writes. base/outputs.py has the rule."""

import os
from argparse import ArgumentParser, ArgumentTypeError
from pathlib import Path
from typing import Any

from mupq.base.outputs import STDOUT, Output


def file(text: str) -> Path:
    if not text or text.endswith(os.sep):
        raise ArgumentTypeError(f"{text!r} is not the name of a file")
    return STDOUT if text == "-" else folder(text)


def folder(text: str) -> Path:
    if text == "-":
        raise ArgumentTypeError("several files cannot go to stdout: name a folder")
    return Path(text).absolute() if Path(text) == STDOUT else Path(text)


def add_file(parser: ArgumentParser, name: str, metavar: str, meaning: str, **more: Any) -> None:
    parser.add_argument(name, metavar=metavar, type=file, help=meaning, **more)


def add_folder(parser: ArgumentParser, contents: str) -> None:
    meaning = f"for {contents} (default: here)"
    parser.add_argument("--output", metavar="DIR", type=folder, default=Path(), help=meaning)


def add_force(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--force",
        action="store_true",
        help="overwrite even what is no unedited output of this kind",
    )


def announce(*outputs: Output) -> None:
    for output in outputs:
        if not output.stdout:
            print(output)
