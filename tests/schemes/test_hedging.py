"""A generator that repeats itself, or a state that is copied, gives nothing of the key away."""

import ctypes
import hashlib
import re

import pytest
from support import ONE_OF_EACH_FAMILY, ROOT, SCHEMES, check, flags_of

HEDGED = [x for x in ONE_OF_EACH_FAMILY if not x.startswith("ml-dsa")]  # which hedges by itself
SEED_BYTES = 16


def from_one_state(library, sk, messages):
    """Each is finished from a copy, and with the generator where it was."""
    generator = ctypes.c_uint64.in_dll(library.handle, "seeded_state")
    generator.value, state = 1, (ctypes.c_uint64 * 64)()
    assert library.call("crypto_sign_init", state, sk) == 0
    after_init = generator.value
    for message in messages:
        copy, generator.value = type(state).from_buffer_copy(state), after_init
        signature = ctypes.create_string_buffer(library.numbers["CRYPTO_BYTES"])
        library.call("crypto_sign_update", copy, message, len(message))
        length = ctypes.byref(ctypes.c_size_t())
        assert library.call("crypto_sign_final", copy, signature, length) == 0
        yield signature.raw


def shared_seeds(scheme, one, other):
    """Runs of random bytes that both have. PERK's salt comes before the message, so it is left out,
    and so are the permutations at its end, some of which are the identity."""
    part = slice(2 * SEED_BYTES, len(one) // 3) if "perk" in scheme else slice(None)
    runs = [{x[at : at + SEED_BYTES] for at in range(len(x))} for x in (one[part], other[part])]
    return {run for run in runs[0] & runs[1] if len(set(run)) > 12}


@pytest.mark.parametrize("scheme", HEDGED)
def test_the_same_randomness_gives_other_seeds_for_another_message_or_key(workshop, scheme):
    made = set()
    for name in set(workshop.names(scheme)) & {"ref", "avx2"}:
        library = workshop.library(scheme, name=name)
        ctypes.c_uint64.in_dll(library.handle, "seeded_state").value = 2
        (pk, sk), (_, other_sk) = library.keypair(), library.keypair()
        first, second, again = from_one_state(library, sk, [b"first", b"second", b"first"])
        (by_other_key,) = from_one_state(library, other_sk, [b"first"])
        assert library.verdict(first, b"first", pk) == library.verdict(second, b"second", pk) == 0
        assert first == again
        assert not shared_seeds(scheme, first, second) | shared_seeds(scheme, first, by_other_key)
        made.add(first)
    assert len(made) == 1


@pytest.mark.parametrize("scheme", HEDGED)
def test_the_specifications_bytes_do_share_them(workshop, scheme):
    library = workshop.library(scheme, "-DSIGM4_KNOWN_ANSWERS")
    assert shared_seeds(scheme, *from_one_state(library, library.keypair()[1], [b"1", b"2"]))


def test_the_derivation_is_the_one_in_the_manual(workshop):
    """CROSS shows it, since its salt is the end of what is derived."""
    library, message = workshop.library("cross-rsdpg-1-small"), b"message"
    pk, sk = library.keypair()
    (signature,) = from_one_state(library, sk, [message])
    ctypes.c_uint64.in_dll(library.handle, "seeded_state").value = 1
    drawn = ctypes.create_string_buffer(3 * SEED_BYTES)
    library.handle.PQCLEAN_randombytes(drawn, ctypes.c_size_t(len(drawn)))
    sizes = b"".join(len(x).to_bytes(4, "little") for x in (signature, pk))
    digest = hashlib.shake_128(message + b"\0\x80").digest(2 * SEED_BYTES)
    derived = hashlib.shake_256(b"sigm4 hedge\0" + sizes + drawn.raw + digest + sk)
    assert signature.startswith(derived.digest(len(drawn))[SEED_BYTES:])


def test_the_sizes_in_that_derivation_tell_all_sets_apart():
    headers = ((ROOT / f"crypto_sign/{name}/m4/api.h").read_text() for name in SCHEMES)
    sizes = [dict(re.findall(r"CRYPTO_((?:PUBLICKEY)?BYTES) (\d+)", text)) for text in headers]
    assert len({(x["BYTES"], x["PUBLICKEYBYTES"]) for x in sizes}) == len(SCHEMES)


@pytest.mark.parametrize(
    ("flags", "is_hedged"),
    [
        ("", True),
        ("-DSIGM4_KNOWN_ANSWERS", False),
        ("-DSIGM4_KNOWN_ANSWERS=", False),
        ("-DSIGM4_KNOWN_ANSWERS=0", True),
        ("-DMUPQ_NAMESPACE=", False),  # as pqm4 builds, for its board and for its host
        ("-DMUPQ_NAMESPACE= -DSIGM4_KNOWN_ANSWERS=0", True),
    ],
)
def test_which_builds_hedge(workshop, flags, is_hedged):
    includes = flags_of(workshop.implementation(HEDGED[0], "ref"))
    source = ROOT / "common/pieces/hedge_sign.c"
    assembly = check("cc", "-O1", "-S", "-o-", *flags.split(), *includes, source)
    assert ("sponge_squeeze" in assembly) == is_hedged


@pytest.mark.parametrize("main", ["speed", "test", "secrets"])
def test_the_firmware_that_is_measured_and_checked_hedges(workshop, main):
    program = workshop.virtual.builder.program(workshop.implementation(HEDGED[0], "m4"), main)
    assert b"sigm4 hedge" in program.read_bytes()
