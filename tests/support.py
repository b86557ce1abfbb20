import ctypes
import os
import random
import shutil
import subprocess
import sys
from itertools import count
from pathlib import Path

import pytest

from mupq import catalog
from mupq.boards.link import Host
from mupq.build import Builder
from mupq.errors import UsageError
from mupq.host_library import OpenSsl
from mupq.protocol import Run
from mupq.rig import Rig
from mupq.virtual.board import VirtualBoard

TESTS = Path(__file__).resolve().parent
ROOT = TESTS.parent
SCHEMES = sorted(path.parent.parent.name for path in ROOT.glob("crypto_sign/*/m4/api.h"))
VARIANTS = [f"{name}-{x}" for name in SCHEMES if name.startswith("perk") for x in ("fy", "qo")]
# PERK's three codes, CROSS's two trees over both fields, and each of QR-UOV's fields.
STRUCTURES = [
    *("perk-128-fast-3", "perk-128-short-5", "perk-128-fast-3-qo"),
    *(
        f"cross-{problem}-1-{tree}"
        for problem in ("rsdp", "rsdpg")
        for tree in ("fast", "balanced")
    ),
    *("qruov-1-q127-l3", "qruov-1-q31-l10", "qruov-1-q7-l10"),
]
ONE_OF_EACH_FAMILY = ["perk-128-fast-3", "cross-rsdpg-1-small", "qruov-1-q127-l3"]
HAS_AVX2 = "avx2" in Path("/proc/cpuinfo").read_text().split()
SIGM4 = [sys.executable, "-m", "mupq"]
CORTEX_M4 = ["-mcpu=cortex-m4", "-mthumb", "-mfloat-abi=hard", "-mfpu=fpv4-sp-d16"]
AVX2 = ["-mavx2", "-mbmi", "-mbmi2"]
STRICT = ["-Wall", "-Wextra", "-Werror"]
COUNTING = TESTS / "programs/count_permutations.c", "-Wl,--wrap=sigm4_keccak_permute"
SEED = int(os.environ.get("SIGM4_TEST_SEED", "1"))
needs_avx2 = pytest.mark.skipif(not HAS_AVX2, reason="this processor has no AVX2")


def _find_openssl():
    if (installed := Path(sys.prefix, "openssl")).is_dir():  # by mk/setup.sh
        os.environ.setdefault("OPENSSL_PREFIX", str(installed))
    try:
        return OpenSsl.find((3, 5), "these tests need"), ""
    except UsageError as why:
        return None, str(why)


OPENSSL, _why_not = _find_openssl()
needs_openssl = pytest.mark.skipif(not OPENSSL, reason=_why_not)


def seeded():
    """pytest shows the line when the test fails."""
    print(f"replay with SIGM4_TEST_SEED={SEED}")
    return random.Random(SEED)


def all_schemes(usual, names=(*SCHEMES, *VARIANTS)):
    """As parameters of a test. All but the usual ones are left to make check-full."""
    return [pytest.param(name, marks=[] if name in usual else pytest.mark.long) for name in names]


def call(*command, **options):
    options.setdefault("input", "")
    words = list(map(str, command))
    return subprocess.run(words, capture_output=True, text=True, timeout=3000, **options)


