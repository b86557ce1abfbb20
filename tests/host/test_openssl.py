"""The provider under stock OpenSSL."""

import base64
import re
import shutil
import subprocess
import time
from functools import cache
from pathlib import Path

import pytest
from support import (
    CATALOG,
    OPENSSL,
    PROVIDER_FLAGS,
    ROOT,
    SIGM4,
    STRICT,
    TESTS,
    all_schemes,
    call,
    check,
    needs_openssl,
)

from mupq.building.sizes import api_sizes
from mupq.model.families import Offer

FAMILIES = ["cross-rsdp-1-fast", "perk-128-fast-3", "qruov-1-q127-l3"]
TOO_LONG = "cross-rsdp-5-fast"  # for a handshake
# Where ML-DSA works and ours refuses: a pattern for the cases, and the error that it must give.
REFUSED = {
    r"(sign|verify)/.*/context( of a zero)?|signing/context as an option": "no context string",
    r"(sign|verify)/.*/(deterministic 1|test entropy)": "always signs with fresh randomness",
    r"(sign|verify)/.*/(mu 1|encoding 0)": "only one way to take the message",
    r"keys/read the seed|generate/(a )?seed|fromdata/(pair|secret)/seed": "have no seed",
    r"generate/properties": "does its own hashing",
    r"print/parameters/.*": "OSSL_ENCODER_to_data",
}
# Where ours works and ML-DSA does not, besides the ways to sign that it lacks.
ONLY_OURS = (
    r"keys/generate parameters|todata/(parameters/.*|secret/of a public key)"
    r"|signing/signature set first"
)
# Whether OpenSSL overlooks that PEM was announced as another structure varies with the algorithms
# that are loaded.
EITHER = r"decode/PEM/(\w+) as (?!\1/|any/).*/any type"
# ML-DSA lacks the calls on the left, so they are held to what it does with those on the right.
COUNTERPARTS = {" in pieces/": "/", "/pkey/": "/digest/", "/pkey fetched/": "/message/"}
pytestmark = pytest.mark.xdist_group("openssl")


class OpenSsl:
    def __init__(self, configuration):
        self.environment = OPENSSL.environment(configuration)

    def call(self, line, **options):
        return call(OPENSSL.program, *line.split(), env=self.environment, **options)

    def __call__(self, line):
        return check(OPENSSL.program, *line.split(), env=self.environment)

    def issue(self, scheme, name, issuer, extension):
        Path("extensions").write_text(extension)
        self(f"genpkey -algorithm {scheme} -out {name}.key")
        self(f"req -new -key {name}.key -subj /CN={name} -out {name}.csr")
        signer = f"-CA {issuer}.pem -CAkey {issuer}.key" if issuer else f"-key {name}.key"
        self(f"x509 -req -in {name}.csr {signer} -extfile extensions -out {name}.pem")

    def handshake(self, root):
        """Over a socket file, with a server that ends after one connection."""
        serve = "s_server -unix socket -unlink -naccept 1"
        serve += " -cert server.pem -key server.key -cert_chain middle.pem"
        with subprocess.Popen(
            [OPENSSL.program, *serve.split()],
            env=self.environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        ) as server:
            strictly = "-verify_return_error -verify_hostname localhost"
            while True:  # until the server listens
                done = self.call(f"s_client -unix socket -CAfile {root} {strictly}")
                if "CONNECTED" in done.stdout or server.poll() is not None:
                    break
                time.sleep(0.1)
            server.kill()
        return done


@pytest.fixture(scope="module")
def openssl(tmp_path_factory):
    prefix = tmp_path_factory.mktemp("provider") / 'my $prefix #"1'
    line = check(*SIGM4, "provider", prefix, *FAMILIES, TOO_LONG)
    return OpenSsl(check("sh", "-c", f'{line.strip()}; printf %s "$OPENSSL_CONF"'))


@pytest.fixture(scope="module")
def outcomes(tmp_path_factory, openssl):
    """Gives each case of programs/evp its outcome and the details, for an algorithm."""
    program = tmp_path_factory.mktemp("evp") / "evp"
    check(
        "cc", *STRICT, *PROVIDER_FLAGS, *TESTS.glob("programs/evp/*.c"), "-lcrypto", "-o", program
    )

    @cache
    def of(algorithm, sibling):
        lines = check(program, algorithm, sibling, env=openssl.environment).splitlines()
        cases = {name: rest for name, *rest in (line.split("\t") for line in lines)}
        assert len(cases) == len(lines)
        return cases

    return of


