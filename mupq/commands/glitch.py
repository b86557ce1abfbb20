"""try single faults in a signature operation, or in any firmware"""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from tqdm import tqdm

from mupq.base.errors import Failure, UsageError
from mupq.base.files import MIB, read_at_most
from mupq.base.outputs import Outputs
from mupq.building.builder import Builder
from mupq.commands import chip_options, glitch_options, options, output_options, worker_options
from mupq.model.glitches import MODELS_OF_KINDS, Fault, Outcome
from mupq.model.implementation import Implementation
from mupq.model.primitives import SIGNATURE
from mupq.reporting import charts, glitch_report
from mupq.reporting.glitch_report import Report
from mupq.running import glitching
from mupq.running.batch import Batch, Task
from mupq.running.glitch_targets import Signed, Target
from mupq.running.judging import Acceptance, read_acceptances
from mupq.running.runner import Runner
from mupq.signing import PublicKey, key_files
from mupq.virtual.board import VirtualBoard
from mupq.virtual.faults import Campaign, Unfit, is_named

HARMS = {
    "verify": "a forgery is accepted",
    "sign": "a wrong signature is released",
    None: "what must never happen does",
}


def configure(parser: ArgumentParser) -> None:
    options.add_building(parser)
    options.add_seed(parser)
    add = parser.add_argument
    add("--operation", choices=["verify", "sign"], help="of the schemes")
    meaning = "one more for the verifier, named own1 and so on; may be repeated"
    names = "KEY", "MESSAGE", "SIGNATURE"
    add("--forgery", metavar=names, nargs=3, type=Path, action="append", default=[], help=meaning)
    add("--replay", metavar="FAULT", help="run this one from reset, as a finding names it")
    options.add_number(parser, "--gdb PORT", 0, 65535, "and wait for gdb once it has struck")
    output_options.add_force(parser)
    glitch_options.add_limits(parser)
    glitch_options.add_campaign(parser.add_argument_group("a campaign"))
    glitch_options.add_firmware(parser.add_argument_group("any firmware"))


@dataclass(frozen=True)
class Attack:
    subject: str
    input: str
    prefix: str  # of the names of its faults
    campaign: Campaign


@contextmanager
def _explaining_unfitness(arguments: Namespace, attack: Attack) -> Iterator[None]:
    try:
        yield
    except Unfit as unfit:
        is_the_users = arguments.elf or attack.input.startswith("own")
        cause = {
            Outcome.FINDING: str(unfit) if arguments.elf else f"it accepts {attack.input}",
            Outcome.REFUSED: "it does not sign, or does not accept its own signature",
            Outcome.HANG: f"{unfit}: end it by --until or --end-at, or raise the limit",
        }.get(unfit.outcome, str(unfit))
        raise (UsageError if is_the_users else Failure)(f"even without a fault, {cause}") from None


def _own_forgery(target: Target, key: Path, message: Path, signature: Path) -> Signed:
    each, text, raw = target.each, read_at_most(message, MIB), read_at_most(key, MIB)
    is_raw = len(raw) == len(target.honest.key)
    if is_raw and not each.family:
        return Signed(raw, text, read_at_most(signature, MIB))
    public = PublicKey(each.scheme, raw) if is_raw else key_files.read(key, PublicKey.load)
    if public.scheme != each.scheme:
        raise UsageError(f"{key} is a key of {public.scheme}, and not of {each.scheme}")
    if target.runner.builder.options.prepared and public.public_bytes_raw() != target.honest.key:
        raise UsageError(f"with --prepared, {key} must be the key of known-answer record 0")
    return Signed(public.public_bytes_raw(), text, key_files.read_signature(signature, public).raw)


