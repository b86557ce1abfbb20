"""The hooks of conftest.py, on a small suite of their own."""

import conftest
import pytest

pytest_plugins = ["pytester"]


@pytest.fixture
def outcomes(pytester):
    def of(source, *options):
        pytester.makepyfile(f"import pytest\n{source}")
        recorded = pytester.inline_run("--noconftest", *options, plugins=[conftest])
        passed, skipped, failed = recorded.listoutcomes()
        return recorded.ret, [x.nodeid for x in passed], len(skipped), len(failed)

    return of


@pytest.mark.parametrize(
    "source",
    [
        "def test(): pytest.skip(REASON)",
        "@pytest.mark.skipif(True, reason=REASON)\ndef test(): pass",
        "pytest.skip(REASON, allow_module_level=True)",
    ],
)
def test_under_ci_only_the_machine_excuses_a_skip(outcomes, monkeypatch, source):
    for ci, reason, skipped_and_failed in [
        ("", "openssl is not installed", (1, 0)),
        ("true", "openssl is not installed", (0, 1)),
        ("true", "this processor has no AVX2", (1, 0)),
    ]:
        monkeypatch.setenv("CI", ci)
        status, _, *counts = outcomes(f"REASON = {reason!r}\n{source}")
        assert tuple(counts) == skipped_and_failed
        assert status or not counts[1]


def test_the_parts_have_each_chosen_test_once(outcomes, pytester):
    source = "@pytest.mark.parametrize('number', range(20))\ndef test(number): pass"
    whole = outcomes(source, "-k", "not 0")[1]
    parts = [outcomes(source, "-k", "not 0", "--part", f"{x}/4")[1] for x in (1, 2, 3, 4)]
    assert sorted(name for part in parts for name in part) == sorted(whole)
    assert list(map(len, parts)) == [5, 5, 4, 4]
    for wrong in "0/4", "5/4", "4":
        refused = pytester.inline_run("--part", wrong, plugins=[conftest])
        assert refused.ret == pytest.ExitCode.USAGE_ERROR
