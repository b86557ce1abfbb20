"""The permutation library on the host, against the definitions."""

import ctypes
import math
from collections import Counter
from functools import cache
from itertools import pairwise, permutations, product

import pytest
from support import HAS_AVX2, STRICT, check, get_bits, perm_sources, seeded, with_bits

from mupq.studies import perm_codes

DIRECT, BY_SORTING, BY_SCAN = METHODS = range(3)
FALLING, RISING = range(2)
VERDICTS = ["from_keys", "draw_bounded", "is_valid", "get_pairs", "get_rank", "get_quasi"]
BUILDS = [
    "2",
    "33 avx2",
    "79",
    "79 halfwords avx2",
    "150 avx2",
    "255 avx2",
    "1024",
    "2049 avx2",
    "4096",
]


class Library:
    def __init__(self, folder, n, *options):
        self.n, self.cuts = n, perm_codes.Search(n).usual()
        self.entry = ctypes.c_uint16 if n > 255 or "halfwords" in options else ctypes.c_uint8
        size = f"#define PERM_ENTRY_BYTES {ctypes.sizeof(self.entry)}\n"
        (folder / "perm_config.h").write_text(perm_codes.header(n, self.cuts) + size)
        sources = perm_sources("avx2" if "avx2" in options else "portable")
        check(
            "cc",
            "-Og",
            "-shared",
            "-fPIC",
            *STRICT,
            f"-I{folder}",
            *sources,
            "-o",
            folder / "perm.so",
        )
        self.handle = ctypes.CDLL(str(folder / "perm.so"))
        for name in VERDICTS:
            getattr(self.handle, f"perm_{name}").restype = ctypes.c_bool
        self.scratch = (ctypes.c_uint64 * (n + 128))()

    def array(self, values, kind=None):
        return ((kind or self.entry) * len(values))(*values)

    def call(self, name, *arguments):
        """Lists become arrays of entries. A call that takes no scratch ignores it."""
        words = [self.array(x) if isinstance(x, list | tuple) else x for x in arguments]
        sized = [ctypes.c_size_t(x) if isinstance(x, int) else x for x in words]
        return getattr(self.handle, f"perm_{name}")(*sized, self.scratch)

    def result(self, name, *arguments, kind=None):
        """The first argument, or None if the call says that it is invalid."""
        out = self.array([0] * self.n, kind)
        return list(out) if self.call(name, out, *arguments) or name not in VERDICTS else None

    def from_keys(self, keys, method):
        wide = ctypes.c_uint16 if self.entry is ctypes.c_uint8 else ctypes.c_uint32
        return self.result("from_keys", self.array(keys, wide), method)

    def shuffles(self, falling, rising):
        return [
            *(self.result(name, falling) for name in ("fisher_yates", "sendrier", "natural")),
            *(self.result("inside_out", rising, method) for method in (DIRECT, BY_SCAN)),
        ]


@pytest.fixture(scope="module")
def build(tmp_path_factory):
    @cache
    def library(words):
        if "avx2" in words and not HAS_AVX2:
            pytest.skip("this processor has no AVX2")
        length, *options = words.split()
        return Library(tmp_path_factory.mktemp("perm"), int(length), *options)

    return library


@pytest.fixture(
    params=[
        pytest.param(x, marks=pytest.mark.long if x == "4096" else pytest.mark.xdist_group(x))
        for x in BUILDS
    ]
)
def perm(request, build):
    return build(request.param)


def some(perm, count=2):
    random, identity = seeded(), list(range(perm.n))
    return [identity, identity[::-1], *(random.sample(identity, perm.n) for _ in range(count))]


def lehmer(p):
    unused, digits = sorted(p), []
    for entry in p:
        digits.append(unused.index(entry))
        del unused[digits[-1]]
    return digits


@pytest.mark.parametrize("n", range(2, 8))
def test_every_input_gives_another_permutation(build, n):
    perm, everything = build(str(n)), [list(p) for p in permutations(range(n))]
    draws = product(*(range(n - k) for k in range(n)))
    for results in zip(*(perm.shuffles(x, x[::-1]) for x in draws), strict=True):
        assert sorted(results) == everything
    for method in DIRECT, BY_SORTING:
        keys = ([9001 * k for k in order] for order in everything)
        assert sorted(perm.from_keys(x, method) for x in keys) == everything


def test_keys_give_their_order_unless_two_are_equal(perm):
    random = seeded()
    if perm.entry is ctypes.c_uint8:
        spans = range(65536), range(256), range(0, 65536, 256), range(65280, 65536)
    else:
        unit = 1 if perm.n > 1024 else 1024
        spans = range(0, 2**32, unit), range(2**32 - unit * perm.n, 2**32, unit)
    for span, method in product(spans, (DIRECT, BY_SORTING)):
        keys = random.sample(span, perm.n)
        assert perm.from_keys(keys, method) == sorted(range(perm.n), key=keys.__getitem__)
        if perm.entry is ctypes.c_uint8:
            words = perm.array(keys, ctypes.c_uint16)
            assert perm.result("gather_by_keys", words, words, kind=ctypes.c_uint16) == sorted(keys)
        first, second = random.sample(range(perm.n), 2)
        keys[first] = keys[second]
        assert perm.from_keys(keys, method) is None


