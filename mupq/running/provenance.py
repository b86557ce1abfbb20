"""What a result records of where it came from."""

import re
from collections.abc import Sequence
from dataclasses import replace

from mupq.building.toolchains import LEVELS
from mupq.building.tree import revision
from mupq.model.build_options import BuildOptions, Optimisation
from mupq.model.implementation import Implementation
from mupq.model.platforms import platforms
from mupq.model.product import Product
from mupq.model.results import Provenance, Result
from mupq.running.runner import Runner
from mupq.virtual.emulators import model

SIGNING_APART = "signing with separate buffers"
FROM_ARCHIVES = "from archives"
ON_OPENCM3 = "HAL on libopencm3"
THEIR_COMMON = "with the checkout's common/"


def described(flags: Sequence[str], options: BuildOptions, each: Implementation) -> str:
    """With those choices that change the code and are no flags."""
    choices = {
        FROM_ARCHIVES: not (options.all_in_one or options.platform.is_host),
        ON_OPENCM3: options.opencm3,
        THEIR_COMMON: options.pqm4_common and each.tree.foreign,
    }
    return ", ".join([" ".join(flags), *(name for name, is_made in choices.items() if is_made)])


def options_of(result: Result) -> BuildOptions:
    """That gave it on a virtual board. Other flags are not taken over, since one can run code."""
    setting = result.setting
    platform, flags = platforms()[setting.platform], setting.flags.replace(",", " ").split()
    ram = re.search(r"\(([0-9]{1,5}) KiB\)", setting.placement)
    return BuildOptions(
        platform,
        optimisation=next((x for x in Optimisation if LEVELS[x] in flags), Optimisation.SPEED),
        lto="-flto" in flags,
        all_in_one=FROM_ARCHIVES not in setting.flags,
        scratch=setting.scratch,
        hardened="-DSIGM4_HARDENED" in flags,
        prepared=setting.is_prepared,
        other_ram_kib=int(ram[1]) if ram and int(ram[1]) != platform.ram_kib else None,
        pqm4_common=THEIR_COMMON in setting.flags,
        on_fast_clock=bool(result.fast_mhz),
    )


def before_building(
    runner: Runner, chosen: Sequence[Implementation]
) -> dict[Implementation, Provenance]:
    """This is all that a failed build records: it has no code, and no flags made any."""
    builder, trees = runner.builder, {each.tree for each in chosen}
    options = builder.options
    revisions = {tree: revision(tree) for tree in trees}
    return {
        each: Provenance(
            platform=runner.platform.name,
            placement=options.placement(each),
            compiler=builder.compiler.version,
            revision=revisions[each.tree],
            source=each.source_digest(options.platform.is_host),
            usual_flags=described(builder.usual_flags(each.tree), options, each),
            board_model=model() if options.platform.is_modelled else "",
        )
        for each in chosen
    }


def with_product(
    origin: Provenance, product: Product, options: BuildOptions, each: Implementation
) -> Provenance:
    flags = described(product.flags, options, each)
    usual = "" if flags == origin.usual_flags else origin.usual_flags
    return replace(origin, flags=flags, code=product.code, usual_flags=usual)
