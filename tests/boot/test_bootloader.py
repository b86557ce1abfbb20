"""examples/secure-boot on the virtual board."""

import copy
import math
import os
import re
import shlex
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import pytest
from desk import Desk
from support import ROOT, SIGM4, VIRTUAL, check, refused, seeded, sigm4

from mupq.base.errors import PowerCut
from mupq.model.images import elf_image
from mupq.signing import PrivateKey, image_files
from mupq.signing.image_format import McubootImage
from mupq.virtual.board import VirtualBoard

RUNNING, UPDATE, SECTOR = 0x20000, 0x80000, 0x20000  # from the start of the flash
KEY_LOG, OPTION_BYTES = 0xF0000, 0x100000
OPTIONS = ["--header-size=512", "--pad-header", "--slot-size=0x60000"]
pytestmark = pytest.mark.xdist_group("bootloader")


def copy_of_the_example(folder):
    shutil.copytree(ROOT / "examples", folder / "examples", ignore=shutil.ignore_patterns("build"))
    return folder / "examples/secure-boot"


def make(folder, *words):
    return check("make", "-s", f"SIGM4={shlex.join(SIGM4)}", *words, cwd=folder)


def output_of(flash, sent=b"", images=(), cut=0):
    """Of one run from a flash file, up to its end or a power cut."""
    board = VirtualBoard(
        VIRTUAL, flash=flash, power_cut=cut, ends_at_hash=True, stdin=subprocess.PIPE
    )
    with board.load(images) as link:
        link.write(sent)
        link.process.stdin.close()
        output = b"".join(iter(lambda: link.read(300), b"")).decode()
        if not link.has_succeeded():
            raise link.failure("it stopped")
    return output


def versions_in(output):
    assert "ERROR" not in output
    return re.findall(r"version (\S+)", output)


class Product:
    """Shipped with version 1.0.0 at counter 5. It trusts a second key too."""

    def __init__(self, folder):
        self.folder, self.out = folder, folder / "build/ml-dsa-44"
        self.spare = PrivateKey.generate("ml-dsa-44")
        (folder / "spare.pem").write_bytes(self.spare.public_key().public_bytes_standard())
        make(folder, "COUNTER=5", "TRUSTED=build/ml-dsa-44/release.pub spare.pem")
        self.key = PrivateKey.load((self.out / "release.key").read_bytes())
        self.application = (self.out / "application.bin").read_bytes()
        output_of(folder / "shipped", images=[elf_image(self.out / "flash.elf")])
        self.shipped = (folder / "shipped").read_bytes()

    def update(self, version="2.0.0", counter=6, key=None, padding=0, options=OPTIONS, sha=256):
        key, body = key or self.key, self.application.replace(b"1.0.0", version.encode())
        options = [*options, f"--version={version}", f"--security-counter={counter}"]
        recipe = image_files.Recipe(body + bytes(padding), key.public_key(), options, {}, sha)
        return recipe.image(key.sign(recipe.statement()))

    def flash(self, update=b"", at=UPDATE):
        Path("flash").write_bytes(self.shipped[:at] + update + self.shipped[at + len(update) :])
        return Path("flash")


@pytest.fixture(scope="module")
def product(tmp_path_factory):
    return Product(copy_of_the_example(tmp_path_factory.mktemp("product")))


def test_a_good_update_over_serial(here, product):
    make(product.folder, "update", "VERSION=1.1.0", "COUNTER=5")
    with (product.out / "application-1.1.0.img").open() as update:
        output = check(*SIGM4, "run", "--flash", product.flash(), input=None, stdin=update)
    assert versions_in(output) == ["1.0.0", "1.1.0"]
    assert output_of(Path("flash")).splitlines()[:2] == [
        "The signature holds",
        "Hello from the signed application, version 1.1.0",
    ]


def test_the_manuals_steps_update_a_board_on_a_desk(here, product):
    make(product.folder, "update", "VERSION=1.1.0", "COUNTER=6")
    (steps,) = re.findall(
        r"(?s)```bash board\n(.*?)```", (ROOT / "docs/bootloaders.md").read_text()
    )
    variables = os.environ | {"SIGM4_BOARD": str(here / "board")}
    with Desk("board"):
        said = check("timeout", "100", "bash", "-ec", steps, cwd=product.folder, env=variables)
    assert versions_in(said) == ["1.1.0"]
    assert b"\n" in (product.out / "application-1.1.0.img").read_bytes()


