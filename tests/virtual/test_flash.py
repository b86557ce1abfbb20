"""Erasing and programming, the flash as a file, power cuts, and the images that go into it."""

import codecs
import fcntl
import shutil
import struct
import subprocess
from pathlib import Path

import pytest
from in_process import refusal, run
from support import VIRTUAL, check, refused, sigm4

from mupq.base.errors import Failure, UsageError
from mupq.model.images import Image
from mupq.virtual import flash_file

SECTOR_3, SECTOR_4, SECTOR_5 = 0x0800C000, 0x08010000, 0x08020000
ORIGIN, ERASED, FLASH_BYTES = 0x08000000, 0xFFFFFFFF, 1 << 20
CYCLES_A_MILLISECOND = 16000


def test_programming_only_clears_bits_and_erasing_takes_one_sector(workshop):
    places = f"uint32_t a = {SECTOR_4 - 4}, b = {SECTOR_4}, c = {SECTOR_5 - 4}, d = {SECTOR_5};"
    body = f"""{places} unlock_flash(); program(a, 0xFF00FF00); program(a, 0xF0F0F0F0);
        program(b, 0); program(c, 0); program(d, 1); erase(4);
        note(R(a)); note(R(b)); note(R(c)); note(R(d - {ORIGIN})); note(FLASH_SR);"""
    assert workshop.notes(workshop.bare_main(body)) == [0xF000F000, ERASED, ERASED, 1, 0]


