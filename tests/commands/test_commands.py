"""The commands as a user meets them, on a toy scheme that builds and runs in a moment."""

import os
import re
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from in_process import refusal
from support import ROOT, SIGM4, call, check, loaded, refused, sigm4, toy_tree

from mupq.model.results import UNRECORDED
from mupq.reporting import result_files
from mupq.reporting.rows import rows_of

ONLY_SPEED = "--nostack", "--nohashing", "--nosize"


def with_toys(here, *behaviours):
    return "--from", toy_tree(here / "other schemes", *behaviours)


@pytest.mark.parametrize(
    ("words", "phrase"),
    [
        ("test perk-128-fast3", "did you mean perk-128-fast-3?"),
        ("kat PERK-128-FAST-3", "did you mean perk-128-fast-3?"),
        ("bench perk-128-fast-3 --impl m44", "did you mean m4?"),
        ("bench perk-128-fast-3 falcon*", "no scheme 'falcon*'"),
        ("test --exclude perk-128-fats-3", "did you mean perk-128-fast-3?"),
        ("build --exclude *", "nothing to run"),
        ("export out perk-128-fast-3 --impl rfe", "did you mean ref?"),
        ("bench --nostack --nospeed --nohashing --nosize", "nothing to run"),
        ("bench -i 0", "not a whole number"),
        ("bench -p host --nospeed", "only speed"),
        ("kat --records 0", "not a whole number"),
        ("kat --records 101", "only 100 records"),
        ("kat --record 100", "no record 100"),
        ("kat --write-rsp all.rsp", "name just one"),
        ("kat --timeout nan", "not a positive number"),
        ("kat --check-rsp none.rsp", "none.rsp: No such file"),
        ("test --sanitize", "needs -p host"),
        ("test -p nucleo", "invalid choice"),
        ("list --from nowhere", "has no <scheme>/<implementation>/api.h"),
        ("bench -p host --seed 7", "--seed needs -p virtual"),
        ("build -p host --opencm3 .", "no HAL on libopencm3"),
        ("ct perk-128-fast-3 --argument 1", "--argument needs --elf"),
        ("ct perk-128-fast-3 -p host --addresses stack", "cannot tell the stack"),
        ("ct --elf a --routine b -o size", "no options for a build"),
        ("chart --against scratch --table a.md", "--table needs"),
        ("convert a b --to raw --name x", "--name needs --to c"),
        ("frobnicate", "invalid choice"),
        ("", "required"),
    ],
)
def test_wrong_usage(here, words, phrase):
    refused(sigm4(*words.split()), 2, phrase)


@pytest.mark.parametrize(
    ("line", "limit"),
    [
        (f"bench --seed {'9' * 5000}", "from 0 to 18446744073709551615"),
        ("kat --timeout 10s", "positive number of seconds"),
        ("kat --timeout 1e10", "below 10^9"),
        ("kat --records 101", "only 100"),
        ("perm-config 80 --words 1", "14 to 79"),
        ("profile --argument public:0", "BYTES from 1 to"),
        (f"sign a b --context-hex {'00' * 256}", "255 bytes"),
    ],
    ids=lambda text: text[:30],
)
def test_a_number_that_does_not_fit_is_refused_by_its_option(here, line, limit):
    message = refusal(line)
    assert f"{line.split()[-2]}: " in message and limit in message


@pytest.mark.parametrize(
    ("line", "option"),
    [
        ("ct perk-128-fast-3 --ram 256", "--ram"),
        ("bench perk-128-fast-3 --nospeed --nohashing --clock 168", "--clock"),
        ("test perk-128-fast-3 --resume -p host", "--resume"),
    ],
)
def test_an_option_that_would_change_nothing_is_refused(here, line, option):
    assert refusal(line).startswith(option)


@pytest.mark.parametrize("command", ["test", "bench", "build"])
def test_a_missing_cross_compiler(here, command):
    done = sigm4(command, "perk-128-fast-3", env=os.environ | {"CROSS_PREFIX": "absent"})
    refused(done, 2, "absent-gcc is not installed")


def test_a_missing_host_compiler_or_make(here):
    environment = os.environ | {"HOST_CC": "absent-cc"}
    for platform in ("host", "virtual"):
        refused(sigm4("test", "-p", platform, env=environment), 2, "absent-cc is not installed")
    for name in "cc", "as", "ld", "arm-none-eabi-gcc":
        (here / name).symlink_to(shutil.which(name))
    environment = os.environ | {"PATH": str(here), "SIGM4_CACHE_MIB": "0"}
    refused(sigm4("list", env=environment), 2, "make is not installed")


