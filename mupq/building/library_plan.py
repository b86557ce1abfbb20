"""The plans of libsigm4, of the OpenSSL provider over it, and of the program that times TLS."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from mupq.base.installation import VERSION
from mupq.building.firmware import Planner
from mupq.building.plan import OUTPUT, Step, Toolchain, step
from mupq.model.implementation import (
    AVX2_FLAGS,
    KECCAK_AVX2,
    KECCAK_PORTABLE,
    Implementation,
)

STAGE = "bin-host/sigm4"  # where they are laid out as they are to be installed
SHARED_LIBRARY, LINK = "lib/libsigm4.so.0", "lib/libsigm4.so"
PROVIDER = "lib/ossl-modules/sigm4.so"
HANDSHAKES = "bin-host/handshakes"
# Without -fstack-clash-protection, a frame of megabytes could jump the guard page of a stack.
FLAGS = (
    "-g0",
    "-fPIC",
    "-fvisibility=hidden",
    "-fstack-clash-protection",
    "-Ihost",
    "-Ihost/library",
)
MACROS = (
    "-DPQCLEAN_randombytes=sigm4_randombytes",
    "-DSIGM4_LIBRARY",
    "-DSIGM4_NO_BORROWING",
    "-DSIGM4_NO_PREPARED",
)
WITH_AVX2 = "-include", "host/library/avx2_names.h", *AVX2_FLAGS, "-Icommon/keccak/avx2"
SHARED_SOURCES = ["cpu.c", "randomness.c", "states.c", "stacks.c", "stack_switch.c"]
JOBS = "common/keccak/avx2/sponge_jobs_avx2.c"


class LibraryPlan:
    def __init__(self, planner: Planner, every_profile: Sequence[Implementation]) -> None:
        """Of each set it takes ref, and avx2 if there is one and the host can have it."""
        self.planner, self.tools = planner, planner.tools().adding(*FLAGS, *MACROS)
        self.is_x86 = self.tools.compiler.machine.startswith("x86_64-")
        wanted = {"ref", "avx2"} if self.is_x86 else {"ref"}
        self.parts = sorted((x for x in every_profile if x.name in wanted), key=str)

    def _set(self, each: Implementation) -> list[Step]:
        tools = self.planner.tools_for(each, "library").adding(*FLAGS, *MACROS)
        tools = tools.adding(
            f"-DSIGM4_SET={each.scheme}", *(WITH_AVX2 if each.is_host_only else ())
        )
        public_key = each.family.public_key_source if each.family else ""
        return tools.objects(["host/library/calls.c", public_key, *each.host_sources])

    def _shared(self) -> Iterator[Step]:
        kinds = {x.scheme: "PORTABLE" for x in self.parts}
        kinds |= {x.scheme: "AVX2" for x in self.parts if x.is_host_only}
        sets = " ".join(f"{kinds[x]}_SET({x.replace('-', '_')})" for x in sorted(kinds))
        yield self.tools.compile("host/library/sigm4.c", f"-DSIGM4_SETS={sets}")
        sources = [*(f"host/library/{name}" for name in SHARED_SOURCES), *KECCAK_PORTABLE]
        yield from self.tools.adding("-Icommon/keccak/avx2").objects(sources)
        if self.is_x86:
            tools = self.tools.adding(*WITH_AVX2)
            yield from tools.objects(x for x in (*KECCAK_PORTABLE, *KECCAK_AVX2) if x != JOBS)
            yield tools.compile(JOBS, "-Dsponge_run_jobs=sigm4_run_jobs_x4")
            yield tools.compile(JOBS, "-Dsponge_run_jobs=sigm4_run_jobs_x8", "-mavx512f")

    @cached_property
    def _objects(self) -> list[Step]:
        return [*(x for each in self.parts for x in self._set(each)), *self._shared()]

    def library(self) -> dict[str, Step]:
        """By their places in the stage."""
        sharing = "-shared", "-pthread", f"-Wl,-soname,{Path(SHARED_LIBRARY).name}"
        steps = {
            SHARED_LIBRARY: replace(self.tools, ldflags=sharing).link("libsigm4.so", self._objects),
            "lib/libsigm4.a": self.tools.archive("libsigm4.a", self._objects),
        }
        texts = {"include": "host/sigm4.h", "lib/pkgconfig": "host/library/sigm4.pc"}
        for folder, source in texts.items():
            command = "sed", "-n", f"s/@VERSION@/{VERSION}/; w {OUTPUT}", source
            name = Path(source).name
            steps[f"{folder}/{name}"] = step(name, "COPY", command, source=source)
        return steps

    def _on_openssl(self, *ldflags: str) -> Toolchain:
        tools, prefix = self.tools, self.planner.options.openssl
        if prefix:
            tools = tools.adding("-isystem", f"{prefix}/include")
            ldflags += f"-L{prefix}/lib", f"-L{prefix}/lib64"
        return replace(tools, ldflags=("-pthread", *ldflags), ldlibs=("-lcrypto",))

    def provider(self) -> dict[str, Step]:
        tools, steps = self._on_openssl("-shared", "-Wl,--exclude-libs,ALL"), self.library()
        sources = self.planner.tree.files("host/provider/*.c")
        objects = tools.adding(f'-DSIGM4_VERSION="{VERSION}"').objects(sources)
        return steps | {PROVIDER: tools.link("sigm4.so", objects, [steps["lib/libsigm4.a"]])}

    def handshakes(self) -> Step:
        tools = replace(self._on_openssl(), ldlibs=("-lssl", "-lcrypto"))
        return tools.link("handshakes", tools.objects(self.planner.tree.files("host/tls/*.c")))

    def goal(self, name: str) -> dict[str, Step]:
        """One of make's: library, provider or handshakes. By their paths."""
        if name == "handshakes":
            return {HANDSHAKES: self.handshakes()}
        steps = self.provider() if name == "provider" else self.library()
        return {f"{STAGE}/{place}": each for place, each in steps.items()}