def keeps_the_rule(name, outcome, details, reference):
    counterpart = name
    for ours, theirs in COUNTERPARTS.items():
        counterpart = counterpart.replace(ours, theirs)
    model, _ = reference[counterpart]
    for pattern, error in REFUSED.items():
        if re.fullmatch(pattern, name):
            return outcome == "refused" and error in details
    if re.fullmatch(EITHER, name):
        return outcome in ("works", "refused")
    if model == "works" or re.fullmatch(ONLY_OURS, name):
        return outcome == "works"
    # Where no encoder fits, OpenSSL says nothing and calls no provider.
    return outcome == "refused" or (outcome == model == "silent" and name.startswith("encode/"))


@needs_openssl
@pytest.mark.parametrize("scheme", FAMILIES)
def test_what_works_with_ml_dsa_works_or_is_refused(outcomes, scheme):
    reference = outcomes("ML-DSA-44", "ML-DSA-65")
    ours = outcomes(scheme, FAMILIES[FAMILIES.index(scheme) - 1])
    assert ours.keys() == reference.keys()
    faults = [
        f"{name}: {outcome} {details}"
        for name, (outcome, details) in ours.items()
        if not keeps_the_rule(name, outcome, details, reference)
    ]
    assert not faults, "\n".join([f"{len(faults)} of {len(ours)} cases:", *faults])


@needs_openssl
def test_every_kind_of_case_and_every_refusal_works_with_ml_dsa(outcomes):
    """Calls that failed with both algorithms would otherwise pass for agreement."""
    reference = outcomes("ML-DSA-44", "ML-DSA-65")
    working = [name for name, (outcome, _) in reference.items() if outcome == "works"]
    for pattern in *REFUSED, *{name.split("/")[0] + "/.*" for name in reference}:
        assert any(re.fullmatch(pattern, name) for name in working), pattern


def der_of(path):
    return base64.b64decode("".join(Path(path).read_text().splitlines()[1:-1]))


@needs_openssl
@pytest.mark.parametrize("scheme", FAMILIES)
def test_a_chain_and_a_handshake_and_what_is_refused(here, openssl, scheme):
    for name, issuer in ("root", ""), ("middle", "root"):
        openssl.issue(scheme, name, issuer, "basicConstraints=critical,CA:TRUE")
    openssl.issue(scheme, "server", "middle", "subjectAltName=DNS:localhost")
    openssl(f"req -x509 -noenc -newkey {scheme} -subj /CN=root -keyout other.key -out other.pem")
    assert openssl("verify -CAfile root.pem -untrusted middle.pem server.pem") == "server.pem: OK\n"
    done = openssl.handshake("root.pem")
    assert done.returncode == 0, done.stderr
    assert f"Peer signature type: {scheme}" in done.stdout
    assert "Verification: OK" in done.stdout

    assert "certificate verify failed" in openssl.handshake("other.pem").stderr
    assert openssl.call("verify -CAfile other.pem -untrusted middle.pem server.pem").returncode
    Path("changed.der").write_bytes(der_of("server.pem").replace(b"localhost", b"localhose"))
    done = openssl.call("verify -CAfile root.pem -untrusted middle.pem changed.der")
    assert "certificate signature failure" in done.stdout + done.stderr


@needs_openssl
@pytest.mark.parametrize("scheme", FAMILIES)
def test_keys_in_every_form_and_truncated(here, openssl, scheme):
    openssl(f"genpkey -algorithm {scheme} -outform DER -out key.der")
    openssl("pkey -in key.der -aes-256-cbc -passout pass:word -out locked.pem")
    assert openssl("pkey -in locked.pem -passin pass:word") == openssl("pkey -in key.der")
    assert openssl.call("pkey -in locked.pem -passin pass:other").returncode
    openssl("pkey -in key.der -pubout -outform DER -out public.der")
    assert openssl("pkey -pubin -in public.der") == openssl("pkey -in key.der -pubout")
    for name, option in ("key.der", ""), ("public.der", "-pubin"):
        whole = Path(name).read_bytes()
        for wrong in whole[:-1], whole[:20], shortened(whole):
            Path("wrong.der").write_bytes(wrong)
            assert openssl.call(f"pkey {option} -in wrong.der -noout").returncode == 1
        assert "OBJECT" in openssl("asn1parse -inform DER -in wrong.der")


