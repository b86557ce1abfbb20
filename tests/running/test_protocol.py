"""Deadlines, on a link that falls silent at once, so that no test has to wait for one."""

import pytest
from support import Replay

from mupq.base.errors import Failure
from mupq.running.protocol import Run


def test_silence_before_the_marker_is_held_to_the_shorter_time():
    with pytest.raises(Failure, match="did not open its run within 500 s"):
        Run(Replay(b"noise\n", end=None), 1000, 500)


def test_silence_in_a_run_is_a_missed_deadline():
    run = Run(Replay(b"======\nOK\n+\nhalf a li", end=None), 1000, 500)
    with pytest.raises(
        Failure, match=r"deadline of 1000 s, after the output '=+\\nOK\\n\+\\nhalf a li'"
    ):
        list(run.rounds(1))


@pytest.mark.parametrize("watch", [False, True])
def test_only_a_watched_run_is_copied_to_stderr(capsysbinary, watch):
    sent = b"noise\xff\n======\nOK\n#\n"
    assert list(Run(Replay(sent), 1000, watch=watch).rounds(0)) == [["OK"]]
    assert capsysbinary.readouterr() == (b"", sent if watch else b"")
