"""Damaged input is refused with a cause or read as before; limits hold; odd names stay text."""

import ctypes
import tracemalloc
import xml.etree.ElementTree as ET
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import pytest
from support import (
    COUNTING,
    ONE_OF_EACH_FAMILY,
    SIGM4,
    TESTS,
    VIRTUAL,
    Replay,
    check,
    loaded,
    refused,
    result,
    seeded,
    sigm4,
    toy_tree,
)

from mupq.base.elf import Program
from mupq.base.errors import Failure, UsageError
from mupq.model.images import elf_image, flash_holding
from mupq.model.primitives import SIGNATURE
from mupq.model.results import labels_of
from mupq.reporting import report, result_files
from mupq.reporting.figures import read_figures
from mupq.reporting.rows import rows_of
from mupq.running import nist, protocol
from mupq.signing import PrivateKey, PublicKey

INSERTS = [b"\n", b"\r", b"\0", b"\xff", b":", b"=", b"#", b"+", b",", b'"', b"-", b"9" * 5000]
INSERTS += ["\u0663".encode(), "\u00b2".encode(), "\u2028".encode(), b"======\n"]
SPEED = labels_of("speed", SIGNATURE)
RUN = b"======\nkeypair cycles:\n1\nsign cycles:\n20\nverify cycles:\n300\n+\n#\nsum:\n321\n"


def damaged(data, count=400):
    random = seeded()
    for _ in range(count):
        at, lines = random.randrange(len(data)), data.splitlines(keepends=True)
        line = random.randrange(len(lines))
        yield random.choice(
            [
                data[:at],
                data[:at] + data[at + random.randint(1, 9) :],
                data[:at] + random.randbytes(1) + data[at + 1 :],
                data[:at] + random.choice(INSERTS) + data[at:],
                b"".join(lines[:line] + lines[line + 1 :]),
                b"".join(lines[: line + 1] + lines[line:]),
            ]
        )


def outcomes(inputs, read, refusal):
    """Any exception but the refusal fails the test."""
    found = []
    for data in inputs:
        with suppress(refusal):
            found.append(read(data))
    return found


def test_a_damaged_serial_stream_gives_the_right_figures_or_none():
    def read(data):
        run = protocol.Run(Replay(data), 999)
        return [x.figures for x in protocol.read_rounds(run, "speed", SIGNATURE, 1)]

    assert read(RUN) == [dict(zip(SPEED, (1, 20, 300), strict=True))]
    assert all(x == read(RUN) for x in outcomes(damaged(RUN), read, Failure))


def test_a_damaged_exchange_of_known_answers():
    request = nist.Record(0, bytes(48), b"\1")
    stream = (
        b"======\nmessage?\nrandombytes?\n32\npk:\n02\nsk:\n03\nsm:\n04\nopened:\n01\n+\nmessage?\n"
    )

    def read(data):
        return protocol.KnownAnswers(protocol.Run(Replay(data), 999)).answer(request)

    assert read(stream).sm == b"\4"
    assert outcomes([stream.replace(b"32", b"9" * 5000)], read, Failure) == []
    assert 0 < len(outcomes(damaged(stream, 2000), read, Failure)) < 2000


def test_a_damaged_result_is_read_or_named(here):
    result_files.store(here, [result("speed", 1000, 20000, 3)])
    (path,) = here.rglob("2*")
    for data in damaged(path.read_bytes()):
        path.write_bytes(data)
        stored, complaints = loaded(here)
        assert len(stored) + len(complaints) == 1
        rows = rows_of(stored, {})
        assert ("toy" in report.markdown(rows) + report.comma_separated(rows)) == bool(stored)


def from_a_file(reader):
    def read(data):
        Path("file").write_bytes(data)
        return reader(Path("file"))

    return read


def test_damaged_tables_and_response_files(here):
    record = nist.Record(7, bytes(48), b"message", b"pk", b"sk", b"signed message")
    table = report.comma_separated(rows_of([result("speed", 1000, 20000, 3)], {}))
    endless = table.replace("20000", "9" * 5000).encode()
    assert outcomes([endless], from_a_file(read_figures), UsageError) == []
    for reader, text in (nist.read_responses, record.text()), (read_figures, table):
        assert (
            0 < len(outcomes(damaged(text.encode(), 1000), from_a_file(reader), UsageError)) < 1000
        )


