"""What the command says of itself."""

import pkgutil
import re
from importlib import import_module

import pytest
from in_process import refusal

import mupq.commands
from mupq.base.installation import VERSION
from mupq.commands import cli


@pytest.fixture
def printed(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "200")

    def by(line):
        with pytest.raises(SystemExit) as ending:
            cli.parse(line.split())
        assert ending.value.code == 0
        return capsys.readouterr().out

    return by


def by_job(text):
    sections = re.findall(r"^(\w.*):\n((?:  .*\n)+)", text.partition("options:")[2], re.M)
    return {job: re.findall(r"^  (\S.*?)  +\S", lines, re.M) for job, lines in sections}


def test_each_command_stands_once_under_its_job_and_has_help(printed):
    names = [found.name for found in pkgutil.iter_modules(mupq.commands.__path__)]
    modules = [x for x in names if hasattr(import_module(f"mupq.commands.{x}"), "run")]
    jobs = by_job(printed("--help"))
    listed = [name for commands in jobs.values() for name in commands]
    assert sorted(re.sub("[ -]", "_", name) for name in listed) == sorted(modules)
    assert jobs == cli.COMMANDS_BY_JOB
    for name in listed:
        assert printed(f"{name} --help").startswith(f"usage: sigm4 {name} ")


def test_a_first_word_leads_to_its_commands_alone(printed):
    (commands,) = by_job(printed("image --help")).values()
    assert commands == [name for name in cli.COMMANDS if name.startswith("image ")]
    assert "image show" in refusal("image") and "image show" in refusal("image shw")


def test_the_version(printed):
    assert printed("--version") == f"sigm4 {VERSION}\n"
