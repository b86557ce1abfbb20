"""A set is compiled at its first use. That holds up nothing else."""

import os
import pty
import subprocess
import sys
from pathlib import Path

import pytest
from support import SIGM4, TESTS, check, installation_copy

SCHEME = "bauble-5k"  # which compiles in a moment
# The first build of the process stops at its start, and goes on when all else is done.
WHILE_ANOTHER_THREAD_COMPILES = f"""
import os, sys, threading
from mupq.building import host_library
from mupq.signing import PrivateKey

build, parent = host_library.build, os.getpid()
started, go_on, keys = threading.Event(), threading.Event(), []

def held_back(*arguments):
    if os.getpid() == parent and not started.is_set():
        started.set()
        go_on.wait()
    return build(*arguments)

host_library.build = held_back
thread = threading.Thread(target=lambda: keys.append(PrivateKey.generate("{SCHEME}")))
thread.start()
started.wait()
PrivateKey.generate("cross-rsdpg-1-small")
if (child := os.fork()) == 0:
    PrivateKey.generate("{SCHEME}").sign(b"")
    sys.exit(7)
print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
go_on.set()
thread.join()
print(keys[0].scheme)
"""


@pytest.fixture
def environment(here):
    """With a library that no other test has asked for."""
    variables = installation_copy(here / "checkout")
    check("cp", "-r", TESTS / "toy-family/crypto_sign", "checkout")
    with Path("checkout/crypto_sign/bauble/bauble.c").open("a") as source:
        print(f"// {here}", file=source)
    return variables


def test_neither_a_fork_nor_another_set_waits_for_a_build(environment):
    output = check(sys.executable, "-c", WHILE_ANOTHER_THREAD_COMPILES, env=environment)
    assert output == f"7\n{SCHEME}\n"


def said_on_a_terminal(*command, **options):
    ours, theirs = pty.openpty()
    subprocess.run(command, stderr=theirs, stdout=theirs, check=True, **options)
    os.write(theirs, b"end\n")
    said = b""
    while b"end" not in said:
        said += os.read(ours, 1000)
    for end in ours, theirs:
        os.close(end)
    return said.decode()


def test_a_terminal_is_told_of_a_build(environment):
    keygen = *SIGM4, "keygen", SCHEME, "mine", "--force"
    assert f"Compiling {SCHEME}" in said_on_a_terminal(*keygen, env=environment)
    assert "Compiling" not in said_on_a_terminal(*keygen, env=environment)