def test_bad_firmware_fails_alone_and_the_batch_goes_on(here):
    causes = {
        "chatters": "runs more than its 2 rounds",
        "faults": "read from unmapped address 0x30000000, in misbehave",
        "halts": "stopped before its closing #: the firmware has halted",
        "complains": "reports 'ERROR out of coffee'",
        "bottomless": "stack overflow",
        "deep": "bytes of stack, the test firmware does not fit in 112 KiB",
        "wide": "the linker found no room",
        "broken": "error: #error this one does not compile",
        "overruns": "the bytes around a buffer were overwritten",
        "lax": "accepted under the wrong key",
    }
    done = sigm4("test", "toy", *with_toys(here, "ref", *causes))
    assert done.returncode == 1
    verdicts = [f"toy - {name} FAILED" for name in causes] + ["toy - ref SUCCESSFUL"]
    assert sorted(done.stdout.splitlines()) == sorted(verdicts)
    lines = dict(line.split(", test: ") for line in done.stderr.splitlines())
    for name, cause in causes.items():
        assert cause in lines[f"toy - {name}"]
    assert "this one does not compile" in (here / "mupq.log").read_text()


def test_firmware_that_hangs_fails_at_its_deadline(here):
    """On a slow machine that passes before the run opens, to the same effect."""
    done = sigm4("test", "toy", "--timeout", "0.5", *with_toys(here, "hangs"))
    refused(done, 1, "the firmware", " 0.5 s")


def test_a_crash_on_the_host_is_named(here):
    toys = with_toys(here, "faults", "overruns")
    refused(sigm4("test", "toy", "--impl", "faults", "-p", "host", *toys), 1, "Segmentation fault")
    done = sigm4("kat", "toy", "--impl", "overruns", "-p", "host", "--sanitize", *toys)
    assert done.returncode == 1
    assert "global-buffer-overflow" in done.stderr


def test_what_does_not_fit_is_measured_skipped_and_listed(here):
    toys = with_toys(here, "ref", "deep", "wide")
    assert "not measured" in check(*SIGM4, "list", "toy", *toys)
    output = check(*SIGM4, "bench", "to*", *ONLY_SPEED, *toys)
    assert "toy - deep SKIPPED: with 150," in output
    assert "toy - wide SKIPPED" in output
    assert "| toy | deep | with 150," in check(*SIGM4, "tables", *toys).split("# Skipped")[1]
    deep, ref, _ = (
        line.split(None, 5) for line in check(*SIGM4, "list", "toy", *toys).splitlines()[2:]
    )
    assert ref == ["toy", "ref", "16", "16", "32", "yes"]
    assert deep[5].startswith("no: with 150,")
    refused(sigm4("bench", "to*", "--impl", "deep", *ONLY_SPEED, *toys), 1, "nothing ran")


def test_a_mismatch_names_record_field_byte_and_compiler(here):
    toys = with_toys(here, "ref", "wrong")
    assert sigm4("kat", "toy", "--record", "0", "--pqm4-vectors", *toys).returncode == 0
    done = sigm4("kat", "toy", *toys)
    assert done.returncode == 1
    assert "toy - ref SUCCESSFUL" in done.stdout
    assert "toy - wrong, kat: record 1: sm differs at byte 5" in done.stderr
    assert "against ref on the host; compiled by arm-none-eabi-gcc" in done.stderr


def test_a_wrong_pinned_digest_or_nothing_to_compare_with_is_no_pass(here):
    toys = with_toys(here, "ref")
    done = sigm4("kat", "toy", "-p", "host", "--record", "2", *toys)
    assert (done.returncode, "nothing but itself" in done.stderr) == (1, True)
    (toys[1] / "crypto_sign/toy/ref/kat.sha256").write_text("0" * 64)
    done = sigm4("kat", "toy", "--records", "1", *toys)
    assert (done.returncode, "record 0 lacks its pinned digest" in done.stderr) == (1, True)


def test_response_files_are_written_and_checked(here):
    kat = "kat", "perk-128-fast-3", "--impl", "m4", "-p", "host"
    check(*SIGM4, *kat, "--records", "3", "--write-rsp", "my answers.rsp")
    text = Path("my answers.rsp").read_text()
    assert text.startswith("# PERK\n\ncount = 0\nseed = 061550234D158C5E")
    assert text.count("count = ") == 3

    Path("windows.rsp").write_bytes(text.replace("\n", "\r\n").lower().encode("utf-8-sig"))
    check(*SIGM4, *kat, "--check-rsp", "windows.rsp")
    start = text.rindex("\npk = ") + 6 + 2 * 20
    Path("other.rsp").write_text(
        text[:start] + ("1" if text[start] == "0" else "0") + text[start + 1 :]
    )
    done = sigm4(*kat, "--check-rsp", "other.rsp")
    assert (done.returncode, "record 2: pk differs at byte 20" in done.stderr) == (1, True)

    for damaged, cause in (
        (text[:-101], "sm is not hex"),
        (text[:-102], "sm has"),
        ("", "no record"),
        (text[:300], "has no"),
    ):
        Path("damaged.rsp").write_text(damaged)
        refused(sigm4(*kat, "--check-rsp", "damaged.rsp"), 2, "damaged.rsp", cause)


