"""The most stack that a call can take, from gcc's call graph and the assembly's declared frames."""

import re
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

from elftools.dwarf.callframe import FDE
from elftools.elf.enums import ENUM_RELOC_TYPE_ARM
from elftools.elf.relocation import RelocationSection

from mupq.base import processes
from mupq.base.compilers import cross_tool
from mupq.base.elf import Program
from mupq.base.errors import Failure

USUAL_FLAGS = "-O3 -mcpu=cortex-m4 -mthumb -mfloat-abi=hard -mfpu=fpv4-sp-d16"
LIBRARY_BYTES = 32  # allowed to a leaf of <string.h> or of the compiler's run time
LIBRARY = re.compile(r"mem(cpy|move|set|cmp)|__aeabi_\w+|__(popcount|clz|ctz)[sd]i2")
CALLS = {ENUM_RELOC_TYPE_ARM[f"R_ARM_THM_{kind}"] for kind in ("CALL", "JUMP24", "JUMP19")}
NODE = re.compile(r'node: \{ title: "(.*?)" label: ".*?\\n(\d+) bytes \((.*?)\)')
EDGE = re.compile(r'edge: \{ sourcename: "(.*?)" targetname: "(.*?)"')
# The functions that call the caller's reader, and gcc's specialised copies of them.
READS = re.compile(r"(pieces|image)_read(\.\w+)*$")
RANDOMBYTES_H = "#include <stddef.h>\n#include <stdint.h>\nint randombytes(uint8_t *, size_t);\n"


def _gcc(folder: Path, *arguments: str) -> None:
    failure = Failure("the stack bound needs a build, which failed")
    processes.output_of([cross_tool("gcc"), *arguments], failure, folder=folder)


def _declared_frames(program: Program) -> Iterator[tuple[str, int]]:
    for section in program.elf.iter_sections():
        if isinstance(section, RelocationSection) and CALLS.intersection(
            each["r_info_type"] for each in section.iter_relocations()
        ):
            raise Failure("the stack has no bound: an assembly routine calls another")
    names = program.functions()
    for entry in program.elf.get_dwarf_info(relocate_dwarf_sections=False).CFI_entries():
        if isinstance(entry, FDE):
            rows = entry.get_decoded().table
            yield names[entry["initial_location"]], max(row["cfa"].offset for row in rows)


def deepest(frames: Mapping[str, int], callees: Mapping[str, set[str]]) -> dict[str, int]:
    """For each function, without what randombytes or a reader takes."""
    try:
        order = list(TopologicalSorter({x: callees.get(x, ()) for x in frames}).static_order())
    except CycleError as cycle:
        raise Failure(f"the stack has no bound: {cycle.args[1][0]} is recursive") from None
    depths = {"randombytes": 0, "__stack_chk_fail": 0}  # which does not return
    for name in order:
        if name in frames:
            depths[name] = frames[name] + max((depths[x] for x in callees.get(name, ())), default=0)
        elif LIBRARY.fullmatch(name):
            depths[name] = LIBRARY_BYTES
        elif name not in depths:
            raise Failure(f"the stack has no bound: the frame of {name} is unknown")
    return depths


def call_graph(
    files: Mapping[str, bytes], flags: Sequence[str]
) -> tuple[dict[str, int], dict[str, set[str]]]:
    """The frame and the callees of each function of a flat folder."""
    with tempfile.TemporaryDirectory(prefix="sigm4-") as workspace:
        folder = Path(workspace)
        for name, data in {"randombytes.h": RANDOMBYTES_H.encode(), **files}.items():
            (folder / name).write_bytes(data)
        sources, assembly = ([x for x in files if x.endswith(end)] for end in (".c", ".S"))
        _gcc(folder, *flags, "-fcallgraph-info=su", "-c", *sources)
        graph = "".join(path.read_text() for path in folder.glob("*.ci"))
        frames: dict[str, int] = {}
        if assembly:
            linking = "-Wl,--emit-relocs,--entry=0,--unresolved-symbols=ignore-all"
            _gcc(folder, *flags, "-g", "-nostdlib", linking, *assembly, "-o", "assembly.elf")
            frames.update(_declared_frames(Program(folder / "assembly.elf")))
    for name, size, kind in NODE.findall(graph):
        if kind == "dynamic":
            raise Failure(f"the stack has no bound: the frame of {name} varies")
        frames[name] = int(size)
    callees = defaultdict(set)
    for caller, callee in EDGE.findall(graph):
        if not (callee == "__indirect_call" and READS.search(caller)):
            callees[caller].add(callee)
    return frames, callees
