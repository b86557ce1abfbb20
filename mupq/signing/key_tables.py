"""The keys that a bootloader trusts, as a C file for sigm4_image.h."""

import re
from collections.abc import Sequence
from pathlib import Path

from mupq.base.outputs import Kind, same_words, whole_text
from mupq.signing import armour, conversion, prepared_keys
from mupq.signing.keys import PublicKey

NEEDS_PREPARED = [
    "#ifndef SIGM4_IMAGE_PREPARED",
    '#error "these keys are prepared, and need an export with --prepared"',
    "#endif",
]
NEEDS_PLAIN = [
    "#ifdef SIGM4_IMAGE_PREPARED",
    '#error "this export needs keys from `sigm4 image keys --prepared`"',
    "#endif",
]
PREPARED = re.compile(
    r'/\* The keys that may sign an image, of [\w-]+\. \*/\s+#include "sigm4_image\.h"\s+'
    + "".join(rf"{re.escape(line)}\s+" for line in NEEDS_PREPARED)
    + rf"{prepared_keys.GUARD}{re.escape(prepared_keys.ALIGNED)}\s+"
    r"const struct sigm4_image_key sigm4_image_keys\[\] = \{\s+"
    rf'(\{{\{{\{{[\s\dxa-f,]+\}}, "[\w-]+"\}}, {prepared_keys.INITIALISER}\}},\s+)+'
    r"\};\s+const size_t sigm4_image_key_count = \d+;\s*"
)


def _table(keys: Sequence[PublicKey], guard: Sequence[str], forms: Sequence[str]) -> bytes:
    scheme = keys[0].scheme
    lines = [f"/* The keys that may sign an image, of {scheme}. */", '#include "sigm4_image.h"', ""]
    lines += *guard, "const struct sigm4_image_key sigm4_image_keys[] = {"
    for key, form in zip(keys, forms, strict=True):
        identity = conversion.c_rows(bytes.fromhex(key.fingerprint))
        lines += "{{{", *identity, f'}}, "{scheme}"}}, {form}}},'
    lines += "};", f"const size_t sigm4_image_key_count = {len(keys)};"
    return "".join(f"{line}\n" for line in lines).encode()


def plain(keys: Sequence[PublicKey], needs: Sequence[str] = NEEDS_PLAIN) -> bytes:
    scheme, raws = keys[0].scheme, [key.public_bytes_raw() for key in keys]
    guard = [
        *needs,
        f"#if CRYPTO_PUBLICKEYBYTES != {len(raws[0])} || "
        f"CRYPTO_BYTES != {armour.size_of('signature', scheme)}",
        f'#error "these keys need an export of {scheme}"',
        "#endif",
        "",
    ]
    return _table(keys, guard, ["\n".join(["{", *conversion.c_rows(raw), "}"]) for raw in raws])


def prepared(keys: Sequence[PublicKey]) -> bytes:
    words = prepared_keys.words_of(keys)
    guard = *NEEDS_PREPARED, *prepared_keys.guard(keys[0].scheme, words[0]), prepared_keys.ALIGNED
    return _table(keys, guard, list(map(prepared_keys.initialiser, words)))


def _is_a_table(path: Path) -> bool:
    """Plain keys are read, and must give the whole file again, with or without its first guard."""
    if PREPARED.fullmatch(text := whole_text(path)):
        return True
    if not (found := re.search(r'\}, "([a-z0-9-]+)"\}', text)):
        return False
    rows = re.findall(r'"\}, \{([^}]*)', text)
    keys = [PublicKey(found[1], bytes.fromhex(re.sub("0x|,", "", row))) for row in rows]
    return bool(keys) and any(same_words(text, plain(keys, x).decode()) for x in (NEEDS_PLAIN, []))


KIND = Kind("table of keys", _is_a_table)