def test_operations_take_their_typical_times(workshop):
    body = f"""unlock_flash(); start_counter(); program({SECTOR_5}, 0); note(CYCCNT);
        for (int sector = 3; sector <= 5; sector++) {{ CYCCNT = 0; erase(sector); note(CYCCNT); }}
        CYCCNT = 0; FLASH_CR = BIT(16) | 3 << 3 | BIT(1); note(CYCCNT);"""
    word, *sectors = workshop.notes(workshop.bare_main(body))
    assert 256 < word < 290
    assert [x // CYCLES_A_MILLISECOND for x in sectors] == [250, 550, 1000, 400]


def test_each_error_has_its_flag_and_changes_nothing(workshop):
    body = """
        #define TRY(action) action; wait_for_flash(); note(FLASH_SR); FLASH_SR = 0xF3;
        """
    tries = f"""TRY(program({SECTOR_5}, 0)) note(FLASH_CR); unlock_flash();
        TRY(R({SECTOR_5}) = 0) FLASH_CR = BY_WORDS | 1;
        TRY(*(volatile uint8_t *){SECTOR_5} = 0)
        TRY(ASM("str %0, [%0]" : : "r"({SECTOR_5 + 14}) : "memory"))
        TRY(FLASH_CR = BIT(25) | BIT(16) | 12 << 3 | BIT(1))
        note(R({SECTOR_5}) & R({SECTOR_5 + 12}));
        FLASH_CR = BIT(24) | 1; TRY(*(volatile uint8_t *){SECTOR_5} = 0) note(R({SECTOR_5}));
        FLASH_CR = BIT(31); FLASH_CR = 1; note(FLASH_CR);"""
    locked = 1 << 31
    expected = [0x80, locked, 0x80, 0x40, 0x20, 0x12, ERASED, 0x01, 0xFFFFFF00, locked]
    assert workshop.notes(workshop.bare_main(tries, body.strip())) == expected


def test_a_wrong_key_is_a_bus_error_and_locks_until_a_reset(workshop):
    before = "HANDLER(skip) { note(BFAR); frame->pc += *(uint16_t *)frame->pc >= 0xE800 ? 4 : 2; }"
    body = "handlers[HARD_FAULT] = skip; FLASH_KEYR = 1; unlock_flash(); note(FLASH_CR);"
    elf = workshop.bare_main(body, before)
    assert workshop.notes(elf, deliver_faults=True) == [0x40023C04] * 3 + [1 << 31]
    with pytest.raises(Failure, match="wrong sequence of keys"):
        workshop.notes(elf)


def test_only_code_in_ram_runs_while_the_flash_is_busy(workshop):
    before = """static volatile uint32_t ticks;
        static void (*table[16])(void) __attribute__((aligned(512)));
        IN_RAM static void tick(void) { ticks++; }
        IN_RAM static void erase_from_ram(void) {
            FLASH_CR = BY_WORDS | BIT(16) | 3 << 3 | BIT(1); while (FLASH_SR & BUSY) {} }"""
    body = """table[SYSTICK] = tick; VTOR = (uint32_t)table; SYST_RVR = 15999; SYST_CSR = 7;
        unlock_flash(); erase(3); note(ticks); ticks = 0; erase_from_ram(); note(ticks);"""
    assert workshop.notes(workshop.bare_main(body, before)) in ([1, 250], [1, 251])


def test_code_that_is_programmed_anew_runs_anew(workshop):
    body = f"""unlock_flash();
        for (uint32_t value = 1; value < 3; value++) {{
            erase(3); program({SECTOR_3}, 0x47702000 | value);
            note(((uint32_t (*)(void)){SECTOR_3 + 1})());
            note(((uint32_t (*)(void)){SECTOR_3 - ORIGIN + 1})());
        }}"""
    assert workshop.notes(workshop.bare_main(body)) == [1, 1, 2, 2]


@pytest.mark.parametrize("resets", [False, True])
def test_reading_a_line_that_the_cache_kept_over_an_erasure_is_remarked_on(workshop, resets):
    reset = "FLASH_ACR = 5; FLASH_ACR = 0x1805; FLASH_ACR = 0x705;" if resets else ""
    body = f"FLASH_ACR = 0x705; unlock_flash(); R({SECTOR_3}); erase(3); {reset} R({SECTOR_3});"
    assert ("gives the old contents" in sigm4("run", workshop.bare_main(body)).stderr) != resets


def test_the_watchdog_can_break_an_erasure_off(workshop):
    body = f"""if (RCC_CSR & BIT(29)) {{ note(R({SECTOR_5})); }}
        else {{ IWDG_KR = 0xCCCC; unlock_flash(); erase(5); }}"""
    assert workshop.notes(workshop.bare_main(body)) not in ([], [ERASED])


@pytest.fixture(scope="module")
def counting(workshop):
    """Notes a word of flash, and stores it shifted: an erasure and two programmed words."""
    body = f"""uint32_t old = R({SECTOR_3}); note(old); unlock_flash(); erase(3);
        program({SECTOR_3}, old << 4); program({SECTOR_3 + 4}, 0x0000FFFF);"""
    return workshop.bare_main(body)


def test_the_flash_is_kept_in_its_file(here, counting):
    first = sigm4("run", counting, "--flash", "a, chip")
    assert (first.stdout, first.stderr) == (": ffffffff\n", "")
    assert sigm4("run", "--flash", "a, chip").stdout == ": fffffff0\n"
    assert sigm4("run", counting, "--flash", "a, chip").stdout == ": ffffff00\n"
    assert sigm4("run", counting).stdout == ": ffffffff\n"


def test_a_power_cut_leaves_that_sector_or_word_undefined(here, counting):
    def sector_after(cut, *more):
        flash = here / f"flash {cut} {more}"
        done = sigm4("run", counting, "--flash", flash, "--cut-power", cut, *more)
        refused(done, 3, f"power was cut during flash operation {cut}")
        kept = flash.read_bytes()
        assert set(kept[SECTOR_4 - ORIGIN : FLASH_BYTES]) == {0xFF}
        return kept[SECTOR_3 - ORIGIN : SECTOR_4 - ORIGIN]

    assert len(set(sector_after(1))) > 200
    torn = sector_after(3)
    assert torn[:6] + torn[8:] == b"\xf0" + b"\xff" * (len(torn) - 3)
    assert torn[6:8] not in (b"\0\0", b"\xff\xff")
    assert torn != sector_after(3, "--seed", 1)
    late = sigm4("run", counting, "--cut-power", 4)
    assert (late.returncode, "only 3 flash operations" in late.stderr) == (0, True)


def test_a_file_that_is_no_flash_or_is_in_use_is_left_alone(here, counting):
    shutil.copy(counting, "app.elf")
    run("run app.elf --flash chip")
    ours = Path("chip").read_bytes()
    assert ours[FLASH_BYTES:] == b"\xff" * 64 + b"\nsigm4 flash file 2, of the STM32F407\n"
    files = {
        "notes": b"mine",
        "longer": ours + b"mine",
        "zeros": bytes(FLASH_BYTES),
        "padded.bin": ours[:FLASH_BYTES],
        "chip": ours,
    }
    for name, data in files.items():
        Path(name).write_bytes(data)
    Path("link").symlink_to("padded.bin")
    for words, cause in {
        "app.elf --flash notes": "notes is no flash file of the STM32F407",
        "--flash notes --force": "notes is no flash file",
        "app.elf --flash longer": "--force overwrites it",
        "app.elf --flash zeros": "zeros may be any file of its size",
        "--flash zeros --force": "no vector table",
        "app.elf --flash padded.bin": "--force makes it a flash file",
        "padded.bin --flash padded.bin --force": "is an input too",
        "padded.bin --flash link --force": "is an input too",
        "app.elf --flash app.elf --force": "is an input too",
        "app.elf --flash chip -p virtual-l4r5zi": "no flash file of the STM32L4R5ZI",
        "chip": "name it with `run --flash`",
        "app.elf --flash /dev/null --force": "no ordinary file",
        "app.elf --flash .": "is a folder",
        "": "name an image",
    }.items():
        assert cause in refusal(f"run {words}")
    refused(sigm4("run", "--flash", "absent"), 2, "absent", "No such file")
    with Path("chip").open() as held:
        fcntl.flock(held, fcntl.LOCK_EX)
        assert "another run" in refusal("run app.elf --flash chip")
    assert {name: Path(name).read_bytes() for name in files} == files
    run("run app.elf --flash longer --force")
    assert Path("longer").read_bytes() == ours


def test_a_flash_file_of_format_1_opens_whole_and_changes_only_if_forced(here, workshop, capfd):
    """It is the chip's bytes and nothing else. This firmware clears half of its last word."""
    last = ORIGIN + FLASH_BYTES - 4
    body = f"""uint32_t left = R({last}); note(left);
        if (left) {{ unlock_flash(); program({last}, left >> 16); }}"""
    check("arm-none-eabi-objcopy", "-Obinary", workshop.bare_main(body), "code")
    start = Path("code").read_bytes().ljust(FLASH_BYTES - 4, b"\x5a")
    for name, left in ("done", 0), ("old", ERASED):
        Path(name).write_bytes(start + struct.pack("<I", left))
    run("run --flash done")
    for more in "", "--cut-power 1":
        assert "the run changed the flash, but old is a plain copy" in refusal(
            f"run --flash old {more}"
        )
    assert [Path(x).read_bytes() for x in ("done", "old")] == [
        start + struct.pack("<I", left) for left in (0, ERASED)
    ]
    run("run --flash old --force")
    run(f"run --flash {shutil.copy('old', 'copy')}")
    assert Path("copy").read_bytes()[:FLASH_BYTES] == start + bytes(4)
    assert capfd.readouterr().out == ": 0\n: ffffffff\n: ffffffff\n: ffff\n"


def test_a_flash_is_free_after_its_run_though_a_child_still_has_it_open(here):
    """A child that another thread is starting has every descriptor, until it runs its program."""
    path = here.resolve() / "flash"
    images = [Image(Path("vectors"), [(ORIGIN, struct.pack("<2I", 0x20001000, ORIGIN + 9))])]
    with flash_file.kept(VIRTUAL, images, path):
        (held,) = (int(x.name) for x in Path("/proc/self/fd").iterdir() if x.resolve() == path)
        child = subprocess.Popen(["cat"], stdin=subprocess.PIPE, pass_fds=[held])
    with child, flash_file.kept(VIRTUAL, [], path) as again:
        assert (again, child.poll()) == (path, None)


def test_a_flash_that_gets_an_image_is_locked_and_keeps_its_mode_and_its_links(here):
    path, link = here / "flash", here / "link"
    vectors = Image(Path("vectors"), [(ORIGIN, struct.pack("<2I", 0x20001000, ORIGIN + 9))])
    with flash_file.kept(VIRTUAL, [vectors], path):
        path.chmod(0o600)
    link.symlink_to(path)
    with (
        flash_file.kept(VIRTUAL, [Image(Path("key"), [(ORIGIN + 8, b"key")])], link),
        pytest.raises(UsageError, match="another run"),
        flash_file.kept(VIRTUAL, [], path),
    ):
        pass
    assert (path.read_bytes()[8:11], path.stat().st_mode & 0o777) == (b"key", 0o600)


@pytest.fixture
def images(here, workshop):
    """A bootloader, and an application that fails if it finds no 1 in sector 5."""
    jump = f'ASM("msr msp, %0; bx %1" : : "r"(R({SECTOR_3})), "r"(R({SECTOR_3 + 4})));'
    body = f"note(VTOR); if (R({SECTOR_5}) != 1) R(0x30000000);"
    shutil.copy(workshop.bare_main(jump), "boot.elf")
    shutil.copy(workshop.bare_main(body, "", f"-Wl,--defsym=origin={SECTOR_3}"), "app.elf")
    for name in "boot", "app":
        check("arm-none-eabi-objcopy", "-Obinary", f"{name}.elf", f"{name}.bin")
        check("arm-none-eabi-objcopy", "-Oihex", f"{name}.elf", f"{name}.hex")
    (here / "one@2.bin").write_bytes(b"\1\0\0\0")
    return f"one@2.bin@{SECTOR_5:#x}"


def test_images_of_each_format_load_together(here, images):
    text = (here / "app.hex").read_text()
    saved = codecs.BOM_UTF8 + text.lower().replace("\n", " \r\n\r\n").encode()
    (here / "SAVED.HEX").write_bytes(saved)
    for pair in (
        ("boot.bin", "app.elf"),
        ("SAVED.HEX", "boot.elf"),
        ("boot.hex", "app.bin@0x800C000"),
    ):
        done = sigm4("run", *pair, images)
        assert (done.returncode, done.stdout, done.stderr) == (0, ": 800c000\n", "")
    refused(sigm4("run", "boot.elf", "app.elf"), 1, "unmapped", "in main at case.c:1")


def test_images_that_cannot_be_loaded_are_refused(here, images):
    lines = (here / "boot.hex").read_text().splitlines(keepends=True)
    (here / "cut.hex").write_text("".join(lines[:9]))
    (here / "twice.hex").write_text("".join(lines * 2))
    (here / "changed.hex").write_text("".join(lines).replace(":10", ":11", 1))
    (here / "binary.hex").write_bytes(b"\x80\x81\xfe")
    (here / "empty.bin").touch()
    shutil.copy("boot.elf", "elf.bin")
    causes = {
        "cut.hex": "truncated",
        "twice.hex": "goes on after its end record",
        "changed.hex": "damaged",
        "binary.hex": "not an Intel HEX file",
        "empty.bin": "is empty",
        "elf.bin": "is an ELF file",
        "app.hex": "no vector table",
        "boot.elf boot.bin": "both load 0x08000000",
        "boot.elf app.bin@0x080FFFF0": "loads 0x08100000, outside",
        "boot.elf app.bin@later": "no address after its @",
        "boot.hex@0x08000000": "cannot be given an address",
    }
    for words, cause in causes.items():
        refused(sigm4("run", *words.split(), "--flash", "flash"), 2, cause)
    assert not (here / "flash").exists()
