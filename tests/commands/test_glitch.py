"""`sigm4 glitch` and `sigm4 run --cut-power all`, as a user meets them."""

import csv
import re
import shlex
import subprocess
from pathlib import Path

import pytest
from in_process import refusal, run
from support import (
    SIGM4,
    STRUCTURES,
    call,
    check,
    refused,
    sigm4,
    toy_tree,
)

from mupq.base.errors import Failure, PowerCut
from mupq.model.glitches import Fault
from mupq.running import glitching
from mupq.running.glitch_targets import Signed, _family_forgeries
from mupq.virtual.campaigns import Server

LOCK = """__attribute__((noinline)) void open_up(void) { semihost(4, "open\\n"); }
__attribute__((noinline)) uint32_t sum(const uint32_t *words) {
    uint32_t total = 0;
    for (int i = 0; i < 100; i++) total += words[i];
    return total;
}
__attribute__((noinline)) void judge(uint32_t typed) {
#line 40 "lock.c"
    if (sum((const uint32_t *)0x08020000) + typed == 'k' - 100) open_up();
    ASM("");
}"""
TYPING = "start_usart2(0); while (!(USART2->sr & BIT(5))) {} judge(USART2->dr);"
GLITCH = "glitch --elf lock.elf --routine judge --never open_up -j 1"
TOY = "glitch toy --from toys --model skip1 --not-function *keccak* -j 1"


@pytest.fixture
def lock(workshop, here):
    """It opens for a k, if the flash at 0x08020000 is erased."""
    Path("lock.elf").write_bytes(workshop.bare_main(TYPING, LOCK).read_bytes())


def glitch(line, typed="x"):
    return sigm4(*line.split(), input=typed)


def replay_of(done):
    program, *words = shlex.split(re.search(r"replay: (.*)", done.stdout)[1])
    assert program == "sigm4"
    return words


def test_a_finding_has_its_line_its_path_and_a_command_that_replays_it(lock):
    done = glitch(f"{GLITCH} --model skip1 --csv a.csv --map a.svg")
    assert done.returncode == 1
    assert "in judge at lock.c:40\n" in done.stdout
    assert "call path: _start > main > judge\n" in done.stdout
    tried, there = re.search(r"tried (\d+) of (\d+) \(.*%\) executions", done.stdout).groups()
    rows = list(csv.DictReader(Path("a.csv").read_text().splitlines()))
    outcomes = "harmless", "refused", "crashes", "hangs", "findings"
    assert sum(int(row[x]) for row in rows for x in outcomes) == int(tried) < 100 < int(there)
    assert f"findings {sum(int(row['findings']) for row in rows)}," in done.stdout
    assert all(bool(row["replay"]) == (row["findings"] != "0") for row in rows)
    assert "<use" in Path("a.svg").read_text().partition('id="found"')[2].partition("</g>")[0]

    words = replay_of(done)
    assert "--csv" not in words and words[2] in [row["replay"] for row in rows]
    refused(sigm4(*words, input="x"), 1, "it reached the place of --never, in open_up")
    assert glitch(f"{GLITCH} --model skip1 --csv a.csv").returncode == 1  # its own table


def test_a_replay_waits_for_gdb_once_the_fault_has_struck(lock):
    words = replay_of(glitch(f"{GLITCH} --model skip1"))
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen([*SIGM4, *words, "--gdb", "0"], text=True, **pipes) as board:
        board.stdin.write("x")
        board.stdin.close()
        assert board.stderr.readline() == "The firmware is lock.elf\n"
        remote = board.stderr.readline().partition(": ")[2].strip()
        lines = remote, "print (int)$pc", "backtrace", "continue"
        words_of_gdb = (word for line in lines for word in ("-ex", line))
        shown = call("gdb-multiarch", "-nx", "-batch", "lock.elf", *words_of_gdb)
        assert board.wait(60) == 1
    assert int(re.search(r"\$1 = (\d+)", shown.stdout)[1]) - Fault.named(words[2]).address in (2, 4)
    assert "in main ()" in shown.stdout
    assert "it reached the place of --never" in shown.stdout + shown.stderr


