"""Words for the sound files that people mistake for a key or a signature of sigm4's."""

import re

OTHER_ALGORITHM = (
    "it is {}, of another algorithm than sigm4's, so it cannot be converted: `sigm4 keygen` makes "
    "a new key"
)
ALGORITHMS = {  # by their object identifiers
    r"1\.2\.840\.113549\.1\.1\.\d+": "an RSA key",
    r"1\.2\.840\.10040\.4\.1": "a DSA key",
    r"1\.2\.840\.10045\.2\.1": "an EC key",
    r"1\.3\.101\.110": "an X25519 key",
    r"1\.3\.101\.111": "an X448 key",
    r"1\.3\.101\.112": "an Ed25519 key",
    r"1\.3\.101\.113": "an Ed448 key",
    r"1\.3\.6\.1\.4\.1\.2\.267\..*": "a key of Dilithium, or of a draft of ML-DSA",
    r"2\.16\.840\.1\.101\.3\.4\.3\.(2\d|3[01])": "an SLH-DSA key",
    r"2\.16\.840\.1\.101\.3\.4\.3\.3[234]": "a HashML-DSA key",
    r"2\.16\.840\.1\.101\.3\.4\.4\.[123]": "an ML-KEM key",
}
LABELS = {  # of PEM
    "(TRUSTED |X509 )?CERTIFICATE": (
        "it is a certificate, which sigm4 does not check: `openssl x509 -in FILE -noout -pubkey` "
        "prints its public key"
    ),
    "(NEW )?CERTIFICATE REQUEST": (
        "it is a certificate request: `openssl req -in FILE -inform {form} -noout -pubkey` prints "
        "its public key"
    ),
    "X509 CRL": "it is a list of revoked certificates, which holds no key",
    "PKCS7|CMS": "it is a CMS or PKCS#7 message: `openssl cms -verify` checks one that is signed",
    "PKCS12": "it is a PKCS#12 bundle: `openssl pkcs12 -in FILE -nocerts -out KEY` takes its key",
    "RSA (PRIVATE|PUBLIC) KEY": OTHER_ALGORITHM.format("an RSA key"),
    "DSA PRIVATE KEY": OTHER_ALGORITHM.format("a DSA key"),
    "EC PRIVATE KEY": OTHER_ALGORITHM.format("an EC key"),
    "RSA PUBLIC KEY OR ECDSA SIGNATURE": (
        "it is an RSA key or an ECDSA signature, of another algorithm than sigm4's"
    ),
    "OPENSSH PRIVATE KEY": OTHER_ALGORITHM.format("an OpenSSH key"),
    "SSH SIGNATURE": "it is an OpenSSH signature: `ssh-keygen -Y verify` checks it",
    "PGP .* KEY BLOCK": OTHER_ALGORITHM.format("an OpenPGP key"),
    "PGP (SIGNATURE|.*MESSAGE)": "it is an OpenPGP signature or message: `gpg --verify` checks it",
}
TEXTS = {
    r"(.*\s)?(sk-)?(ssh|ecdsa)-\S+ AAAA.*": OTHER_ALGORITHM.format("an OpenSSH key"),
    "(---- BEGIN SSH2 |PuTTY-User-Key-File).*": OTHER_ALGORITHM.format("an SSH key"),
    "untrusted comment:.*": "it is a file of minisign or signify, of another algorithm",
    r"[{\[].*[}\]]": "it is JSON: put the one value in a file of its own, as `jq -r .FIELD` does",
}


def _entry(table: dict[str, str], text: str) -> str:
    return next((table[x] for x in table if re.fullmatch(x, text, re.DOTALL)), "")


def algorithm(oid: str) -> str:
    return OTHER_ALGORITHM.format(_entry(ALGORITHMS, oid) or f"a key with the OID {oid[:80]}")


def labelled(label: str, form: str) -> str:
    """Nothing if the label is not known."""
    return _entry(LABELS, label).format(form=form)


def text(content: str) -> str:
    return _entry(TEXTS, content) or "it is text, but no key or signature in any form"
