"""The virtual board's folders include only what lies below them."""

import graphlib
import re

import pytest

from mupq.virtual.emulators import SOURCES

# From the bottom up. The folders of one layer do not know each other.
LAYERS = [
    ["base"],
    ["decoder"],
    ["timing"],
    ["machine"],
    ["cortex_m4", "parts"],
    ["stm32"],
    ["stm32/f4", "stm32/l4"],
    ["gdb", "glitch", "probe", "profiler", "routine", "tracer"],
    ["."],
]
HEIGHTS = {folder: height for height, layer in enumerate(LAYERS) for folder in layer}


def includes_in(root):
    """The files that each one includes, found as the compiler finds them."""
    graph = {}
    for path in root.rglob("*.[ch]"):
        names = re.findall(r'^\s*#\s*include\s*["<](.*?)[">]', path.read_text(), re.MULTILINE)
        found = (next((x for x in (path.parent / n, root / n) if x.exists()), None) for n in names)
        graph[path.relative_to(root)] = {x.resolve().relative_to(root) for x in found if x}
    return graph


def check_layers(root):
    graph = includes_in(root.resolve())
    assert {str(path.parent) for path in graph} <= set(HEIGHTS), "a folder has no layer"
    for path, headers in graph.items():
        for header in headers:
            is_below = HEIGHTS[str(header.parent)] < HEIGHTS[str(path.parent)]
            assert is_below or header.parent == path.parent, f"{path} includes {header}"
    graphlib.TopologicalSorter(graph).prepare()
    return graph


def test_no_include_goes_upwards_or_in_a_ring():
    assert {str(path.parent) for path in check_layers(SOURCES)} == set(HEIGHTS)


@pytest.mark.parametrize(
    ("files", "complaint"),
    [
        ({"machine/a.c": "cortex_m4/b.h", "cortex_m4/b.h": "stdio.h"}, "machine/a.c includes"),
        ({"gdb/a.c": "../tracer/b.h", "tracer/b.h": "stdio.h"}, "gdb/a.c includes"),
        ({"machine/a.h": "b.h", "machine/b.h": "a.h"}, "cycle"),
        ({"radio/a.c": "stdio.h"}, "no layer"),
    ],
)
def test_each_offence_is_noticed(tmp_path, files, complaint):
    for name, header in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(f'#include "{header}"\n')
    with pytest.raises((AssertionError, graphlib.CycleError), match=complaint):
        check_layers(tmp_path)
