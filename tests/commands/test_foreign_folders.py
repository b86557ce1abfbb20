"""What pqm4's folders need: KEMs, a whole checkout, and signing with separate buffers."""

import hashlib
import re
import shutil
from pathlib import Path

from support import SIGM4, check, refused, sigm4, toy_tree

from mupq.model.primitives import KEM
from mupq.reporting import result_files
from mupq.running import nist


def kems(folder, *behaviours):
    return toy_tree(folder, *behaviours, toy="toy-kem", primitive="crypto_kem")


def test_a_kem_is_tested_and_one_that_accepts_a_changed_ciphertext_fails(here):
    done = sigm4("test", "toy-kem", "--from", kems(here, "ref", "lax"), "-i", 2)
    assert sorted(done.stdout.splitlines()) == ["toy-kem - lax FAILED", "toy-kem - ref SUCCESSFUL"]
    assert "a changed ciphertext gave the same secret" in done.stderr


def test_a_kem_has_nists_known_answers_and_response_files(here):
    words = "kat", "toy-kem", "--from", kems(toy_tree(here, "ref"), "ref", "right", "wrong")
    check(
        *SIGM4,
        *words,
        "--impl",
        "right",
        "--records",
        2,
        "--write-rsp",
        "kem.rsp",
        "--pqm4-vectors",
    )
    text = Path("kem.rsp").read_text()
    assert re.findall(r"^(\w+) =", text, re.MULTILINE) == 2 * list(KEM.record_fields)
    assert "seed = 061550234D158C5E" in text  # the first two of every KEM's file
    assert "seed = D81C4D8D734FCBFB" in text
    first, second = nist.read_responses(Path("kem.rsp"))
    for record in first, second:
        drbg = nist.Drbg(record.seed)
        assert (record.sk, record.ct) == (drbg.generate(17), drbg.generate(24))
        assert record.ss == hashlib.sha256(record.ct + record.pk).digest()

    done = sigm4(*words, "toy", "--check-rsp", "kem.rsp")
    refused(done, 2, "of one scheme")
    refused(sigm4("kat", "toy", "--from", here, "--check-rsp", "kem.rsp"), 2, "crypto_sign scheme")
    done = sigm4(*words, "toy")
    assert (done.stdout.count("SUCCESSFUL"), "ct differs at byte 3" in done.stderr) == (2, True)


def test_a_kem_is_measured_tabulated_compared_and_profiled(here):
    words = "toy-kem", "--from", kems(here, "ref")
    assert re.search(r"Encapsulation +[\d,]+ +\d+", check(*SIGM4, "bench", *words))
    assert Path("benchmarks/hashing/crypto_kem/toy-kem/ref").is_dir()
    assert "| toy-kem (1 executions) |" in check(*SIGM4, "tables", "md").split("## Signature")[0]
    Path("table.csv").write_text(check(*SIGM4, "tables", "csv"))
    assert "decaps cycles" in check(*SIGM4, "compare", "table.csv", "benchmarks", "--threshold", 0)
    encapsulation = check(*SIGM4, "profile", *words).split("toy-kem - ref, ")[2]
    assert encapsulation.startswith("encaps: ")
    assert "toy_encapsulate" in encapsulation


def test_ct_follows_a_kems_secrets_and_trusts_crypto_declassify(here):
    findings = sigm4("ct", "toy-kem", "--from", kems(here, "ref", "leaks")).stdout
    assert re.findall(r"toy-kem - (\w+): a secret decides a branch in crypto_kem_dec", findings)[
        :1
    ] == ["leaks"]
    assert "ref: a secret decides" not in findings


def test_all_three_places_of_a_checkout_are_found(here):
    toy_tree(here, "m4")
    kems(here / "mupq", "ref")
    toy_tree(here / "mupq/pqclean", "clean")
    listed = re.findall(
        r"^(toy\S*) +(\w+) ", check(*SIGM4, "list", "toy*", "--from", here), re.MULTILINE
    )
    assert sorted(listed) == [("toy", "clean"), ("toy", "m4"), ("toy-kem", "ref")]


def test_a_signer_that_cannot_work_in_place_gets_separate_buffers(here):
    words = "toy", "--from", toy_tree(here, "ref", "apart"), "--impl", "apart"
    for command in ("bench", "--nohashing", "--nosize"), ("kat",), ("profile",):
        done = sigm4(*command, *words)
        assert (done.returncode, done.stderr.count("separate buffers")) == (0, 1), done.stderr
    assert "signing with separate buffers" in check(*SIGM4, "tables", "md")


