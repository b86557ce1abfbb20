"""The plans of the programs that test and measure a scheme, and of the archives that they link."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import PurePath

from mupq.base.compilers import cross_tool
from mupq.building import toolchains
from mupq.building.plan import OUTPUT, Step, Toolchain, Words, step
from mupq.model import implementation as shared
from mupq.model.build_options import BuildOptions
from mupq.model.implementation import Implementation, Limit, Tree
from mupq.model.platforms import HOST

FIRMWARE = "mupq/firmware"
HAL = "common/hal/sendfn.c"
# What pqm4-style folders may call, and the kernels behind that.
PQM4_HASHING = "common/keccak/fips202.c", "common/keccak/keccakf1600.c", "common/pqm4/*.c"
PQM4_TABLES = "common/sha2/*_constants.c", "common/aes/aes_table.c"
PQM4_KERNELS_M4 = "common/sha2/*_m4.S", "common/aes/*_m4.S"
PQM4_KERNELS_PORTABLE = "common/sha2/*_portable.c", "common/aes/*_portable.c"
KNOWN_ANSWER_MAINS = {"kat", "testvectors", "write_record"}
LIMIT_FLAGS = {
    Limit.NONE: [],
    Limit.KEY_IN_CCM: ["-DMAIN_KEY_IN_CCM"],
    Limit.NO_KEYPAIR: ["-DMAIN_PRECOMPUTED_KEYS"],
    Limit.VERIFY_ONLY: ["-DMAIN_PRECOMPUTED_KEYS", "-DMAIN_PRECOMPUTED_SIGNATURE"],
}


def converted(program: Step, form: str) -> Step:
    """To objcopy's `binary` or `ihex`."""
    command = cross_tool("objcopy"), "-O", form, program.output, OUTPUT
    return step(f"{PurePath(program.output).stem}.{form}", "OBJCOPY", command, needs=[program])


