"""libsigm4, as a C program meets it."""

import ctypes
import os
import re
import shlex
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import pytest
from support import (
    HAS_AVX2,
    ONE_OF_EACH_FAMILY,
    ROOT,
    SCHEMES,
    SIGM4,
    STRICT,
    TESTS,
    VARIANTS,
    call,
    check,
)

from mupq.base.installation import VERSION
from mupq.running import nist
from mupq.running.known_answers import pinned_file

SOURCE = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_size_t)
LEVELS = ["portable", "avx2", "fastest"] if HAS_AVX2 else ["portable"]
OK, REJECTED, MALFORMED_KEY, NO_RANDOMNESS = range(4)
QUICKEST = "perk-128-fast-3"  # of the few, to make keys and sign
ANYWHERE = "threads", "nested", "interrupted"  # the situations that do not measure the process
BY_CONTEXT = "-O2", "-DSIGM4_SWITCH_BY_CONTEXT", ROOT / "host/library/stack_switch.c"
pytestmark = pytest.mark.xdist_group("library")


class Scheme(ctypes.Structure):
    _fields_ = ("name", ctypes.c_char_p), *((x, ctypes.c_size_t) for x in ("pk", "sk", "sig"))


@pytest.fixture(
    scope="module",
    params=[ONE_OF_EACH_FAMILY, pytest.param([], marks=pytest.mark.long)],
    ids=["few", "all"],
)
def installed(request, tmp_path_factory):
    prefix = tmp_path_factory.mktemp("library") / "my prefix"
    check(*SIGM4, "library", prefix, *request.param)
    return prefix, sorted(request.param or SCHEMES + VARIANTS)


@pytest.mark.parametrize(("linking", "level"), [("", "fastest"), ("-static", "portable")])
def test_threads_and_the_stack_that_is_promised(here, installed, linking, level):
    prefix, names = installed
    variables = {"PKG_CONFIG_PATH": f"{prefix}/lib/pkgconfig", "LD_LIBRARY_PATH": f"{prefix}/lib"}
    environment = os.environ | variables | {"SIGM4_CPU": level}
    assert check("pkg-config", "--modversion", "sigm4", env=environment).strip() == VERSION
    flags = shlex.split(check("pkg-config", "--cflags", "--libs", "sigm4", env=environment))
    check("cc", *STRICT, TESTS / "programs/library_client.c", *flags, *linking.split(), "-pthread")
    (found, promised), *sets = map(str.split, check("./a.out", env=environment).splitlines())
    assert (found == "portable") == (level == "portable" or not HAS_AVX2)
    assert [name for name, _ in sets] == names
    for name, stack in sets:
        assert int(stack) < int(promised) <= 128 * 1024, name


def test_calls_in_pieces(here, installed):
    prefix, names = installed
    program = TESTS / "programs/library_pieces.c", prefix / "lib/libsigm4.a"
    check("cc", *STRICT, f"-I{prefix}/include", *program, "-pthread")
    for level in LEVELS:
        assert check("./a.out", env=os.environ | {"SIGM4_CPU": level}).splitlines() == names


def situations(prefix, *compiler):
    """Builds library_stacks.c. Returns its command for a set, to which situations are added."""
    program, archive = TESTS / "programs/library_stacks.c", prefix / "lib/libsigm4.a"
    check(*compiler, *STRICT, f"-I{prefix}/include", program, archive, "-pthread", "-ldl")
    return lambda name: ("./a.out", name, prefix / "lib/libsigm4.so.0")


def test_its_stacks_in_awkward_places(here, installed):
    command = situations(installed[0], "cc")(QUICKEST)
    check(*command, "no_memory", "short_threads", "unloaded", "forked", *ANYWHERE)
    check(*command, "beyond_the_pool")


def test_the_switch_for_processors_without_assembly(here, installed):
    check(*situations(installed[0], "cc", *BY_CONTEXT)(QUICKEST), *ANYWHERE)
    assert "swapcontext" in check("nm", "a.out")


