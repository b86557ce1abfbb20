"""Rewrites the manual's derived tables from the committed measurements. `make charts` runs it.

A page asks for a table with a line `<!-- figures: NAME -->` and a later line `<!-- end -->`.
A figure that is stated as a bound is rounded towards the side on which it stays true.
"""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from pathlib import Path
from statistics import geometric_mean
from typing import NamedTuple

from mupq.building import catalog
from mupq.building.sizes import api_sizes
from mupq.model.figure import Measure, Quantity
from mupq.reporting import peers
from mupq.reporting.figures import read_figures
from mupq.reporting.peers import FAST_MHZ

ROOT = Path(__file__).resolve().parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
REGION = re.compile(r"^(<!-- figures: (\S+) -->\n).*?^(<!-- end -->)$", re.MULTILINE | re.DOTALL)

FAMILIES = {"ml": "ML-DSA", "perk": "PERK", "cross": "CROSS", "qruov": "QR-UOV"}
OPERATIONS = {"keypair": "key generation", "sign": "signing", "verify": "verification"}
LEVELS = {"1": 1, "3": 3, "5": 5, "128": 1, "192": 3, "256": 5}  # as a set's name has them
LEVELS |= {"44": 1, "65": 3, "87": 5}  # the first has level 2, and is listed with level 1
VARIANTS = ["-fy", "-qo"]
HEADLINE_SETS = ["ml-dsa-44", "perk-128-fast-3", "cross-rsdp-1-fast", "qruov-1-q127-l3"]
DEFAULT = "m4"

Pairs = Sequence[tuple[peers.Point, peers.Point]]  # ours, and what it is set against


class Sizes(NamedTuple):
    public_key: int
    secret_key: int
    signature: int


def listed_sizes() -> dict[str, Sizes]:
    with catalog.opened() as everything:
        return {x.scheme: Sizes(*api_sizes(x)) for x in catalog.select(everything, [], [DEFAULT])}


def family_of(scheme: str) -> str:
    return FAMILIES[scheme.partition("-")[0]]


def variant_of(scheme: str) -> str:
    return next(filter(scheme.endswith, VARIANTS), "")


def level_of(scheme: str) -> int:
    return LEVELS[next(filter(str.isdigit, scheme.split("-")))]


def label_of(point: peers.Point) -> str:
    variant = variant_of(point.scheme)
    return f"{family_of(point.scheme)} `{point.name}`" + (f", `{variant}` sets" if variant else "")


def least(ratios: Iterable[Fraction]) -> str:
    return f"{math.floor(min(ratios) * 100) / 100:.2f}"


def most(ratios: Iterable[Fraction]) -> str:
    return f"{math.ceil(max(ratios) * 100) / 100:.2f}"


def mean(ratios: Iterable[Fraction]) -> str:
    return f"{geometric_mean(map(float, ratios)):.2f}"


def millions(cycles: int | None) -> str:
    return "n/a" if cycles is None else f"{cycles / 1e6:,.{2 if cycles < 10e6 else 1}f}"


def whole(count: int | None) -> str:
    return "n/a" if count is None else f"{count:,}"


def speedups(pairs: Pairs, operation: str) -> list[Fraction]:
    return [Fraction(b.cycles, a.cycles) for a, b in pairs if a.operation == operation]


def savings(pairs: Pairs, operation: str) -> list[Fraction]:
    return [Fraction(b.stack, a.stack) for a, b in pairs if a.operation == operation]


def table(header: Sequence[str], rows: Iterable[Sequence[str]], text_columns: int = 1) -> str:
    rules = ["---"] * text_columns + ["--:"] * (len(header) - text_columns)
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, rules, *rows])