@dataclass(frozen=True)
class Planner:
    """For a board, or for the host, where every profile has its portable kernels."""

    options: BuildOptions
    tree: Tree

    @cache  # noqa: B019, since there are few planners
    def tools(self, is_plain: bool = False) -> Toolchain:
        if self.options.platform.is_host:
            return toolchains.host(self.options, is_plain)
        tools = toolchains.board(self.options, is_plain)
        theirs = [f"-I{shared.THEIR_CHECKOUT}/{folder}" for folder in shared.COMMON_FOLDERS]
        return tools.adding(*(theirs if self._has_their_common else []))

    @property
    def _has_their_common(self) -> bool:
        return self.options.pqm4_common and self.tree.foreign is not None

    def _hal(self) -> Step:
        platform = self.options.platform
        own = [f"{folder}/*.c" for folder in platform.hal_folder.split()]
        if self.options.opencm3 and platform.opencm3_family:
            own = [
                "common/hal/opencm3/*_opencm3.c",
                f"common/hal/opencm3/{platform.opencm3_family}.c",
            ]
        facts = "baud", "fast_mhz", "benchmark_mhz"
        tools = self.tools().adding(
            *(f"-DPLATFORM_{x.upper()}={getattr(platform, x)}" for x in facts)
        )
        sources = self.tree.files(HAL, "common/hal/cortex-m4/*.c", *own)
        return tools.archive("libhal.a", tools.objects(sources))

    def _hashing(self, *flags: str) -> Step:
        keccak, kernels = shared.KECCAK_M4, PQM4_KERNELS_M4
        if toolchains.cpu_of(self.options) in toolchains.SMALL_CORES:
            keccak, kernels = shared.KECCAK_PORTABLE, PQM4_KERNELS_PORTABLE
        others = self.tree.files(*PQM4_HASHING, *PQM4_TABLES, *kernels)
        if self._has_their_common:
            others = self.tree.common_sources()
        tools = self.tools(self._has_their_common).adding(*flags)
        return tools.archive("libhashing.a", tools.objects([*keccak, *others]))

    @cache  # noqa: B019
    def support(self, times_hashing: bool = False, has_avx2: bool = False) -> list[Step]:
        """The hardware layer and the hash functions."""
        if not self.options.platform.is_host:
            return [self._hal(), self._hashing(*(["-DPROFILE_HASHING"] if times_hashing else []))]
        patterns = HAL, "common/hal/host/*.c", *PQM4_HASHING, *PQM4_TABLES, *PQM4_KERNELS_PORTABLE
        objects = self.tools().objects(self.tree.files(*patterns))
        keccak = [*shared.KECCAK_PORTABLE, *(shared.KECCAK_AVX2 if has_avx2 else [])]
        objects += self.tools().adding(*(shared.AVX2_FLAGS if has_avx2 else [])).objects(keccak)
        return [self.tools().archive("libsupport.a", objects)]

    def standalone(self, sources: Sequence[str], *flags: str) -> Step:
        """A program that has no scheme."""
        tools = self.tools().adding(*flags)
        support = self.support(has_avx2=set(shared.AVX2_FLAGS) <= set(flags))
        return tools.link(f"{PurePath(sources[0]).stem}.elf", tools.objects(sources), support)

    def target_of(self, each: Implementation, main: str) -> str:
        """As pqm4 names it. With no main, the archive."""
        if not main:
            return f"obj/lib{each.target_name}.a"
        name = f"{each.target_name}_{PurePath(main).stem}"
        return f"bin-host/{name}" if self.options.platform.is_host else f"elf/{name}.elf"

    @cache  # noqa: B019
    def _configured(self, each: Implementation, main: str) -> tuple[Toolchain, str]:
        tools = self.tools(is_plain=each.family is None)
        tools = replace(tools, cflags=(*tools.cflags, *each.host_flags))
        return toolchains.configured(tools, self.options, each, self.target_of(each, main))

    def flags_of(self, each: Implementation, main: str = "") -> Words:
        return toolchains.deciding_flags(self._configured(each, main)[0], self.tools())

    def tools_for(self, each: Implementation, main: str = "") -> Toolchain:
        tools, namespace = self._configured(each, main)
        own = (f"-I{x}" for x in each.includes if x not in shared.SHARED_INCLUDES)
        timing = ["-DPROFILE_HASHING"] if main == "hashing" else []
        return tools.adding(*own, f"-DMUPQ_NAMESPACE={namespace}", *timing)

    def _main_source(self, each: Implementation, main: str) -> str:
        folder = f"{FIRMWARE}/{each.primitive.folder}"
        if main == "kernels" and each.family:
            return each.family.kernel_benchmark
        if main == "secrets":
            return f"{folder}/checks/secrets.c"
        return main if main.endswith(".c") else f"{folder}/{main}.c"

    def _main_flags(self, each: Implementation, main: str) -> Iterator[str]:
        """Only the main gets these, so that all the programs of a scheme share its objects."""
        options = self.options
        yield from (f"-I{FIRMWARE}", f"-I{FIRMWARE}/{each.primitive.folder}")
        yield {
            "test": f"-DMAIN_ROUNDS={options.round_trips}",
            "secrets": f"-DMAIN_SEED={options.secrets_seed}u",
        }.get(main, f"-DMUPQ_ITERATIONS={options.iterations}")
        yield from LIMIT_FLAGS[options.limit(each)]
        if options.lto and main == "speed":  # so that each operation stays a call, for a profile
            yield "-fno-lto"
        if options.prepared:
            yield "-DMAIN_PREPARED"
        if options.signs_apart:
            yield "-DMAIN_SIGN_APART"
        if options.on_fast_clock and main in ("speed", "hashing"):
            yield "-DMAIN_TIMED_CLOCK=CLOCK_FAST"

    def _precomputed(self, each: Implementation, tools: Toolchain) -> Step:
        """Known-answer record 0, as the host writes it."""
        on_the_host = Planner(replace(self.options, platform=HOST), self.tree)
        writer = on_the_host.program(each, f"{FIRMWARE}/crypto_sign/precomputed/write_record.c")
        command = "sh", "-c", f"{writer.output} >{OUTPUT}"
        record = step("record.c", "RUN", command, needs=[writer])
        return replace(tools.compile(record.output), needs=(record,))

    def program(self, each: Implementation, main: str) -> Step:
        """`main` is the name of a firmware, or a C file."""
        tools, is_host = self.tools_for(each, main), self.options.platform.is_host
        objects = [tools.compile(self._main_source(each, main), *self._main_flags(each, main))]
        if self.options.limit(each).has_precomputed_keys:
            objects.append(self._precomputed(each, tools))
        sources = list(each.host_sources if is_host else each.sources)
        hedges = [x for x in sources if PurePath(x).name == "hedge_sign.c"]
        if PurePath(main).stem in KNOWN_ANSWER_MAINS:
            objects += (tools.compile(x, "-DSIGM4_KNOWN_ANSWERS") for x in hedges)
            sources = [x for x in sources if x not in hedges]
        name = PurePath(self.target_of(each, main)).name
        support = self.support(main == "hashing", each.is_host_only)
        if is_host or self.options.all_in_one:
            return tools.link(name, [*objects, *tools.objects(sources)], support)
        return tools.link(name, objects, [tools.archive("lib.a", tools.objects(sources)), *support])

    def archive(self, each: Implementation) -> Step:
        tools = self.tools_for(each)
        return tools.archive(f"lib{each.target_name}.a", tools.objects(each.sources))

    def verifier(self, each: Implementation) -> Step:
        """All that crypto_sign_verify needs of an export, at -Os and with no C library. It does not
        run."""
        tools = self.tools_for(each).adding(*(["-DMAIN_PREPARED"] if self.options.prepared else []))
        entry = "-Wl,--gc-sections,--entry=main_verify,--unresolved-symbols=ignore-all"
        small = *tools.cflags, "-Os", "-fno-lto"
        tools = replace(tools, cflags=small, ldflags=("-nostdlib", entry), ldlibs=())
        sources = [f"{FIRMWARE}/crypto_sign/checks/verifier.c"]
        sources += (x for x in each.sources if x not in each.signing_only)
        sources += each.hashing
        by_name = sorted(sources, key=lambda source: PurePath(source).name)
        return tools.link("verifier.elf", tools.objects(by_name))
