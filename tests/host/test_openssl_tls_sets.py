"""Which sets the provider offers in TLS. It is linked to a stand-in that has any sets at once."""

import re
import socket
import subprocess
from fnmatch import fnmatch
from pathlib import Path

import pytest
from support import OPENSSL, PROVIDER_FLAGS, ROOT, STRICT, TESTS, call, check, needs_openssl

from mupq.base.installation import VERSION
from mupq.building.host_library import STAGE
from mupq.building.openssl import PROVIDER
from mupq.studies import tls

pytestmark = [needs_openssl, pytest.mark.xdist_group("openssl tls sets")]
ROWS = re.findall(
    r'^SET\(\w+, "(.*?)", .*, (\w+), \d+, \d\)',
    (ROOT / "host/provider/sets.def").read_text(),
    re.MULTILINE,
)
CODE_POINTS = {name: int(point, 16) for name, point in ROWS if point != "NOT_IN_TLS"}
SIGNATURE_ALGORITHMS = 13  # the number of that extension of TLS


def matching(*patterns):
    return {name for name in CODE_POINTS if any(fnmatch(name, x) for x in patterns)}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stand-in")
    module = folder / STAGE / PROVIDER
    module.parent.mkdir(parents=True)
    sources = *ROOT.glob("host/provider/*.c"), TESTS / "programs/library_stand_in.c"
    options = *STRICT, "-shared", "-fPIC", f"-I{ROOT}/host", *PROVIDER_FLAGS
    check("cc", *options, *sources, "-lcrypto", "-o", module)
    return folder


def having(sets):
    return {"STAND_IN_SETS": f" {' '.join(sets)} "}


def environment(built, sets, option=None):
    """With the option in a file of the user's own, as docs/openssl.md shows it."""
    configuration = built / "openssl.cnf"
    configuration.write_bytes(OPENSSL.configuration(built / STAGE))
    if option is not None:
        text = f".include {configuration}\n[sigm4_module]\ntls_sets = {option}\n"
        configuration = Path("mine.cnf").resolve()
        configuration.write_text(text)
    return OPENSSL.environment(configuration) | having(sets)


def client_hello(variables):
    """At the lowest security level, where OpenSSL lists the most algorithms of its own."""
    command = [OPENSSL.program, "s_client", "-unix", "socket", "-cipher", "ALL:@SECLEVEL=0"]
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind("socket")
        listener.listen()
        listener.settimeout(300)
        quiet = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.DEVNULL)
        with (
            subprocess.Popen(command, env=variables, **quiet),
            listener.accept()[0] as connection,
            connection.makefile("rb") as stream,
        ):
            return stream.read(int.from_bytes(stream.read(5)[3:], "big"))


def split_vector(data, width):
    end = width + int.from_bytes(data[:width], "big")
    return data[width:end], data[end:]


def listed_in(hello):
    rest = hello[38:]  # after the type, length, version and random bytes
    for width in 1, 2, 1:  # session, cipher suites, compression
        _, rest = split_vector(rest, width)
    rest, _ = split_vector(rest, 2)
    extensions = {}
    while rest:
        kind = int.from_bytes(rest[:2], "big")
        extensions[kind], rest = split_vector(rest[2:], 2)
    points, _ = split_vector(extensions[SIGNATURE_ALGORITHMS], 2)
    return [int.from_bytes(points[at : at + 2], "big") for at in range(0, len(points), 2)]


def ours_among(points):
    return {name for name, point in CODE_POINTS.items() if point in points}


THIRTY_TWO = sorted(matching("perk-*"))[:32]
DEFAULTS = {
    "every set": (dict(ROWS), matching("cross-*", "qruov-1-*", "perk-128-*-[35]")),
    "PERK": (matching("perk-*"), matching("perk-*-[35]")),
    "few": (["perk-256-short-5-qo", "cross-rsdp-5-fast"], {"perk-256-short-5-qo"}),
    "just few enough": (THIRTY_TWO, set(THIRTY_TWO)),
    "one too many": (
        [*THIRTY_TWO, "qruov-5-q7-l10"],
        {"qruov-5-q7-l10"} | set(THIRTY_TWO) & matching("perk-*-[35]"),
    ),
}


@pytest.mark.parametrize("build", DEFAULTS)
def test_by_default_a_client_hello_lists_fewer_than_64(here, built, build):
    sets, expected = DEFAULTS[build]
    points = listed_in(client_hello(environment(built, sets)))
    assert len(points) < 64
    assert ours_among(points) == expected


@pytest.mark.parametrize(
    ("option", "expected"),
    [
        ("all", set(CODE_POINTS)),
        ("none", set()),
        (
            "perk-256-short-5-qo:QRUOV-5-q7-l10, crossrsdp128fast",
            {"perk-256-short-5-qo", "qruov-5-q7-l10", "cross-rsdp-1-fast"},
        ),
    ],
)
def test_the_configuration_chooses_others(here, built, option, expected):
    assert ours_among(listed_in(client_hello(environment(built, dict(ROWS), option)))) == expected


@pytest.mark.parametrize(
    ("option", "complaint"),
    [
        ("cross-rsdp-1-fast:cross-rsdp-1", '"cross-rsdp-1" is no parameter set'),
        ("all cross-rsdp-1-fast", '"all" is no parameter set'),
        ("perk-128-fast-3", '"perk-128-fast-3" is not in this build'),
        ("cross-rsdp-5-fast", "too long for TLS"),
        ("", "is empty"),
    ],
)
def test_a_wrong_name_is_reported_and_keeps_the_provider_from_loading(
    here, built, option, complaint
):
    variables = environment(built, ["cross-rsdp-1-fast", "cross-rsdp-5-fast"], option)
    done = call(OPENSSL.program, "list", "-providers", env=variables)
    assert "sigm4 provider: tls_sets: " in done.stderr and complaint in done.stderr
    assert "default" in done.stdout and "sigm4" not in done.stdout


def test_it_says_its_version(here, built):
    listed = check(OPENSSL.program, "list", "-providers", env=environment(built, []))
    assert f"version: {VERSION}\n" in listed.partition("sigm4")[2]


def test_bench_tls_offers_whatever_it_built(here, built):
    bench = tls.Bench(OPENSSL, built, uses_netem=False)
    points = listed_in(client_hello(bench.environment | having(dict(ROWS))))
    assert ours_among(points) == set(CODE_POINTS)
