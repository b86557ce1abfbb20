"""Where the cycles and the stack of a profiled round went, by function and by call path."""

from collections import Counter
from collections.abc import Mapping, Sequence

from tabulate import tabulate

from mupq.base.outputs import text_kind
from mupq.model.call_tree import Call, FunctionTotals, Line
from mupq.model.implementation import Implementation
from mupq.model.results import at_clock, milliseconds
from mupq.reporting.layout import as_csv

SUMMARY_COLUMNS = [
    *("scheme", "implementation", "operation", "modelled_cycles", "permutations", "keccak_cycles"),
    *("clock_mhz", "flash_cycles"),
]
SUMMARY = text_kind(
    "summary of profiles", ",".join(SUMMARY_COLUMNS) + r"\n(([\w.+-]+,){3}\d+(,\d+){4}\n)*"
)
LOST = "Lost to flash"
OWN_COLUMNS = ["Calls", "Own cycles", "Share", LOST]


def _route(path: tuple[Call, ...]) -> str:
    return " > ".join(call.name for call in path)


def describe_unaligned(root: Call, rows: int) -> str:
    found = [(path[-1].unaligned, _route(path[1:] or path)) for path in root.paths()]
    worst = [row for row in sorted(found, reverse=True)[:rows] if row[0]]
    table = tabulate(worst, ["Accesses", "Call path"], intfmt=",") + "\n" if worst else ""
    return f"Unaligned accesses: {sum(count for count, _ in found):,}\n{table}"


def _table(header: Sequence[str], body: Sequence[Sequence[object]], has_waits: bool) -> str:
    shown = [at for at, name in enumerate(header) if has_waits or name != LOST]
    lines = [[line[at] for at in shown] for line in body]
    return tabulate(lines, [header[at] for at in shown], intfmt=",")


def describe(title: str, root: Call, rows: int, fast_mhz: int) -> str:
    def share(cycles: int) -> str:
        return f"{cycles / root.cycles:.1%}"

    def own(call: Call | FunctionTotals) -> list[object]:
        return [call.calls, call.own_cycles, share(call.own_cycles), call.own_flash_cycles]

    keccak, deepest = root.permutations(), root.deepest_path()
    totals = [f"{title}: {root.cycles:,} modelled cycles"]
    if fast_mhz:
        totals[0] += at_clock(f", {milliseconds(root.cycles, fast_mhz, ',')} ms", fast_mhz)
    if has_waits := bool(fast_mhz or root.flash_cycles):
        totals.append(f"{LOST}: {root.flash_cycles:,} cycles, or {share(root.flash_cycles)}")
    totals += [
        f"Keccak permutations: {sum(call.calls for call in keccak):,}, "
        f"taking {share(sum(call.cycles for call in keccak))}",
        f"Deepest stack: {root.entry_sp - deepest[-1].lowest_sp:,} bytes, in {_route(deepest)}",
    ]
    functions = [[x.name, *own(x), x.cycles] for x in root.by_function()[:rows]]
    paths = [
        [*own(path[-1]), _route(path[1:] or path)]
        for path in sorted(root.paths(), key=lambda path: -path[-1].own_cycles)[:rows]
    ]
    return "\n\n".join(
        [
            "\n".join(totals),
            _table(["Function", *OWN_COLUMNS, "With callees"], functions, has_waits),
            _table([*OWN_COLUMNS, "Call path"], paths, has_waits) + "\n",
        ]
    )


def _rules(by_rule: Mapping[str, int]) -> str:
    return ", ".join(f"{cycles:+,} {name}" for name, cycles in by_rule.items() if cycles)


def describe_listing(function: str, lines: Sequence[Line]) -> str:
    if not lines:
        return f"{function} did not run\n"
    totals = Counter[str]()
    for line in lines:
        totals.update(line.by_rule)
    runs, cycles = sum(x.runs for x in lines), sum(x.cycles for x in lines)
    header = ["Address", "Source", "Instruction", "Runs", "Cycles", "Beyond one cycle a run"]
    body = [
        [f"{x.address:08X}", x.place, x.text, f"{x.runs:,}", f"{x.cycles:,}", _rules(x.by_rule)]
        for x in lines
    ]
    alignment = "left", "left", "left", "right", "right", "left"
    return (
        f"{function}: {runs:,} instructions in {cycles:,} modelled cycles, without its callees\n"
        f"By rule: {_rules(dict(totals.most_common())) or 'none applies'}\n\n"
        f"{tabulate(body, header, disable_numparse=True, colalign=alignment)}\n"
    )


def summary(profiles: Mapping[Implementation, Mapping[str, Call]], megahertz: int) -> bytes:
    lines: list[Sequence[object]] = [SUMMARY_COLUMNS]
    for each, found in profiles.items():
        for operation, root in found.items():
            keccak = root.permutations()
            totals = sum(call.calls for call in keccak), sum(call.cycles for call in keccak)
            figures = root.cycles, *totals, megahertz, root.flash_cycles
            lines.append([each.scheme, each.name, operation, *figures])
    return as_csv(lines).encode()
