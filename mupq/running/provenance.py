"""What a result records of where it came from."""

from collections.abc import Sequence
from dataclasses import replace

from mupq.building.tree import revision
from mupq.model.build_options import BuildOptions
from mupq.model.implementation import Implementation
from mupq.model.product import Product
from mupq.model.results import Provenance
from mupq.running.runner import Runner
from mupq.virtual.emulators import model

SIGNING_APART = "signing with separate buffers"


def described(flags: Sequence[str], options: BuildOptions, each: Implementation) -> str:
    """With those choices that change the code and are no flags."""
    choices = {
        "from archives": not (options.all_in_one or options.platform.is_host),
        "HAL on libopencm3": options.opencm3,
        "with the checkout's common/": options.pqm4_common and each.tree.foreign,
    }
    return ", ".join([" ".join(flags), *(name for name, is_made in choices.items() if is_made)])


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
