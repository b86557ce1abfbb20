"""Which form a key or a signature is in. Every reader of one starts here."""

import base64
import re
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass

from mupq.base.files import text_of
from mupq.signing import armour, foreign, standard_keys
from mupq.signing.armour import Armoured
from mupq.signing.standard_keys import Encoded

C_ARRAY = re.compile(
    r"\s*/\* A (secret key|public key|signature) of ([\w-]+)\. \*/\s+#include <stdint\.h>\s+"
    r"const uint8_t \w+\[\d+\] = \{((?:\s*0x[0-9a-f]{2},)+)\s*\};\s*"
)
REMEDIES = {("secret key", "public key"): ": `sigm4 pubkey` writes it"}


@dataclass(frozen=True, repr=False)
class Bare:
    """Bytes that do not say what they are."""

    stored: bytes
    encoding: str = ""  # "hex" or "base64", if they are that
    decoded: bytes = b""
    cause: str = ""  # why they are nothing, if they are other text

    def raw(self, sizes: Collection[int]) -> bytes:
        """Bytes of one of those sizes are taken as they are, even if they happen to be text."""
        if len(self.stored) in sizes and len(self.decoded) not in sizes:
            return self.stored
        if self.cause:
            raise ValueError(self.cause)
        return self.decoded or self.stored

    def __str__(self) -> str:
        size = len(self.decoded or self.stored)
        return f"{size:,} bytes" + (f" in {self.encoding}" if self.encoding else "")


def _base64(text: str) -> bytes:
    """In either alphabet, with or without padding."""
    digits = "".join(text.split()).rstrip("=")
    return base64.b64decode(digits + "=" * (-len(digits) % 4), altchars=b"-_", validate=True)


def _bare_text(data: bytes, text: str) -> Bare:
    value = text.strip('"')  # as a tool prints a string of JSON
    with suppress(ValueError):
        return Bare(data, "hex", bytes.fromhex(re.sub(r"^0[xX]|[\s:]", "", value)))
    with suppress(ValueError):
        return Bare(data, "base64", _base64(value))
    return Bare(data, cause=foreign.text(text))


def _pem(text: str, labels: list[str]) -> Armoured | Encoded:
    """Certificates and text may stand beside a standard key, as OpenSSL writes them."""
    ours = [x for x in labels if x.endswith("KEY") or x.startswith("SIGM4 ")]
    if len(ours) > 1:
        listed = ", ".join(ours[:3])
        raise ValueError(
            f"it has {len(ours)} keys or signatures ({listed}): give each its own file"
        )
    label = (ours or labels)[0]
    if label.startswith("SIGM4 "):
        return armour.parse(text)
    if (cause := foreign.labelled(label, "PEM")) or not ours:
        raise ValueError(cause or f"it is PEM with the label {label}, which is no key")
    body, end, _ = text.partition(f"-----BEGIN {label}-----")[2].partition(f"-----END {label}-----")
    if not end:
        raise ValueError("it is cut short: its END line is missing")
    try:
        der = _base64(body.replace("\\n", ""))  # which a string of JSON has for its line ends
    except ValueError:
        raise ValueError("it is damaged: its body is not base64") from None
    if key := standard_keys.find(der):
        return key
    raise ValueError("it is damaged: its body is no key in DER")


def _identified(data: bytes) -> Armoured | Encoded | Bare:
    if key := standard_keys.find(data):
        return key
    text = text_of(data, "replace").strip()
    if labels := re.findall(r"-----BEGIN ([A-Z0-9_ -]{1,60}?)-----", text):
        return _pem(text, labels)
    if array := C_ARRAY.fullmatch(text):
        kind = next(x for x in armour.KINDS if x == array[1])
        armour.check_size(kind, array[2], raw := bytes.fromhex(re.sub("0x|,", "", array[3])))
        return Armoured(kind, array[2], "", raw)
    if not text:
        return Bare(data, cause="it is empty")
    if not re.fullmatch(r"[\s!-~]+", text, re.ASCII):
        return Bare(data)
    if text.startswith("-----"):
        raise ValueError("it is cut short or damaged in its first line")
    bare = _bare_text(data, text)
    inner = _identified(bare.decoded) if bare.decoded else bare
    return bare if isinstance(inner, Bare) else inner


def identify(
    data: bytes | str, wanted: armour.KeyOrSignature | None = None
) -> Armoured | Encoded | Bare:
    """Raises ValueError, with the cause, for a file that is damaged or of another kind."""
    found = _identified(data.encode() if isinstance(data, str) else bytes(memoryview(data)))
    if wanted and not isinstance(found, Bare) and found.kind != wanted:
        remedy = REMEDIES.get((found.kind, wanted), "")
        raise ValueError(f"it is a {found.kind}, but a {wanted} is needed{remedy}")
    return found


def labelled(data: bytes | str, wanted: armour.KeyOrSignature | None = None) -> Armoured | Encoded:
    """Likewise, where the file has to name its scheme."""
    if isinstance(found := identify(data, wanted), Bare):
        raise ValueError(
            found.cause
            or f"it is {found}, and no whole key in DER; if that is a raw key or signature, "
            "`sigm4 convert FILE OUTPUT --to text --scheme SCHEME` converts it"
        )
    return found


def signature(data: bytes, scheme: str, must_be_raw: bool = False) -> Armoured:
    """It is taken to be of that scheme unless it names another."""
    found, size = identify(data, "signature"), armour.size_of("signature", scheme)
    if isinstance(found, Bare):
        form = found.encoding
        if len(raw := found.raw([size])) != size:
            raise ValueError(f"it is {found}, but a signature of {scheme} has {size:,}")
        found = Armoured("signature", scheme, "", raw)
    else:
        form = "text"
    assert isinstance(found, Armoured)  # since the standard forms are of keys
    if must_be_raw and found.raw != data:
        raise ValueError(
            f"it is a signature in {form}, which a device does not take: leave out --raw, or use "
            f"`sigm4 convert FILE OUTPUT --to raw --scheme {found.scheme}`"
        )
    return found
