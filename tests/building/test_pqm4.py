"""What a user of pqm4 brings along: folders, results, and its other platforms."""

import re
from pathlib import Path

import pytest
from support import QUICK_BOUNDS, SIGM4, all_schemes, check, refused, sigm4, toy_tree

from mupq.reporting import result_files

ONLY_STACK = "--nospeed", "--nohashing", "--nosize"


ON_QEMU = ["cross-rsdpg-1-fast", "cross-rsdp-1-fast", "perk-128-fast-3", "qruov-1-q31-l10"]


@pytest.mark.parametrize("scheme", all_schemes(ON_QEMU[:1], ON_QEMU))
def test_qemu_gives_the_known_answers(here, scheme):
    assert "SUCCESSFUL" in check(*SIGM4, "kat", scheme, "--impl", "m4", "-p", "mps2-an386", "-j1")


def test_qemus_cycles_reach_no_table_and_its_faults_are_reported(here):
    toys = "--from", toy_tree(here, "ref", "faults"), "-p", "mps2-an386"
    check(*SIGM4, "bench", "toy", "--impl", "ref", *toys)
    assert {result.kind for result in result_files.load(Path("benchmarks"))} == {"stack", "size"}
    refused(sigm4("bench", "toy", "--nostack", "--nosize", *toys), 2, "mean nothing")
    refused(sigm4("test", "toy", "--impl", "faults", *toys), 1, "ERROR fault: pc 0x")


def test_links_prefixes_flags_and_missing_headers(here):
    """As under pqm4's mupq/pqclean, whose path is part of the name that config.mk goes by."""
    root = toy_tree(here / "pqm4/mupq/pqclean", "clean", "needy", "avx2")
    clean, needy = root / "crypto_sign/toy/clean", root / "crypto_sign/toy/needy"
    for name in ("api.h", "toy.c"):
        text = (clean / name).read_text()
        (root / name).write_text(re.sub(r"\b(CRYPTO_|crypto_sign)", r"PQCLEAN_TOY_CLEAN_\1", text))
        (clean / name).unlink()
        (clean / name).symlink_to(f"../../../{name}")
    (clean / "dangling.txt").symlink_to("nowhere")
    (clean / "behaviour.h").write_text(
        '#include "aes.h"\n#include "compat.h"\n#ifndef GIVEN\n#error\n#endif\n'
    )
    (clean / "config.mk").write_text(
        "elf/mupq_pqclean_crypto_sign_toy_clean_%.elf: CPPFLAGS += -DGIVEN"
    )
    (needy / "behaviour.h").write_text('#include "gmp.h"\n')

    output = check(*SIGM4, "bench", "toy", *ONLY_STACK, "--from", root)
    assert "toy - clean SUCCESSFUL" in output
    assert "toy - needy SKIPPED: it needs the header gmp.h" in output
    assert "avx2" not in output
    assert "| toy | needy | it needs the header gmp.h" in check(*SIGM4, "tables")
    assert re.search(r"clean +16 +16 +32 +yes", check(*SIGM4, "list", "toy", "--from", root))


def test_more_ram_runs_what_does_not_fit_and_the_table_says_so(here):
    toys = "--from", toy_tree(here, "deep")
    check(*SIGM4, "bench", "toy", *ONLY_STACK, "--ram", "256", *toys)
    table = check(*SIGM4, "tables", *toys)
    assert "SRAM of another size than SRAM1 (256 KiB)" in table
    assert re.search(r"\| toy \| deep \| \d+ \| 150,\d+ \|", table)
    assert "not measured" in check(*SIGM4, "list", "toy", *toys)


def test_a_tree_that_pqm4_wrote_is_read_with_its_kems(here):
    files = {
        "speed/crypto_kem/kem/m4/20250101000000_0": "keypair cycles:\n1\n"
        "encaps cycles:\n2\ndecaps cycles:\n3\nOK KEYS\n",
        "stack/crypto_sign/sig/m4/20250101000000": "keypair stack usage:\n4\n"
        "sign stack usage:\n5\nverify stack usage:\n6000\nSignature valid!",
        "size/crypto_sign/sig/m4/frommake": ".text bytes:\n7\n"
        ".data bytes:\n0\n.bss bytes:\n1\n.total bytes:\n8\n",
    }
    for name, text in files.items():
        Path("benchmarks", name).parent.mkdir(parents=True)
        Path("benchmarks", name).write_text(text)
    done = sigm4("tables", "md")
    assert done.stderr == ""
    assert "| kem (1 executions) | m4 | AVG: 1 " in done.stdout.split("## Signature Schemes")[0]
    assert "| sig | m4 | 4 | 5 | 6,000 |" in done.stdout
    assert "sig,m4,7,0,1,8," in check(*SIGM4, "tables", "csv")


def test_aes(workshop):
    assert workshop.lines(workshop.self_test("aestest")) == ["OK"] * 3


def test_libopencm3_is_asked_for_by_name(here):
    words = "build", "perk-128-fast-3", "--impl", "m4", "-p", "nucleo-l476rg"
    refused(sigm4(*words, "--opencm3", ""), 2, "nucleo-l476rg needs OPENCM3_DIR")
    refused(sigm4(*words, "--opencm3", here), 2, "no lib/libopencm3_stm32l4.a")


def test_a_forced_export_sets_aside_what_was_there(here):
    folder = here / "crypto_sign/perk-128-fast-3/m4"
    folder.mkdir(parents=True)
    (folder / "theirs.c").write_text("kept")
    check(*SIGM4, "export", ".", "perk-128-fast-3", "--force", QUICK_BOUNDS)
    (moved,) = folder.rglob("theirs.c")
    assert (moved.parent != folder, moved.read_text()) == (True, "kept")