def test_an_application_cannot_write_to_the_bootloader_or_its_logs(here, product, workshop):
    """It is put where the bootloader was, since the option bytes are what is at issue."""
    body = """unlock_flash(); for (uint32_t sector = 0; sector < 12; sector++) {
        program(0x08000000 + (sector < 4 ? (sector + 1) << 14 : (sector - 3) << 17) - 4, 0);
        note(FLASH_SR >> 4); FLASH_SR = 0xFF; }"""
    refusals = workshop.notes(workshop.bare_main(body), flash=product.flash())
    assert refusals == [1] * 5 + [0] * 6 + [1]


def test_an_image_runs_from_its_file(here, product):
    Path("app.img").write_bytes(product.update())
    words = product.out / "flash.elf", f"app.img@{VIRTUAL.flash_origin + UPDATE:#x}"
    assert versions_in(check(*SIGM4, "run", *words)) == ["2.0.0"]


def measured(folder, *words):
    """Bytes of flash, microseconds, and bytes of RAM."""
    return map(int, re.findall(r"^\d+$", make(folder, "measure", *words), re.MULTILINE))


@pytest.mark.long
def test_the_targets_of_the_highest_level_with_sha_512(here):
    flash, _, ram = measured(folder := copy_of_the_example(here), "SCHEME=ml-dsa-87")
    _, microseconds, _ = measured(folder, "SCHEME=ml-dsa-87", "HARDENED=0")
    assert flash <= 24 * 1024 and ram <= 10 * 1024
    assert 300000 / 128 * 8000 / 168 < microseconds <= 175000  # SHA-512 alone takes the first
    for sha in "auto", "384", "256":
        make(folder, "SCHEME=ml-dsa-87", f"SHA={sha}")
        assert versions_in(check(*SIGM4, "run", folder / "build/ml-dsa-87/flash.elf")) == ["1.0.0"]


def test_the_targets_and_that_it_holds_no_signer(product):
    flash, microseconds, ram = measured(product.folder)
    bound = re.search(r"IMAGE_STACK_BYTES (\d+)", next(product.out.rglob("api.h")).read_text())
    assert 9000 < flash <= 16384 and 4000 < ram <= min(8192, int(bound[1]) + 200)
    assert microseconds > 300000 / 64 * 2000 / 168  # which SHA-256 alone takes
    symbols = check("arm-none-eabi-nm", product.out / "flash.elf")
    assert not re.search("keypair|signing|randombytes", symbols)


def test_once_the_spare_key_has_run_the_old_one_is_refused(here, product):
    rotation, old = product.update(key=product.spare), product.update("3.0.0", counter=9)
    assert versions_in(output_of(product.flash(rotation[:-99]))) == ["1.0.0"]  # which has not run
    assert versions_in(output_of(as_left(product).flash(old))) == ["3.0.0"]
    assert versions_in(output_of(product.flash(rotation))) == ["2.0.0"]
    rotated = as_left(product)
    output = output_of(rotated.flash(old))
    assert (versions_in(output), "Its key is revoked" in output) == (["2.0.0"], True)
    assert "Hello" not in output_of(rotated.flash(old, RUNNING))
    later = product.update("4.0.0", key=product.spare)
    assert versions_in(output_of(rotated.flash(later))) == ["4.0.0"]


def test_a_power_cut_does_not_undo_a_rotation(here, product):
    rotation, old = product.update(counter=5, key=product.spare), product.update("3.0.0")
    installed = 1 + math.ceil(McubootImage.parse(rotation).signed_bytes / 4)
    for cut in installed + 2, installed + 3:  # the two words of the entry
        with pytest.raises(PowerCut):
            output_of(product.flash(rotation), cut=cut)
        assert Path("flash").read_bytes()[KEY_LOG:][:4] != b"\xff" * 4
        assert versions_in(output_of(Path("flash"))) == ["2.0.0"]
        assert "Its key is revoked" in output_of(as_left(product).flash(old))


