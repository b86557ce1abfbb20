"""`sigm4 bench --repeat`."""

import re
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from in_process import refusal, run
from support import loaded, result, toy_tree

from mupq.building.builder import Builder
from mupq.commands import cli
from mupq.model.build_options import BuildOptions, Optimisation
from mupq.model.platforms import platforms
from mupq.reporting import result_files
from mupq.running import provenance
from mupq.running.runner import Runner
from mupq.virtual.board import VirtualBoard

SPEED = "bench toy --from toys --nohashing --nostack --nosize"
REPEAT = "bench --repeat paper --from toys"


@pytest.fixture
def paper(here):
    toy_tree(here / "toys", "varies")
    run(f"{SPEED} -i 4 --seed 3")
    Path("benchmarks").rename("paper")


def verdicts(capsys, line=REPEAT):
    capsys.readouterr()
    passed = cli.passes(*cli.parse(line.split()))
    rows = [
        re.split("  +", x) for x in capsys.readouterr().out.splitlines() if x.startswith("toy  ")
    ]
    return passed, [row[-4] for row in rows]


def edit(label, value):
    for file in Path("paper").rglob("*_3"):
        file.write_text(re.sub(f"(?m)^({label}:\n).*", rf"\g<1>{value}", file.read_text()))


def test_each_option_and_seed_comes_from_the_results(paper, capsys):
    run(f"{SPEED} -i 2 --seed 4")
    run("bench toy --from toys --nohashing -o size --no-aio --ram 200 --clock 168 -p virtual")
    shutil.copytree("benchmarks", "paper", dirs_exist_ok=True)
    shutil.rmtree("benchmarks")
    assert verdicts(capsys) == (True, ["same"] * 13)
    before, after = (loaded(Path(x))[0] for x in ("paper", "benchmarks"))
    assert {(x.population, x.draw) for x in before} == {(x.population, x.draw) for x in after}


@pytest.mark.parametrize(
    "changes",
    [
        {"lto": True, "optimisation": Optimisation.DEBUG, "scratch": 4096},
        {"hardened": True, "prepared": True, "platform": platforms()["virtual-l4r5zi"]},
    ],
)
def test_the_options_of_our_own_builds_are_read_back(workshop, changes):
    build = replace(BuildOptions(platforms()["virtual"]), **changes)
    each = next(x for x in workshop.catalog if (x.scheme, x.name) == ("ml-dsa-44", "m4"))
    origins = provenance.before_building(
        Runner(Builder(build), VirtualBoard(build.platform)), [each]
    )
    assert (
        provenance.options_of(replace(result("speed", 1, 1, 1), provenance=origins[each])) == build
    )


def test_a_change_of_the_sources_is_named(paper, capsys):
    source = next(Path("toys").rglob("*.c"))
    source.write_text(source.read_text().replace("100 * turns", "101 * turns"))
    passed, (_, signing, _) = verdicts(capsys)
    assert (passed, signing) == (False, "differs, with the sources")


def test_one_changed_round_is_noticed_and_each_recorded_cause_is_named(paper, capsys):
    edit("sign cycles", 77)
    nothing = "differs, though the sources, the compiler and the board's model are the same"
    assert verdicts(capsys) == (False, ["same", nothing, "same"])
    edit("board model", "another")
    assert verdicts(capsys)[1][1] == "differs, with the board's model"
    edit("compiler", "gcc 11")
    assert "differs, with the compiler and the board's model" in verdicts(capsys)[1]


def test_the_repeated_folder_is_never_added_to(paper, capsys):
    Path("paper").rename("benchmarks")
    before = sorted(Path("benchmarks").rglob("*"))
    assert verdicts(capsys, "bench --repeat . --from toys") == (True, ["same"] * 3)
    assert sorted(Path("benchmarks").rglob("*")) == before


def test_what_cannot_be_repeated_does_not_pass(here, capsys):
    for platform, seed in ("stm32f4discovery", None), ("virtual", 1):
        stored = replace(result("stack", 1, 2, 3, platform=platform), seed=seed)
        result_files.store(Path("paper"), [stored])
    passed, said = verdicts(capsys, "bench --repeat paper")
    assert not passed
    assert {x.partition(";")[0] for x in said} == {
        "not repeated: only a virtual board repeats itself",
        "not repeated: there is no such implementation",
    }
    assert "from the results" in refusal("bench --repeat paper --lto")
    assert "holds no figures" in refusal("bench --repeat nothing")