def test_the_images_the_flash_file_and_stdin_are_the_input_and_stay_as_they_are(lock):
    refused(glitch(GLITCH, "k"), 2, "even without a fault, it reached the place of --never")
    Path("word.bin").write_bytes((2**32 - 2).to_bytes(4, "little"))
    by_output = "glitch --elf lock.elf --never-print open --model skip1 --function judge"
    refused(glitch(f"{by_output} word.bin@0x08020000", "l"), 2, "the text of --never-print")
    check(*SIGM4, "run", "lock.elf", "word.bin@0x08020000", "--flash", "kept", input="x")
    before = Path("kept").read_bytes()
    assert "findings 0" not in glitch(f"{by_output} --flash kept", "k").stdout
    assert Path("kept").read_bytes() == before
    forced = f"{by_output} word.bin@0x08020000 --csv word.bin --force"
    refused(glitch(forced), 2, "word.bin is an input too")
    refused(glitch(GLITCH, ""), 2, "even without a fault, it waits for too long")


def test_accepted_findings_are_named_and_do_not_count(lock):
    Path("known").write_text("# why\nskip j*: it is a toy\nflip nothing: never met\n")
    done = glitch(f"{GLITCH} --function judge --model skip1 --accept known")
    assert (done.returncode, done.stderr) == (0, "No finding matches the accepted flip nothing\n")
    assert "accepted skip judge: it is a toy" in done.stdout and "replay" not in done.stdout


@pytest.fixture
def in_small_parts(workshop, here, monkeypatch, capsys):
    """Gives the table of a campaign that has many parts, and how many it asked for."""
    Path("lock.elf").write_bytes(workshop.bare_main("judge(0);", LOCK).read_bytes())
    monkeypatch.setattr(glitching, "MOST_EXECUTIONS_A_PART", 20)
    answer = Server.answer

    def campaign(more, stops_after=None):
        asked = []

        def counting(server, numbers):
            if len(asked) == stops_after:
                raise KeyboardInterrupt
            asked.append(numbers)
            return answer(server, numbers)

        monkeypatch.setattr(Server, "answer", counting)
        refusal(f"{GLITCH} --all --model skip --csv a.csv {more}", Failure)
        return Path("a.csv").read_text(), len(asked)

    return campaign


def test_an_interrupted_campaign_resumes_and_any_number_of_cores_gives_the_same(in_small_parts):
    with pytest.raises(KeyboardInterrupt):
        in_small_parts("", stops_after=5)
    table, rest = in_small_parts("--resume")
    assert in_small_parts("-j 3") == (table, rest + 5)
    assert in_small_parts("--resume") == (table, 0)
    assert in_small_parts("--resume --max-cycles 5000")[1] == rest + 5


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("glitch", "name a scheme and its --operation"),
        ("glitch ml-dsa-44", "name a scheme and its --operation"),
        ("glitch ml-dsa-44 --operation sign --never main", "--never needs --elf"),
        ("glitch ml-dsa-44 --operation sign --input zero", "need --operation verify"),
        ("glitch ml-dsa-44 --operation sign -p host", "use -p virtual"),
        ("glitch ml-dsa-44 --operation sign --gdb 0", "--gdb needs --replay"),
        ("glitch --elf lock.elf", "with --never or --never-print"),
        (f"{GLITCH} --lto", "takes no options for a build"),
        (f"{GLITCH} --operation sign", "are for schemes"),
        (f"{GLITCH} --all --samples 2", "leave out --samples"),
        (f"{GLITCH} --share 0", "is not a percentage"),
        (f"{GLITCH} --share nan", "is not a percentage"),
        (f"{GLITCH} --never shut", "has no routines named 'shut'"),
        (f"{GLITCH} --never 0x30000000", "is no place in the STM32F407"),
        (f"{GLITCH} --never 0x08000010-0x08000000", "is no place"),
        (f"{GLITCH} --function shut*", "no function of the firmware matches 'shut*'"),
        (f"{GLITCH} --function main", "no fault was tried"),
        (f"{GLITCH} --flash lock.elf", "is no flash file"),
        (f"{GLITCH} --spi-flash lock.elf", "is no SPI flash file"),
        (f"{GLITCH} --replay flip-r1@0x08000200:1", "is no fault, such as"),
        (f"{GLITCH} --replay skip1@0x08000000:1", "this run has no such fault"),
        (f"{GLITCH} --replay a/b/skip1@0x08000200:1", "no fault of what the other options name"),
        ("run lock.elf --cut-writes 3", "needs --cut-power all"),
        ("run lock.elf --cut-power all --time", "goes with none of"),
        ("run lock.elf --cut-power all", "nothing to cut in 0 flash operations"),
    ],
)
def test_what_is_refused(workshop, here, line, cause):
    Path("lock.elf").write_bytes(workshop.bare_main("judge(0);", LOCK).read_bytes())
    assert cause in refusal(line)


