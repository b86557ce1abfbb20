"""The host's processor."""

from functools import cache
from typing import Any


@cache
def _facts() -> dict[str, Any]:
    from cpuinfo import get_cpu_info  # only now, since the import starts two programs

    return dict(get_cpu_info())


def name() -> str:
    return str(_facts().get("brand_raw", "an unnamed processor"))


def has_avx2() -> bool:
    return {"avx2", "bmi1", "bmi2"} <= set(_facts().get("flags", []))
