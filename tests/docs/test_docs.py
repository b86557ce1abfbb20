"""The manual's commands and C snippets work, and its links lead somewhere.

A block marked `sh` is run. One marked `sh board`, `sh slow` or the like needs more than a test has,
so its commands are only parsed.
"""

import os
import re
import shlex
import sys
from pathlib import Path

import pytest
from support import OPENSSL, ROOT, SIGM4, STRICT, check, needs_openssl

from mupq.commands import cli

PAGES = [
    ROOT / "README.md",
    ROOT / "SECURITY.md",
    ROOT / "CHANGELOG.md",
    *sorted(ROOT.glob("docs/**/*.md")),
]


def blocks(page, kind):
    return re.findall(rf"^```{kind}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


def commands(page, kind):
    lines = [line for block in blocks(page, kind) for line in block.splitlines()]
    return [shlex.split(line, comments=True) for line in lines]


@pytest.mark.parametrize("page", [x for x in PAGES if blocks(x, "sh.*?")], ids=lambda x: x.name)
def test_commands(here, page):
    for program, *words in commands(page, "sh"):
        if program == "make":  # these are what runs the tests
            check("make", "--dry-run", *words, cwd=ROOT)
        else:
            assert program == "sigm4"
            check(*SIGM4, *words)
    for _, *words in commands(page, r"sh \w+"):
        assert cli.parse(words)


def test_the_c_snippets(here, workshop):
    command = commands(ROOT / "docs/embedding.md", "sh")[0]
    folder = here / check(*SIGM4, *command[1:]).strip()
    snippets = [code for page in PAGES for code in blocks(page, "c")]
    (here / "main.c").write_text(
        "".join(snippets)
        + """#include "hal.h"\n#include "sendfn.h"
        int main(void) {
            uint32_t cycles, stack;
            hal_setup(CLOCK_BENCHMARK);
            hal_send_str("======");
            static uint8_t pk[CRYPTO_PUBLICKEYBYTES], sk[CRYPTO_SECRETKEYBYTES],
                signature[CRYPTO_BYTES], image[200];
            size_t length;
            send_unsigned("", example() || crypto_sign_keypair(pk, sk) ||
                crypto_sign_signature(signature, &length, image, 200, sk) ||
                check_update(image, 200, signature, pk) ||
                !check_update(image, 199, signature, pk));
            measure(example, &cycles, &stack);
            send_unsigned("", cycles);
            send_unsigned("", stack);
            hal_send_str("#");
        }"""
    )
    elf = workshop.link(f"-I{folder}", here / "main.c", *folder.glob("*.[cS]"))
    status, cycles, stack = map(int, workshop.lines(elf)[1::2])
    assert status == 0
    assert 10e6 < cycles < 20e6
    assert 4000 < stack < 7000


def test_the_hosts_snippets(here):
    """They go on into a program that fails unless they did what the page says."""
    python, c = ("".join(blocks(ROOT / "docs/host.md", x)) for x in ("python", "c host"))
    python += """
public.verify(another_signature, b"firmware 1.2")
open("signature", "wb").write(signature)
open("pk", "wb").write(public.public_bytes_raw())"""
    check(*SIGM4, "library", ".", "cross-rsdpg-1-small")
    check(sys.executable, "-c", python, env=os.environ | {"SIGM4_LIBRARY": "lib/libsigm4.so"})
    c += """#include <stdio.h>
        int main(void) {
            static uint8_t signature[99999], pk[99999], file[] = "firmware 1.2";
            const size_t length = fread(signature, 1, sizeof signature, fopen("signature", "rb"));
            return !fread(pk, 1, sizeof pk, fopen("pk", "rb")) ||
                !is_authentic(signature, length, file, 12, pk) ||
                is_authentic(signature, length, file, 11, pk);
        }"""
    check("cc", *STRICT, "-Iinclude", "-xc", "-", "-xnone", "lib/libsigm4.a", "-pthread", input=c)
    check("./a.out")


@needs_openssl
def test_the_openssl_commands(here):
    script = "".join(blocks(ROOT / "docs/openssl.md", "bash"))
    programs = f'sigm4() {{ {shlex.join(SIGM4)} "$@"; }}; PATH={Path(OPENSSL.program).parent}:$PATH'
    assert "device.pem: OK" in check("bash", "-ec", f"{programs}\n{script}")
    assert Path("raw.sig").stat().st_size == 18432


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for path, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", x).lower().replace(" ", "-") for x in headings]