def test_an_update_that_a_full_log_could_not_record_is_refused(here, product):
    product.flash(bytes(SECTOR // 2), KEY_LOG)
    full = as_left(product)
    assert "A log is full" in output_of(full.flash(product.update(key=product.spare)))
    assert versions_in(output_of(full.flash(product.update()))) == ["2.0.0"]


def test_another_digest_and_a_strangers_key_are_refused(here, product):
    assert "It has another digest" in output_of(product.flash(product.update(sha=512)))
    output = output_of(product.flash(product.update(key=PrivateKey.generate("ml-dsa-44"))))
    assert (versions_in(output), "Its key is unknown" in output) == (["1.0.0"], True)
    assert "refused" not in output_of(Path("flash"))


def test_a_changed_bit_in_each_region(here, product):
    random, good = seeded(), product.update()
    image = McubootImage.parse(good)
    (_, counter, _), (_, ours, _) = image.protected
    edges = (
        0,
        4,
        20,
        28,
        32,
        512,
        counter - 8,
        counter,
        ours - 4,
        ours,
        ours + 16,
        ours + 48,
        image.signed_bytes,
    )
    for at in map(random.randrange, edges, edges[1:]):
        changed = good[:at] + bytes([good[at] ^ 1 << random.randrange(8)]) + good[at + 1 :]
        output = output_of(product.flash(changed))
        assert (versions_in(output), "The update is refused" in output) == (["1.0.0"], True), at
        output = output_of(product.flash(changed, RUNNING))
        assert "ERROR the application is not started" in output and "Hello" not in output
    refused(sigm4("run", "--flash", "flash"), 1, "not started")


def test_a_truncated_image_and_one_for_another_bootloader(here, product):
    good = product.update()
    misplaced = product.update(options=["--header-size=32", *OPTIONS[1:]])
    for update in (
        good[:20],
        good[:700],
        good[: McubootImage.parse(good).signed_bytes - 1],
        misplaced,
    ):
        output = output_of(product.flash(), update)
        assert (versions_in(output), "refused" in output) == (["1.0.0"] * 2, True)


def test_no_rollback_even_without_the_running_image(here, product):
    assert versions_in(output_of(product.flash(product.update(counter=6)))) == ["2.0.0"]
    updated, old = as_left(product), product.update("1.5.0", counter=5)
    output = output_of(updated.flash(old))
    assert (versions_in(output), "counter is too low" in output) == (["2.0.0"], True)
    assert "Hello" not in output_of(updated.flash(old, RUNNING))
    updated.flash(bytes(4), RUNNING)
    assert "Hello" not in output_of(as_left(product).flash(old))
    assert versions_in(output_of(as_left(product).flash(product.update("3.0.0")))) == ["3.0.0"]


def as_left(product):
    """The product as the last run has left it."""
    later = copy.copy(product)
    later.shipped = Path("flash").read_bytes()
    return later


@pytest.mark.parametrize(
    ("padding", "samples"),
    [(0, 4), (SECTOR, 4), pytest.param(0, 30, marks=pytest.mark.long)],
    ids=["over serial", "two sectors", "many over serial"],
)
def test_a_power_cut_leaves_the_old_application_or_the_new(here, product, padding, samples):
    random, update = seeded(), product.update(padding=padding)
    sent, stored = (b"", update) if padding else (update, b"")
    received, copied = (
        math.ceil(x / 4) for x in (len(sent), McubootImage.parse(update).signed_bytes)
    )
    sectors = 1 + padding // SECTOR
    # Then come the option bytes, the counter, the mark, the option bytes again and more erasing.
    installed = received + sectors + copied
    erasures = [received + 1 + x * (1 + SECTOR // 4) for x in range(sectors)]
    erasures += range(installed + 6, installed + 6 + sectors)
    cuts = {
        *erasures,
        *(x + y for x in erasures for y in (-1, 1)),
        *range(installed, installed + 6),
    }
    cuts |= {*random.sample(range(1, installed), samples)}
    cuts = sorted(cuts - {0, beyond := erasures[-1] + 1})
    assert versions_in(output_of(product.flash(stored), sent, cut=beyond))[-1] == "2.0.0"
    start = product.flash(stored).read_bytes()

    def survives(cut, second_cut):
        (flash := here / f"cut {cut}").write_bytes(start)
        with pytest.raises(PowerCut) as raised:
            output_of(flash, sent, cut=cut)
        assert ("eras" in str(raised.value)) == (cut in erasures)
        with suppress(PowerCut):  # while it recovers
            output_of(flash, cut=second_cut)
        versions = versions_in(output_of(flash))
        assert flash.read_bytes()[OPTION_BYTES:] == product.shipped[OPTION_BYTES:]
        return versions == ["2.0.0"] or (versions == ["1.0.0"] and cut <= received)

    with ThreadPoolExecutor(8) as pool:  # a run mostly waits for an update that does not come
        outcomes = pool.map(survives, cuts, random.choices(range(1, 20), k=len(cuts)))
    assert dict(zip(cuts, outcomes, strict=True)) == dict.fromkeys(cuts, True)


def glitched(elf, image, *more):
    """With that image in the place of the application. No instruction of a slot may run."""
    Path("bad.img").write_bytes(image)
    origin = VIRTUAL.flash_origin
    slots = f"--never={origin + RUNNING:#x}-{origin + 7 * SECTOR:#x}"
    return sigm4("glitch", "--elf", elf, f"bad.img@{origin + RUNNING:#x}", slots, *more, input="")


def forgery_of(image):
    return image.replace(b"Hello", b"Hullo")


def test_no_glitch_in_the_decision_starts_a_forgery(here, product):
    """A flipped bit of a return address leads into the slot, where only the MPU stops it."""
    words = "--function=verdict_on", "--model=skip", "--model=flip", "--samples=0", "-j1"
    done = glitched(product.out / "flash.elf", forgery_of(product.update()), *words)
    assert (done.returncode, "findings 0," in done.stdout) == (0, True), done.stdout + done.stderr


@pytest.mark.long
@pytest.mark.parametrize("kind", ["forged", "outdated"])
def test_the_default_campaign_from_the_reset_to_the_jump(here, product, kind):
    image = forgery_of(product.update()) if kind == "forged" else product.update(counter=4)
    done = glitched(product.out / "flash.elf", image, "--flash", product.flash())
    assert (done.returncode, "findings 0," in done.stdout) == (0, True), done.stdout + done.stderr


@pytest.mark.long
def test_one_skip_starts_a_forgery_if_it_checks_only_once(here):
    make(folder := copy_of_the_example(here), "HARDENED=0")
    out = folder / "build/ml-dsa-44"
    forged = forgery_of((out / "application-1.0.0.img").read_bytes())
    done = glitched(out / "flash.elf", forged, "--model=skip1", "--function=verify")
    assert (done.returncode, "after a fault in verify" in done.stdout) == (1, True)


@pytest.mark.long
@pytest.mark.parametrize("scheme", ["cross-rsdpg-1-fast", "perk-128-fast-3", "qruov-1-q127-l3"])
def test_another_set(here, scheme):
    folder = copy_of_the_example(here)
    make(folder, f"SCHEME={scheme}")
    assert versions_in(check(*SIGM4, "run", folder / "build" / scheme / "flash.elf")) == ["1.0.0"]


@pytest.mark.long
def test_prepared_keys_check_the_same_images_in_less_time(here, product):
    folder = copy_of_the_example(here)
    _, microseconds, _ = measured(folder, "PREPARED=1")
    assert microseconds < list(measured(product.folder))[1] - 10000
    out = folder / "build/ml-dsa-44"
    assert versions_in(check(*SIGM4, "run", out / "flash.elf")) == ["1.0.0"]
    Path("bad.img").write_bytes(forgery_of((out / "application-1.0.0.img").read_bytes()))
    slot = f"bad.img@{VIRTUAL.flash_origin + UPDATE:#x}"
    assert "The update is refused" in check(*SIGM4, "run", out / "flash.elf", slot)
