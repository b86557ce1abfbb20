"""Under a compiler's options an export works, or refuses to build, or its header states the limit.

Options that go together are tried at once in make check, and each by itself in make check-full.
"""

import ctypes
import re
from functools import cache
from itertools import cycle
from pathlib import Path

import pytest
from support import ONE_OF_EACH_FAMILY, QUICK_BOUNDS, ROOT, SIGM4, STRICT, TESTS, call, check

from mupq.base.elf import Program
from mupq.base.errors import Failure

SLOT, ELSEWHERE = 0x08040000, 0x08080000
COMPILERS = {
    "gcc": "arm-none-eabi-gcc",
    "clang": "clang --target=arm-none-eabi -isystem/usr/include/newlib -Qunused-arguments",
}
USUAL = "-mcpu=cortex-m4 -mthumb -Os -std=c11 -ffunction-sections"
HARD_FLOAT = "-mfloat-abi=hard,-mfpu=fpv4-sp-d16"  # a comma joins what is one option here
MOVABLE = {"-fPIC", "-fPIE", "-fropi"}
ALIGNED = {"-mno-unaligned-access", "-mstrict-align"}
EXECUTE_ONLY = {"-mpure-code", "-mexecute-only"}
WORKING = [
    ("gcc", "-fPIC -mword-relocations -mno-unaligned-access -mgeneral-regs-only -fsigned-char"),
    (
        "gcc",
        "-mpure-code -mslow-flash-data -mlong-calls -fno-omit-frame-pointer -fno-short-enums "
        f"-fstack-protector-all -ffreestanding {HARD_FLOAT} -mfp16-format=ieee -fshort-wchar",
    ),
    (
        "gcc",
        "-mcpu=cortex-m7 -mtune=cortex-m3 -mfix-cortex-m3-ldrd -mpoke-function-name -mapcs-frame "
        "-mabort-on-noreturn -masm-syntax-unified -mbranch-cost=4 -mthumb-interwork -mtp=soft "
        "-mno-sched-prolog -mtls-dialect=gnu2 -mrestrict-it -fwrapv -fcommon -flto "
        "-fzero-call-used-regs=used-gpr -ftrivial-auto-var-init=pattern -fstack-clash-protection",
    ),
    ("gcc", "-mcpu=cortex-m33 -mcmse -mfix-cmse-cve-2021-35465 -mabi=aapcs-linux -ftrapv -Og"),
    ("gcc", "-fPIE -mabi=apcs-gnu -Ofast"),
    ("clang", f"-fropi -mno-unaligned-access -mno-implicit-float {HARD_FLOAT} -fshort-enums"),
    ("clang", "-fPIC -mno-movt -mstrict-align -mrestrict-it -fsigned-char -Oz"),
    ("clang", "-mlong-calls -O3"),
    (
        "clang",
        "-mexecute-only -mcpu=cortex-m33 -mcmse -fno-omit-frame-pointer -mtp=soft "
        "-fstack-protector-all -mabi=aapcs-linux -faapcs-bitfield-load -moutline",
    ),
]
# The virtual board has no such processor, or the option needs a run-time library.
BUILDING = [
    ("gcc", "-mcpu=cortex-m55 -mfloat-abi=hard -mvectorize-with-neon-quad -funwind-tables"),
    ("gcc", "-mcpu=cortex-a7 -marm -mbe8 -finstrument-functions"),
    ("gcc", "-mstructure-size-boundary=32 -Wno-error"),  # gcc warns of the option itself
    ("clang", "-mcpu=cortex-m55 -mfloat-abi=hard -mbranch-protection=bti+pac-ret -funwind-tables"),
]
REGISTERS, PROCESSOR = "impossible constraints|more registers than available", "--impl ref"
REFUSED = [
    *(("gcc", f"-ffixed-r{number}", REGISTERS) for number in range(8, 12)),
    ("gcc", "-fPIC -msingle-pic-base -mpic-register=r10", REGISTERS),
    ("gcc", "-fPIC -mno-pic-data-is-text-relative", REGISTERS),
    ("gcc", "-mfdpic -fPIC", REGISTERS),
    *(("gcc", f"-mtpcs-{x}", REGISTERS) for x in ("frame", "leaf-frame")),  # which reserve one
    ("clang", "-ffixed-r9", REGISTERS),
    ("clang", "-frwpi", REGISTERS),
    *((each, "-fpack-struct", "packed structures") for each in COMPILERS),
    *((each, "-mbig-endian", PROCESSOR) for each in COMPILERS),
    *((each, "-mcpu=cortex-m3", PROCESSOR) for each in COMPILERS),
    *(("gcc", f"-mcpu=cortex-{x}", PROCESSOR) for x in ("m0plus", "m23", "m33+nodsp")),
]
pytestmark = pytest.mark.xdist_group("code options")


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    @cache
    def folder(scheme, name="m4"):
        words = tmp_path_factory.mktemp("export"), scheme, "--impl", name, QUICK_BOUNDS
        path = Path(check(*SIGM4, "export", *words).strip())
        (path / "randombytes.h").write_bytes(
            (ROOT / "examples/discovery/randombytes.h").read_bytes()
        )
        return path

    return folder


def command(compiler, options):
    return [*f"{COMPILERS[compiler]} {USUAL}".split(), *STRICT, *options.replace(",", " ").split()]