def test_a_damaged_key_file_is_never_another_key():
    for name, load in ("key", lambda x: PrivateKey.load(x).public_key()), ("pub", PublicKey.load):
        data = (TESTS / f"format-1/mine.{name}").read_bytes()
        inputs = (x for x in damaged(data) if b"Scheme: cross-rsdpg-1-small\n" in x)  # or it builds
        assert set(outcomes(inputs, load, ValueError)) == {load(data)}
    with pytest.raises(ValueError, match="not the name of one scheme"):
        PublicKey.load(data.replace(b"cross-", b"../$(cross)-"))


def test_a_damaged_elf_file(here, workshop):
    data, random = workshop.firmware("").read_bytes(), seeded()
    headers = [*range(4, 52 + 3 * 32), *range(len(data) - 800, len(data))]

    def damage():
        at = random.choice(headers)
        return data[:at] + random.choice([b"\xff", b"\x7f", random.randbytes(1)]) + data[at + 1 :]

    def read(path):
        image = Program(path)
        flash_holding(VIRTUAL, [elf_image(path)])
        return image.functions(), image.locate(0x08000050, 0)

    assert 0 < len(outcomes((damage() for _ in range(150)), from_a_file(read), UsageError)) < 150


def test_past_each_limit_comes_a_refusal(here):
    with Path("huge").open("wb") as file:
        file.truncate((256 << 20) + 1)  # one byte past the highest limit
    for words in "run huge", "kat --check-rsp huge", "compare huge huge", "run /dev/zero":
        refused(sigm4(*words.split()), 2, "too large", "MiB")
    for words in (
        "bench -i 1000001",
        "bench --ram 65537",
        f"bench --seed {'9' * 5000}",
        "kat -j 1025",
    ):
        refused(sigm4(*words.split()), 2, "argument")
    result_files.store(here / "benchmarks", [result("speed", 1000, 20000, 3)])
    Path("huge").rename(next(here.rglob("2*")).with_name("20260101000000_0"))
    refused(sigm4("tables"), 0, "too large", "left out")
    for endless in b"x", b"x" * 99 + b"\n":
        run = protocol.Run(
            Replay(b"======\n" + endless * (20_000_000 // len(endless)), 1 << 16), 999
        )
        with pytest.raises(Failure, match="prints without end"):
            list(run.rounds(0))


def test_ten_times_the_results_take_ten_times_the_memory(here):
    def peak(count):
        for number in range(count):
            rounds = [
                replace(result("speed", 1, 2, 3), scheme=f"s{number}", round=n) for n in range(10)
            ]
            result_files.store(Path(str(count)), rounds)
        tracemalloc.start()
        assert len(read_figures(Path(str(count)))) == 3 * count
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    assert peak(200) < 12 * peak(20)


@pytest.mark.long
def test_ten_times_the_message_takes_no_more_than_ten_times_the_hashing(workshop):
    for scheme in ONE_OF_EACH_FAMILY:
        library = workshop.library(scheme, *COUNTING)
        counter, sk = ctypes.c_int.in_dll(library.handle, "permutations"), library.keypair()[1]
        counts = []
        for length in 1 << 20, 10 << 20:
            counter.value = 0
            library.sign(bytes(length), sk)
            counts.append(counter.value)
        assert counts[0] < counts[1] < 10 * counts[0]


def test_odd_names_stay_text(here):
    odd = "a b;$(touch ran)`touch ran`'\"<&>%#"
    folder = toy_tree(here / odd, "ref")
    check(*SIGM4, "bench", "toy", "--from", folder, "--nohashing", "--nosize")
    assert r"\<\&\>" in check(*SIGM4, "tables", "--from", folder)
    for scheme in here.glob("benchmarks/*/*/toy"):
        scheme.rename(scheme.with_name(odd))
    check(*SIGM4, "chart")
    assert any(odd in (element.text or "") for element in ET.parse("chart.svg").iter())
    (folder / "crypto_sign/toy").rename(folder / "crypto_sign" / odd)
    refused(sigm4("test", "--from", folder), 2, "make cannot take the name")
    assert list(here.rglob("ran")) == []


def test_a_folder_whose_links_form_a_loop(here):
    Path("loop").symlink_to("loop")
    refused(sigm4("list", "--from", "loop"), 2, "has no <scheme>")
