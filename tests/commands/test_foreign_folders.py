"""What pqm4's folders need: KEMs, a whole checkout, and signing with separate buffers."""

import hashlib
import re
from pathlib import Path

from support import SIGM4, check, refused, sigm4, toy_tree

from mupq.model.primitives import KEM
from mupq.running import nist


def kems(folder, *behaviours):
    return toy_tree(folder, *behaviours, toy="toy-kem", primitive="crypto_kem")


def test_a_kem_is_tested_and_one_that_accepts_a_changed_ciphertext_fails(here):
    done = sigm4("test", "toy-kem", "--from", kems(here, "ref", "lax"), "-i", 2)
    assert sorted(done.stdout.splitlines()) == ["toy-kem - lax FAILED", "toy-kem - ref SUCCESSFUL"]
    assert "a changed ciphertext gave the same secret" in done.stderr


def test_a_kem_has_nists_known_answers_and_response_files(here):
    words = "kat", "toy-kem", "--from", kems(toy_tree(here, "ref"), "ref", "wrong")
    check(
        *SIGM4, *words, "--impl", "ref", "--records", 2, "--write-rsp", "kem.rsp", "--pqm4-vectors"
    )
    text = Path("kem.rsp").read_text()
    assert re.findall(r"^(\w+) =", text, re.MULTILINE) == 2 * list(KEM.record_fields)
    assert "seed = 061550234D158C5E" in text  # the first two of every KEM's file
    assert "seed = D81C4D8D734FCBFB" in text
    for record in nist.read_responses(Path("kem.rsp")):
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