def check(*command, **options):
    done = call(*command, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def sigm4(*words, **options):
    return call(*SIGM4, *words, **options)


def refused(done, status, *phrases):
    """The command ended with that status and one line that has all the phrases."""
    assert done.returncode == status, done.stdout + done.stderr
    assert len(done.stderr.splitlines()) == 1, done.stderr
    for phrase in phrases:
        assert phrase in done.stderr


def toy_tree(folder, *behaviours):
    """A pqm4-style tree with a toy scheme. Each implementation has the fault it is named for."""
    for name in behaviours:
        target = folder / "crypto_sign/toy" / name
        shutil.copytree(TESTS / "toy", target)
        (target / "behaviour.h").write_text(f"#define BEHAVIOUR_{name.upper()}\n")
    return folder


class Workshop:
    """Builds and runs the C programs of the tests."""

    def __init__(self, folder):
        self.folder = folder
        self.catalog = catalog.discover(folder)
        self.tree = self.catalog[0].tree
        for main in (TESTS / "programs").glob("scheme_*.c"):
            shutil.copy(main, self.tree.path / "mupq/firmware")
        self.virtual = Rig(Builder(), VirtualBoard())
        self.sanitized = Rig(Builder("host", sanitize=True), Host())
        self.host = Rig(Builder("host"), Host())
        self.numbers = count()
        self.libraries = {}
        self.tree.make("support")

    def implementation(self, scheme, name):
        (found,) = catalog.select(self.catalog, [scheme], [name])
        return found

    def scheme_program(self, rig, scheme, name, main):
        """The lines of a program from programs/scheme_*.c, linked with that implementation."""
        with rig.run(self.implementation(scheme, name), main) as run:
            return next(run.rounds(0))

    def link(self, *arguments, ram_kib=112):
        """Firmware on the project's HAL. Paths are absolute or from the project's root."""
        elf = self.folder / f"program-{next(self.numbers)}.elf"
        check(
            *("arm-none-eabi-gcc", "-O2", "-g", *CORTEX_M4, *STRICT, "-o", elf, *arguments),
            *("-Icommon", "-Icommon/hal", "-Icommon/keccak", "-Icommon/perm"),
            *(
                "-nostartfiles",
                "--specs=nosys.specs",
                f"-Wl,--defsym=ram_kib={ram_kib},--gc-sections",
            ),
            *("-Tldscripts/stm32f407.ld", "-Wl,--start-group", "obj/libhal.a", "obj/libhashing.a"),
            *("-lc", "-Wl,--end-group"),
            cwd=self.tree.path,
        )
        return elf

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

    def lines(self, elf, **board):
        with VirtualBoard(**board).start(elf) as link:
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
        if (scheme, more, name) not in self.libraries:
            each = self.implementation(scheme, name)
            path = self.folder / f"library-{next(self.numbers)}.so"
            check(
                *("cc", "-O2", "-shared", "-fPIC", *STRICT, "-o", path, f"-DSEED={SEED}"),
                *(*flags_of(each), *self.host_sources(each), *each.hashing_portable),
                *(TESTS / "programs/seeded_random.c", *more),
                cwd=self.tree.path,
            )
            self.libraries[scheme, more, name] = Library(each, path)
        return self.libraries[scheme, more, name]

    def host_sources(self, each):
        """The Cortex-M4's profiles have the kernels of `ref` there."""
        return self.implementation(each.scheme, "ref" if each.is_for_the_m4 else each.name).sources

    def names(self, scheme):
        """Of the implementations that can run here."""
        return [
            x.name for x in self.catalog if x.scheme == scheme and (HAS_AVX2 or x.name != "avx2")
        ]


def perm_sources(kernels):
    """The permutation library on the host, with the flags that it needs."""
    sources = set(ROOT.glob("common/perm/*.c"))
    if kernels == "avx2":
        sources -= set(ROOT.glob("common/perm/perm_s*_portable.c"))
        sources |= {"-mavx2", *ROOT.glob("common/perm/avx2/*.c")}
    return [f"-I{ROOT}/common", f"-I{ROOT}/common/perm", *sources]


def flags_of(each):
    includes = [f"-I{each.tree.path / folder}" for folder in each.includes]
    return includes + AVX2 * each.is_host_only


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


def get_bits(data, offset, width):
    return int.from_bytes(data, "little") >> offset & (1 << width) - 1


def with_bits(data, offset, width, value):
    number = int.from_bytes(data, "little") ^ (get_bits(data, offset, width) ^ value) << offset
    return number.to_bytes(len(data), "little")