def shortened(der):
    """Well-formed DER whose last value has lost a byte."""
    result, at = bytearray(der[:-1]), 0
    while at + 1 < len(der):
        extra = der[at + 1] - 0x80 if der[at + 1] > 0x80 else 0
        field = slice(at + 2, at + 2 + extra) if extra else slice(at + 1, at + 2)
        length = int.from_bytes(der[field], "big")
        if field.stop + length < len(der):
            at = field.stop + length
            continue
        result[field] = (length - 1).to_bytes(field.stop - field.start, "big")
        is_last = der[at] == 3 or (der[at] == 4 and der[field.stop : field.stop + 1] != b"\4")
        at = len(der) if is_last else field.stop
    return bytes(result)


@needs_openssl
@pytest.mark.parametrize("scheme", all_schemes(FAMILIES[:1], FAMILIES))
def test_a_raw_signature_verifies_on_the_virtual_board(here, workshop, openssl, scheme):
    Path("message").write_text("firmware 1.2")
    openssl(f"genpkey -algorithm {scheme} -out key.pem -outpubkey public.pem")
    openssl("pkeyutl -sign -rawin -inkey key.pem -in message -out signature")
    size = api_sizes(workshop.implementation(scheme, "m4"))[0]
    arrays = {
        "public_key": der_of("public.pem")[-size:],
        "signature": Path("signature").read_bytes(),
    }
    Path("arrays.c").write_text(
        "".join(
            f"const unsigned char {x}[] = {{{','.join(map(str, y))}}};" for x, y in arrays.items()
        )
    )
    assert workshop.exchange(scheme, here / "arrays.c")[0] == "accepted"


@needs_openssl
@pytest.mark.parametrize("scheme", FAMILIES)
def test_files_are_signed_raw_and_as_cms(here, openssl, scheme):
    Path("message").write_text("firmware 1.2")
    Path("changed").write_text("firmware 1.3")
    openssl(f"req -x509 -noenc -newkey {scheme} -subj /CN=a -keyout a.key -out a.pem")
    sign = "pkeyutl -sign -rawin -inkey a.key -in message -out raw.sig"
    assert "no context string" in openssl.call(f"{sign} -pkeyopt context-string:a").stderr
    openssl(sign)
    cms = "cms -sign -binary -md sha512 -signer a.pem -inkey a.key"
    openssl(f"{cms} -in message -outform PEM -out cms.pem")
    for verify in (
        "pkeyutl -verify -rawin -certin -inkey a.pem -sigfile raw.sig -in",
        "cms -verify -binary -CAfile a.pem -inform PEM -in cms.pem -content",
    ):
        openssl(f"{verify} message")
        assert openssl.call(f"{verify} changed").returncode


@needs_openssl
def test_stored_keys_still_open(here, openssl):
    for part in "key", "pub":
        shutil.copy(TESTS / f"format-1/perk-128-fast-3.{part}.der", f"{part}.der")
    openssl("pkey -in key.der -pubout -outform DER -out again.der")
    assert Path("again.der").read_bytes() == Path("pub.der").read_bytes()


@needs_openssl
def test_identifiers_in_use(here, openssl):
    openssl("genpkey -algorithm crossrsdp128fast -outpubkey public.pem")
    oid = bytes.fromhex("060c2b0601040183e62502010202")  # 1.3.6.1.4.1.62245.2.1.2.2.2
    assert oid[2:] + b"\2" in der_of("public.pem")
    offered = openssl("list -tls-signature-algorithms").strip().split(":")
    assert set(FAMILIES) <= set(offered) and TOO_LONG not in offered
    openssl(f"req -x509 -noenc -newkey {TOO_LONG} -subj /CN=a -keyout a.key -out a.pem")


def test_every_set_has_a_row_and_identifiers_of_its_own():
    text = (ROOT / "host/provider/sets.def").read_text()
    rows = re.findall(r'^SET\(\w+, "(.*?)", ".*?", (.*?), (\w+), \d+, [123]\)', text, re.MULTILINE)
    names, oids, code_points = zip(*rows, strict=True)
    assert sorted(names) == sorted({x.scheme for x in CATALOG if x.offers(Offer.PROVIDER)})
    assert len(set(oids)) == len(set(code_points)) == len(names)
