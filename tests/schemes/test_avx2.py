"""The host's own code against hashlib and `ref`, where known answers do not reach."""

import ctypes
import hashlib
from pathlib import Path

import pytest
from support import (
    AVX2,
    ROOT,
    SIGM4,
    STRICT,
    TESTS,
    all_schemes,
    check,
    needs_avx2,
    refused,
    seeded,
    sigm4,
)
from test_cross import FEW, MESSAGE, Set, extreme_covers, uniform

from mupq.reporting.figures import read_figures

pytestmark = needs_avx2
HASHES = {168: "shake_128", 136: "shake_256", 104: "sha3_384", 72: "sha3_512"}


class Job(ctypes.Structure):
    _fields_ = ("input", ctypes.c_char_p), ("blocks", ctypes.c_size_t), ("output", ctypes.c_void_p)


class LongHash(ctypes.Structure):
    _fields_ = (
        *(("sponge", ctypes.c_void_p), ("room", ctypes.c_void_p)),
        *(("done", ctypes.c_size_t), ("filled", ctypes.c_size_t)),
    )


class LongHashes:
    """Two long hashes that are fed between the runs of jobs."""

    def __init__(self, library):
        self.library, self.rates, self.inputs = library, (72, 136), [b"", b""]
        self.memory = [[ctypes.create_string_buffer(n) for n in (208, 4096)] for _ in self.rates]
        self.both = (LongHash * 2)(
            *(LongHash(*map(ctypes.addressof, each)) for each in self.memory)
        )
        for (sponge, _), rate in zip(self.memory, self.rates, strict=True):
            library.sigm4_sponge_init(sponge, ctypes.c_size_t(rate))

    def feed(self, random):
        for i, each in enumerate(self.both):
            data = random.randbytes(random.randrange(1500))
            self.library.sigm4_sponge_long_hash_catch_up(ctypes.byref(each), ctypes.c_size_t(700))
            self.library.sigm4_sponge_long_hash_add(
                ctypes.byref(each), data, ctypes.c_size_t(len(data))
            )
            self.inputs[i] += data

    def digests(self):
        for each, (sponge, _) in zip(self.both, self.memory, strict=True):
            digest = ctypes.create_string_buffer(32)
            self.library.sigm4_sponge_long_hash_catch_up(ctypes.byref(each), ctypes.c_size_t(0))
            self.library.sigm4_sponge_finish(sponge, 0x06)
            self.library.sigm4_sponge_squeeze(sponge, digest, ctypes.c_size_t(32))
            yield digest.raw


def padded(data, rate):
    block = bytearray(data + (b"\x1f" if rate > 104 else b"\x06") + bytes(-(len(data) + 1) % rate))
    block[-1] |= 0x80
    return bytes(block)


