"""What all tables share: grouping their lines, aligning their columns and writing CSV."""

import csv
import io
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple, TypeVar

from tabulate import tabulate

T = TypeVar("T")
K = TypeVar("K")


class Table(NamedTuple):
    title: str
    header: list[str]
    body: list[list[str]]


def by_key(items: Iterable[T], key: Callable[[T], K]) -> dict[K, list[T]]:
    """In the order in which they come."""
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return dict(groups)


def grouped(items: Iterable[T], key: Callable[[T], Any]) -> list[list[T]]:
    """In the order of their keys."""
    return [group for _, group in sorted(by_key(items, key).items())]


def aligned(
    header: Sequence[str], body: Sequence[Sequence[str]], names: int, style: str = "simple"
) -> str:
    """That many columns of names come first, and the figures after them are flush right."""
    alignment = ["left"] * names + ["right"] * (len(header) - names)
    return tabulate(body, header, style, disable_numparse=True, colalign=alignment)


def as_csv(lines: Iterable[Iterable[object]]) -> str:
    output = io.StringIO()
    csv.writer(output, lineterminator="\n").writerows(lines)
    return output.getvalue()