def test_a_plain_folder_gets_the_common_forgeries_and_the_users_own(here):
    """As in pqm4's ML-DSA, its call is a macro."""
    folder = toy_tree(here / "toys", "ref") / "crypto_sign/toy/ref"
    for file in folder.glob("*.[ch]"):
        file.write_text(file.read_text().replace("int crypto_sign_open(", "int open_it("))
    with (folder / "api.h").open("a") as api:
        api.write("#define crypto_sign_open(...) open_it(__VA_ARGS__)\n")
    for name, size in ("key", 16), ("message", 5), ("signature", 32):
        Path(name).write_bytes(bytes(size))
    done = glitch(f"{TOY} --operation verify --forgery key message signature")
    assert "in open_it at" in done.stdout and "in main_" not in done.stdout
    assert re.findall(r"ref, (\w+), with", done.stdout) == ["changed", "longer", "own1"]
    assert "findings 0" not in done.stdout
    refused(sigm4(*replay_of(done)), 1, "a forgery is accepted after skip1@", "it returned 0x0")


def test_a_fault_that_starts_the_firmware_again_is_a_crash(here):
    """The honest call that then comes first returns 0, to the very same place."""
    file = toy_tree(here / "toys", "ref") / "crypto_sign/toy/ref/toy.c"
    trap = '#ifdef __thumb__\n#line 900\n__asm__ volatile("b 1f; b reset_handler; 1:");\n#endif\n'
    start = "    *mlen = smlen - CRYPTO_BYTES;"
    file.write_text(file.read_text().replace(start, f"{trap}#line 1\n{start}"))
    done = glitch(f"{TOY} --operation verify --input changed --function crypto_sign_open --csv -")
    (row,) = (x for x in csv.DictReader(done.stdout.splitlines()) if ":900" in str(x.values()))
    assert (row["crashes"], row["findings"]) == ("1", "0")


def test_a_signer_fails_for_a_wrong_signature_and_not_for_its_generator(here):
    """This one draws a number of turns to spin for."""
    toy_tree(here / "toys", "varies")
    done = glitch(f"{TOY} --operation sign --csv -")
    rows = list(csv.DictReader(done.stdout.splitlines()))
    assert "a wrong signature is released" in done.stderr
    assert any(int(x["findings"]) for x in rows if x["function"] == "crypto_sign")
    assert "PQCLEAN_randombytes" not in {x["function"] for x in rows}
    assert any(int(x["harmless"]) for x in rows if x["function"] == "misbehave")


def test_one_skip_makes_plain_ml_dsa_accept_the_forgery_that_needs_no_secret(here, workshop):
    line = "glitch ml-dsa-44 --impl m4 --operation verify --input zero --model skip1"
    done = glitch(f"{line} --function verify --function begin_rows* --samples 0")
    source = (workshop.tree.path / "crypto_sign/ml-dsa/mldsa_verify.c").read_text().splitlines()
    found = "".join(source[int(x) - 1] for x in re.findall(r"mldsa_verify.c:(\d+)", done.stdout))
    assert "mldsa_sample_challenge(" in found and "MLDSA_WRONG_COMMITMENT" in found


