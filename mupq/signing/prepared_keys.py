"""Prepared keys, as C. The scheme's own code makes them, on the host."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

from mupq.base import processes
from mupq.base.errors import UsageError
from mupq.base.outputs import text_kind
from mupq.building import catalog
from mupq.building.builder import Builder
from mupq.model.build_options import BuildOptions
from mupq.model.families import Offer
from mupq.model.platforms import HOST
from mupq.signing.keys import PublicKey

LAYOUT_WORDS, WORDS_A_LINE = 4, 8
ALIGNED = "_Alignas(16) /* to a line of the flash */"
# Patterns for what `guard` and `initialiser` give.
GUARD = r'#if !defined\(CRYPTO_SIGN_PREPARED\)[\w |!=\\\s]+#error "[\w ,-]+"\s+#endif\s+'
INITIALISER = r"\{\{[\s\dxa-f,]+\}, \{[\s\dxa-f,]+\}\}"
FILE = text_kind(
    "prepared key",
    rf'/\* A prepared key of [\w-]+\. \*/\s+#include "api\.h"\s+{GUARD}_Alignas\(16\) /\*[\w ]+\*/'
    rf"\s+const crypto_sign_prepared \w+ = {INITIALISER};\s*",
)


def words_of(keys: Sequence[PublicKey]) -> list[list[str]]:
    """Of keys that are all of one set."""
    with catalog.opened() as everything, tempfile.TemporaryDirectory(prefix="sigm4-") as folder:
        (each,) = catalog.select(everything, [keys[0].scheme], ["ref"])
        if not each.offers(Offer.PREPARED):
            raise UsageError(f"{each.scheme} has no prepared keys")
        command = Builder(BuildOptions(HOST)).program(each, "host/prepare.c"), Path(folder, "key")
        found = []
        for key in keys:
            command[1].write_bytes(key.public_bytes_raw())
            refusal = UsageError(f"the key {key.fingerprint} cannot be prepared")
            found.append(processes.output_of(command, refusal).split())
        return found


def guard(scheme: str, words: Sequence[str]) -> list[str]:
    """Lines that stop a build with another set or layout."""
    _, layout, key_bytes, signature_bytes = (int(word, 16) for word in words[:LAYOUT_WORDS])
    return [
        f"#if !defined(CRYPTO_SIGN_PREPARED) || SCHEME_PREPARED_LAYOUT != {layout} || \\",
        f"    CRYPTO_PUBLICKEYBYTES != {key_bytes} || CRYPTO_BYTES != {signature_bytes}",
        f'#error "this needs an export of {scheme}, by a sigm4 with the same layout of keys"',
        "#endif",
        "",
    ]


def initialiser(words: Sequence[str]) -> str:
    starts = range(LAYOUT_WORDS, len(words), WORDS_A_LINE)
    rows = "".join(f"    {', '.join(words[at : at + WORDS_A_LINE])},\n" for at in starts)
    return f"{{{{{', '.join(words[:LAYOUT_WORDS])}}}, {{\n{rows}}}}}"


def c_file(key: PublicKey, name: str) -> bytes:
    (words,) = words_of([key])
    lines = [f"/* A prepared key of {key.scheme}. */", '#include "api.h"', ""]
    lines += *guard(key.scheme, words), ALIGNED
    lines.append(f"const crypto_sign_prepared {name} = {initialiser(words)};")
    return "".join(f"{line}\n" for line in lines).encode()
