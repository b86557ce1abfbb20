"""The permutation library's tuned kernels against their twins, and its two commands."""

import csv
import re
import shutil
from pathlib import Path

import pytest
from support import HAS_AVX2, ROOT, SIGM4, TESTS, check, refused, sigm4

from mupq import perm_bench, perm_config
from mupq.protocol import Run

PAPER_BITS = {79: 394, 83: 421, 112: 615, 116: 643, 146: 860, 150: 889}


@pytest.mark.parametrize("length", [2, 3, 64, 65, 79, 83, 112, 116, 146, 150, 255])
def test_the_assembly_sorts_equal_their_twins_and_take_one_time_for_all_inputs(
    workshop, tmp_path, length
):
    (tmp_path / "perm_config.h").write_text(
        f"#define PERM_LENGTH {length}\n#define PERM_NAME(name) tuned_##name\n"
    )
    kernels = [f"common/perm/m4/perm_{name}_m4.S" for name in ("sort", "count")]
    lines = workshop.lines(
        workshop.link(f"-I{tmp_path}", TESTS / "programs/sort_twins.c", *kernels)
    )
    times = set(zip(lines[::2], map(int, lines[1::2]), strict=True))
    assert len(lines) == 2 * (48 + length)
    assert len({cycles for label, cycles in times if label == "cycles:"}) == 1
    assert len({cycles for label, cycles in times if label == "counting:"}) == 1
    assert length != 79 or dict(times)["cycles:"] <= 7000


@pytest.mark.parametrize("length", [3, 79, 255, 259])
def test_all_kernels_agree_and_the_boards_take_one_time(workshop, length):
    def answers(rig, kernels):
        main = shutil.copy(TESTS / "programs/perm_answers.c", workshop.tree.path)
        rig.builder.make(
            workshop.tree, "ROOTS=", "support", "host-support", *["avx2-support"] * HAS_AVX2
        )
        program = perm_bench.build(rig.builder, workshop.tree, Path(main).name, length, kernels)
        with rig.board.start(program) as link:
            lines = next(Run(link, 300).rounds(0))
        return list(zip(lines[::4], lines[1::4], strict=True)), list(map(int, lines[3::4]))

    found, cycles = answers(workshop.virtual, "m4")
    assert len(found) == 4 * 14
    assert found == answers(workshop.sanitized, "portable")[0]
    if HAS_AVX2 and length == 79:
        assert found == answers(workshop.sanitized, "avx2")[0]
    for call in range(14):  # but for one tick of the timer
        assert len(set(sorted(cycles[call::14])[:-1])) == 1, found[call]


def runs_in(text):
    return [tuple(map(int, run)) for run in re.findall(r"RUN\((\d+), (\d+), (\d+)\)", text)]


@pytest.mark.parametrize(("length", "bits"), PAPER_BITS.items())
def test_the_search_finds_the_papers_sizes(length, bits):
    search = perm_config.Search(length)
    cuts = search.usual()
    assert perm_config.quasi_bits(cuts) == bits
    assert (
        perm_config.rank_bits(length)
        < perm_config.quasi_bits(search.smallest(len(cuts) - 1))
        < bits
    )
    table = (ROOT / "crypto_sign/perk/perk_cuts.h").read_text().split(f"== {length}\n")[1]
    ours = runs_in(table.split("#el")[0])
    assert runs_in(perm_config.header(length, [1, *(end for end, _, _ in ours)])) == ours
    assert sum(width for _, _, width in ours) == bits


def test_perm_config(here):
    header = check(*SIGM4, "perm-config", "79", "--prefix", "mine_", "--smallest", "--words", "15")
    for line in ("QUASI_BITS 392", "RANK_BYTES 49", "PAIR_RADIX 90", "NAME(name) mine_##name"):
        assert f"#define PERM_{line}\n" in header
    assert len(runs_in(header)) == 15
    refused(sigm4("perm-config", "79", "--words", "13"), 2, "14 to 78 words")
    refused(sigm4("perm-config", "4097"), 2, "from 2 to 4096")
    refused(sigm4("perm-config", "79", "--prefix", "a b"), 2, "cannot start a name")


@pytest.mark.parametrize(
    ("platform", "unit"), [("virtual", "modelled cycles"), ("host", "nanoseconds")]
)
def test_bench_perm(here, platform, unit):
    tables = check(*SIGM4, "bench-perm", "32", "-p", platform, "--output", "out", "-j1")
    assert f"figures {unit} a call" in tables
    assert re.search(r"^\| optimal +\| +118 \|$", tables, re.MULTILINE)
    assert "Samplers, without the cost" in Path(f"out/perm-{platform}.svg").read_text()
    rows = csv.DictReader(Path(f"out/perm-{platform}.csv").read_text().splitlines())
    natural = [
        float(x["time"]) for x in rows if (x["method"], x["kernels"]) == ("natural", "portable")
    ]
    assert len(natural) == 2
    assert platform == "host" or natural[0] > natural[1] + 8821  # one block of SHAKE