LAST_RULES = {
    "zero": ("WRONG_COMMITMENT", "WRONG_VALUE"),
    "commitment": ("WRONG_H0", "WRONG_H1"),
    "response": ("WRONG_H2",),
}
OTHER_LEVELS = [
    "perk-192-fast-5-fy",
    "perk-256-short-3",
    "cross-rsdp-3-small",
    "cross-rsdpg-5-small",
]


@pytest.mark.long
@pytest.mark.parametrize("scheme", [*STRUCTURES, *OTHER_LEVELS])
def test_a_familys_forgery_breaks_no_rule_but_the_one_that_it_aims_at(workshop, scheme):
    each, library = workshop.implementation(scheme, "ref"), workshop.library(scheme)
    pk, sk = library.keypair()
    honest = Signed(pk, b"a message", library.sign(b"a message", sk))
    forgeries = dict(_family_forgeries(each, honest))
    assert list(forgeries) in (["zero"], ["commitment", "response"])
    (header,) = (each.tree.path / each.family.folder).glob("*_verify.h")
    rules = re.findall(r"^    [A-Z]+_(\w+)", header.read_text().partition("enum")[2], re.MULTILINE)
    for name, forged in forgeries.items():
        assert rules[library.verdict(forged.signature, forged.message, pk)] in LAST_RULES[name]


@pytest.mark.long
def test_our_key_and_signature_files_are_taken_and_a_good_signature_is_no_forgery(here):
    Path("text").write_text("signed")
    Path("other").write_text("forged")
    run("keygen ml-dsa-44 mine")
    run("sign mine.key text")
    line = "glitch ml-dsa-44 --impl m4 --operation verify --input own1 --function verify --forgery"
    refused(glitch(f"{line} mine.pub text text.sig"), 2, "even without a fault, it accepts own1")
    assert "a forgery is accepted" in glitch(f"{line} mine.pub other text.sig").stdout


UPDATER = """#include "spi_flash.h"
#define WORD(n) R(0x08020000 + 4 * (n))"""
# The mark that the copy is whole is written last, or else first. The SPI flash has a mark too.
UPDATE = """unlock_flash(); start_spi1();
    if (ask(3, 0, 4, 0) != 0x600D) { change(0x20, 0, 0, 0); change(2, 0, 4, 0x600D); }
    if (WORD(0) != 0x600D) {
        erase(5);
        if (%d) program(0x08020000, 0x600D);
        for (uint32_t i = 1; i < 9; i++) program(0x08020000 + 4 * i, i);
        program(0x08020000, 0x600D);
    }
    for (uint32_t i = 1; i < 9; i++) if (WORD(i) != i) semihost(4, "ERROR half an update\\n");"""


def test_an_update_that_survives_every_cut_passes(workshop, here, capsys):
    elf = workshop.bare_main(UPDATE % False, UPDATER)
    run(f"run {elf} --spi-wires SPI1,PA4 --cut-power all --cut-writes 4")
    told = "in 4 of 10 writes, and in all of 2 erasures and changes of options; 6 boots passed"
    assert told in capsys.readouterr().out


def test_the_cuts_that_fail_are_those_that_fail_in_runs_of_their_own(workshop, here, capsys):
    elf, failing = workshop.bare_main(UPDATE % True, UPDATER), []
    cause = refusal(f"run {elf} --spi-wires SPI1,PA4 --cut-power all -j 2", Failure)
    told = capsys.readouterr().out
    assert cause == "8 of 13 boots after a power cut failed" and "half an update" in told
    for number in 2, 4, 5, 12, 13:
        files = f"--flash {number}.flash --spi-flash {number}.spi"
        cut = refusal(f"run {elf} {files} --cut-power {number}", PowerCut)
        try:
            run(f"run {files}")
        except Failure:
            failing.append(number)
        assert (f"--cut-power {number}: {cut}" in told) == (number in failing)
    assert failing == [5, 12]
