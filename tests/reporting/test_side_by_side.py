"""Speed-ups over a baseline, charts in each form, and the end of a comparison."""

import io
from dataclasses import replace
from pathlib import Path

import pytest
from in_process import refusal, run
from matplotlib.image import imread
from support import SIGM4, check, result, seeded, sigm4

from mupq.model.primitives import KEM
from mupq.model.results import labels_of
from mupq.reporting import result_files, speed_ups
from mupq.reporting.figures import read_figures
from mupq.reporting.rows import rows_of


def rounds(name, times, seed=0):
    return [
        replace(result("speed", 1000, cycles, 3), implementation=name, seed=seed, round=number)
        for number, cycles in enumerate(times)
    ]


def speed_up_of_signing(old, new, seed):
    rows = rows_of([*rounds("ref", old), *rounds("m4", new, seed)], {})
    return speed_ups.table(speed_ups.with_baselines(rows, "ref")).body[1][3:]


def test_an_interval_holds_the_true_speed_up_and_pairs_make_it_narrow():
    random, held = seeded(), 0

    def times():
        return [1000 + int(random.expovariate(1 / 3000)) for _ in range(100)]

    for _ in range(100):
        _, least, most = map(float, speed_up_of_signing([2 * x for x in times()], times(), 1))
        held += least < 2 < most
        assert 1.2 < most / least < 2
    assert held >= 93
    same = times()
    assert speed_up_of_signing([2 * x for x in same], same, 0) == ["2.000"] * 3
    assert speed_up_of_signing([30] * 59, [20] * 59, 0) == ["1.500", "n/a", "n/a"]


def test_every_format_has_the_speed_ups(here):
    for name, cycles in ("ref", 5000), ("m4", 4000):
        result_files.store(Path("benchmarks"), rounds(name, [cycles]))
    for form in "md", "text", "latex", "csv":
        text = check(*SIGM4, "tables", form, "--baseline=ref")
        assert "Speed-up over ref" in text and "1.250" in text
    Path("table.csv").write_text(text)
    assert set(read_figures(Path("table.csv"))) == set(read_figures(Path("benchmarks")))
    assert "no scheme has cycles both of 'm4f'" in refusal("tables --baseline m4f")


def store_a_kem(platform):
    for kind, values in ("speed", [4000, 5000, 6000]), ("stack", [700, 800, 900]):
        figures = dict(zip(labels_of(kind, KEM), values, strict=True))
        kem = replace(result(kind, *values, platform=platform), primitive=KEM, figures=figures)
        result_files.store(Path("benchmarks"), [kem])


def test_a_chart_of_a_kem_on_any_platform(here):
    store_a_kem("virtual-l4r5zi")
    run("chart")
    text = Path("chart.svg").read_text()
    assert all(x in text for x in ("toy, encaps", "toy, decaps", "modelled cycles, on virtual-l4"))
    assert "not run" not in text
    store_a_kem("stm32f4discovery")
    assert "with -p: stm32f4discovery, virtual-l4r5zi" in refusal("chart")
    run("chart -p stm32f4discovery")
    assert "modelled" not in Path("chart.svg").read_text()


@pytest.mark.parametrize(("name", "start"), [("c.pdf", b"%PDF"), ("c.PNG", b"\x89PNG")])
def test_a_chart_has_the_form_of_its_name(here, name, start):
    store_a_kem("virtual")
    run(f"chart --output {name}")
    first = Path(name).read_bytes()
    run(f"chart --output {name}")
    assert Path(name).read_bytes() == first and first.startswith(start)
    assert name == "c.pdf" or imread(io.BytesIO(first)).shape[1] == 1800
    Path(name).write_bytes(first[:99] + b"edit" + first[99:])
    assert "--force" in refusal(f"chart --output {name}")
    assert "must end in" in refusal("chart --output c.jpg")


def test_a_part_of_a_long_table_ends_in_agreement(here):
    for number in range(9):
        result_files.store(Path("old"), rounds(f"other{number}", [100]))
    result_files.store(Path("old"), rounds("m4", [1000]))
    result_files.store(Path("new"), rounds("m4", [1030]))
    lines = sigm4("compare", "old", "new", "--threshold=5").stderr.splitlines()
    assert lines[1:] == [
        "NEW lacks figures of 8 more implementations",
        "All 3 figures agree, to within 3.0 %",
    ]
    assert sigm4("compare", "new", "old").stderr.endswith("changed by -2.9 % to +0.0 %\n")
    whole = sigm4("compare", "old", "new", "--threshold=5", "--complete").stderr
    assert whole.count("NEW lacks toy") == 9


def test_a_profile_with_link_time_optimisation(here):
    output = check(*SIGM4, "profile", "ml-dsa-44", "--impl=ref", "--lto", "--opt=size")
    assert all(f"ml-dsa-44 - ref, {x}: " in output for x in ("keypair", "sign", "verify"))
