"""Whether an implementation fits a platform, as far as any result tells."""

from collections.abc import Sequence

from mupq.model.build_options import BuildOptions
from mupq.model.implementation import Implementation, Limit
from mupq.model.platforms import DEFAULT, Platform, platforms
from mupq.reporting.figures import shipped_cycles
from mupq.reporting.rows import Row

FITS = {
    Limit.NONE: "yes",
    Limit.KEY_IN_CCM: "yes, with the public key in CCM",
    Limit.NO_KEYPAIR: "signs and verifies, with keys from the host",
    Limit.VERIFY_ONLY: "only verifies",
}


def fit(each: Implementation, platform: Platform, rows: Sequence[Row]) -> str:
    """From the user's own results if they are current, else from the table that sigm4 ships."""
    if platform.is_host:
        return "yes" if each.family or each.is_portable else "no: it has assembly"
    usual = BuildOptions(platform)
    alike = [name for name, other in platforms().items() if other.board == platform.board]
    own = [
        row
        for row in rows
        if (row.scheme, row.implementation, row.stale) == (each.scheme, each.name, False)
        and row.kind != "failed"
        and row.setting.platform in alike
        and row.setting.placement == usual.placement(each)
    ]
    if skips := [row for row in own if row.kind == "skipped"]:
        return f"no: {skips[0].reason}"
    is_shipped = DEFAULT in alike and (each.base_scheme, each.name) in shipped_cycles()
    if not is_shipped and all(row.kind == "size" for row in own):
        return "not measured"
    return FITS[usual.limit(each)]