class Tables:
    def __init__(self, benchmarks: Path, scratch: Path, sizes: Mapping[str, Sizes]) -> None:
        figures = read_figures(benchmarks)
        order = list(FAMILIES.values()).index
        points = sorted(
            peers.points(figures),
            key=lambda x: (order(family_of(x.scheme)), variant_of(x.scheme), x.name, x.scheme),
        )
        self.ours = {(x.scheme, x.name, x.operation): x for x in points if not x.is_peer}
        self.peers = [x for x in points if x.is_peer]
        self.values = {x.subject: x.value for x in figures if not x.setting.is_prepared}
        self.prepared = {x.subject: x.value for x in figures if x.setting.is_prepared}
        self.scratch_figures = read_figures(scratch)
        self.sizes = sizes
        self.base_sets = sorted(
            (x for x in sizes if not variant_of(x)),
            key=lambda x: (level_of(x), order(family_of(x)), x),
        )

    def cycles(self, scheme: str, operation: str) -> int | None:
        return self.values.get((scheme, DEFAULT, Measure(Quantity.CYCLES, operation)))

    def stack(self, scheme: str, operation: str) -> int | None:
        return self.values.get((scheme, DEFAULT, Measure(Quantity.STACK, operation)))

    def ram(self, scheme: str, operation: str) -> int | None:
        """The stack, and the buffers that the call writes."""
        public_key, secret_key, signature = self.sizes[scheme]
        written = {"keypair": public_key + secret_key, "sign": signature, "verify": 0}
        stack = self.stack(scheme, operation)
        return None if stack is None else stack + written[operation]

    def rivals(self) -> list[Pairs]:
        groups = defaultdict(list)
        for peer in self.peers:
            if peer.rival_of:
                ours = self.ours[peer.scheme, peer.rival_of, peer.operation]
                groups[peer.name].append((ours, peer))
        return list(groups.values())

    def headline_sets(self) -> str:
        header = ["parameter set", "public key", "signature", "cycles to sign", "cycles to verify"]
        rows = [
            [f"`{x}`", whole(self.sizes[x].public_key), whole(self.sizes[x].signature)]
            + [f"{millions(self.cycles(x, operation))} M" for operation in ("sign", "verify")]
            + [whole(self.stack(x, operation)) for operation in ("sign", "verify")]
            for x in HEADLINE_SETS
        ]
        return table([*header, "stack to sign", "stack to verify"], rows)

    def at_the_fast_clock(self) -> str:
        rows = []
        for scheme in (x for x in self.base_sets if level_of(x) == 1):
            rows.append([f"`{scheme}`"])
            for operation in OPERATIONS:
                cycles = self.values[scheme, DEFAULT, Measure(Quantity.CYCLES, operation, FAST_MHZ)]
                rows[-1] += [millions(cycles), f"{cycles / (1000 * FAST_MHZ):,.1f}"]
        columns = [y for x in OPERATIONS.values() for y in (f"{x}: M cycles", "ms")]
        return table(["parameter set", *columns], rows)

    def headline_ratios(self) -> str:
        rows = [
            [f"{family_of(ours.scheme)}, all {len({x.scheme for x, _ in pairs})} sets"]
            + [f"{mean(speedups(pairs, x))} times as fast" for x in ("sign", "verify")]
            + [f"at least {least(savings(pairs, x))} times less" for x in ("sign", "verify")]
            for pairs in self.rivals()
            if (ours := pairs[0][0]).name == DEFAULT and not variant_of(ours.scheme)
        ]
        header = ["scheme", "signing", "verification", "stack to sign", "stack to verify"]
        return table(header, rows)

    def peer_ratios(self) -> str:
        rows = [
            [label_of(pairs[0][0]), f"`{pairs[0][1].name}`"]
            + [f"{mean(speedups(pairs, x))} ({least(speedups(pairs, x))})" for x in OPERATIONS]
            + [least(savings(pairs, x)) for x in ("sign", "verify")]
            for pairs in self.rivals()
        ]
        header = ["ours", "peer", *OPERATIONS.values(), "stack to sign", "stack to verify"]
        return table(header, rows, text_columns=2)

    def cycles_at_both_clocks(self) -> str:
        rows = [
            [f"`{ours.scheme}`", OPERATIONS[ours.operation]]
            + [millions(x) for x in (ours.cycles, peer.cycles, ours.fast_cycles, peer.fast_cycles)]
            for pairs in self.rivals()
            for ours, peer in pairs
            if ours.scheme in HEADLINE_SETS and ours.name == DEFAULT
        ]
        clocks = [y for x in (24, FAST_MHZ) for y in (f"at {x} MHz: ours", "theirs")]
        return table(["set", "operation", *clocks], rows, text_columns=2)

    def ratios_at_both_clocks(self) -> str:
        rows = []
        for everywhere in self.rivals():
            if pairs := [(ours, peer) for ours, peer in everywhere if peer.fast_cycles]:
                rows.append([label_of(pairs[0][0]), f"`{pairs[0][1].name}`"])
                for x in OPERATIONS:
                    fast = (
                        Fraction(b.fast_cycles or 0, a.fast_cycles or 0)
                        for a, b in pairs
                        if a.operation == x
                    )
                    rows[-1] += [mean(speedups(pairs, x)), mean(fast)]
        clocks = [y for x in OPERATIONS.values() for y in (f"{x}: 24 MHz", f"{FAST_MHZ} MHz")]
        return table(["ours", "peer", *clocks], rows, text_columns=2)

    def implementation_ratios(self) -> str:
        groups = defaultdict(list)
        for x in self.ours.values():
            base = self.ours[x.scheme.removesuffix(variant_of(x.scheme)), DEFAULT, x.operation]
            groups[label_of(x)].append((x, base))
        rows = []
        for label, pairs in groups.items():
            costs = [[1 / ratio for ratio in speedups(pairs, x)] for x in OPERATIONS]
            stacks = [max(a.stack for a, _ in pairs if a.operation == x) for x in OPERATIONS]
            rows.append([label, *(f"{mean(x)} ({most(x)})" for x in costs), *map(whole, stacks)])
        stack_columns = ["stack to make keys", "stack to sign", "stack to verify"]
        return table(["implementation", *OPERATIONS.values(), *stack_columns], rows)

    def keccak_ratios(self) -> str:
        ratios = defaultdict(list)
        for x in self.ours.values():
            if x.name == DEFAULT and not variant_of(x.scheme) and x.keccak_cycles:
                ratios[family_of(x.scheme), x.operation].append(Fraction(x.cycles, x.keccak_cycles))
        rows = [[name, *(mean(ratios[name, x]) for x in OPERATIONS)] for name in FAMILIES.values()]
        return table(["scheme", *OPERATIONS.values()], rows)

    def scratch(self) -> str:
        values = {(x.setting.scratch, x.scheme, x.measure): x.value for x in self.scratch_figures}
        schemes = sorted({scheme for _, scheme, _ in values})
        header, rows = ["scratch"], []
        for scheme in schemes:
            header += [f"`{scheme}`: million cycles", "bytes of stack"]
        for amount in sorted({amount for amount, _, _ in values}):
            rows.append([f"{amount // 1024} KiB"])
            for scheme in schemes:
                cycles, stack = (values[amount, scheme, Measure(x, "sign")] for x in peers.AXES)
                rows[-1] += [millions(cycles), whole(stack)]
        notes = [
            f"For comparison, the peer `{x.name}` signs with `{x.scheme}` in "
            f"{millions(x.cycles)} million\nmodelled cycles and {whole(x.stack)} bytes of stack."
            for x in self.peers
            if x.scheme in schemes and x.operation == "sign" and not x.rival_of
        ]
        return "\n\n".join([table(header, rows), *notes])

    def prepared_keys(self) -> str:
        rows = []
        for whose in sorted({subject[:2] for subject in self.prepared}):
            for operation in "sign", "verify":
                measures = [Measure(Quantity.CYCLES, operation, x) for x in (0, FAST_MHZ)]
                subjects = [(*whose, x) for x in (*measures, Measure(Quantity.STACK, operation))]
                cycles, fast, stack = (self.prepared[x] for x in subjects)
                share = f"{cycles / self.values[subjects[0]]:.2f}"
                figures = whole(cycles), share, whole(fast), whole(stack)
                rows.append([*(f"`{x}`" for x in whose), OPERATIONS[operation], *figures])
        costs = "cycles", "share of the plain ones", f"cycles at {FAST_MHZ} MHz", "stack"
        return table(["set", "implementation", "operation", *costs], rows, text_columns=3)

    def best_sets(self) -> str:
        sizes = self.sizes
        aims: dict[str, Callable[[str], int | None]] = {
            "fastest verification": lambda x: self.cycles(x, "verify"),
            "fastest signing": lambda x: self.cycles(x, "sign"),
            "least RAM to verify": lambda x: self.ram(x, "verify"),
            "least RAM to sign": lambda x: self.ram(x, "sign"),
            "smallest signature": lambda x: sizes[x].signature,
            "smallest public key": lambda x: sizes[x].public_key,
            "smallest key plus signature": lambda x: sizes[x].public_key + sizes[x].signature,
        }
        levels, rows = sorted(set(LEVELS.values())), []
        for aim, cost in aims.items():
            ranking = sorted(
                (cost(x), sizes[x].signature, x) for x in self.base_sets if cost(x) is not None
            )
            best = [next(x for *_, x in ranking if level_of(x) == level) for level in levels]
            rows.append([aim, *(f"`{x}`" for x in best)])
        return table(["aim", *(f"level {x}" for x in levels)], rows, text_columns=1 + len(levels))

    def sets_of_level(self, level: int) -> str:
        rows = [
            [f"`{x}`", *map(whole, self.sizes[x])]
            + [millions(self.cycles(x, operation)) for operation in OPERATIONS]
            + [whole(self.ram(x, operation)) for operation in OPERATIONS]
            + [whole(self.values[x, DEFAULT, Measure(Quantity.SIZE)])]
            for x in self.base_sets
            if level_of(x) == level
        ]
        costs = [f"{x}: {y}" for x in ("M cycles", "RAM") for y in ("make keys", "sign", "verify")]
        return table(["set", "public key", "secret key", "signature", *costs, "flash"], rows)

    def by_name(self) -> dict[str, str]:
        return {
            "headline-sets": self.headline_sets(),
            "fast-clock": self.at_the_fast_clock(),
            "headline-ratios": self.headline_ratios(),
            "peer-ratios": self.peer_ratios(),
            "both-clocks": self.cycles_at_both_clocks(),
            "both-clocks-ratios": self.ratios_at_both_clocks(),
            "implementation-ratios": self.implementation_ratios(),
            "keccak-ratios": self.keccak_ratios(),
            "scratch": self.scratch(),
            "prepared-keys": self.prepared_keys(),
            "best-sets": self.best_sets(),
        } | {f"level-{x}": self.sets_of_level(x) for x in sorted(set(LEVELS.values()))}


def updated(text: str, tables: Mapping[str, str]) -> str:
    return REGION.sub(lambda found: f"{found[1]}\n{tables[found[2]]}\n\n{found[3]}", text)


def main() -> None:
    tables = Tables(ROOT / "benchmarks.csv", ROOT / "docs/scratch.csv", listed_sizes()).by_name()
    for page in PAGES:
        old = page.read_text(encoding="utf-8")
        if (new := updated(old, tables)) != old:
            page.write_text(new, encoding="utf-8")
            print(page.relative_to(ROOT))


if __name__ == "__main__":
    main()