def _attacks_on(arguments: Namespace, runner: Runner, each: Implementation) -> Iterator[Attack]:
    assert isinstance(runner.board, VirtualBoard)
    target, prefix = Target(each, runner, runner.board), f"{each.scheme}/{each.name}/"
    sampling, limits = glitch_options.sampling(arguments), glitch_options.limits(arguments)
    if arguments.operation == "sign":
        yield Attack(str(each), "", prefix, target.signing(sampling, limits))
        return
    forgeries = target.forgeries(options.everything(arguments))
    for number, files in enumerate(arguments.forgery, 1):
        forgeries[f"own{number}"] = _own_forgery(target, *files)
    if unknown := [name for name in arguments.input if name not in forgeries]:
        raise UsageError(f"{each} has no input {unknown[0]!r}, but {', '.join(forgeries)}")
    for name in dict.fromkeys(arguments.input or forgeries):
        for campaign in target.verifying(forgeries[name], sampling, limits):
            yield Attack(str(each), name, f"{prefix}{name}/", campaign)


def _scheme_attacks(arguments: Namespace) -> dict[Implementation, Callable[[], Iterable[Attack]]]:
    glitch_options.refuse_those_of_firmware(arguments)
    if not (arguments.schemes and arguments.operation):
        raise UsageError("name a scheme and its --operation, or give --elf")
    if arguments.operation == "sign" and (arguments.forgery or arguments.input):
        raise UsageError("--forgery and --input need --operation verify")
    build = options.build_options(arguments)
    if not build.platform.is_modelled:
        raise UsageError("faults are tried on the virtual board: use -p virtual")
    if build.prepared and arguments.ram:
        raise UsageError("--prepared is attacked with its key in flash, so leave out --ram")
    if arguments.iterations:
        raise UsageError("--iterations changes nothing here: --seed gives another message")
    board = VirtualBoard(build.platform, arguments.seed).with_room_for(build.ram_kib)
    chosen = [x for x in options.chosen_to_build(arguments) if x.primitive == SIGNATURE]
    if not chosen:
        raise UsageError("only signature schemes are attacked by name: use --elf for others")
    runner = Runner(Builder(build), board)
    return {each: partial(_attacks_on, arguments, runner, each) for each in chosen}


def _firmware_attack(arguments: Namespace) -> Attack:
    return Attack(str(arguments.elf), "", "", glitch_options.firmware_campaign(arguments))


@dataclass
class Campaigns:
    arguments: Namespace
    acceptances: Sequence[Acceptance]
    reports: list[Report] = field(default_factory=list)
    used: set[Acceptance] = field(default_factory=set)

    def _carry_out(self, attack: Attack) -> Report:
        arguments, campaign = self.arguments, attack.campaign
        with _explaining_unfitness(arguments, attack):
            census, tally = glitching.carry_out(
                campaign,
                attack.input or attack.subject,
                worker_options.workers(arguments),
                arguments.shard,
            )
        names = attack.subject, attack.input, attack.prefix
        report = Report(*names, campaign.sampling.models, campaign.subject.images, census, tally)
        self.reports.append(report)
        tqdm.write(report.summary())
        sys.stdout.flush()
        return report

    def judge(self, attacks: Callable[[], Iterable[Attack]]) -> None:
        """Those on one subject."""
        reports = [self._carry_out(attack) for attack in list(attacks())]
        if not any(report.census.taken for report in reports):
            raise UsageError("no fault was tried, since no instruction that runs was chosen")
        counted, accepted = [], {}
        for each in (x for report in reports for x in glitch_report.findings_of(report)):
            of_its_kind = (x for x in self.acceptances if x.kind == each.kind)
            if covering := [x for x in of_its_kind if is_named(each.function, [x.function])]:
                self.used.update(covering)
                accepted[f"accepted {each.kind} {each.function}: {covering[0].reason}"] = True
            else:
                counted.append(each)
        replay = partial(glitch_options.replay_command, self.arguments)
        harm = HARMS[self.arguments.operation]
        for line in (*glitch_report.by_line(counted, harm, replay), *accepted):
            tqdm.write(f"{reports[0].subject}: {line}")
        if count := sum(each.count for each in counted):
            raise Failure("1 finding" if count == 1 else f"{count:,} findings")