def test_results_have_provenance_and_go_stale_with_their_source(here):
    toys = with_toys(here, "ref")
    assert "Modelled cycles" in check(*SIGM4, "bench", "toy", "-i", "3", *toys)
    stored, complaints = loaded(here / "benchmarks")
    assert sorted(result.kind for result in stored) == ["hashing"] * 3 + ["size"] + [
        "speed"
    ] * 3 + ["stack"]
    assert complaints == []
    assert all(UNRECORDED not in vars(result.provenance).values() for result in stored)
    hashing = next(result.figures for result in stored if result.kind == "hashing")
    assert 8000 < hashing["sign hash cycles"] < hashing["sign cycles"]

    table = check(*SIGM4, "tables", *toys)
    assert "| toy (3 executions) | ref |" in table
    assert "modelled" in table
    with (toys[1] / "crypto_sign/toy/ref/behaviour.h").open("a") as header:
        header.write("#define BEHAVIOUR_LAX\n")
    assert "| toy (3 executions) | ref (older than its source) |" in check(*SIGM4, "tables", *toys)
    check(*SIGM4, "bench", "toy", *ONLY_SPEED, *toys)
    assert "| toy (1 executions) | ref |" in check(*SIGM4, "tables", *toys)


def test_a_failed_build_leaves_no_old_binary(here):
    toys = with_toys(here, "ref")
    check(*SIGM4, "build", "toy", *toys)
    assert len(list(here.glob("elf/*.elf"))) == len(list(here.glob("bin/*.bin"))) == 6
    assert check(*SIGM4, "run", "elf/crypto_sign_toy_ref_test.elf").count("OK") == 30
    (toys[1] / "crypto_sign/toy/ref/behaviour.h").write_text("#define BEHAVIOUR_BROKEN\n")
    refused(sigm4("build", "toy", *toys), 1, "does not compile")
    assert list(here.glob("*/*.elf")) == list(here.glob("*/*.bin")) == []


def test_two_runs_at_once_keep_their_results_apart(here):
    bench = [*SIGM4, "bench", "toy", *ONLY_SPEED, *with_toys(here, "ref"), "-i", "2", "-o"]
    runs = [
        subprocess.Popen([*bench, level], stdout=subprocess.DEVNULL) for level in ("speed", "debug")
    ]
    assert [run.wait() for run in runs] == [0, 0]
    stored = result_files.load(here / "benchmarks")
    assert len(stored) == 4
    assert len({(result.file_name, result.provenance.flags) for result in stored}) == 2
    cycles = {"-O0" in result.provenance.flags: result.figures["sign cycles"] for result in stored}
    assert cycles[True] > cycles[False]


def processes_under(folder):
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        try:
            if os.fsencode(folder) in (process / "cmdline").read_bytes():
                found.append((process / "comm").read_text().strip())
        except OSError:
            continue
    return found


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_keeps_finished_results_and_leaves_nothing_else(here, number):
    scratch = here / "temporary files"
    scratch.mkdir()
    run = subprocess.Popen(
        [*SIGM4, "bench", "toy", "-j1", *ONLY_SPEED, *with_toys(here, "fine", "hangs")],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        env=os.environ | {"TMPDIR": str(scratch)},
    )
    assert run.stdout.readline() == "toy - fine SUCCESSFUL\n"
    while "virtual-board" not in processes_under(scratch):
        assert run.poll() is None
        time.sleep(0.1)
    run.send_signal(number)
    _, errors = run.communicate()
    assert (run.returncode, errors) == (
        128 + number,
        "sigm4: interrupted; finished results are kept\n",
    )
    assert processes_under(scratch) == list(scratch.iterdir()) == []
    (kept,) = (path for path in (here / "benchmarks").rglob("*") if path.is_file())
    assert kept.parent.name == "fine"


