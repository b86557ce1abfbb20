"""Messages in pieces, and signatures and keys that come from a reader."""

import ctypes
from itertools import pairwise

import pytest
from support import DEFERRED, STRUCTURES, TESTS, Watched, all_schemes, check, seeded

RATES = 136, 168
NEVER = 2**40
MESSAGE = b"a message"
every_scheme = pytest.mark.parametrize("scheme", all_schemes(set(STRUCTURES) - set(DEFERRED)))


@pytest.fixture(scope="module")
def reader(tmp_path_factory):
    path = tmp_path_factory.mktemp("reader") / "reader.so"
    check("cc", "-O2", "-shared", "-fPIC", "-xc", TESTS / "programs/watched_reader.h", "-o", path)
    return ctypes.CDLL(str(path)).watched_reader


def libraries_of(workshop, scheme):
    """The host's builds of m4 and m4ct differ from ref only in what their tests cover elsewhere."""
    names = sorted(set(workshop.names(scheme)) - {"ref", "m4ct"})
    return [workshop.library(scheme, name=name) for name in names]


def new_state():
    return (ctypes.c_uint64 * 64)()


def feed(library, state, message, random):
    """Cuts it at random places and beside a block's end, with some pieces empty."""
    places = [
        *random.choices(range(len(message) + 1), k=3),
        *(x - random.randrange(3) for x in RATES),
    ]
    cuts = sorted([0, *random.choices(places, k=random.randrange(8)), len(message)])
    for start, end in pairwise(cuts):
        piece = message[start:end]
        library.call("crypto_sign_update", state, piece or None, len(piece))


@every_scheme
def test_any_cuts_give_the_bytes_of_the_whole(workshop, scheme):
    random = seeded()
    for library in libraries_of(workshop, scheme):
        generator = ctypes.c_uint64.in_dll(library.handle, "seeded_state")
        (pk, sk), state, size = library.keypair(), new_state(), ctypes.c_size_t()
        for length in 0, random.choice(RATES) + random.randint(-1, 1), random.randrange(3000):
            message, before = random.randbytes(length), generator.value
            expected = library.sign(message, sk)
            after, generator.value = generator.value, before
            signature = ctypes.create_string_buffer(len(expected))
            assert library.call("crypto_sign_init", state, sk) == 0
            feed(library, state, message, random)
            assert library.call("crypto_sign_final", state, signature, ctypes.byref(size)) == 0
            assert (signature.raw, size.value, generator.value) == (expected, len(expected), after)
            for text, verdict in (message, 0), (message + b"\0", -1):
                assert (
                    library.call("crypto_sign_verify_init", state, expected, len(expected), pk) == 0
                )
                feed(library, state, text, random)
                assert library.call("crypto_sign_verify_final", state) == verdict


@every_scheme
def test_cuts_leave_no_trace_in_the_state_at_any_length(workshop, scheme):
    random, library = seeded(), workshop.library(scheme, name="m4")
    pk, signature = (bytes(library.numbers[f"CRYPTO_{x}BYTES"]) for x in ("PUBLICKEY", ""))
    seen = set()
    for length in range(3 * max(RATES)):
        message, whole, cut = random.randbytes(length), new_state(), new_state()
        for state in whole, cut:
            assert (
                library.call("crypto_sign_verify_init", state, signature, len(signature), pk) == 0
            )
        library.call("crypto_sign_update", whole, message, length)
        feed(library, cut, message, random)
        assert bytes(whole) == bytes(cut) not in seen
        seen.add(bytes(whole))


class Reading:
    """A verification whose signature, or else whose key, comes from the watched reader."""

    def __init__(self, library, reader, reads_key, signature, pk):
        self.library, self.reader, self.reads_key = library, reader, reads_key
        self.signature, self.pk = signature, pk
        self.good = pk if reads_key else signature

    def in_memory(self, data):
        signature, pk = (self.signature, data) if self.reads_key else (data, self.pk)
        return -1 if self.library.verdict(signature, MESSAGE, pk) else 0

    def verdict(self, data, failing_call=NEVER):
        watched = Watched.of(data, failing_call)
        state, source, size = new_state(), (self.reader, ctypes.byref(watched)), len(self.signature)
        call = self.library.call
        if self.reads_key:
            begun = call("crypto_sign_verify_init_key_from", state, self.signature, size, *source)
        else:
            begun = call("crypto_sign_verify_init_from", state, *source, size, self.pk)
        call("crypto_sign_update", state, MESSAGE, len(MESSAGE))
        verdict = call("crypto_sign_verify_final", state)
        assert verdict <= begun
        assert (watched.faults, any(state)) == (0, False)
        assert set(watched.counts.raw) <= ({0, 1} if verdict else {1})
        self.calls = watched.calls
        return verdict


def readings(workshop, reader, scheme):
    libraries = libraries_of(workshop, scheme)
    pk, sk = libraries[0].keypair()
    signature = libraries[0].sign(MESSAGE, sk)
    for library in libraries:
        for reads_key in {False, "CRYPTO_SIGN_READS_KEYS" in library.numbers}:
            yield Reading(library, reader, reads_key, signature, pk)


@every_scheme
def test_each_byte_is_read_once_and_the_first_answer_decides(workshop, reader, scheme):
    random = seeded()
    for reading in readings(workshop, reader, scheme):
        good = reading.good
        assert reading.verdict(good) == 0
        verdicts = []
        for at in 0, len(good) - 1, *random.sample(range(len(good)), 6):
            # A second answer for this byte would be the right one.
            wrong = good[:at] + bytes([(good[at] - 1) % 256]) + good[at + 1 :]
            verdicts.append(reading.verdict(wrong))
            assert verdicts[-1] == reading.in_memory(wrong)
        assert -1 in verdicts


@pytest.mark.parametrize("scheme", all_schemes(set(STRUCTURES) - set(DEFERRED), STRUCTURES))
def test_a_reader_that_fails_at_each_call_in_turn(workshop, reader, scheme):
    for reading in readings(workshop, reader, scheme):
        assert reading.verdict(reading.good) == 0
        for call in range(reading.calls):
            assert (reading.verdict(reading.good, call), reading.calls) == (-1, call + 1)


@pytest.mark.parametrize(
    ("scheme", "name", "most", "most_added"),
    [
        ("perk-128-fast-3", "m4stack", 7500, 1024),
        ("cross-rsdp-5-fast", "m4stack", 18500, 1024),
        # It holds the seeds and permutations of three rounds, as docs/embedding.md counts them.
        pytest.param("perk-256-short-5", "m4stack", 7500, 1248, marks=pytest.mark.long),
        pytest.param("qruov-1-q127-l3", "m4", 3576 + 1536, 1024, marks=pytest.mark.long),
    ],
)
def test_all_the_ram_that_a_reader_needs(workshop, scheme, name, most, most_added):
    figures = workshop.scheme_program(workshop.virtual, scheme, name, "scheme_reader")
    whole, _, by_reader, _ = map(int, figures[1::2])
    assert whole - 100 < by_reader <= min(most, whole + most_added)