@pytest.mark.parametrize("width", ["avx2", "avx512f"])
def test_any_number_of_sponges_side_by_side(tmp_path, width):
    if width not in Path("/proc/cpuinfo").read_text().split():
        pytest.skip(f"this processor has no {width}")
    check(
        *(
            "cc",
            "-O2",
            "-shared",
            "-fPIC",
            *STRICT,
            *AVX2,
            f"-m{width}",
            "-o",
            tmp_path / "jobs.so",
        ),
        *("-Icommon", "-Icommon/keccak", "common/keccak/keccak_portable.c"),
        "common/keccak/sponge.c",
        *ROOT.glob("common/keccak/avx2/*.c"),
        cwd=ROOT,
    )
    library, random = ctypes.CDLL(str(tmp_path / "jobs.so")), seeded()
    run, long_hashes, both_advanced = library.sigm4_sponge_run_jobs, LongHashes(library), 0
    for count in range(20):
        for rate, name in HASHES.items():
            size = 8 * random.randint(1, 60) if rate > 104 else (200 - rate) // 2
            inputs = [random.randbytes(random.randrange(3 * rate)) for _ in range(count)]
            blocks = [padded(data, rate) for data in inputs]
            outputs = [ctypes.create_string_buffer(size + 32) for _ in inputs]
            jobs = [
                Job(x, len(x) // rate, ctypes.addressof(y))
                for x, y in zip(blocks, outputs, strict=True)
            ]
            long_hashes.feed(random)
            along = long_hashes.both if random.randrange(3) else None
            run((Job * count)(*jobs), *map(ctypes.c_size_t, (count, rate, size)), along)
            both_advanced += all(each.done for each in long_hashes.both)
            for data, output in zip(inputs, outputs, strict=True):
                hashed = hashlib.new(name, data)
                digest = hashed.digest(size) if rate > 104 else hashed.digest()
                assert output.raw == digest + bytes(32)
    assert both_advanced > 20
    first, second = long_hashes.inputs
    expected = [hashlib.sha3_512(first).digest()[:32], hashlib.sha3_256(second).digest()]
    assert list(long_hashes.digests()) == expected


@pytest.mark.parametrize("scheme", all_schemes(FEW[2:], FEW[1:]))
def test_cross_on_the_largest_and_smallest_covers(workshop, scheme):
    wrap = f"-Wl,--wrap={scheme.replace('-', '_')}_avx2_sample_opened"
    avx2 = workshop.library(scheme, TESTS / "programs/cross_avx2_hooks.c", wrap, name="avx2")
    ref = Set(workshop, scheme)
    hooks = [ctypes.c_void_p.in_dll(x.handle, "forced_challenge") for x in (avx2, ref.library)]
    for best in min, max:
        _, opened = extreme_covers(ref.t, ref.t - ref.w, best)[ref.t - ref.w]
        forced = ctypes.create_string_buffer(opened.to_bytes(ref.t // 8 + 1, "little"))
        hooks[0].value = hooks[1].value = ctypes.addressof(forced)
        verdicts = (
            ref.verdict(avx2.sign(MESSAGE, ref.sk)),
            avx2.verdict(ref.sign(), MESSAGE, ref.pk),
        )
        hooks[1].value = None
        assert verdicts == (0, 0)


@pytest.mark.parametrize(
    ("scheme", "p", "z"), [("cross-rsdp-1-fast", 127, 7), ("cross-rsdpg-1-fast", 509, 127)]
)
def test_past_its_window_a_sampler_reads_zeros(workshop, scheme, p, z):
    library, random = workshop.library(scheme, name="avx2"), seeded()
    for name, modulus in ("sample_values", p), ("sample_exponents", z):
        for length in range(1, 140):
            window = bytes(random.choice([0xFF, random.randrange(256)]) for _ in range(length))
            entries = ((ctypes.c_uint8 if modulus < 256 else ctypes.c_uint16) * 200)()
            library.call(name, entries, 100, window + bytes(40), length)
            assert entries[:100] == uniform(window, 100, modulus)


@pytest.mark.long
def test_cross_when_the_blocks_that_it_expects_are_too_few(workshop):
    def signed(*flags):
        library = workshop.library("cross-rsdp-5-fast", *flags, name="avx2")
        pk, sk = library.keypair()
        signature = library.sign(MESSAGE, sk)
        return signature, library.verdict(signature, MESSAGE, pk)

    assert signed("-DCROSS_LIKELY_BYTES=384") == (signed()[0], 0)


def test_the_hosts_benchmark_has_tables_of_its_own(here):
    output = check(*SIGM4, "bench", "cross-rsdpg-1-fast", "-p", "host", "-i", "5", "-j1")
    for phrase in "Spread", "Each Set", "Each Kernel", "Merkle tree", "Platform: host (":
        assert phrase in output
    assert "cycles" not in output.lower()
    Path("host.csv").write_text(check(*SIGM4, "tables", "csv"))
    figures = read_figures(Path("host.csv"))
    assert set(figures) == set(read_figures(here))
    assert {x.implementation for x in figures} == {"ref", "avx2"}
    refused(sigm4("compare", "host.csv", ROOT / "benchmarks.csv"), 2, "nothing to compare")