def test_pqm4s_scripts_take_pqm4s_flags(here):
    toys = with_toys(here, "ref")
    flags = "-p", "virtual", "-o", "size", "-l", "--no-aio", "-u", "/dev/ttyUSB0", "-i", "2"
    for script in ("test.py", "testvectors.py", "benchmarks.py", "build_everything.py"):
        assert "toy - ref SUCCESSFUL" in check(sys.executable, ROOT / script, *flags, *toys, "toy")
    assert "toy (2 executions),ref," in check(sys.executable, ROOT / "convert_benchmarks.py", "csv")


def test_iterations_are_obeyed(here):
    words = "toy", *with_toys(here, "ref"), "--watch", "-j1"
    assert sigm4("test", *words, "-i", "1").stderr.count("OK ") == 2
    assert sigm4("test", *words).stderr.count("OK ") == 30
    assert sigm4("kat", *words, "--record", "3", "-i", "2").stderr.count("sm:") == 2


def test_an_option_that_pqm4_allows_anywhere_is_not_passed_over_in_silence(here):
    done = sigm4("test", "toy", *with_toys(here, "ref"), "-u", "port")
    refused(done, 0, "virtual platform needs no port")


def test_the_users_flags_are_not_overridden(here, monkeypatch):
    toys = with_toys(here, "ref")
    (toys[1] / "crypto_sign/toy/ref/behaviour.h").write_text(
        "#if !defined(__ARM_ARCH_8M_MAIN__) || __STDC_VERSION__ < 201710\n#error\n#endif\n"
    )
    monkeypatch.setenv("EXTRA_CFLAGS", "-mcpu=cortex-m33 -std=gnu17")
    refused(sigm4("bench", "toy", "--nostack", *toys), 0, "say nothing of a cortex-m33")
    refused(sigm4("profile", "toy", *toys), 2, "say nothing of a cortex-m33")
    (result,) = result_files.load(here / "benchmarks")
    flags = result.provenance.flags.split()
    chosen = sorted(x for x in flags if x.startswith(("-mcpu", "-std")))
    assert chosen == ["-mcpu=cortex-m33", "-std=gnu17"]


def test_a_round_of_the_virtual_board_counts_once(here):
    toys = with_toys(here, "ref")
    for more, count in ("-i3", 3), ("-i3", 3), ("-i4", 4), ("--seed=7", 5):
        check(*SIGM4, "bench", "toy", *ONLY_SPEED, more, *toys)
        (row,) = rows_of(result_files.load(here / "benchmarks"), {})
        assert len(row.results) == count
    assert "1 executions" not in check(*SIGM4, "tables")
    check(*SIGM4, "bench", "toy", *ONLY_SPEED, "--seed=8", "--resume", *toys)
    assert {x.seed for x in result_files.load(here / "benchmarks")} == {0, 7, 8}


def test_a_failure_is_recorded_until_a_later_run_works(here):
    toys = with_toys(here, "ref", "deep")
    behaviour, bench = toys[1] / "crypto_sign/toy/ref/behaviour.h", ("bench", "to*", *ONLY_SPEED)
    check(*SIGM4, *bench, *toys)
    assert re.search(r"Skipped\n.*toy +deep +with 150,", check(*SIGM4, "tables", "text"), re.S)
    shutil.copytree("benchmarks", "old")
    behaviour.write_text("#define BEHAVIOUR_COMPLAINS\n")
    assert sigm4(*bench, "--impl", "ref", *toys).returncode == 1
    Path("new.csv").write_text(check(*SIGM4, "tables", "csv"))
    for new in "benchmarks", "new.csv":
        done = sigm4("compare", "old", new)
        assert done.returncode == 1
        assert re.search(r"ref +speed failed +REGRESSION", done.stdout)
    assert "REGRESSION" not in check(*SIGM4, "compare", "benchmarks", "new.csv")

    behaviour.write_text("#define BEHAVIOUR_REF\n")
    check(*SIGM4, *bench, "--impl", "ref", *toys)
    assert "REGRESSION" not in check(*SIGM4, "compare", "old", "benchmarks", "--complete")


def test_on_the_host_a_scheme_stops_at_its_last_digest(here):
    words = "kat", "perk-128-fast-3-fy", "-p", "host", "--impl", "ref"
    assert "SUCCESSFUL: the 10 records that have a digest" in check(*SIGM4, *words)
    done = sigm4(*words, "--record", "10")
    assert (done.returncode, "no digest in kat-fy.sha256" in done.stderr) == (1, True)


def test_a_script_without_its_packages_says_what_to_do(here):
    shutil.copytree(ROOT / "mupq", "mupq")
    refused(call(sys.executable, "-S", shutil.copy(ROOT / "test.py", ".")), 2, "make setup")
