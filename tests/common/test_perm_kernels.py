"""The permutation library's tuned kernels against their twins."""

import pytest
from support import HAS_AVX2, TESTS

from mupq.running.protocol import Run
from mupq.studies import perm_bench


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


@pytest.mark.parametrize("length", [3, 79, pytest.param(255, marks=pytest.mark.long), 259])
def test_all_kernels_agree_and_the_boards_take_one_time(workshop, length):
    def answers(runner, kernels):
        main = str(TESTS / "programs/perm_answers.c")
        program = perm_bench.build(runner.builder, workshop.tree, main, length, kernels)
        with runner.board.start(program) as link:
            lines = next(Run(link, 300).rounds(0))
        return list(zip(lines[::4], lines[1::4], strict=True)), list(map(int, lines[3::4]))

    found, cycles = answers(workshop.virtual, "m4")
    assert len(found) == 4 * 14
    assert found == answers(workshop.sanitized, "portable")[0]
    if HAS_AVX2 and length == 79:
        assert found == answers(workshop.sanitized, "avx2")[0]
    for call in range(14):  # but for one tick of the timer
        assert len(set(sorted(cycles[call::14])[:-1])) == 1, found[call]
