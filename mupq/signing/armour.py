"""The text form of keys and signatures. docs/host.md has the format."""

import base64
from dataclasses import dataclass
from typing import Literal

from mupq.signing import native

KeyOrSignature = Literal["secret key", "public key", "signature"]
KINDS: list[KeyOrSignature] = ["secret key", "public key", "signature"]
SEED_BYTES = 32  # which the file of a secret key holds, if the key was made from a seed
FORMAT = "1"
SEALED_FORMAT = "2"  # that of an encrypted secret key
LINE_LENGTH = 64


def marker(end: str, kind: KeyOrSignature) -> str:
    return f"-----{end} SIGM4 {kind.upper()}-----"


def size_of(kind: KeyOrSignature, scheme: str) -> int:
    return int(getattr(native.scheme(scheme).handle, f"{kind.replace(' ', '_')}_bytes"))


def check_size(kind: KeyOrSignature, scheme: str, raw: bytes) -> None:
    if len(raw) != (size := size_of(kind, scheme)):
        fault = "cut short" if len(raw) < size else "too long"
        raise ValueError(f"it is {fault}: a {kind} of {scheme} has {size} bytes, not {len(raw)}")


@dataclass(frozen=True, repr=False)
class Armoured:
    kind: KeyOrSignature
    scheme: str
    key: str  # the public key's fingerprint; what came as raw bytes or a C array has none
    raw: bytes
    encryption: str = ""  # how the body of a secret key is encrypted, if it is

    def __bytes__(self) -> bytes:
        text = base64.b64encode(self.raw).decode()
        lines = [
            marker("BEGIN", self.kind),
            f"Format: {SEALED_FORMAT if self.encryption else FORMAT}",
            f"Scheme: {self.scheme}",
            *([f"Key: {self.key}"] if self.key else []),
            *([f"Encryption: {self.encryption}"] if self.encryption else []),
            "",
            *(text[at : at + LINE_LENGTH] for at in range(0, len(text), LINE_LENGTH)),
            marker("END", self.kind),
        ]
        return "".join(f"{line}\n" for line in lines).encode()


def parse(content: str) -> Armoured:
    """Raises ValueError, with the cause."""
    first, *lines = (line.strip() for line in content.splitlines() if line.strip())
    kind = next((x for x in KINDS if first == marker("BEGIN", x)), None)
    if kind is None:
        raise ValueError("its first line must be the BEGIN line of a key or a signature, alone")
    if marker("END", kind) not in lines:
        raise ValueError("it is cut short: its END line is missing")
    if lines.index(marker("END", kind)) != len(lines) - 1:
        raise ValueError("there is more behind its END line")
    fields = [[x.strip() for x in line.split(":", 1)] for line in lines if ":" in line]
    headers = dict(fields)
    is_sealed = kind == "secret key" and headers.get("Format") == SEALED_FORMAT
    if headers.get("Format", FORMAT) != FORMAT and not is_sealed:
        known = f"{FORMAT} and {SEALED_FORMAT}" if kind == "secret key" else FORMAT
        raise ValueError(f"its format is {headers['Format'][:20]!r}; this sigm4 reads {known}")
    needed = ["Format", "Scheme"] if kind == "signature" else ["Format", "Scheme", "Key"]
    if is_sealed:
        needed.append("Encryption")
    for name in needed:
        if sum(field == name for field, _ in fields) != 1 or not headers[name]:
            raise ValueError(f"it is damaged: it needs one line '{name}:'")
    try:
        text = "".join(line for line in lines[:-1] if ":" not in line)
        raw = base64.b64decode("".join(text.split()), validate=True)
    except ValueError:
        raise ValueError("it is damaged: its body is not base64") from None
    if not is_sealed and (kind, len(raw)) != ("secret key", SEED_BYTES):
        check_size(kind, headers["Scheme"], raw)
    encryption = headers["Encryption"] if is_sealed else ""
    return Armoured(kind, headers["Scheme"], headers.get("Key", ""), raw, encryption)
