"""Builds and runs the C programs of the tests."""

import ctypes
from itertools import count

from support import CORTEX_M4, HAS_AVX2, SEED, STRICT, TESTS, VIRTUAL, check, flags_of

from mupq.base import cache, compilers
from mupq.boards.process import host
from mupq.building import catalog
from mupq.building.builder import Builder, built
from mupq.building.engine import Engine
from mupq.building.plan import Toolchain
from mupq.model.build_options import BuildOptions, Optimisation
from mupq.model.platforms import HOST
from mupq.running.protocol import Run
from mupq.running.runner import Runner
from mupq.virtual.board import VirtualBoard

BARE = TESTS / "programs/bare"
FOR_THE_LINKER = "-Wl,", "-l", "-T", "-shared", "-nostartfiles"


class Workshop:
    def __init__(self, folder):
        self.folder = folder
        self.catalog = catalog.discover(folder)
        self.tree = self.catalog[0].tree
        self.virtual = Runner(Builder(BuildOptions(VIRTUAL)), VirtualBoard(VIRTUAL))
        # At -O3 the sanitisers take several times as long to compile.
        self.sanitized = Runner(
            Builder(BuildOptions(HOST, Optimisation.SIZE, sanitize=True)), host()
        )
        self.host = Runner(Builder(BuildOptions(HOST)), host())
        self.numbers = count()
        self.libraries = {}

    def self_test(self, name):
        return self.virtual.builder.standalone(self.tree, [f"mupq/firmware/selftest/{name}.c"])

    def support(self):
        """The archives of the hardware layer and of the hash functions."""
        steps = self.virtual.builder.planner(self.tree).support()
        return [built(self.tree, step) for step in steps]

    def compile(self, compiler, output, *arguments):
        """As one call of the compiler would, but source by source, so that the cache can help."""
        words = [str(x).replace(f"{self.tree.path}/", "") for x in arguments]
        flags = [x for x in words if x.startswith("-") and not x.startswith(FOR_THE_LINKER)]
        tools = Toolchain(compilers.named(compiler), "", tuple(flags), ())
        steps = {
            x: tools.compile(x, *(["-O3"] if "keccak_portable" in x else []))  # where all time goes
            for x in words
            if x.endswith((".c", ".S"))
        }
        anew = Engine(self.tree.path, cache.store())  # since a test may have edited its sources
        anew.build(steps.values(), lambda command: check(*command, cwd=self.tree.path))
        linked = (steps[x].output if x in steps else x for x in words)
        check(compiler, "-o", output, *linked, cwd=self.tree.path)
        return output

    def implementation(self, scheme, name):
        (found,) = catalog.select(self.catalog, [scheme], [name])
        return found

    def scheme_program(self, runner, scheme, name, main):
        """The lines of a program from programs/scheme_*.c, linked with that implementation."""
        each, source = self.implementation(scheme, name), f"{TESTS}/programs/{main}.c"
        with runner.board.start(runner.builder.program(each, source)) as link:
            return next(Run(link, 1000).rounds(0))

    def link(self, *arguments, ram_kib=VIRTUAL.ram_kib):
        """Firmware on the project's HAL. Paths are absolute or from the project's root."""
        memories = "flash_origin", "flash_kib", "ram_origin", "sram_kib", "ccm_origin", "ccm_kib"
        symbols = {name: getattr(VIRTUAL, name) for name in memories} | {"ram_kib": ram_kib}
        return self.compile(
            *("arm-none-eabi-gcc", self.folder / f"program-{next(self.numbers)}.elf"),
            *("-O2", "-g", *CORTEX_M4, *STRICT, *arguments),
            *("-Icommon", "-Icommon/hal", "-Icommon/keccak", "-Icommon/perm"),
            *(f"-Wl,--defsym={name}={value}" for name, value in symbols.items()),
            *("-nostartfiles", "--specs=nosys.specs", "-Wl,--gc-sections"),
            f"-T{VIRTUAL.linker_script}",
            *("-Wl,--start-group", *self.support(), "-lc", "-Wl,--end-group"),
        )

    def firmware(self, body, before="", clock="CLOCK_BENCHMARK"):
        """A main around `body`, all of which counts as line 1 of case.c."""
        source = self.folder / f"source-{next(self.numbers)}.c"
        source.write_text(
            '#include <stdlib.h>\n#include "randombytes.h"\n#include "sendfn.h"\n'
            f'#include "stm32f407/stm32f407.h"\n{before}\n'
            f'int main(void) {{ hal_setup({clock}); hal_send_str("======");\n'
            f'#line 1 "case.c"\n{" ".join(body.split())}\nhal_send_str("#"); }}\n'
        )
        return self.link(source)

    def bare(self, *arguments):
        """Firmware on programs/bare, which has no HAL."""
        return self.compile(
            *("arm-none-eabi-gcc", self.folder / f"program-{next(self.numbers)}.elf"),
            *("-O1", "-g", "-mcpu=cortex-m4", "-mthumb", *STRICT, f"-I{BARE}", "-nostdlib"),
            *(BARE / "bare.c", *arguments, f"-T{BARE}/bare.ld"),
        )

    def bare_main(self, body, before="", *more):
        """As `firmware`, but on programs/bare. What it notes comes as a last line."""
        source = self.folder / f"source-{next(self.numbers)}.c"
        source.write_text(
            f'#include "chip.h"\n{before}\nint main(void) {{\n#line 1 "case.c"\n'
            f'{" ".join(body.split())}\nend_line(""); return 0; }}\n'
        )
        return self.bare(source, *more)

    def notes(self, elf, sent=b"", platform=VIRTUAL, **board):
        """The numbers that bare firmware has noted, once it has exited."""
        with VirtualBoard(platform, **board).start(elf) as link:
            if sent is not None:  # else the host stays silent
                link.write(sent)
                link.process.stdin.close()
            output = b"".join(iter(lambda: link.read(300), b""))
            if not link.has_succeeded():
                raise link.failure("it stopped")
        return [int(word, 16) for word in output.rpartition(b":")[2].split()]

    def lines(self, elf, **board):
        with VirtualBoard(VIRTUAL, **board).start(elf) as link:
            return next(Run(link, 300).rounds(0))

    def exchange(self, scheme, *arrays):
        """The board's verdict on C files that define public_key and signature, for "firmware 1.2";
        then a key of its own, and its signature."""
        m4 = self.implementation(scheme, "m4")
        program = TESTS / "programs/exchange.c", *m4.sources, *arrays
        verdict, *made = self.lines(self.link(*flags_of(m4), *program))
        return verdict, *map(bytes.fromhex, made)

    def library(self, scheme, *more, name="ref"):
        """A shared library, with a seeded randombytes and any more for the compiler."""
        key = scheme, more, name
        if key not in self.libraries:
            each = self.implementation(scheme, name)
            path = self.compile(
                *("cc", self.folder / f"library-{next(self.numbers)}.so"),
                *("-O1", "-shared", "-fPIC", *STRICT, f"-DSEED={SEED}", *flags_of(each)),
                *(*each.host_sources, *each.host_hashing),
                *(TESTS / "programs/seeded_random.c", *more),
            )
            self.libraries[key] = Library(each, path)
        return self.libraries[key]

    def names(self, scheme):
        """Of the implementations that can run here."""
        return [
            x.name for x in self.catalog if x.scheme == scheme and (HAS_AVX2 or x.name != "avx2")
        ]