def test_lemires_draws_are_exactly_uniform(perm):
    draws, counts = perm.array([0] * perm.n), Counter()
    last, word = ctypes.c_size_t(perm.n - 1), ctypes.c_uint16()
    for word.value in range(65536):
        if perm.handle.perm_draw_lemire(draws, last, RISING, ctypes.byref(word)) == perm.n:
            counts[draws[-1]] += 1
    assert counts == dict.fromkeys(range(perm.n), 65536 // perm.n)


@pytest.mark.parametrize("order", [FALLING, RISING])
def test_both_kinds_of_draws_follow_their_rules(perm, order):
    random, n = seeded(), perm.n
    bounds = [k + 1 if order == RISING else n - k for k in range(n)]
    draws, expected = perm.array([0] * n), []
    while (done := len(expected)) < n:
        words = [random.choice([0, *[random.randrange(65536)] * 9]) for _ in range(n - done)]
        for word in words:
            high, low = divmod(word * bounds[len(expected)], 65536)
            if low >= 65536 % bounds[len(expected)]:
                expected.append(high)
        given = perm.array(words, ctypes.c_uint16)
        assert perm.call("draw_lemire", draws, done, order, given) == len(expected)
    assert list(draws) == expected

    expected = [None] * n
    for number in range(30):
        words = [random.getrandbits(8 * ctypes.sizeof(perm.entry)) for _ in range(n)]
        masked = (x % 2 ** (b - 1).bit_length() for x, b in zip(words, bounds, strict=True))
        expected = [x if x < b else old for x, b, old in zip(masked, bounds, expected, strict=True)]
        assert perm.call("draw_bounded", draws, number, order, words) == (None not in expected)
    assert list(draws) == expected


def test_the_shuffles_follow_their_rules(perm):
    for p in some(perm):
        falling, swapped, grown = lehmer(p), list(range(perm.n)), []
        for k, (draw, j) in enumerate(zip(falling, falling[::-1], strict=True)):
            swapped[k], swapped[k + draw] = swapped[k + draw], swapped[k]
            grown.append(k)
            grown[k], grown[j] = grown[j], k
        assert perm.shuffles(falling, falling[::-1]) == [swapped, swapped, p, grown, grown]


@pytest.mark.parametrize("method", METHODS)
def test_the_algebra_and_its_laws(perm, method):
    identity, _, p, q, r = some(perm, 3)

    def compose(a, b):
        return perm.result("compose", a, b, method)

    def apply(name, a, vector):
        kind = ctypes.c_uint16
        return perm.result(name, a, perm.array(vector, kind), method, kind=kind)

    v, inverse, pq = [x * 40503 % 65536 for x in r], perm.result("invert", p, method), compose(p, q)
    assert pq == [p[k] for k in q]
    assert compose(p, inverse) == compose(inverse, p) == identity
    assert compose(pq, r) == perm.result("compose_chain", p + q + r, 3, method)
    assert perm.result("compose_chain", p, 0, method) == identity
    assert apply("apply_inverse", p, v) == [v[k] for k in p] == apply("apply", inverse, v)
    assert apply("apply", pq, v) == apply("apply", p, apply("apply", q, v))


def test_validity(perm):
    identity = list(range(perm.n))
    assert perm.call("is_valid", identity)
    assert not perm.call("is_valid", [*identity[:-1], perm.n])
    assert not perm.call("is_valid", [*identity[:-1], 0])


def mixed_radix(digits, start, end):
    number = 0
    for k in reversed(range(start, end)):
        number = number * (k + 1) + digits[k]
    return number


def fields(perm, code, ps):
    """Each field of a list: its value, its width, and the least value that it cannot have."""
    if code == "pairs":
        width = perm_codes.pair_bits(perm.n)
        radix, entries = math.isqrt(2**width), [entry for p in ps for entry in p] + [0]
        pairs = zip(entries[::2], entries[1::2], strict=False)
        return [(low + radix * high, width, radix * perm.n) for low, high in pairs]
    cuts = perm.cuts if code == "quasi" else [1, perm.n]
    runs = [(run, perm_codes.run_bound(*run)) for run in pairwise(cuts)]
    unit = 8 if code == "rank" else 1
    return [
        (mixed_radix(digits, *run), -(-perm_codes.width(bound) // unit) * unit, bound)
        for digits in (lehmer(p)[::-1] for p in ps)
        for run, bound in runs
    ]


@pytest.mark.parametrize("code", ["pairs", "rank", "quasi"])
def test_a_list_is_as_defined_and_nothing_else_is_accepted(perm, code):
    random, ps = seeded(), some(perm, 1)
    parts, number, length = [], 0, 0
    for value, width, bound in fields(perm, code, ps):
        parts.append((length, width, bound))
        number, length = number | value << length, length + width
    expected = number.to_bytes(-(-length // 8), "little")
    written = ctypes.create_string_buffer(len(expected))
    for index, which in (2, 1), (0, 2), (1, 1), (2, 2), (0, 0):  # each changes only its own
        perm.call(f"put_{code}", written, index, ps[which])
    assert written.raw == expected

    def read(data):
        return [perm.result(f"get_{code}", data, index, 3) for index in range(3)]

    assert read(expected) == ps
    for bit in range(length, 8 * len(expected)):
        assert read(with_bits(expected, bit, 1, 1)) == [*ps[:2], None]
    for at, width, bound in [parts[0], parts[-1], *random.choices(parts, k=4000 // perm.n % 99)]:
        for value in {bound, 2**width - 1, get_bits(expected, at, width) + bound}:
            assert not bound <= value < 2**width or None in read(
                with_bits(expected, at, width, value)
            )
    for _ in range(3 if perm.n > 255 else 50):
        changed = with_bits(
            expected, bit := random.randrange(length), 1, 1 - get_bits(expected, bit, 1)
        )
        assert read(changed) != ps
    if code == "pairs" and perm.n % 2:  # the half of the last field that is spare
        at, width, _ = parts[-1]
        spare = get_bits(expected, at, width) + math.isqrt(2**width)
        assert read(with_bits(expected, at, width, spare))[2] is None
