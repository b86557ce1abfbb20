"""A platform is one file, from which the build and the virtual board get their facts."""

import re
from pathlib import Path

import pytest
from support import ROOT, SIGM4, check, installation_copy, refused, sigm4, toy_tree

from mupq.model.primitives import PRIMITIVES

NEW_BOARD = """\
# A Discovery with less of everything.
SAME_AS := stm32f4discovery
RUNS_ON := model
CHIP := STM32F4TINY
FLASH_KIB := 256
RAM_KIB := 48  # of the 64
SRAM_KIB := 64
BAUD := 9600
"""


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    folder = tmp_path_factory.mktemp("checkout")
    return folder / "mk/platforms/tiny.mk", installation_copy(folder)


def test_a_new_board_is_one_file(here, checkout):
    record, environment = checkout
    record.write_bytes(NEW_BOARD.replace("\n", "\r\n").encode("utf-8-sig"))
    words = "toy", "--from", toy_tree(here, "ref"), "-p", "tiny"
    output = check(*SIGM4, "bench", *words, "--nohashing", "--nosize", env=environment)
    assert "Platform: tiny STM32F4TINY: all figures are modelled" in output
    assert "SRAM1 (48 KiB)" in output
    assert re.search(r"toy +ref .* yes", check(*SIGM4, "list", *words, env=environment))

    check(*SIGM4, "build", *words, env=environment)
    elf = "elf/crypto_sign_toy_ref_test.elf"
    assert "00000100 A flash_kib" in check("arm-none-eabi-nm", elf)
    refused(sigm4("run", elf), 1, "USART2 runs at 9600, the host at 38400")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("SAME_AS := stm32f4discovery", "", "it has no FLASH_ORIGIN"),
        ("BAUD", "BAUDS", "BAUDS means nothing"),
        ("model", "fpga", "RUNS_ON must be one of"),
        ("model", "qemu", "it has no QEMU_MACHINE"),
        ("256", "lots", "FLASH_KIB is 'lots', not a number"),
        ("stm32f4discovery", "absent", "SAME_AS names no platform"),
    ],
)
def test_a_wrong_record_is_named(here, checkout, old, new, cause):
    record, environment = checkout
    record.write_text(NEW_BOARD.replace(old, new))
    refused(sigm4("list", env=environment), 2, "tiny.mk", cause)


@pytest.mark.parametrize("primitive", PRIMITIVES.values(), ids=list(PRIMITIVES))
def test_a_primitive_has_the_mains_that_make_finds(primitive):
    found = {path.stem for path in Path(ROOT, "mupq/firmware", primitive.folder).glob("*.c")}
    assert found == set(primitive.board_mains) >= set(primitive.host_mains)
