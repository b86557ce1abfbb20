"""Nothing is its own reference, and a verdict names the one that it had."""

import shutil
from pathlib import Path

import pytest
from support import refused, sigm4, toy_tree

from mupq.building import catalog
from mupq.running.references import is_same_code, reference_for

ITSELF = "there is nothing but itself"


def unpinned(folder, toy="toy", primitive="crypto_sign", **behaviours):
    """A scheme with no digests, and a folder under each name with that behaviour."""
    toy_tree(folder, *behaviours, toy=toy, primitive=primitive)
    scheme = folder / primitive / toy
    for name, behaviour in behaviours.items():
        (scheme / name / "behaviour.h").write_text(f"#define BEHAVIOUR_{behaviour.upper()}\n")
        (scheme / name / "kat.sha256").unlink(missing_ok=True)
    return scheme


def verdicts(*words):
    done = sigm4("kat", "toy*", "--from", ".", *words)
    return done.returncode, sorted(done.stdout.splitlines()), done.stderr


def test_wrong_code_that_has_only_itself_or_its_link_does_not_pass(here):
    (unpinned(here, opt="wrong") / "m4").symlink_to("opt")
    status, lines, causes = verdicts("--records", 1, "--pqm4-vectors")
    assert (status, lines) == (1, ["toy - m4 FAILED", "toy - opt FAILED"])
    for whose in "toy - m4", "toy - opt":
        assert f"{whose}, kat: record 0 has no digest in kat.sha256, and {ITSELF}" in causes
        assert f"{whose}, testvectors: no file pins pqm4's vectors, and {ITSELF}" in causes
    assert f"{ITSELF}, as opt, to compare" in causes


def test_nor_does_such_a_kem_on_the_host(here):
    unpinned(here, "toy-kem", "crypto_kem", opt="wrong")
    status, lines, causes = verdicts("-p", "host", "--records", 1, "--pqm4-vectors")
    assert (status, lines, causes.count(ITSELF)) == (1, ["toy-kem - opt FAILED"], 2)


def test_wrong_code_named_opt_is_held_to_ref(here):
    unpinned(here, opt="wrong", ref="ref")
    status, lines, causes = verdicts("--impl", "opt", "-p", "host", "--records", 2)
    assert (status, lines) == (1, ["toy - opt FAILED"])
    assert "record 1: sm differs at byte 5" in causes and "against ref on the host" in causes


def test_each_verdict_names_its_reference_and_the_reference_is_skipped(here):
    toy_tree(here, "ref", "second")
    status, lines, _ = verdicts("-p", "host", "--records", 3, "--pqm4-vectors", "-j1")
    assert (status, lines[1]) == (
        0,
        "toy - second SUCCESSFUL: agrees with crypto_sign/toy/ref/kat.sha256 and ref on the host; "
        "pqm4's vectors agree with ref on the host",
    )
    assert lines[0].startswith("toy - ref SKIPPED: record 2 has no digest")
    words = "-p", "host", "--impl", "ref"
    assert verdicts(*words, "--write-rsp", "a.rsp")[1][0].endswith("toy/ref/kat.sha256")
    assert verdicts(*words, "--check-rsp", "a.rsp")[1] == [
        "toy - ref SUCCESSFUL: agrees with a.rsp"
    ]


def test_a_copy_is_the_same_code_however_it_was_saved(here):
    scheme = unpinned(here, opt="a", clean="b", ref="b", m4="c")
    copy = shutil.copytree(scheme / "opt", here / "other/crypto_sign/toy/opt")
    text = (copy / "toy.c").rename(copy / "renamed.c").read_text()
    (copy / "renamed.c").write_text(f"/* Mine.\n */\n{text} // too", newline="\r\n")
    (copy / "README").write_text("A copy.")
    with catalog.opened([here, here / "other"]) as everything:
        toys = {x.name: x for x in everything if x.scheme == "toy"}
        assert is_same_code(toys["opt"], toys["opt@other"])
        assert {name: reference_for(x, everything).name for name, x in toys.items()} == {
            **dict.fromkeys(["m4", "opt", "opt@other"], "ref"),
            **dict.fromkeys(["ref", "clean"], "opt"),
        }


@pytest.mark.parametrize(("data", "cause"), [(b"\x80\x81", "not a text"), (b"abc", "no SHA-256")])
def test_damaged_digests_are_refused(here, data, cause):
    Path(unpinned(here, ref="ref"), "ref/kat.sha256").write_bytes(data)
    refused(sigm4("kat", "toy", "--from", here), 2, "crypto_sign/toy/ref/kat.sha256", cause)
