"""pqm4's make targets. The Makefile hands them over, with its variables in the environment."""

import json
import os
import re
import shelve
import shutil
import subprocess
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from mupq.base.errors import Failure, UsageError
from mupq.building import catalog, engine
from mupq.building.firmware import FIRMWARE, Planner, converted
from mupq.building.library_plan import LINK, SHARED_LIBRARY, STAGE, LibraryPlan
from mupq.building.plan import Step, in_order
from mupq.model.build_options import BuildOptions, Optimisation
from mupq.model.implementation import PORTABLE_NAMES, Implementation, Tree
from mupq.model.platforms import DEFAULT, HOST, platforms

TREE = Tree(Path.cwd())
FORMS = {"bin": "binary", "hex": "ihex"}
DATABASE = "compile_commands.json"


def _number(name: str, default: int = 0) -> int:
    text = os.environ.get(name, "").strip() or str(default)
    if not re.fullmatch(r"[0-9]{1,9}", text):
        raise UsageError(f'{name} is "{text}", not a whole number')
    return int(text)


def _is_on(name: str, default: str = "") -> bool:
    return os.environ.get(name, default).strip() not in ("", "0")


def _folder(name: str) -> Path | None:
    return Path(text).absolute() if (text := os.environ.get(name)) else None


def _options() -> BuildOptions:
    name, boards = os.environ.get("PLATFORM") or DEFAULT, set(platforms()) - {HOST.name}
    if name not in boards:
        raise UsageError(f'no platform "{name}"; there are: {" ".join(sorted(boards))}')
    platform, level = platforms()[name], Optimisation.SPEED
    if _is_on("DEBUG") or _is_on("OPT_SIZE"):
        level = Optimisation.DEBUG if _is_on("DEBUG") else Optimisation.SIZE
    options = BuildOptions(
        platform,
        level,
        lto=_is_on("LTO"),
        all_in_one=_is_on("AIO", "1"),
        iterations=_number("MUPQ_ITERATIONS", 1),
        round_trips=_number("ROUND_TRIPS", BuildOptions.round_trips),
        scratch=_number("SCRATCH"),
        other_ram_kib=_number("RAM_KIB"),
        opencm3=_folder("OPENCM3_DIR") if platform.opencm3_family else None,
        sanitize=_is_on("SANITIZE"),
        openmp=_is_on("OPENMP"),
        openssl=_folder("OPENSSL_PREFIX"),
        signs_apart=_is_on("SIGN_APART"),
        namespace=os.environ.get("MUPQ_NAMESPACE", ""),
    )
    options.check()
    return options.at_clock(_number("CLOCK_MHZ"), "CLOCK_MHZ")


def _considered() -> list[Implementation]:
    found = catalog.implementations_in(TREE)
    if not (path := os.environ.get("IMPLEMENTATION_PATH")):
        return found
    if not (found := [each for each in found if each.path == os.path.normpath(path)]):
        raise UsageError(f'IMPLEMENTATION_PATH: no implementation "{path}"')
    return found


