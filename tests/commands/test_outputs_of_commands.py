"""Every command claims what it writes before it works, and knows its own earlier outputs."""

import shutil
from pathlib import Path

import pytest
from in_process import refusal
from support import OPENSSL, ROOT, SIGM4, TESTS, check, needs_openssl, refused, sigm4, toy_tree

from mupq.building.host_library import DIGESTS, PROVIDER_FILES
from mupq.building.openssl import CONFIGURATION, CONFIGURATION_FILE
from mupq.reporting.charts import CHART
from mupq.reporting.peers import TABLE
from mupq.reporting.profile_report import SUMMARY
from mupq.running import journal, nist
from mupq.signing import PrivateKey, PublicKey
from mupq.studies import perm_report
from mupq.studies.perm_bench import Timing

CHARTING = f"chart perk-128-fast-3 --results {ROOT / 'benchmarks.csv'}"
TOY = "toy --from toys"


@pytest.fixture(autouse=True)
def _files(here):
    toy_tree(here / "toys", "ref")
    shutil.copytree(TESTS / "format-1", here, dirs_exist_ok=True)
    Path("mine.key").chmod(0o600)


@pytest.mark.parametrize(
    ("words", "name"),
    [
        (f"{CHARTING} --output a", "a"),
        (f"{CHARTING} --table a", "a"),
        (f"kat {TOY} --write-rsp a", "a"),
        (f"glitch {TOY} --operation sign --csv a", "a"),
        (f"glitch {TOY} --operation sign --map a", "a"),
        (f"profile {TOY} --summary a", "a"),
        (f"profile {TOY}", "profile-toy-ref.svg"),
        (f"build {TOY}", "elf/crypto_sign_toy_ref_kat.elf"),
        (f"build {TOY}", "bin/crypto_sign_toy_ref_kat.bin"),
        (f"build {TOY} -p host", "bin-host/crypto_sign_toy_ref_kat"),
        ("bench-perm 8", "perm-virtual.csv"),
        ("bench-tls perk-128-fast-3", "tls.svg"),
        ("library out", "out/include/sigm4.h"),
        ("library out", "out/lib/libsigm4.so"),
        pytest.param("provider ssl", "ssl/openssl.cnf", marks=needs_openssl),
        ("sign mine.key image.bin --output a", "a"),
        ("pubkey mine.key --output a", "a"),
        ("convert mine.pub a --to c", "a"),
    ],
)
def test_a_secret_key_in_the_place_of_an_output_stays(words, name):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    shutil.copy("mine.key", name)
    refused(sigm4(*words.split()), 2, name, "exists; --force")
    assert Path(name).read_bytes() == Path("mine.key").read_bytes()


def replaces_its_own_files_until_they_change(line, *names):
    assert check(*SIGM4, *line.split()) == check(*SIGM4, *line.split())
    for path in map(Path, names):
        own = path.read_bytes()
        path.write_bytes(longer := own + Path("mine.key").read_bytes())
        assert f"{path} exists; --force" in refusal(line)
        assert path.read_bytes() == longer
        path.write_bytes(own)


@pytest.mark.parametrize(
    ("line", "names"),
    [
        (f"kat {TOY} --records 2 --write-rsp a", ["a"]),
        (f"build {TOY} -l", [f"{x}/crypto_sign_toy_ref_kat.{x}" for x in ("elf", "bin")]),
        (f"build {TOY} -p host", ["bin-host/crypto_sign_toy_ref_kat"]),
        (f"{CHARTING} --table a", ["a", "chart.svg"]),
        ("convert mine.pub a --to raw", ["a"]),
    ],
)
def test_an_earlier_output_is_replaced_unless_it_has_changed(line, names):
    replaces_its_own_files_until_they_change(line, *names)


@needs_openssl
@pytest.mark.xdist_group("openssl")
def test_so_is_an_installation_and_the_providers_keys_are_read():
    scheme = "cross-rsdpg-1-small"
    names = [*PROVIDER_FILES, DIGESTS, "openssl.cnf"]
    replaces_its_own_files_until_they_change(f"provider . {scheme}", *names)
    check("sha256sum", "--check", "--strict", DIGESTS)
    for line in f"genpkey -algorithm {scheme} -out a.pem", "pkey -in a.pem -pubout -out b.pem":
        check(
            OPENSSL.program, *line.split(), env=OPENSSL.environment(Path("openssl.cnf").absolute())
        )
    key = PrivateKey.load(Path("a.pem").read_bytes())
    assert (key.scheme, key.public_key()) == (scheme, PublicKey.load(Path("b.pem").read_bytes()))


def test_a_text_of_each_kind_is_known_whole_and_with_no_line_more():
    timing = Timing("samplers", "Fisher-Yates", True, "m4", 8, 1.5)
    configuration = CONFIGURATION.format(include='.include "a"\n', module='"b"')
    charts = list(ROOT.glob("docs/**/*.svg"))
    assert charts
    for kind, text in [
        *((CHART, path.read_text()) for path in charts),
        (TABLE, (ROOT / "docs/figures.md").read_text()),
        (SUMMARY, (ROOT / "mupq/data/profiles.csv").read_text()),
        (perm_report.TIMINGS, perm_report.comma_separated([timing] * 2, "modelled cycles")),
        (nist.RESPONSES, nist.response_text("Toy", [nist.Record(0, bytes(48), *[b"a"] * 4)])),
        (journal.FILE.kind, f"{'0' * 64}\n" * 3),
        (CONFIGURATION_FILE, configuration),
    ]:
        first, rest = text.split("\n", 1)
        for changed in text, text + "# mine\n", f"{first}\n# mine\n{rest}", f"{text[:-1]} # mine\n":
            Path("a").write_text(changed, newline="\r\n")
            assert kind.includes(Path("a")) == (changed == text), kind.name


def test_an_input_is_never_an_output():
    shutil.copy(ROOT / "benchmarks.csv", "a.csv")
    check(*SIGM4, "kat", *TOY.split(), "--records", "2", "--write-rsp", "two.rsp")
    for words, cause in [
        ("chart --results a.csv --table a.csv", "is an input too"),
        (f"kat {TOY} --check-rsp two.rsp --write-rsp two.rsp --record 0", "is an input too"),
        (f"kat {TOY} --write-rsp toys/crypto_sign/toy/ref/toy.c", "is an input too"),
        ("chart --results a.csv --table b --output ./b", "two outputs"),
    ]:
        refused(sigm4(*words.split(), "--force"), 2, cause)
    assert Path("two.rsp").read_text().count("count = ") == 2


def test_a_dash_is_stdout_and_all_else_then_goes_to_stderr():
    done = sigm4("kat", *TOY.split(), "--records", "1", "--write-rsp", "-")
    assert done.stdout.startswith("# Toy\n\ncount = 0\n") and done.stdout.endswith("\n\n")
    assert ("SUCCESSFUL" in done.stderr, "SUCCESSFUL" in done.stdout) == (True, False)
    refused(sigm4("export", "-", "perk-128-fast-3"), 2, "cannot go to stdout")
    assert not Path("-").exists()
    check(*SIGM4, "pubkey", "mine.key", "--output", "./-")
    assert Path("-").read_text() == Path("mine.pub").read_text()


def test_a_log_that_cannot_be_written_costs_no_verdict():
    Path("mupq.log").mkdir()
    assert check(*SIGM4, "kat", *TOY.split()).startswith("toy - ref SUCCESSFUL")
