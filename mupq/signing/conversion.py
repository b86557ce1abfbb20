"""Keys and signatures in each of their forms."""

from mupq.base.errors import BadValue
from mupq.signing import armour, forms, standard_keys
from mupq.signing.armour import Armoured
from mupq.signing.keys import PrivateKey, PublicKey
from mupq.signing.passphrases import Passphrase

BYTES_A_LINE = 16
Thing = PrivateKey | PublicKey | Armoured  # the last is a signature


def _from_raw(bare: forms.Bare, scheme: str) -> Thing:
    sizes = {armour.size_of(kind, scheme): kind for kind in armour.KINDS}
    seeds = [armour.SEED_BYTES] if scheme in standard_keys.STANDARDS else []
    if len(raw := bare.raw([*sizes, *seeds])) in seeds:
        return PrivateKey.from_seed(scheme, raw)
    if (kind := sizes.get(len(raw))) is None:
        known = ", ".join(f"a {kind} has {size:,}" for size, kind in sizes.items())
        raise ValueError(f"it is {bare}; in {scheme}, {known}")
    if kind == "secret key":
        return PrivateKey.from_private_bytes(scheme, raw)
    return PublicKey(scheme, raw) if kind == "public key" else Armoured(kind, scheme, "", raw)


def from_file(data: bytes, passphrase: Passphrase = None, scheme: str | None = None) -> Thing:
    """Only a file that does not name its scheme needs one."""
    if scheme and isinstance(bare := forms.identify(data), forms.Bare):
        return _from_raw(bare, scheme)
    found = forms.labelled(data)
    if isinstance(found, Armoured) and found.kind == "signature":
        return found
    return PrivateKey.load(data, passphrase) if found.kind == "secret key" else PublicKey.load(data)


def for_a_device(thing: Thing) -> Armoured:
    if isinstance(thing, PrivateKey):
        return Armoured("secret key", thing.scheme, "", thing.private_bytes_raw())
    if isinstance(thing, PublicKey):
        return Armoured("public key", thing.scheme, thing.fingerprint, thing.public_bytes_raw())
    return thing


def to_file(thing: Thing, form: standard_keys.Form | None, passphrase: bytes | None) -> bytes:
    """With no form, as sigm4's own text."""
    if isinstance(thing, PrivateKey):
        if form:
            return thing.private_bytes_standard(form, passphrase)
        return thing.private_bytes(passphrase)
    if isinstance(thing, PublicKey):
        return thing.public_bytes_standard(form) if form else thing.public_bytes()
    if form:
        raise BadValue("a signature has no PEM or DER; other programs take it raw")
    return bytes(thing)


def c_rows(raw: bytes) -> list[str]:
    rows = (raw[at : at + BYTES_A_LINE] for at in range(0, len(raw), BYTES_A_LINE))
    return ["   " + "".join(f" 0x{byte:02x}," for byte in row) for row in rows]


def c_array(file: Armoured, name: str | None) -> bytes:
    lines = [
        f"/* A {file.kind} of {file.scheme}. */",
        "#include <stdint.h>",
        "",
        f"const uint8_t {name or file.kind.replace(' ', '_')}[{len(file.raw)}] = {{",
        *c_rows(file.raw),
        "};",
    ]
    return "".join(f"{line}\n" for line in lines).encode()
