"""Nothing is compiled twice, and no object is ever stale."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
from support import SIGM4, TESTS, check, refused, seeded, sigm4, toy_tree

from mupq.base import cache
from mupq.building import builder, catalog
from mupq.building.builder import Builder
from mupq.building.plan import OUTPUT, step
from mupq.model.build_options import BuildOptions, Optimisation
from mupq.model.implementation import Tree
from mupq.model.platforms import HOST

MARKED = '#include "value.h"\nconst char mark[] = "mark " VALUE;\n'


@pytest.fixture
def toy(here):
    return toy_tree(here / "toys", "ref") / "crypto_sign/toy/ref"


@pytest.fixture
def own_cache(here, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(here / "cache"))
    return cache.folder()


def built(toy):
    with catalog.opened([toy.parents[2]]) as everything:
        return (
            Builder(BuildOptions(HOST, Optimisation.DEBUG))
            .program(everything[-1], "test")
            .read_bytes()
        )


def edit_keeping_size_and_time(path, old, new):
    status = path.stat()
    path.write_text(path.read_text().replace(old, new))
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))


def as_the_host_compiler(monkeypatch, script):
    Path("my-cc").write_text(f"#!/bin/sh\n{script}\n")
    Path("my-cc").chmod(0o700)
    monkeypatch.setenv("PATH", f"{Path.cwd()}:{os.environ['PATH']}")
    monkeypatch.setenv("HOST_CC", "my-cc")


def test_only_what_has_changed_is_compiled_again(here, toy, monkeypatch):
    as_the_host_compiler(monkeypatch, f'echo "$*" >>"{here}/calls"; exec cc "$@"')

    def compiled():
        Path("calls").write_text("")
        built(toy)
        calls = [line.split() for line in Path("calls").read_text().splitlines()]
        return {Path(x).name for words in calls if "-c" in words for x in words if x.endswith(".c")}

    assert {"toy.c", "test.c", "sponge.c"} <= compiled()
    assert compiled() == set()
    (toy / "notes.h").write_text("/* that nothing includes */")
    assert compiled() == set()
    (toy / "behaviour.h").write_text("#define BEHAVIOUR_WRONG\n")
    assert compiled() == {"toy.c"}


def test_two_files_of_the_same_commands_leave_each_other_alone(tmp_path):
    """As do the archive that is linked and the one whose size is measured."""
    steps = [step(name, "MAKE", ("touch", OUTPUT)) for name in ("first", "second")]
    assert all(path.exists() for path in [builder.built(Tree(tmp_path), each) for each in steps])


def test_an_edited_header(toy):
    (toy / "mark.c").write_text(MARKED)
    (toy / "value.h").write_text('#define VALUE "one"\n')
    assert b"mark one" in built(toy)
    edit_keeping_size_and_time(toy / "value.h", "one", "two")
    assert b"mark two" in built(toy)


def test_a_new_header_that_hides_another(toy):
    (toy / "mark.c").write_text(
        '#include "compat.h"\n#ifndef VALUE\n#define VALUE "one"\n#endif\n'
        'const char mark[] = "mark " VALUE;\n'
    )
    assert b"mark one" in built(toy)
    (toy / "compat.h").write_text('#define VALUE "two"\n')
    assert b"mark two" in built(toy)


@pytest.mark.parametrize("through", ["EXTRA_CFLAGS", "config.mk"])
def test_headers_from_outside_the_sources(tmp_path, toy, monkeypatch, through):
    flags = f"-I{tmp_path}/first -I{tmp_path}/second"
    if through == "config.mk":
        (toy / through).write_text(f"HOST_CPPFLAGS += {flags}\n")
    else:
        monkeypatch.setenv(through, flags)
    (toy / "mark.c").write_text(MARKED)
    for folder, value in ("second", "one"), ("second", "two"), ("first", "six"):
        (tmp_path / folder).mkdir(exist_ok=True)
        (tmp_path / folder / "value.h").write_text(f'#define VALUE "{value}"\n')
        assert f"mark {value}".encode() in built(toy)


@pytest.mark.parametrize("is_outside", [False, True])
def test_a_file_that_only_the_assembler_reads(tmp_path, toy, is_outside):
    file = (tmp_path if is_outside else toy) / "value.i"
    name = file if is_outside else "crypto_sign/toy/ref/value.i"
    (toy / "mark.c").write_text(f'__asm__(".data; .include \\"{name}\\"\\n.text");\n')
    for value in "one", "two":
        file.write_text(f'.ascii "mark {value}"\n')
        assert f"mark {value}".encode() in built(toy)


def test_a_file_that_assembly_includes_through_a_folder_of_config_mk(tmp_path, toy):
    (toy / "config.mk").write_text(f"CPPFLAGS += -I'{tmp_path}/my includes'\n")
    (toy / "table.S").write_text('.include "t.inc"\n')
    (included := tmp_path / "my includes/t.inc").parent.mkdir()
    words = "test", "toy", "--from", toy.parents[2], "-i", 1
    included.write_text("@ nothing yet\n")
    check(*SIGM4, *words)
    edit_keeping_size_and_time(included, "@ nothing yet", '.error "edit"')
    refused(sigm4(*words), 1, "Error: edit")


def test_a_source_that_is_edited_while_it_is_compiled(here, toy, monkeypatch):
    (toy / "mark.c").write_text(MARKED)
    (toy / "value.h").write_text('#define VALUE "one"\n')
    editing = f"""case "$*" in *mark.c\\ *) sed -i s/one/two/ '{toy}/value.h';; esac"""
    as_the_host_compiler(monkeypatch, f'cc "$@" && {editing}')
    assert b"mark one" in built(toy)
    assert b"mark two" in built(toy)


def test_other_flags_and_another_compiler_of_the_same_name(toy, monkeypatch):
    (toy / "mark.c").write_text(
        '#define TEXT(x) #x\n#define OF(x) TEXT(x)\nconst char mark[] = "mark " OF(VALUE);\n'
    )
    for value in "one", "two":
        monkeypatch.setenv("EXTRA_CFLAGS", f"-DVALUE={value}")
        assert f"mark {value}".encode() in built(toy)
    monkeypatch.delenv("EXTRA_CFLAGS")
    as_the_host_compiler(monkeypatch, 'exec cc -DVALUE=six "$@"')
    assert b"mark six" in built(toy)
    edit_keeping_size_and_time(Path("my-cc"), "six", "ten")
    assert b"mark ten" in built(toy)


def test_list_sees_a_changed_size_in_a_family(here):
    shutil.copytree(TESTS / "toy-family", "mine")
    assert " 5,000 " in check(*SIGM4, "list", "bauble*", "--from", "mine")
    edit_keeping_size_and_time(Path("mine/crypto_sign/bauble-5k/m4/api.h"), "5000", "6000")
    assert " 6,000 " in check(*SIGM4, "list", "bauble*", "--from", "mine")


def checking(toy):
    return *SIGM4, "test", "toy", "-p", "host", "-o", "debug", "--from", toy.parents[2]


def test_two_commands_at_once(toy, own_cache):
    runs = [subprocess.Popen(checking(toy), stdout=subprocess.PIPE, text=True) for _ in range(2)]
    first, second = (run.communicate()[0] for run in runs)
    assert first == second == check(*checking(toy)) and "toy - ref SUCCESSFUL" in first


def test_a_cache_that_cannot_be_written_costs_only_time(here, toy, monkeypatch):
    """No permission stops root, so a file stands where the folder should be."""
    usual = check(*checking(toy))
    Path("cache").touch()
    monkeypatch.setenv("XDG_CACHE_HOME", str(here / "cache"))
    done = sigm4(*checking(toy)[len(SIGM4) :])
    assert (done.returncode, done.stdout, done.stderr) == (0, usual, "")


def test_the_cache_is_bounded_and_can_be_switched_off(here, toy, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(here / "cache"))
    monkeypatch.setenv("SIGM4_CACHE_MIB", "0")
    built(toy)
    assert not Path("cache").exists()

    monkeypatch.setenv("SIGM4_CACHE_MIB", "4")
    random = seeded()
    for number in range(50):  # 2.5 MB that do not compress, and as much again in the program
        words = ",".join(str(random.getrandbits(64)) for _ in range(6250))
        (toy / f"noise{number}.c").write_text(f'__asm__(".data; .quad {words}; .text");\n')
    assert len(built(toy)) > 2_400_000
    kept = sum(path.stat().st_size for path in Path("cache").rglob("*") if path.is_file())
    assert 2_400_000 < kept < 4 << 20

    monkeypatch.setenv("SIGM4_CACHE_MIB", "lots")
    refused(sigm4("list"), 2, "SIGM4_CACHE_MIB", "not a whole number")
