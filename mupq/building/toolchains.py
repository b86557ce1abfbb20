"""The flags for a board and for the host, and what a folder's config.mk makes of them."""

import re
import shlex
from collections.abc import Iterator

from mupq.base import compilers, processes
from mupq.base.errors import UsageError
from mupq.base.files import read_at_most, text_of
from mupq.building import engine
from mupq.building.plan import Toolchain, Words
from mupq.model.build_options import BuildOptions, Optimisation
from mupq.model.implementation import SHARED_INCLUDES, Implementation

LEVELS = {Optimisation.SPEED: "-O3", Optimisation.SIZE: "-Os", Optimisation.DEBUG: "-O0"}
SMALL_CORES = ["cortex-m0", "cortex-m0plus", "cortex-m3", "cortex-m23"]  # with no FPU and no DSP
MEMORY_SYMBOLS = ["flash_origin", "flash_kib", "ram_origin", "ccm_origin", "ccm_kib"]
SHARED = "-DMUPQ", "-DSIGM4_FRAMEWORK", *(f"-I{folder}" for folder in SHARED_INCLUDES)
VARIABLES = ["cflags", "cppflags", "ldflags", "ldlibs"]
ONE_OF_A_KIND = re.compile(r"-O|-std=|-m(cpu|arch|fpu|float-abi)=|-f(?=freestanding|hosted)")
SAYS_NO_FLAGS = re.compile(r"(\s*(#.*|(FAMILY|ON_THE_BOARD)\s*:?=.*)?\n)*")


def _for_both(options: BuildOptions, is_plain: bool) -> Iterator[str]:
    """A plain folder is built as pqm4 would. Fat objects give an archive sizes to report."""
    yield "-std=gnu99" if is_plain else "-std=gnu11"
    yield LEVELS[options.optimisation]
    yield from ("-g3", "-Wall", "-Wextra")
    if options.lto:
        yield from ("-flto", "-ffat-lto-objects")
    if options.scratch:
        yield f"-DSIGM4_SCRATCH={options.scratch}"
    if options.hardened:
        yield "-DSIGM4_HARDENED"
    if is_plain and options.all_in_one:
        yield "-ffreestanding"


def host(options: BuildOptions, is_plain: bool = False) -> Toolchain:
    flags = list(_for_both(options, is_plain))
    if options.openmp:
        flags.append("-fopenmp")
    if options.valgrind:  # the signers as libsigm4 has them; old valgrinds cannot read DWARF 5
        flags += "-DSIGM4_VALGRIND", "-DSIGM4_NO_BORROWING", "-gdwarf-4"
    if options.sanitize:
        flags += "-fsanitize=address,undefined", "-fno-sanitize-recover=all"
    return Toolchain(
        compilers.host(), "ar", (*flags, *compilers.extra_flags()), SHARED, (), ("-lm",)
    )


def cpu_of(options: BuildOptions) -> str:
    named = (x.removeprefix("-mcpu=") for x in compilers.extra_flags() if x.startswith("-mcpu="))
    return [options.cpu or options.platform.cpu, *named][-1]


def board(options: BuildOptions, is_plain: bool = False) -> Toolchain:
    platform, cpu = options.platform, cpu_of(options)
    fpu = ["-mfloat-abi=soft"] if cpu in SMALL_CORES else ["-mfloat-abi=hard", "-mfpu=fpv4-sp-d16"]
    code = f"-mcpu={cpu}", "-mthumb", *fpu, "-ffunction-sections", "-fdata-sections"
    symbols = {name: getattr(platform, name) for name in MEMORY_SYMBOLS}
    symbols |= {"ram_kib": options.ram_kib, "sram_kib": platform.sram_kib or options.ram_kib}
    linking = ["-nostartfiles", "--specs=nosys.specs", "-Wl,--gc-sections"]
    linking += (f"-Wl,--defsym={name}={value}" for name, value in symbols.items())
    headers = [*(f"-D{name}" for name in platform.defines.split()), "-DPQM4", *SHARED]
    libraries = ["-lc", "-lm"]
    if options.opencm3 and platform.opencm3_family:
        headers += "-isystem", f"{options.opencm3}/include"
        libraries.append(f"{options.opencm3}/lib/libopencm3_{platform.opencm3_family}.a")
    return Toolchain(
        compilers.cross(),
        compilers.cross_tool("ar"),
        cflags=(*_for_both(options, is_plain), *code, *compilers.extra_flags()),
        cppflags=tuple(headers),
        ldflags=(*linking, f"-T{platform.linker_script}"),
        ldlibs=tuple(libraries),
    )


def configured(
    tools: Toolchain, options: BuildOptions, each: Implementation, target: str
) -> tuple[Toolchain, str]:
    """As the folder's makefiles have them for that target of pqm4's, with the prefix of its names.
    Those files are in make's language, so make is asked."""
    names = f"{each.folder}/config.mk", f"mk/{each.folder.replace('/', '_')}.mk"
    files = [name for name in names if (each.tree.path / name).is_file()]
    texts = (text_of(read_at_most(each.tree.path / x, 1 << 20), "replace") for x in files)
    if all(SAYS_NO_FLAGS.fullmatch(f"{text}\n") for text in texts):
        return tools, options.namespace or each.namespace
    prefix = "HOST_" if target.startswith("bin-host/") else ""
    asked = {prefix + name.upper(): shlex.join(getattr(tools, name)) for name in VARIABLES}
    asked["MUPQ_NAMESPACE"] = each.namespace
    recipe = "".join(f"$(info {name}: $({name}))" for name in asked)
    command = ["make", "-rs", f"--eval=.PHONY: {target}\n{target}: ; {recipe}", target]
    command += (f"--file={name}" for name in files)
    variables = engine.environment() | options.make_variables
    variables |= {name: value.replace("$", "$$") for name, value in asked.items()}
    unreadable = UsageError(f"{' or '.join(files)} cannot be read")
    output = processes.output_of(command, unreadable, folder=each.tree.path, environment=variables)
    answers = dict(re.findall(r"(?m)^(\w+): (.*)", output))
    try:
        *flags, namespace = (tuple(shlex.split(answers[name])) for name in asked)
    except ValueError as cause:
        raise UsageError(f"{unreadable}: {cause}") from None
    changed = Toolchain(tools.compiler, tools.ar, *flags)
    return changed, options.namespace or "".join(namespace)


def deciding_flags(tools: Toolchain, usual: Toolchain) -> Words:
    """Those that can change the code, without the macros and folders that every build has, and
    without any that a later one overrides."""
    added = (flag for flag in tools.cppflags if flag not in usual.cppflags)
    by_kind: dict[str, str] = {}
    for flag in (*tools.cflags, *added):
        if not re.match(r"-g|-I|-W(?![alp],)", flag):
            by_kind[kind[0] if (kind := ONE_OF_A_KIND.match(flag)) else flag] = flag
    return tuple(by_kind.values())
