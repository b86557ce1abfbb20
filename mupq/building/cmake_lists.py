"""The CMakeLists.txt of an export."""

from collections.abc import Collection, Iterable, Sequence
from string import Template

from mupq.building.stack_bound import RANDOMBYTES_H

LIBRARY = Template("""\
# For add_subdirectory. Link your target with $target, and include "api.h".
cmake_minimum_required(VERSION 3.15)
project($target C)
$assembly
add_library($target STATIC
    $sources)
target_include_directories($target PUBLIC "$${CMAKE_CURRENT_SOURCE_DIR}")
target_compile_features($target PRIVATE c_std_11)
target_compile_options($target PRIVATE
    "$$<$$<COMPILE_LANG_AND_ID:C,GNU,Clang,ARMClang>:$flags>")

# You supply randombytes, if you sign or make keys. A header of yours is found before this one.
set(declared "$${CMAKE_CURRENT_BINARY_DIR}/declared")
file(GENERATE OUTPUT "$${declared}/randombytes.h" CONTENT
    "$randombytes_h")
target_include_directories($target SYSTEM PRIVATE "$${declared}")
$hooks""")
HOOK = Template('\ntarget_sources($target INTERFACE "$${CMAKE_CURRENT_SOURCE_DIR}/$name")\n')
ASSEMBLY = """
# Many toolchain files name the processor only to the C compiler.
enable_language(ASM)
if(NOT CMAKE_ASM_FLAGS)
    set(CMAKE_ASM_FLAGS "${CMAKE_C_FLAGS}")
endif()
"""


def text(target: str, files: Collection[str], flags: Sequence[str], hooks: Iterable[str]) -> bytes:
    """Hooks are compiled with the target that links the library, since they need its headers."""
    sources = sorted(name for name in files if name.endswith((".c", ".S")))
    return LIBRARY.substitute(
        target=target,
        assembly=ASSEMBLY if any(name.endswith(".S") for name in sources) else "",
        sources="\n    ".join(sources),
        randombytes_h=RANDOMBYTES_H.replace("\n", "\\n"),
        hooks="".join(HOOK.substitute(target=target, name=name) for name in hooks),
        flags=";".join(["-ffunction-sections", "-fdata-sections", *flags]),
    ).encode()
