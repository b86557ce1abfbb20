"""Which files a key or a signature replaces."""

from pathlib import Path

import pytest
from in_process import refusal, run

from mupq.signing import PrivateKey

SCHEME = "ml-dsa-44"
CERTIFICATE = b"-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n"
pytestmark = pytest.mark.xdist_group("signing")


@pytest.fixture(autouse=True)
def _files(here):
    run(f"keygen {SCHEME} my")
    Path("file").write_text("firmware 1.2")
    run("sign my.key file")


def stays(data, line):
    Path("out").write_bytes(data)
    assert "out exists; --force" in refusal(line)
    assert Path("out").read_bytes() == data


@pytest.mark.parametrize(
    ("source", "form"),
    [
        *(("my.pub", x) for x in ("text", "pem", "der", "c")),
        ("file.sig", "text"),
        ("file.sig", "c"),
    ],
)
def test_only_a_file_that_holds_nothing_else_is_replaced(source, form):
    line = "pubkey my.key --output out" if source == "my.pub" else "sign my.key file --output out"
    run(f"convert {source} out --to {form}")
    earlier, secret = Path("out").read_bytes(), Path("my.key").read_bytes()
    for more in secret, CERTIFICATE, b"PIN: 1234\n", b"\xe9":
        for data in earlier + more, more + earlier, earlier.replace(b"\n", b"\n" + more, 1):
            if data != earlier:
                stays(data, line)
    from_windows = (
        [earlier.decode().replace("\n", "\r\n").encode("utf-16")] if form != "der" else []
    )
    for data in earlier, *from_windows:
        Path("out").write_bytes(data)
        run(line)
        assert Path("out").read_bytes().startswith(b"-----BEGIN SIGM4")


def test_a_size_proves_nothing():
    run("keygen cross-rsdpg-1-small small")
    secret = PrivateKey.generate(SCHEME).private_bytes_standard("der")
    for _ in range(2):
        run("convert small.pub out --to raw")
    assert Path("out").stat().st_size == len(secret)
    for data in secret, b"\x80" * len(secret):
        stays(data, "convert small.pub out --to raw")
    for line in "sign my.key file --raw --output out", "convert file.sig out --to raw":
        stays(b"\x80" * 2420, line)


def test_a_raw_signature_is_replaced_if_it_holds_for_this_message():
    signatures, line = set(), "sign my.key file --raw --output out --context boot"
    for _ in range(2):
        run(line)
        signatures.add(Path("out").read_bytes())
    assert len(signatures) == 2
    Path("file").write_text("firmware 1.3")
    stays(signatures.pop(), line)
    run(f"{line} --force")
    run("verify my.pub file --signature out --context boot")
