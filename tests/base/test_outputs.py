"""The rule for outputs itself. commands/test_outputs_of_commands.py holds each command to it."""

import errno
import fcntl
import os
import signal
import subprocess
import sys
import tracemalloc
from pathlib import Path

import pytest
from support import call

from mupq.base.errors import UsageError
from mupq.base.files import MIB, PRIVATE, locked, read_at_most
from mupq.base.outputs import Kind, Outputs, text_kind, write_together

NOTE, SECRET = text_kind("note", r"note: \w+"), Kind("secret", lambda _: True, PRIVATE)
pytestmark = pytest.mark.usefixtures("here")


def files():
    return {path.name: path.read_text() for path in Path().iterdir()}


def write(name, force=False, inputs=(), data=b"note: new"):
    Outputs(force, map(Path, inputs)).claim(Path(name), NOTE).write(data)


@pytest.mark.parametrize("earlier", [b"note: old", "note: old".encode("utf-16"), b""])
def test_an_earlier_output_is_replaced(earlier):
    Path("a").write_bytes(earlier)
    write("a")
    assert files() == {"a": "note: new"}


def test_anything_else_only_by_force_even_if_it_came_meanwhile():
    output = Outputs(force=False).claim(Path("a"), NOTE)
    Path("a").write_text("note: old, and mine")
    for attempt in lambda: write("a"), lambda: output.write(b"note:"), output.remove:
        with pytest.raises(UsageError, match=r"a exists; --force .* unedited note"):
            attempt()
    assert Path("a").read_text() == "note: old, and mine"
    write("a", force=True)


def test_an_input_never_under_any_name():
    Path("folder").mkdir()
    Path("folder/a").write_text("note: old")
    Path("soft").symlink_to("folder/a")
    Path("hard").hardlink_to("folder/a")
    for name, source in ("soft", "folder/a"), ("hard", "soft"), ("folder/../soft", "folder"):
        with pytest.raises(UsageError, match="is an input too"):
            write(name, force=True, inputs=[source])
    assert Path("hard").read_text() == "note: old"


def test_a_link_is_followed_even_to_what_is_not_there_yet():
    Path("folder").mkdir()
    Path("link").symlink_to("folder/a")
    for data in b"note: one", b"note: two":
        write("link", data=data)
        assert (Path("link").is_symlink(), Path("folder/a").read_bytes()) == (True, data)


def test_a_fifo_and_a_device_are_written_to():
    os.mkfifo("fifo")
    reader = os.open("fifo", os.O_RDONLY | os.O_NONBLOCK)
    ours, terminal = os.openpty()
    Path("device").symlink_to(os.ttyname(terminal))
    for name, end in ("fifo", reader), ("device", ours):
        write(name)
        assert os.read(end, 99) == b"note: new"
    assert Path("fifo").is_fifo() and Path("device").is_char_device()
    for end in reader, ours, terminal:
        os.close(end)


@pytest.mark.parametrize(
    ("name", "cause"), [(".", "it is a folder"), ("no/a", "No such file"), ("loop", "a loop")]
)
def test_what_cannot_be_written_is_refused_before_the_work(name, cause):
    Path("loop").symlink_to("loop")
    with pytest.raises(UsageError, match=cause):
        Outputs(force=True).claim(Path(name), NOTE)


def test_an_error_names_the_file(monkeypatch):
    def refuse(path, _):
        raise PermissionError(errno.EACCES, "Permission denied", path)

    for kind in NOTE, SECRET:
        output = Outputs(force=False).claim(Path("a"), kind)
        with monkeypatch.context() as patch, pytest.raises(PermissionError) as error:
            patch.setattr(Path, "replace", refuse)
            output.write(b"")
        assert (error.value.filename, files()) == ("a", {})


def pair(force):
    outputs = Outputs(force)
    return outputs.claim(Path("a.key"), SECRET), outputs.claim(Path("a.pub"), NOTE)


@pytest.mark.parametrize(("module", "failing"), [(fcntl, "flock"), (os, "fsync")])
def test_a_pair_stays_as_it_was_if_the_lock_or_the_disk_fails(monkeypatch, module, failing):
    def refuse(*_):
        raise OSError(errno.EIO, "Input/output error")

    write_together(dict.fromkeys(pair(False), b"old"))
    monkeypatch.setattr(module, failing, refuse)
    with pytest.raises(OSError, match="Input/output"):
        write_together(dict.fromkeys(pair(True), b"new"))
    assert files() == {"a.key": "old", "a.pub": "old"}


def test_a_file_or_a_folder_has_one_holder_at_a_time():
    Path("a").write_text("kept")
    for path in Path("a"), Path():
        with locked(path), pytest.raises(BlockingIOError), locked(path, waits=False):
            pass
        with locked(path, waits=False):
            assert files() == {"a": "kept"}


# Before each call that changes a name, it runs ACTION with the number of that call.
PAIR = """
import itertools, os, pathlib, signal, sys
from mupq.base import outputs
signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
steps = itertools.count()
def hook(event, _):
    if event in ("os.remove", "os.rename"):
        step = next(steps)
        ACTION
claims, secret = outputs.Outputs(force=True), outputs.Kind("secret", bool, 0o600)
files = [claims.claim(pathlib.Path(name), secret) for name in ("a.key", "a.pub")]
sys.addaudithook(hook)
outputs.write_together(dict.fromkeys(files, sys.argv[1].encode()))
"""


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_a_signal_at_any_step_loses_no_key_and_leaves_no_odd_pair(number):
    for step in range(3):
        write_together(dict.fromkeys(pair(True), b"old"))
        program = PAIR.replace("ACTION", f"step == {step} and os.kill(os.getpid(), {number:d})")
        assert call(sys.executable, "-c", program, "new").returncode == -number
        if number == signal.SIGINT:
            assert files() == {"a.key": "new", "a.pub": "new"}
        assert {x.stat().st_mode & 0o777 for x in Path().iterdir() if x.name != "a.pub"} == {0o600}
        assert len({Path("a.key").read_text(), *map(Path.read_text, Path().glob("a.pub"))}) == 1


def test_runs_at_once_take_turns():
    """The first stops between its two files. The second then has to wait for the folder's lock."""
    pausing = PAIR.replace("ACTION", "step == 2 and (print(flush=True), input())")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    first = subprocess.Popen([sys.executable, "-c", pausing, "first"], **pipes)
    first.stdout.readline()
    announcing = (
        "import sys; sys.addaudithook(lambda x, _: x == 'fcntl.flock' and print(flush=True))"
    )
    second = subprocess.Popen(
        [sys.executable, "-c", announcing + PAIR.replace("ACTION", ""), "second"], **pipes
    )
    assert second.stdout.readline() == b"\n"
    assert (Path("a.key").read_text(), Path("a.pub").exists()) == ("first", False)
    for run in first, second:
        run.communicate(b"\n")
    assert list(files().values()) == ["second"] * 2


def test_reading_a_small_file_takes_little_memory():
    Path("small").write_bytes(bytes(6000))
    tracemalloc.start()
    assert len(read_at_most(Path("small"), 256 * MIB)) == 6000
    most = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert most < MIB
