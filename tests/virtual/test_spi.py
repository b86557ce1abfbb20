"""The STM32F407's SPI, the NOR flash on it, and that part's file."""

from pathlib import Path

import pytest
from desk import Desk
from in_process import refusal, run
from mistakes import Mistakes
from support import refused, seeded, sigm4

from mupq.base.errors import PowerCut
from mupq.virtual.spi_flash import LAST_LINE, SIZE, Load, SpiFlash

DRIVER = '#include "spi_flash.h"\n'
MISTAKES = {
    "0x02 comes without a write enable": "change(2, 0, 1, 0); ask(2, 0, 1, 0);",
    "0x03 comes while it is busy": "order(6); ask(0x20, 0, 0, 0); ask(3, 0, 1, 0);",
    "0x9F comes while it is powered down": "order(0xB9); order(0x9F);",
    "0x06 has too many bytes": "ask(6, 0, 0, 0);",
    "0x20 has too few bytes": "change(0x20, NO_ADDRESS, 2, 0);",
    "0x03 has an address beyond its 2 MiB": "ask(3, 2 << 20, 1, 0);",
    "0x99 does not follow 0x66": "order(0x66); order(5); order(0x99);",
    "0x01 sets protection": "change(1, NO_ADDRESS, 1, 0x1C);",
    "0xEB is not modelled": "order(0xEB);",
    "while SPI1 is still sending": "select_flash(true); SPI1->dr = 6; select_flash(false);",
    "needs mode 0 or 3": "SPI1->cr1 |= 1; order(6);",
    "PA5 is not routed to SPI1": "GPIO('A')->moder &= ~BIT(11); order(6);",
    "PA6 is not routed to SPI1": "GPIO('A')->moder &= ~BIT(13); ask(3, 0, 1, 0);",
    "SPI1's own NSS": "GPIO('A')->moder &= ~BIT(8); route('A', 4, 5); swap(0);",
    "SPI1 has a mode fault": "SPI1->cr1 &= ~BIT(8); swap(0);",
    "SPI1's slave mode": "SPI1->cr1 &= ~BIT(2); swap(0);",
    "SPI1's CRC": "SPI1->cr1 |= BIT(13);",
    "which loses a frame": "SPI1->dr = 0; SPI1->dr = 0; SPI1->dr = 0;",
    "disabled during a frame": "SPI1->dr = 0; SPI1->cr1 = 0;",
}


@pytest.fixture(scope="module")
def mistakes(workshop):
    return Mistakes(workshop, {x: f"start_spi1(); {code}" for x, code in MISTAKES.items()}, DRIVER)


@pytest.mark.parametrize("cause", MISTAKES)
def test_a_mistake_stops_the_run(mistakes, cause):
    mistakes.stops_for(cause, spi_flash=SpiFlash())


def test_frames_take_their_time_overrun_and_interrupt_with_nothing_on_the_wires(workshop):
    before = "HANDLER(serve) { note(SPI1->dr); }"
    body = """start_spi1(); SPI1->cr1 |= 7 << 3; start_counter();
        SPI1->dr = 1; note(SPI1->sr); SPI1->dr = 2; note(SPI1->sr);
        while (SPI1->sr & BIT(7)) {} note(CYCCNT / 256); note(SPI1->sr);
        note(SPI1->dr); note(SPI1->sr); note(SPI1->sr);
        GPIO('A')->pupdr = BIT(12); SPI1->cr1 |= BIT(11); SPI1->cr2 = BIT(6);
        enable_line(35, serve); SPI1->dr = 0; ASM("wfi");"""
    noted = workshop.notes(workshop.bare_main(body, before))
    assert noted == [0x82, 0x80, 16, 0x43, 0, 0x42, 2, 0xFFFF]


def test_the_flash_identifies_programs_and_erases_in_its_times(workshop):
    body = """start_spi1(); start_counter();
        note(ask(0x9F, NO_ADDRESS, 3, 0)); note(ask(0x90, 0, 2, 0));
        order(0xB9); note(ask(0xAB, 0, 1, 0));
        order(6); note(ask(5, NO_ADDRESS, 1, 0)); order(4); note(ask(5, NO_ADDRESS, 1, 0));
        CYCCNT = 0; change(2, 0x11FE, 4, 0x12345678); note(CYCCNT / 1600);
        change(2, 0x1100, 1, 0x0F); change(2, 0xFFF, 1, 0);
        note(ask(3, 0x11FE, 4, 0)); note(ask(0x0B, 0x1100, 5, 0));
        CYCCNT = 0; change(0x20, 0x1ABC, 0, 0); note(CYCCNT / 16000);
        note(ask(3, 0x1100, 1, 0)); note(ask(3, 0xFFF, 1, 0));
        CYCCNT = 0; change(0xD8, 0x8000, 0, 0); note(CYCCNT / 16000); note(ask(3, 0xFFF, 1, 0));
        select_flash(true); SPI1->cr1 |= BIT(11) | 3; note(swap(0x9F00)); note(swap(0));"""
    assert workshop.notes(workshop.bare_main(body, DRIVER), spi_flash=SpiFlash()) == [
        *(0xEF4015, 0xEF14, 0x14, 2, 0),
        *(7, 0x1234FFFF, 0x0678FFFF),
        *(30, 0xFF, 0, 150, 0xFF),
        *(0xEF, 0x4015),
    ]


