"""bench-tls."""

import os
import shutil
from pathlib import Path

import pytest
from support import OPENSSL, SIGM4, check, needs_openssl, refused, sigm4

from mupq.base.errors import Failure
from mupq.building import catalog, host_library
from mupq.studies import tls


@needs_openssl
def test_bench_tls(here):
    words = "bench-tls", "cross-rsdp-1-fast", "--seconds", "0.2", "--delay", "0", "--delay", "20"
    output = check(*SIGM4, *words, "--relay")
    assert "leaves out TCP's slow start" in output
    cells = [line.replace(",", "").split("|")[1:-1] for line in output.splitlines()[-4:]]
    rows = {name.strip(): list(map(float, figures)) for name, *figures in cells}
    assert set(rows) == {"cross-rsdp-1-fast", *tls.OPENSSL_OWN}
    assert all(0 < slow <= 25 for _, slow, *_ in rows.values())  # a round trip takes 40 ms
    assert 3 * 18432 < rows["cross-rsdp-1-fast"][-1] < 3 * 18432 + 3000
    assert "ML-DSA-44" in Path("tls.svg").read_text()


@pytest.fixture
def bench(tmp_path):
    """Without the provider."""
    chosen = host_library.sets(catalog.discover(tmp_path), ["perk-128-fast-3"])
    built = host_library.build(chosen, ["handshakes"], 1, OPENSSL.prefix)
    (built / host_library.STAGE).mkdir()
    plain = tls.Bench(OPENSSL, built, uses_netem=False)
    plain.environment = OPENSSL.environment()
    return plain


@needs_openssl
def test_the_benchmarks_client_refuses_a_wrong_root(bench):
    right, other = map(bench.issue_chain, ["ML-DSA-44", "ECDSA P-256"])
    assert bench.run(right, 0.01, 0).per_second > 0
    (other / "root.pem").replace(right / "root.pem")
    with pytest.raises(Failure, match="unable to get local issuer"):
        bench.run(right, 0.01, 0)


@pytest.fixture
def stand_in(here, monkeypatch):
    """Puts a script in a program's place. It notes each call in `asked`."""
    monkeypatch.setenv("PATH", f"{here}:{os.environ['PATH']}")

    def write(name, then=""):
        Path(name).write_text(f'#!/bin/sh\necho "{name} $*" >>"{here}/asked"\n{then}\n')
        Path(name).chmod(0o700)

    return write


def shaped_run(bench):
    bench.uses_netem, bench.environment = True, OPENSSL.environment()
    assert bench.run(bench.issue_chain("ML-DSA-44"), 0.01, 20).per_second > 0
    return Path("asked").read_text().splitlines()


@needs_openssl
def test_netem_is_asked_for_only_behind_unshare(bench, stand_in):
    stand_in("unshare", 'shift 3; exec "$@"')
    stand_in("ip")
    stand_in("tc")
    first, *others = shaped_run(bench)
    assert first.startswith("unshare --user --map-root-user --net sh -c ")
    assert others == ["ip link set lo up mtu 1500", "tc qdisc add dev lo root netem delay 20ms"]
    stand_in("tc", "exit 2")
    assert not tls.netem_is_permitted()


@needs_openssl
@pytest.mark.long
def test_handshakes_run_in_a_namespace_of_their_own(here, bench, stand_in):
    """With a stand-in for tc alone, since few kernels under test have netem."""
    stand_in("tc", f'readlink /proc/self/ns/net >>"{here}/asked"')
    assert shutil.which("ip") and shutil.which("unshare")
    if not tls.netem_is_permitted():
        pytest.skip("this kernel allows no network namespace")
    namespace = shaped_run(bench)[-1]
    assert namespace.startswith("net:") and namespace != str(Path("/proc/self/ns/net").readlink())


def test_what_cannot_work_says_why(here, monkeypatch):
    refused(sigm4("bench-tls", "cross-rsdp-5-fast"), 2, "74,590", "65,535")
    monkeypatch.setenv("OPENSSL_PREFIX", "old")
    refused(sigm4("provider", "out"), 2, "has no bin/openssl")
    Path("old/bin").mkdir(parents=True)
    Path("old/bin/openssl").write_text("#!/bin/sh\necho OpenSSL 3.0.15 3 Sep 2024\n")
    Path("old/bin/openssl").chmod(0o700)
    refused(sigm4("provider", "out"), 2, "3.2 or later", "3.0.15", "OPENSSL_PREFIX")
    refused(sigm4("bench-tls", "perk-128-fast-3"), 2, "3.5 or later")
