import ctypes
import io
import os
import random
import shutil
import subprocess
import sys
from contextlib import redirect_stderr
from dataclasses import replace
from itertools import cycle
from pathlib import Path

import pytest

from mupq.base.errors import Failure, UsageError
from mupq.base.installation import VERSION
from mupq.building import catalog
from mupq.building.openssl import OpenSsl
from mupq.model.platforms import platforms
from mupq.model.primitives import SIGNATURE
from mupq.model.results import Provenance, Result, labels_of
from mupq.reporting import result_files

TESTS = Path(__file__).resolve().parent
ROOT = TESTS.parent
with catalog.opened() as _everything:
    CATALOG = [each for each in _everything if each.family]  # for its names; the sources are gone
FAMILIES = list(dict.fromkeys(each.family for each in CATALOG))
SCHEMES = sorted({each.base_scheme for each in CATALOG})
VARIANTS = sorted({each.scheme for each in CATALOG} - set(SCHEMES))
STRUCTURES = [name for family in FAMILIES for name in family.structures]
DEFERRED = [name for family in FAMILIES for name in family.deferred]
ONE_OF_EACH_FAMILY = [name for family in FAMILIES for name in family.sample]
VIRTUAL = platforms()["virtual"]
HAS_AVX2 = "avx2" in Path("/proc/cpuinfo").read_text().split()
SIGM4 = [sys.executable, "-m", "mupq"]
CORTEX_M4 = ["-mcpu=cortex-m4", "-mthumb", "-mfloat-abi=hard", "-mfpu=fpv4-sp-d16"]
QUICK_BOUNDS = f"--cflags=-O0 {' '.join(CORTEX_M4)}"  # for exports whose bounds are not at issue
AVX2 = ["-mavx2", "-mbmi", "-mbmi2"]
STRICT = ["-Wall", "-Wextra", "-Werror"]
COUNTING = (
    TESTS / "programs/count_permutations.c",
    "-Wl,--wrap=sigm4_keccak_permute,--wrap=sigm4_keccak_permute_partly",
)
SEED = int(os.environ.get("SIGM4_TEST_SEED", "1"))
needs_avx2 = pytest.mark.skipif(not HAS_AVX2, reason="this processor has no AVX2")


def _find_openssl():
    if (installed := Path(sys.prefix, "openssl")).is_dir():  # by scripts/setup.sh
        os.environ.setdefault("OPENSSL_PREFIX", str(installed))
    try:
        return OpenSsl.find((3, 5), "these tests need"), ""
    except UsageError as why:
        return None, str(why)


OPENSSL, _why_not = _find_openssl()
needs_openssl = pytest.mark.skipif(not OPENSSL, reason=_why_not)
PROVIDER_FLAGS = [f'-DSIGM4_VERSION="{VERSION}"']
if OPENSSL and OPENSSL.prefix:
    PROVIDER_FLAGS += [f"-isystem{OPENSSL.prefix}/include", f"-L{OPENSSL.prefix}/lib"]


def seeded():
    """pytest shows the line when the test fails."""
    print(f"replay with SIGM4_TEST_SEED={SEED}")
    return random.Random(SEED)


def all_schemes(usual, names=(*SCHEMES, *VARIANTS)):
    """As parameters of a test. All but the usual ones are left to make check-full."""
    return [pytest.param(name, marks=[] if name in usual else pytest.mark.long) for name in names]