@pytest.fixture(scope="module")
def counter(workshop):
    """It notes the first word of the flash, and clears one more bit of it."""
    body = "start_spi1(); uint32_t word = ask(3, 0, 4, 0); note(word); change(2, 0, 4, word << 1);"
    return workshop.bare_main(body, DRIVER)


def test_the_file_keeps_the_flash_and_loads_go_over_it(here, counter):
    Path("a").write_bytes(b"\x7f")
    assert sigm4("run", counter, "--spi-flash", "chip", "--spi-load=a@0x1").stdout == ": ff7fffff\n"
    assert sigm4("run", counter, "--spi-flash", "chip").stdout == ": fe7ffffe\n"
    assert Path("chip").read_bytes() == b"\xfc\x7f\xff\xfc".ljust(SIZE, b"\xff") + LAST_LINE
    assert Path("a").read_bytes() == b"\x7f"
    refused(
        sigm4("run", counter, "--spi-load=a", "-p", "virtual-l4r5zi"), 2, "SPI1 is not modelled"
    )


def test_the_flash_hears_only_its_own_wires(workshop, counter):
    for wires in {"bus": "SPI2"}, {"select": "PB0"}:
        assert workshop.notes(counter, spi_flash=SpiFlash(**wires)) == [0]


def test_a_power_cut_leaves_a_page_half_programmed(here, workshop):
    elf = workshop.bare_main("start_spi1(); change(2, 0, 4, 0); change(2, 256, 4, 0);", DRIVER)
    with pytest.raises(PowerCut, match="programming 256 bytes at 0x000100 of the SPI flash"):
        workshop.notes(elf, spi_flash=SpiFlash(Path("chip")), power_cut=2)
    cells = Path("chip").read_bytes()
    assert cells[:4] == bytes(4)
    assert cells[256:260] not in (bytes(4), b"\xff" * 4)
    assert set(cells[260:SIZE]) == {0xFF}


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--spi-flash mine", "mine is no SPI flash file"),
        ("--spi-flash mine --spi-load mine --force", "is an input too"),
        ("--spi-load mine --flash mine --force", "is an input too"),
        ("--spi-flash new --flash new --force", "named for two outputs"),
        ("--spi-flash /dev/null", "no ordinary file"),
        ("--spi-flash new --spi-load mine@0x1", "does not fit at 0x000001"),
        ("--spi-load mine --spi-load mine@0x10", "both load 0x000010"),
        ("--spi-wires SPI1,PA16", "is not one of SPI1 to SPI3 and a pin"),
    ],
)
def test_no_file_is_changed_by_mistake(here, counter, words, cause):
    Path("mine").write_bytes(bytes(SIZE))
    assert cause in refusal(f"run {counter} {words}")
    assert {x.name: x.read_bytes() for x in Path().iterdir()} == {"mine": bytes(SIZE)}


def test_our_checker_reads_a_signed_image_from_the_flash(here, workshop):
    Path("body.bin").write_bytes(seeded().randbytes(20_000))
    run("export . ml-dsa-44 --impl m4stack --verify-only --image-checker")
    run("keygen ml-dsa-44 release")
    run("image keys release.pub --output keys.c")
    options = "--version 1.2.3 --header-size 0x200 --pad-header --slot-size 0x60000"
    run(f"image sign release.key {options} body.bin good.img")
    body = """start_spi1(); struct sigm4_image image;
        note(sigm4_image_check(&image, read_by_dma, (void *)0x10000, 0x60000, sigm4_image_keys,
                               sigm4_image_key_count));
        note(image.body_bytes); note(image.version.revision);"""
    folder = Path("crypto_sign/ml-dsa-44/m4stack").resolve()
    sources = Path("keys.c").resolve(), *sorted(folder.glob("*.[cS]"))
    before = f'{DRIVER}#include "sigm4_image.h"'
    elf = workshop.bare_main(body, before, f"-I{folder}", *sources, "-lc")
    assert sigm4("run", elf, "--spi-load", "good.img@0x10000").stdout == ": 0 4e20 3\n"
    forged = bytearray(Path("good.img").read_bytes())
    forged[9999] ^= 1
    for load, status in (Load(here, 0x10000, forged), 6), (Load(here, 0x20000, forged), 1):
        assert workshop.notes(elf, spi_flash=SpiFlash(loads=[load])) == [status, 0, 0]


def test_on_a_desk_a_press_stores_what_came_by_dma(here, workshop):
    body = """static volatile uint32_t word; start_usart2(0); start_spi1(); start_counter();
        USART2->cr3 = 0xC0; start_stream(STREAM(1, 5), 4 << 25 | 0x500, &USART2->dr, &word, 4);
        for (;;) {
            while (!(GPIO('A')->idr & 1)) {} CYCCNT = 8000; while (GPIO('A')->idr & 1) {}
            static volatile uint8_t tens; tens = CYCCNT / 160000;
            if (word != 0) change(2, 0, 4, word);
            DMA_CLEAR(1, 6); start_stream(STREAM(1, 6), 4 << 25 | 0x40, &USART2->dr, &tens, 1);
        }"""
    with (
        Desk("board", workshop.bare_main(body, DRIVER), "--spi-flash") as desk,
        desk.opened() as port,
    ):
        button = desk.folder / "button"
        button.write_text("down\n\n")
        desk.says("takes an empty line")
        assert port.read(1) == bytes([10])
        port.write(b"...abcd\n")
        button.write_text("30\n")
        assert port.read(1) == bytes([3])
    assert Path("board/spi-flash").read_bytes()[:5] == b"\ndcb\xff"