@pytest.mark.parametrize("level", ["portable", "fastest"])
def test_its_stack_is_guarded_large_enough_and_keeps_no_key(here, installed, level):
    command = situations(installed[0], "cc")
    for name in installed[1]:
        check(*command(name), "inspected", env=os.environ | {"SIGM4_CPU": level})


@pytest.mark.parametrize(
    ("compiler", "runner"),
    [
        ("clang -fsanitize=address", ""),
        ("cc", "valgrind -q --error-exitcode=1"),
    ],
    ids=["asan", "valgrind"],
)
def test_a_checker_of_memory_finds_no_fault(here, installed, compiler, runner):
    command = situations(installed[0], *compiler.split())(QUICKEST)
    done = call(*runner.split(), *command, "threads", "nested")
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.long
@pytest.mark.parametrize(
    ("compiler", "runner"), [("clang", []), ("s390x-linux-gnu-gcc", ["qemu-s390x"])]
)
def test_its_stacks_with_another_compiler_or_processor(here, compiler, runner):
    check(*SIGM4, "library", ".", QUICKEST, env=os.environ | {"HOST_CC": compiler})
    check(*runner, *situations(Path.cwd(), compiler, "-static")(QUICKEST), *ANYWHERE)
    check(*runner, *situations(Path.cwd(), compiler, "-static", *BY_CONTEXT)(QUICKEST), *ANYWHERE)


def test_no_stack_is_executable(installed):
    archive = check("readelf", "-SW", installed[0] / "lib/libsigm4.a")
    assert archive.count(".note.GNU-stack") == archive.count("File: ") > 0
    assert re.search(r"GNU_STACK.* RW ", check("readelf", "-lW", installed[0] / "lib/libsigm4.so"))


IN_A_SMALL_THREAD = """
import sys, threading
from concurrent.futures import ThreadPoolExecutor
from mupq.signing import native
from mupq.signing.keys import PrivateKey

@native.ffi.callback("int(uint8_t *, size_t)")
def zeros(output, length):
    native.ffi.memmove(output, bytes(length), length)
    return 0

def round_trip(name):
    native.scheme(name).library.sigm4_use_randomness(zeros)
    key = PrivateKey.from_private_bytes(name, PrivateKey.generate(name).private_bytes_raw())
    key.public_key().verify(key.sign(b"message"), b"message")
    return key.private_bytes_raw()[:16].hex()

threading.stack_size(128 * 1024)
print(*ThreadPoolExecutor(1).map(round_trip, sys.argv[1:]))
"""


def test_python_in_a_thread_of_128_kib(installed):
    prefix, names = installed
    environment = os.environ | {"SIGM4_LIBRARY": f"{prefix}/lib/libsigm4.so"}
    seeds = check(sys.executable, "-c", IN_A_SMALL_THREAD, *names, env=environment)
    drawn = dict(zip(names, seeds.split(), strict=True))  # Python draws ML-DSA's seed by itself
    assert {seed for name, seed in drawn.items() if "ml-dsa" not in name} == {"00" * 16}


@pytest.mark.long
def test_the_command_signs_with_a_short_set_in_one_mib_of_stack(here):
    limited = "sh", "-c", 'ulimit -s 1024 && exec "$@"', "sh", *SIGM4
    Path("file").write_text("message")
    check(*SIGM4, "keygen", "perk-128-short-3", "mine")
    check(*limited, "sign", "mine.key", "file")
    check(*limited, "verify", "mine.pub", "file")


def test_only_its_own_names_are_exported(installed):
    symbols = check("nm", "-D", "--defined-only", installed[0] / "lib/libsigm4.so").split()[2::3]
    assert sorted(symbols) == sorted(
        re.findall(
            r"(?<!typedef int )(sigm4_\w+)\(", (installed[0] / "include/sigm4.h").read_text()
        )
    )