def board_cases(has_every_profile=True):
    """A scheme and some of its implementations for the board, as parameters that cover them all.

    In make check the structures take turns with the profiles that have kernels. With
    `has_every_profile`, a family's first structure has all its profiles instead.
    """
    profiles = {name: [] for name in (*SCHEMES, *VARIANTS)}
    for each in CATALOG:
        profiles[each.scheme] += [] if each.is_host_only else [each]
    usual = {}
    for family in FAMILIES:
        quick = [name for name in family.structures if name not in DEFERRED]
        every = [each for first in quick[:1] for each in profiles[first]]
        tuned = [x.name for x in every if x.has_twins] or [x.name for x in every]
        usual |= {name: [turn] for name, turn in zip(quick, cycle(tuned))}
        usual |= {first: [x.name for x in every] for first in quick[:has_every_profile]}
    for scheme, every in profiles.items():
        if scheme in usual:
            yield pytest.param(scheme, usual[scheme], id=f"{scheme} {' '.join(usual[scheme])}")
        if len(usual.get(scheme, [])) < len(every):
            yield pytest.param(scheme, [x.name for x in every], id=scheme, marks=pytest.mark.long)


def impl_options(names):
    return [word for name in names for word in ("--impl", name)]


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


def toy_tree(folder, *behaviours, toy="toy", primitive="crypto_sign"):
    """A pqm4-style tree with a toy scheme. Each implementation has the fault it is named for."""
    for name in behaviours:
        target = folder / primitive / toy / name
        shutil.copytree(TESTS / toy, target)
        (target / "behaviour.h").write_text(f"#define BEHAVIOUR_{name.upper()}\n")
    return folder


SETTING = Provenance("virtual", "SRAM1", "gcc 12", "-O3", "24 MHz", "abc", "123")


def result(kind, *values, **changes):
    figures = dict(zip(labels_of(kind, SIGNATURE), values, strict=True))
    return Result(kind, "toy", "m4", replace(SETTING, **changes), figures)


def loaded(root):
    """The results under a folder, and the lines that name each file that was left out."""
    with redirect_stderr(io.StringIO()) as said:
        return result_files.load(root), said.getvalue().splitlines()


class Replay:
    """A link that gives some bytes, and then ends. With `end` None, it falls silent."""

    def __init__(self, data, piece=7, end=b""):
        self.end = end
        self.pieces = (data[at : at + piece] for at in range(0, len(data), piece))

    def read(self, _):
        return next(self.pieces, self.end)

    def write(self, _):
        pass

    def failure(self, symptom, has_begun=True):
        return Failure(symptom)


class Watched(ctypes.Structure):
    """The context of programs/watched_reader.h."""

    _fields_ = (
        *((name, ctypes.c_void_p) for name in ("bytes", "times_read")),
        *((name, ctypes.c_size_t) for name in ("length", "calls", "failing_call", "faults")),
    )

    @classmethod
    def of(cls, data, failing_call):
        content, counts = ctypes.create_string_buffer(data), ctypes.create_string_buffer(len(data))
        watched = cls(*map(ctypes.addressof, (content, counts)), len(data), 0, failing_call)
        watched.content, watched.counts = content, counts
        return watched

    def most_reads(self):
        return max(self.counts.raw, default=0)


def perm_sources(kernels):
    """The permutation library on the host, with the flags that it needs."""
    sources = set(ROOT.glob("common/perm/*.c"))
    if kernels == "avx2":
        sources -= set(ROOT.glob("common/perm/perm_s*_portable.c"))
        sources |= {"-mavx2", *ROOT.glob("common/perm/avx2/*.c")}
    return [f"-I{ROOT}/common", f"-I{ROOT}/common/perm", *sources]


def flags_of(each):
    return [*(f"-I{each.tree.path / folder}" for folder in each.includes), *each.host_flags]


def installation_copy(folder):
    """A checkout that a test may add to. Returns the environment in which it runs."""
    for name in "boot", "common", "crypto_sign", "host", "ldscripts", "mk", "mupq", "virtual-board":
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in "Makefile", "LICENSE", "benchmarks.csv":
        shutil.copy(ROOT / name, folder)
    return os.environ | {"PYTHONPATH": str(folder)}


def get_bits(data, offset, width):
    return int.from_bytes(data, "little") >> offset & (1 << width) - 1


def with_bits(data, offset, width, value):
    number = int.from_bytes(data, "little") ^ (get_bits(data, offset, width) ^ value) << offset
    return number.to_bytes(len(data), "little")