class Goals:
    def __init__(self, options: BuildOptions, considered: Sequence[Implementation]) -> None:
        self.considered = considered
        self.board = Planner(options, TREE)
        self.host = Planner(replace(options, platform=HOST), TREE)
        self.files: dict[str, Callable[[], Step]] = {}  # each is planned only if it is wanted
        self.groups: dict[str, list[str]] = defaultdict(list)
        for source in TREE.files(f"{FIRMWARE}/selftest/*.c"):
            name = Path(source).stem
            self._add_firmware(name, partial(self.board.standalone, [source]))
            self.groups["all"].append(f"elf/{name}.elf")
        for each in considered:
            self._add(each)
        self.groups["all"] += self.groups["tests"] + self.groups["tests-bin"]

    def _add_firmware(self, name: str, program: Callable[[], Step], *groups: str) -> None:
        def image(form: str) -> Step:
            return converted(program(), form)

        self.files[f"elf/{name}.elf"] = program
        self.files |= {f"bin/{name}.{x}": partial(image, form) for x, form in FORMS.items()}
        for group in groups:
            self.groups[group].append(f"elf/{name}.elf")
            for suffix in FORMS:
                self.groups[f"{group}-{suffix}"].append(f"bin/{name}.{suffix}")

    def _add(self, each: Implementation) -> None:
        for main in (*each.primitive.host_mains, "speed"):
            self.files[self.host.target_of(each, main)] = partial(self.host.program, each, main)
        if each.name in PORTABLE_NAMES:
            self.groups["testvectors"].append(self.host.target_of(each, "testvectors"))
        if each.is_host_only:
            return
        self.files[archive := self.board.target_of(each, "")] = partial(self.board.archive, each)
        self.groups["libs"].append(archive)
        for main in self.board.options.mains(each):
            program = partial(self.board.program, each, main)
            self._add_firmware(f"{each.target_name}_{main}", program, "tests", each.scheme)

    def _library(self) -> LibraryPlan:
        members = [each for each in catalog.implementations_in(TREE) if each.family]
        considered = {each.scheme for each in self.considered if each.family}
        names = set(os.environ.get("SETS", "").split()) or considered
        if unknown := names - {each.scheme for each in members}:
            raise UsageError(f'SETS: no scheme "{min(unknown)}"')
        return LibraryPlan(self.host, [each for each in members if each.scheme in names])

    def plan(self, goal: str) -> Mapping[str, Step]:
        """By the files that are wanted."""
        if goal in ("library", "provider", "handshakes"):
            return self._library().goal(goal)
        if goal not in self.files and goal not in self.groups:
            raise UsageError(f'no target "{goal}"; docs/building.md lists them')
        steps = {name: self.files[name]() for name in self.groups.get(goal, [goal])}
        images = {x: each for x, each in steps.items() if x.startswith("bin/")}
        return steps | {f"elf/{Path(x).stem}.elf": each.needs[0] for x, each in images.items()}

    def database(self) -> Iterator[dict[str, object]]:
        """For an editor: the first command that compiles each source."""
        kinds = {(x.family or x.folder, x.name): x for x in reversed(self.considered)}
        firsts = sorted(kinds.values(), key=lambda x: (x.name != "m4", x.path))
        steps = [self.files["elf/boardtest.elf"]()]
        for each in firsts:
            planner = self.host if each.is_host_only else self.board
            mains = each.primitive.host_mains if each.is_host_only else each.primitive.board_mains
            steps += (planner.program(each, main) for main in (*mains, "secrets"))
        library = LibraryPlan(self.host, [each for each in firsts if each.family])
        steps += *library.provider().values(), library.handshakes()
        compiling = (x for x in reversed(in_order(steps)) if x.verb == "CC" and not x.needs)
        for source, words in sorted({x.source: x.commands[0] for x in compiling}.items()):
            yield {"directory": str(TREE.path), "file": source, "arguments": words}


def _make(command: list[str]) -> None:
    """With the outer make's -j and -k."""
    flags = os.environ.get("MAKEFLAGS", "").partition(" -- ")[0]
    command += re.findall(r"(?<= )-j\d*", flags) + (["-k"] if re.match(r"\w*k", flags) else [])
    command.append(f"Q={os.environ.get('Q', '@')}")
    if subprocess.run(command, env=engine.environment()).returncode != 0:
        raise Failure("the build failed")


def _remove(name: str) -> None:
    """With the images of an ELF file."""
    images = (f"bin/{Path(name).stem}.{suffix}" for suffix in FORMS if name.startswith("elf/"))
    for each in name, *images:
        Path(each).unlink(missing_ok=True)


def _build(wanted: Mapping[str, Step]) -> None:
    """What has changed or could not be made is deleted, so nothing old is left to run."""
    Path("obj").mkdir(exist_ok=True)
    with shelve.open("obj/made") as store:
        builder = engine.Engine(TREE.path, store)
        try:
            builder.build(wanted.values(), _make)
        finally:
            made = {x: Path(y.output) for x, y in wanted.items() if y.output in builder.done}
            for name in wanted:
                is_there = name in made and Path(name).is_file()
                if not (is_there and Path(name).read_bytes() == made[name].read_bytes()):
                    _remove(name)
            for name in (x for x in made if not Path(x).exists()):
                Path(name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(made[name], name)
    if f"{STAGE}/{SHARED_LIBRARY}" in wanted and not Path(STAGE, LINK).is_symlink():
        Path(STAGE, LINK).symlink_to(Path(SHARED_LIBRARY).name)


def main(names: Sequence[str]) -> None:
    try:
        goals = Goals(_options(), _considered())
        if DATABASE in names:
            Path(DATABASE).write_text(json.dumps(list(goals.database()), indent=1))
        _build({x: y for name in names if name != DATABASE for x, y in goals.plan(name).items()})
    except (UsageError, Failure) as cause:
        sys.exit(f"make: {cause}")


if __name__ == "__main__":
    main(sys.argv[1:])