class Library:
    def __init__(self, each, path):
        self.handle = ctypes.CDLL(str(path))
        self.prefix = f"{each.scheme}_{each.name}_".replace("-", "_")
        api = f"{each.folder}/api.h"
        header = check("cc", "-E", "-dM", *flags_of(each), api, cwd=each.tree.path)
        words = [line.split() for line in header.splitlines()]
        self.numbers = {w[1]: int(w[2]) for w in words if len(w) > 2 and w[2].isdecimal()}

    def call(self, name, *arguments):
        sized = [ctypes.c_size_t(x) if isinstance(x, int) else x for x in arguments]
        return getattr(self.handle, self.prefix + name)(*sized)

    def keypair(self):
        pk = ctypes.create_string_buffer(self.numbers["CRYPTO_PUBLICKEYBYTES"])
        sk = ctypes.create_string_buffer(self.numbers["CRYPTO_SECRETKEYBYTES"])
        assert self.call("crypto_sign_keypair", pk, sk) == 0
        return pk.raw, sk.raw

    def sign(self, message, sk):
        """The signature, or None if signing fails."""
        signature = ctypes.create_string_buffer(self.numbers["CRYPTO_BYTES"])
        length = ctypes.byref(ctypes.c_size_t())
        failed = self.call("crypto_sign_signature", signature, length, message, len(message), sk)
        return None if failed else signature.raw

    def verdict(self, signature, message, pk):
        """0, or the number of the rule that refuses."""
        return self.call("verify", signature, len(signature), message, len(message), pk)

    def accepts(self, signature, message, pk, signed_message):
        """What the detached and the attached call say, which must agree."""
        detached = self.call(
            "crypto_sign_verify", signature, len(signature), message, len(message), pk
        )
        opened, length = ctypes.create_string_buffer(len(signed_message)), ctypes.c_size_t()
        attached = self.call(
            "crypto_sign_open",
            opened,
            ctypes.byref(length),
            signed_message,
            len(signed_message),
            pk,
        )
        assert attached == detached
        assert opened.raw[: length.value] == (b"" if attached else message)
        return attached == 0