def run_as_a_module(workshop, folder, compiler, options):
    """What the options promise is enforced: the image is moved, or unaligned accesses trap."""
    chosen = set(options.split())
    sources = *folder.glob("*.[cS]"), TESTS / "programs/module.c"
    check(*command(compiler, options), f"-I{folder}", "-c", *sources)
    check(
        *command("gcc", options if compiler == "gcc" else ""),
        *("-nostdlib", f"-T{TESTS}/programs/module.ld", *Path().glob("*.o"), "-lgcc", "-o", "elf"),
        f"-Wl,--defsym=origin={ELSEWHERE if chosen & MOVABLE else SLOT}",
        "-Wl,--gc-sections,--no-warn-mismatch,-znoexecstack",
    )
    code = check("arm-none-eabi-objdump", "-d", "elf") if chosen & EXECUTE_ONLY else ""
    assert not re.search(r"\t\.(word|short|byte)|\[pc", code)
    check("arm-none-eabi-objcopy", "-Obinary", "elf", "module.bin")
    Path("module.S").write_text(f'.section .module, "a"\n.incbin "{Path("module.bin").resolve()}"')
    check(*command("gcc", ""), "-c", "module.S", "-o", "module.obj")
    entry = SLOT + Program(Path("elf")).elf["e_entry"] % (ELSEWHERE - SLOT)
    firmware = workshop.bare_main(
        f"""CPACR = 15 << 20; CCR |= {bool(chosen & ALIGNED):d} << 3; SYNC();
        note(((uint32_t(*)(uint8_t *)){entry})((uint8_t *)0x20001001));""",
        "",
        Path("module.obj").resolve(),
        f"-Wl,--section-start=.module={SLOT:#x}",
    )
    return workshop.notes(firmware)[0]


@cache
def checksum_on_the_host(folder):
    library = folder.parent / "module.so"
    sources = *(x for x in folder.glob("*.c")), TESTS / "programs/module.c"
    check("cc", "-O1", "-shared", "-fPIC", f"-I{folder}", *sources, "-o", library)
    checksum = ctypes.CDLL(str(library)).round_trip(ctypes.create_string_buffer(1 << 20))
    assert checksum != 0
    return checksum % 2**32


def working_cases():
    for (compiler, options), turn in zip(WORKING, cycle(ONE_OF_EACH_FAMILY)):
        for scheme in ONE_OF_EACH_FAMILY:
            marks = [] if scheme == turn else pytest.mark.long
            yield pytest.param(scheme, compiler, options, marks=marks)
        for option in options.split():
            needed = "-mcpu=cortex-m33 " if "cmse" in option else ""
            yield pytest.param(turn, compiler, needed + option, marks=pytest.mark.long)


@pytest.mark.parametrize(("scheme", "compiler", "options"), list(working_cases()))
def test_options_under_which_m4_works(here, workshop, exported, scheme, compiler, options):
    expected = checksum_on_the_host(exported(scheme, "ref"))
    assert run_as_a_module(workshop, exported(scheme), compiler, options) == expected


@pytest.mark.parametrize(
    "scheme", [pytest.param(x, marks=pytest.mark.long) for x in ONE_OF_EACH_FAMILY]
)
@pytest.mark.parametrize("options", ["-fPIC -mcpu=cortex-m3 -ffixed-r9", "-mcpu=cortex-m23 -fPIC"])
def test_ref_works_where_m4_refuses(here, workshop, exported, scheme, options):
    ref = exported(scheme, "ref")
    assert run_as_a_module(workshop, ref, "gcc", options) == checksum_on_the_host(ref)


def test_an_absolute_address_in_a_movable_image_is_noticed(here, workshop, exported):
    scheme = ONE_OF_EACH_FAMILY[0]
    try:
        checksum = run_as_a_module(workshop, exported(scheme), "gcc", "-fPIC -fno-PIC")
    except Failure:
        checksum = 0
    assert checksum != checksum_on_the_host(exported(scheme, "ref"))


@pytest.mark.parametrize(
    ("scheme", "case"),
    [
        pytest.param(x, case, marks=pytest.mark.long)
        for x in ONE_OF_EACH_FAMILY
        for case in BUILDING
    ],
)
def test_options_under_which_m4_builds(here, exported, scheme, case):
    check(*command(*case), "-DSIGM4_STACK_IS_UNCACHED", "-c", *exported(scheme).glob("*.[cS]"))


@pytest.mark.parametrize(("compiler", "options", "cause"), REFUSED)
def test_options_under_which_m4_gives_one_error(here, exported, compiler, options, cause):
    for scheme in ONE_OF_EACH_FAMILY:
        sources = exported(scheme) / "pieces.c", *exported(scheme).glob("*.S")
        done = call(*command(compiler, options), "-Wno-error", "-c", *sources)
        (error,) = re.findall("(?i)error: (.*)", done.stderr)
        assert done.returncode != 0
        assert re.search(cause, error)
        assert cause != REGISTERS or "use ref" in done.stderr


def test_a_reserved_register_can_be_lent(here, workshop, exported):
    scheme, options = ONE_OF_EACH_FAMILY[0], "-ffixed-r9 -DSIGM4_MAY_BORROW_REGISTERS"
    expected = checksum_on_the_host(exported(scheme, "ref"))
    assert run_as_a_module(workshop, exported(scheme), "gcc", options) == expected
