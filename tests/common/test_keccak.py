import hashlib
import sys

import pytest
from support import CORTEX_M4, ROOT, STRICT, TESTS, check

LENGTHS = [0, 1, 7, 8, 9, 71, 72, 73, 103, 104, 135, 136, 137, 167, 168, 169, 272, 336, 399]


def permute(lanes):
    """FIPS 202, section 3, slowly. hashlib has no cSHAKE."""

    def rotated(lane, bits):
        return (lane << bits % 64 | lane >> -bits % 64) % 2**64

    lfsr = 1
    for _ in range(24):
        c = [
            lanes[x] ^ lanes[x + 5] ^ lanes[x + 10] ^ lanes[x + 15] ^ lanes[x + 20]
            for x in range(5)
        ]
        a = [lane ^ c[(i - 1) % 5] ^ rotated(c[(i + 1) % 5], 1) for i, lane in enumerate(lanes)]
        b, x, y = list(a), 1, 0
        for t in range(24):
            b[y + 5 * ((2 * x + 3 * y) % 5)] = rotated(a[x + 5 * y], (t + 1) * (t + 2) // 2)
            x, y = y, (2 * x + 3 * y) % 5
        lanes = [
            b[y + x] ^ ~b[y + (x + 1) % 5] & b[y + (x + 2) % 5]
            for y in range(0, 25, 5)
            for x in range(5)
        ]
        for j in range(7):
            lanes[0] ^= (lfsr & 1) << 2**j - 1
            lfsr = lfsr << 1 ^ (0x171 if lfsr & 0x80 else 0)
    return lanes


def two_blocks(rate, data, suffix):
    padded = bytearray(data + bytes([suffix]) + bytes(-(len(data) + 1) % rate))
    padded[-1] |= 0x80
    lanes, output = [0] * 25, b""
    for start in range(0, len(padded), rate):
        block = int.from_bytes(padded[start : start + rate], "little")
        lanes = permute([lane ^ block >> 64 * i & 2**64 - 1 for i, lane in enumerate(lanes)])
    for _ in range(2):
        output += b"".join(lane.to_bytes(8, "little") for lane in lanes)[:rate]
        lanes = permute(lanes)
    return output


def expected_answers():
    for length in LENGTHS:
        data = bytes(i % 256 for i in range(length))
        for name in ("sha3_256", "sha3_384", "sha3_512"):
            yield from [hashlib.new(name, data).digest()] * 2
        for name, rate in ("shake_128", 168), ("shake_256", 136):
            yield from [hashlib.new(name, data).digest(2 * rate)] * 3
            prefix = bytes([1, rate, 1, 0, 1, 16, 0x34, 0x12]).ljust(rate, b"\0")
            yield from [two_blocks(rate, prefix + data, 0x04)] * 2
        yield hashlib.shake_128(data).digest(33)[3:]
        yield hashlib.shake_256(data).digest(30)


def test_the_slow_model_is_shake():
    assert two_blocks(136, bytes(200), 0x1F) == hashlib.shake_256(bytes(200)).digest(272)


@pytest.mark.parametrize("platform", ["virtual", "host"])
def test_every_call_of_fips202(workshop, tmp_path, platform):
    program = [TESTS / "programs/fips202_answers.c", f"-DLENGTHS={','.join(map(str, LENGTHS))}"]
    if platform == "virtual":
        lines = workshop.lines(workshop.link(*program))
    else:
        sources = [*ROOT.glob("common/keccak/*.c"), *ROOT.glob("common/hal/host/*.c")]
        check(
            *("cc", "-fsanitize=address,undefined", "-fno-sanitize-recover=all", *STRICT),
            *("-Icommon", "-Icommon/hal", "-Icommon/keccak", "common/hal/sendfn.c"),
            *(*program, *sources, "-o", tmp_path / "program"),
            cwd=ROOT,
        )
        lines = check(tmp_path / "program").split()[1:-1]
    assert lines == [answer.hex() for answer in expected_answers()]


def test_the_assembly_equals_its_twin(workshop, tmp_path):
    twin = tmp_path / "twin.o"
    check(
        *("arm-none-eabi-gcc", "-O2", *CORTEX_M4, *STRICT, "-DSIGM4_NAME(name)=twin_##name"),
        *("-Icommon", "-c", "common/keccak/keccak_portable.c", "-o", twin),
        cwd=ROOT,
    )
    assert workshop.lines(workshop.link(TESTS / "programs/keccak_twins.c", twin)) == ["same"] * 325


def test_the_assembly_is_what_its_generator_writes():
    folder = ROOT / "common/keccak/m4"
    assert (
        check(sys.executable, folder / "generate.py")
        == (folder / "keccak_permute_m4.S").read_text()
    )


def test_the_self_test_passes_within_the_cycle_budget(workshop):
    verdict, _, cycles = workshop.lines(workshop.self_test("keccaktest"))
    assert verdict == "OK"
    assert 8000 < int(cycles) <= 8400
