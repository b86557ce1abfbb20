"""Commands without the time that Python takes to start. Their errors come as exceptions."""

import shlex

import pytest

from mupq.base.errors import UsageError
from mupq.commands import cli


def run(line):
    assert cli.passes(*cli.parse(shlex.split(line)))


def refusal(line, error=UsageError):
    with pytest.raises(error) as caught:
        run(line)
    return str(caught.value)
