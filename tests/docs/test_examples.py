import shutil

from support import QUICK_BOUNDS, ROOT, SIGM4, check


def copy_of(example, here):
    shutil.copytree(ROOT / "examples", here / "examples", ignore=shutil.ignore_patterns("build"))
    return here / "examples" / example


def test_two_schemes_link_into_one_program_with_cmake_and_soft_float(tmp_path):
    folder = copy_of("two-schemes", tmp_path)
    check(
        *SIGM4, "export", "build", "perk-128-fast-3", "cross-rsdp-1-fast", QUICK_BOUNDS, cwd=folder
    )
    check("cmake", "-B", "build", "--toolchain", "cortex-m4.cmake", cwd=folder)
    check("cmake", "--build", "build", cwd=folder)
    program = folder / "build/two-schemes.elf"
    assert "VFP" not in check("arm-none-eabi-readelf", "-A", program)
    assert check(*SIGM4, "run", program) == "PERK works\nCROSS works\n#\n"
