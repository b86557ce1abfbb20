"""NIST's security level of each set, and the digests that keep an image at that level."""

import re
from functools import cache

from mupq.base.installation import ROOT

OF_FIPS_204 = {"ml-dsa-44": 2, "ml-dsa-65": 3, "ml-dsa-87": 5}  # which the provider does not list
BY_BITS = {"128": 1, "192": 3, "256": 5}
OF_SHA256 = 2


@cache
def known() -> dict[str, int]:
    listed = (ROOT / "host/provider/sets.def").read_text()
    rows = re.findall(r'^SET\(\w+, "(.*?)",.* (\d+), \d+\)', listed, re.MULTILINE)
    return {scheme: BY_BITS[bits] for scheme, bits in rows if bits in BY_BITS} | OF_FIPS_204


def shas_for(scheme: str) -> list[int]:
    """The bits of those that its images may have, the usual one first. A set whose level is unknown
    may have any level."""
    return [256] if known().get(scheme, 5) <= OF_SHA256 else [512, 384, 256]
