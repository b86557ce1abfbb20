"""The tables for a paper. They need the package booktabs."""

import re
from collections.abc import Iterator, Sequence

from mupq.model.platforms import is_modelled, platforms
from mupq.model.results import TIMED_KINDS, TROUBLE_KINDS, UNRECORDED
from mupq.reporting import report
from mupq.reporting.layout import Table, grouped
from mupq.reporting.rows import KEY, Row, blocks

ROWS_A_PAGE, FIGURES_A_LINE = 40, 4
SYMBOLS = {
    **{"\\": "textbackslash", "~": "textasciitilde", "^": "textasciicircum"},
    **{"<": "textless", ">": "textgreater", "|": "textbar"},
    **{"\u00b5": "textmu", "\u03bc": "textmu", "°": "textdegree", "±": "textpm"},
}
TITLES = {
    "speed": "Mean cycles",
    "stack": "Stack in bytes",
    "hashing": "Share of hashing in percent",
    "size": "Size in bytes",
}


def escaped(text: str) -> str:
    """Braces keep hyphens from joining, and a row's first character from being an option of the
    line break before it. What LaTeX may have no glyph for is given by its code point."""

    def spelt(found: re.Match[str]) -> str:
        mark = found[0]
        if mark in SYMBOLS:
            return rf"\{SYMBOLS[mark]}{{}}"
        if mark in "&%$#_{}":
            return rf"\{mark}"
        return f"{{{mark}}}" if " " < mark < "\x7f" else f"(U+{ord(mark):04X})"

    return re.sub(r"[\\~^<>|&%$#_{}\[*`]|(?<=-)-|[^ -~À-ÏÑ-Ýà-ïñ-ý]", spelt, " ".join(text.split()))


def _line(row: Row) -> list[str]:
    rounds = [f"{len(row.results):,}"] if row.kind == "speed" else []
    return [row.scheme, row.label, *rounds, *row.cells(",")]


def _main_tables(block: Sequence[Row]) -> Iterator[Table]:
    for kind, title in TITLES.items():
        alike = [row for row in block if row.kind == kind]
        for rows in grouped(alike, lambda row: (row.primitive.folder, row.provenance.clock)):
            primitive, clock = rows[0].primitive, rows[0].provenance.clock
            names = report.SIZE_COLUMNS if kind == "size" else primitive.headings
            header = [*KEY, "Rounds", *names] if kind == "speed" else [*KEY, *names]
            has_a_clock = kind in TIMED_KINDS and clock != UNRECORDED
            yield Table(
                f"{title} at {clock}" if has_a_clock else title, header, [*map(_line, rows)]
            )


def _float(caption: str, header: list[str], body: list[list[str]]) -> str:
    names = report.name_columns(header)
    first, *rest = (" & ".join(map(escaped, line)) + r" \\" for line in (header, *body))
    return "\n".join(
        [
            *(r"\begin{table}", r"\centering\small", rf"\caption{{{escaped(caption)}}}"),
            r"\smallskip\makebox[\linewidth]{%",  # one that is too wide takes from both margins
            rf"\begin{{tabular}}{{{'l' * names}{'r' * (len(header) - names)}}}",
            *(r"\toprule", first, r"\midrule", *rest, r"\bottomrule"),
            *(r"\end{tabular}}", r"\end{table}", ""),
        ]
    )


def _pages(header: list[str], body: list[list[str]]) -> Iterator[list[list[str]]]:
    """Each with its header, and with the names."""
    names = report.name_columns(header)
    for left in range(names, len(header), FIGURES_A_LINE):
        first, *rest = (x[:names] + x[left : left + FIGURES_A_LINE] for x in (header, *body))
        yield from (
            [first, *rest[at : at + ROWS_A_PAGE]] for at in range(0, len(rest), ROWS_A_PAGE)
        )


def _where(platform: str) -> str:
    if is_modelled(platform):
        return f"on a virtual {platforms()[platform].chip}; modelled, not measured on hardware"
    return f"on the platform {platform}"


def tables(rows: Sequence[Row], with_statistics: bool = False) -> str:
    """A long or wide table comes in parts, since a float cannot break across pages."""
    parts = []
    for block in blocks(rows):
        facts = report.facts(block)
        for scheme, name, kinds, flags in report.own_flags(block).body:
            facts.append([f"Flags of {scheme} {name} ({kinds})", flags])
        parts.append("".join(f"% {escaped(name)}: {escaped(value)}\n" for name, value in facts))
        found = (
            *_main_tables(block),
            report.verifiers(block),
            *report.details(block, with_statistics),
            *report.host_tables(block),
        )
        for title, header, body in found:
            caption = f"{title}, {_where(block[0].setting.platform)}."
            parts += [_float(caption, page[0], page[1:]) for page in _pages(header, body)]
        absent = [row for row in block if row.kind in TROUBLE_KINDS]
        parts += [f"% {x.kind}: {escaped(f'{x.scheme} {x.label}: {x.reason}')}\n" for x in absent]
    return "\n".join(parts)