def test_a_folder_may_have_subfolders(here):
    """Their sources are compiled only if the folder's own leave something undefined."""
    toy_tree(here, "ref", "nested")
    plain, nested = (here / "crypto_sign/toy" / name for name in ("ref", "nested"))
    for folder in plain / "tools", nested / "src/deep":
        folder.mkdir(parents=True)
    (plain / "tools/generate.c").write_text("#error this is for a PC\n")
    (nested / "src/deep/part.c").write_text("#ifndef WHOLE\n#error only to be included\n#endif\n")
    text = (nested / "toy.c").rename(nested / "src/toy.c").read_text()
    (nested / "src/toy.c").write_text(f'#define WHOLE\n#include "deep/part.c"\n{text}')
    (nested / "top.c").write_text("int top;\n")
    check(*SIGM4, "kat", "toy", "--from", here)
    check(*SIGM4, "bench", "toy", "--from", here, "--nospeed", "--nohashing", "--nostack")
    text_bytes = [x.figures[".text bytes"] for x in result_files.load(Path("benchmarks"))]
    assert text_bytes == 2 * [max(*text_bytes, 1)]
    (nested / "src/deep/part.c").write_text("")
    assert "| nested (older than its source) |" in check(*SIGM4, "tables", "--from", here)


def test_a_checkouts_own_common_can_take_the_place_of_ours(here):
    words = "bench", "toy", "--from", toy_tree(here, "ref"), "--nospeed", "--nohashing", "--nosize"
    refused(sigm4(*words, "--pqm4-common"), 2, "mk/crypto.mk")
    refused(sigm4("bench", "--pqm4-common"), 2, "needs --from")
    files = {
        "mk/crypto.mk": "# a list\nSYMCRYPTO_SRC = \\\n\tmupq/common/sum.c\n\nobj/x.a: other.c\n",
        "mupq/common/hal.h": "#error ours is to be used\n",
        "mupq/common/fips202.h": """typedef struct { volatile char room[3000]; } sha3_256incctx;
            void sha3_256_inc_init(sha3_256incctx *);
            #define sha3_256_inc_absorb(state, data, length) (void)(data), (void)(length)
            #define sha3_256_inc_finalize(output, state) memset(output, 0, 32)\n""",
        "mupq/common/sum.c": """#include "fips202.h"
            void sha3_256_inc_init(sha3_256incctx *state) { state->room[0] = 1; }\n""",
    }
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)
    check(*SIGM4, *words)
    check(*SIGM4, *words, "--pqm4-common")
    assert {
        ("the checkout's common/" in x.provenance.flags, x.figures["sign stack usage"] > 3000)
        for x in result_files.load(Path("benchmarks"))
    } == {(False, False), (True, True)}
    Path("outside").mkdir()
    Path("crypto_sign").rename("outside/crypto_sign")
    Path("crypto_sign/other/ref").mkdir(parents=True)
    Path("crypto_sign/other/ref/api.h").touch()
    refused(sigm4("test", "toy", "--from=outside", "--pqm4-common"), 2, "mk/crypto.mk")
    shutil.rmtree("benchmarks")
    check(*SIGM4, *(words := (*words, "--from=outside")), "--pqm4-common")
    assert result_files.load(Path("benchmarks"))[0].figures["sign stack usage"] > 3000
    Path("mupq/common/sum.c").unlink()
    refused(sigm4(*words, "--pqm4-common"), 2, "lacks mupq/common/sum.c")


def test_a_folders_namespace_h_does_not_hide_that_of_the_hash_functions(here):
    """PQClean's Classic McEliece has one."""
    folder = toy_tree(here, "ref") / "crypto_sign/toy/ref"
    (folder / "namespace.h").write_text("#error it is for the scheme's own files\n")
    assert check(*SIGM4, "test", "toy", "--from", here, "-i", 1) == "toy - ref SUCCESSFUL\n"


def test_a_fault_within_our_primitives_suggests_theirs(here):
    root = toy_tree(here, "ref")
    (root / "crypto_sign/toy/ref/behaviour.h").write_text(
        '#include "fips202.h"\n'
        "#define sha3_256_inc_init(state) ((void)(state), sha3_256_inc_init((void *)0x70000000))\n"
    )
    refused(sigm4("test", "toy", "--from", root), 1, "--pqm4-common gives it")