def _run_campaigns(arguments: Namespace) -> bool:
    accepted = [x for path in arguments.accept for x in read_acceptances(path, MODELS_OF_KINDS)]
    campaigns = Campaigns(arguments, accepted)
    firmware = _firmware_attack(arguments) if arguments.elf else None
    inputs = [arguments.flash, *arguments.accept]
    inputs += firmware.campaign.subject.files() if firmware else []
    inputs += (path for files in arguments.forgery for path in files)
    outputs = Outputs(arguments.force, [*inputs, *options.source_folders(arguments)])
    table = arguments.csv and outputs.claim(arguments.csv, glitch_report.TABLE)
    chart = arguments.map and charts.claim(outputs, arguments.map)
    failure = None
    try:
        if firmware:
            campaigns.judge(lambda: [firmware])
            passed = True
        else:
            chosen = _scheme_attacks(arguments).items()
            tasks = [Task(x, arguments.operation, partial(campaigns.judge, y)) for x, y in chosen]
            passed = Batch(1, arguments.schemes).run(tasks)
    except Failure as found:
        failure = found
    worker_options.refuse_an_empty_shard(arguments.shard)
    for output, write in ((table, glitch_report.write_table), (chart, glitch_report.draw_map)):
        if output and campaigns.reports:
            write(output, campaigns.reports)
            output_options.announce(output)
    for each in (x for x in accepted if x not in campaigns.used):
        options.remark(f"No finding matches the accepted {each.kind} {each.function}")
    if failure:
        raise failure
    return passed


def _replayed(arguments: Namespace, prefix: str, fault: Fault) -> Attack:
    arguments.model, arguments.input = [fault.model], []
    if arguments.elf:
        attacks = [_firmware_attack(arguments)]
    else:
        chosen = _scheme_attacks(arguments).items()
        attacks = [
            y for x, on in chosen if prefix.startswith(f"{x.scheme}/{x.name}/") for y in on()
        ]
    if not (attack := next((x for x in attacks if x.prefix == prefix), None)):
        raise UsageError(f"{arguments.replay} is no fault of what the other options name")
    return attack


def _show(output: bytes) -> None:
    sys.stdout.buffer.write(output)
    sys.stdout.buffer.flush()


def _replay(arguments: Namespace) -> None:
    if arguments.csv or arguments.map:
        raise UsageError("--replay tries one fault, and writes no --csv and no --map")
    if arguments.cluster or arguments.shard.count > 1:
        raise UsageError("--replay tries one fault, and takes no --cluster and no --shard")
    prefix, slash, name = arguments.replay.rpartition("/")
    if not (fault := Fault.named(name)):
        raise UsageError(f"{name[:60]!r} is no fault, such as skip1@0x08000400:1")
    attack = _replayed(arguments, prefix + slash, fault)
    campaign = attack.campaign
    with _explaining_unfitness(arguments, attack), ExitStack() as stack:
        _, census = replace(campaign, takes_shortcuts=False).serve(stack)
    if arguments.gdb is not None:
        subject, listener = campaign.subject, chip_options.listener(arguments, arguments.gdb)
        campaign = replace(
            campaign, subject=replace(subject, board=replace(subject.board, gdb=listener))
        )
        options.remark(
            f"The firmware is {subject.images[0].path}",
            f"Waiting for gdb: target remote {chip_options.LOOPBACK}:{listener.getsockname()[1]}",
        )
    outcome, cause = campaign.replay(fault, census, _show)
    program = campaign.programs[0]
    told = f"after {fault} {program.locate(fault.address, 0)}"
    if outcome == Outcome.FINDING:
        raise Failure(f"{HARMS[arguments.operation]} {told}: {cause}")
    options.remark(f"{outcome.name.capitalize()} {told}: {cause}")


def run(arguments: Namespace) -> bool:
    if arguments.replay:
        _replay(arguments)
        return True
    if arguments.gdb is not None:
        raise UsageError("--gdb needs --replay")
    return _run_campaigns(arguments)