class Loaded:
    def __init__(self, prefix, folder):
        """A copy, which chooses its code anew."""
        self.handle = ctypes.CDLL(shutil.copy(prefix / "lib/libsigm4.so.0", folder))
        self.handle.sigm4_find.restype = ctypes.POINTER(Scheme)

    def round_trip(self, name, message, source):
        """The three statuses, and what was made."""
        scheme, callback = self.handle.sigm4_find(name.encode()), SOURCE(source)
        pk, sk, sig = (
            ctypes.create_string_buffer(getattr(scheme[0], x)) for x in ("pk", "sk", "sig")
        )
        length, size = ctypes.c_size_t(len(message)), ctypes.c_size_t(len(sig))
        self.handle.sigm4_use_randomness(callback)
        statuses = [
            self.handle.sigm4_keypair(scheme, pk, sk),
            self.handle.sigm4_sign(scheme, sig, message, length, sk),
            self.handle.sigm4_verify(scheme, sig, size, message, length, pk),
        ]
        self.handle.sigm4_use_randomness(None)
        return statuses, pk.raw, sk.raw, sig.raw


@pytest.mark.parametrize("level", LEVELS)
def test_known_answers_at_each_level(workshop, installed, tmp_path, monkeypatch, level):
    monkeypatch.setenv("SIGM4_CPU", level)
    library = Loaded(installed[0], tmp_path)
    for name in installed[1]:
        pinned = pinned_file(workshop.implementation(name, "ref")).read_text().split()
        for request in nist.standard_requests()[:2]:
            drbg = nist.Drbg(request.seed)

            def source(output, length, drbg=drbg):
                ctypes.memmove(output, drbg.generate(length), length)
                return 0

            statuses, pk, sk, sig = library.round_trip(name, request.msg, source)
            sm = request.msg + sig if name.startswith("cross") else sig + request.msg
            assert statuses == [OK] * 3
            assert replace(request, pk=pk, sk=sk, sm=sm).digest() in pinned, name


@pytest.mark.parametrize("level", LEVELS)
def test_the_signature_buffer_holds_nothing_but_the_signature(
    installed, tmp_path, monkeypatch, level
):
    """Another thread looks at it all the while. CROSS keeps digests there, which are no secret."""
    monkeypatch.setenv("SIGM4_CPU", level)
    library = Loaded(installed[0], tmp_path)
    for name in (x for x in installed[1] if not x.startswith("cross")):
        scheme = library.handle.sigm4_find(name.encode())
        _, _, sk, sig = library.round_trip(name, b"", lambda *_: 0)
        with ThreadPoolExecutor(1) as pool:
            to_watch = 10 if "ml-dsa" in name else 1
            while to_watch:
                output, seen = ctypes.create_string_buffer(len(sig)), 0
                done = pool.submit(library.handle.sigm4_sign, scheme, output, None, None, sk)
                if not done.done():  # or else it was over before the first look
                    to_watch -= 1
                while not done.done():
                    seen |= int.from_bytes(output.raw)
                assert (done.result(), seen & ~int.from_bytes(output.raw)) == (OK, 0), name


def test_no_randomness_gives_no_key_and_no_signature(installed, tmp_path):
    library = Loaded(installed[0], tmp_path)
    for name in ONE_OF_EACH_FAMILY:
        statuses, *made = library.round_trip(name, b"message", lambda *_: -1)
        assert statuses == [NO_RANDOMNESS, NO_RANDOMNESS, REJECTED]
        assert not any(b"".join(made))


def test_a_secret_key_of_perk_must_have_its_own_public_part(installed, tmp_path):
    library = Loaded(installed[0], tmp_path)
    scheme = library.handle.sigm4_find(b"perk-128-fast-3")
    _, pk, sk, _ = library.round_trip("perk-128-fast-3", b"", lambda *_: 0)
    derived = ctypes.create_string_buffer(len(pk))
    assert (library.handle.sigm4_public_key(scheme, derived, sk), derived.raw) == (OK, pk)
    for at in 0, 16, 40:  # the secret seed, the public seed and a syndrome
        changed = sk[:at] + bytes([sk[at] ^ 1]) + sk[at + 1 :]
        assert library.handle.sigm4_public_key(scheme, derived, changed) == MALFORMED_KEY
