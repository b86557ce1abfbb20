"""The fault models on planted weaknesses, and saved states against runs from the reset."""

import re
from contextlib import ExitStack
from dataclasses import replace

import pytest
from support import TESTS, VIRTUAL, check, seeded

from mupq.model.glitches import MODELS, Fault, Outcome, Sampling
from mupq.model.images import elf_image
from mupq.virtual import flash_file
from mupq.virtual.board import VirtualBoard
from mupq.virtual.campaigns import Subject
from mupq.virtual.faults import Campaign, outcomes_in
from mupq.virtual.spi_flash import SpiFlash

PLANTED = TESTS / "programs/planted.S"
ROUTINES = [x for x in re.findall(r"(?m)^routine (\w+)", PLANTED.read_text()) if x != "boot"]
LIMITS = {"patience": 4, "least-cycles": 100_000}


def subject_of(elf, **board):
    image = elf_image(elf)
    return Subject(VirtualBoard(VIRTUAL, **board), [image], flash_file.content(VIRTUAL, [image]))


def tried(campaign):
    with ExitStack() as stack:
        server, census = campaign.serve(stack)
        lines = server.answer(range(census.taken))
    return census, {example.fault: outcome for example, outcome in outcomes_in(lines)}


class Planted:
    def __init__(self, workshop):
        calls = "".join(f"void {x}(int); {x}(5);" for x in ROUTINES if x != "resting")
        elf = workshop.bare_main(f"{calls} void resting(int); resting(5);", "", PLANTED)
        rows = map(str.split, check("arm-none-eabi-nm", elf).splitlines())
        self.labels = {name: int(address, 16) for address, _, name in rows}
        self.subject = subject_of(elf)

    def campaign(self, routine, *models, **sampling):
        boot = self.labels["boot"]
        aim = {"routine": self.labels[routine], "never": f"{boot},{boot + 2}", **LIMITS}
        return Campaign(self.subject, aim, Sampling(models, **sampling))

    def name(self, fault):
        label = [name for name, x in self.labels.items() if x == fault.address and "$" not in name]
        return re.sub("0x[0-9A-F]+", max(label, key=len, default="?"), str(fault))

    def faults(self, *arguments, outcome=Outcome.FINDING, **sampling):
        _, outcomes = tried(self.campaign(*arguments, **sampling))
        return {self.name(fault) for fault, what in outcomes.items() if what == outcome}


@pytest.fixture(scope="module")
def planted(workshop):
    return Planted(workshop)


def test_one_check_falls_to_one_skip_and_two_checks_to_three(planted):
    assert planted.faults("once", "skip1") - {"skip1@once:1"} == {"skip1@once_branch:1"}
    assert not planted.faults("twice", "skip1", "skip2")
    assert planted.faults("twice", "skip3", "skip4") == {"skip3@twice_branch:1", "skip4@twice:1"}


def test_a_skip_in_an_it_block_uses_up_its_place_and_a_skipped_it_opens_none(planted):
    found = planted.faults("in_it_block", "skip1")
    assert {"skip1@it_itself:1", "skip1@it_second:1"} <= found
    _, outcomes = tried(planted.campaign("in_it_block", "skip1", "skip2"))
    itself = planted.labels["it_itself"]
    assert outcomes[Fault("skip1", itself + 2, 1)] == Outcome.HARMLESS
    assert outcomes[Fault("skip2", itself, 1)] == Outcome.HARMLESS  # only the ADDEQ is left
    assert outcomes[Fault("skip2", itself + 2, 1)] == Outcome.FINDING


def test_an_instruction_whose_condition_fails_writes_no_register(planted):
    census, outcomes = tried(planted.campaign("failed_condition", "flip", "clear", "set"))
    assert (census.executions, census.faults, census.length) == (1, 34, 6)
    assert list(outcomes.values()) == 34 * [Outcome.HARMLESS]


@pytest.mark.parametrize(
    ("routine", "models", "expected"),
    [
        ("one_bit", ["flip", "clear", "set"], {"flip-r1-6@bit_move:1"}),
        ("written_back", ["clear"], {"clear-r1@base_load:1"}),
        ("link_register", ["clear"], {"clear-lr@link_call:1"}),
        ("zero_or_ones", ["set"], {"set-s3@zero_or_ones:1", "set-r1@word_back:1"}),
    ],
)
def test_each_register_that_is_written_can_be_changed(planted, routine, models, expected):
    assert planted.faults(routine, *models) == expected


def test_all_finds_the_one_execution_that_a_sample_misses(planted):
    at_the_addition = lambda **how: {  # noqa: E731
        x for x in planted.faults("one_turn", "skip1", **how) if "turn_add" in x
    }
    assert at_the_addition(samples=None) == {"skip1@turn_add:77"}
    assert not at_the_addition(samples=0)


def test_a_sample_has_the_first_the_last_and_one_from_each_part_by_the_seed(planted):
    def executions(seed, **sampling):
        campaign = planted.campaign("one_turn", "skip1", **sampling)
        subject = replace(campaign.subject, board=VirtualBoard(VIRTUAL, seed))
        census, outcomes = tried(replace(campaign, subject=subject))
        assert (census.executions, census.taken) == (2 + 9 * 200 + 1, len(outcomes))
        return [x.execution for x in outcomes if x.address == planted.labels["turn_add"]]

    first, *between, last = executions(1)
    assert (first, [(x - 2) // 66 for x in between], last) == (1, [0, 1, 2], 200)
    assert executions(1) == [first, *between, last] != executions(2)
    assert executions(1, samples=None) == executions(1, samples=198) == list(range(1, 201))
    assert 25 < len(executions(1, samples=None, share=0.25)) < 75


def test_a_frequent_instruction_has_two_bits_flipped_unless_all_are_asked_for(planted):
    def bits(**sampling):
        _, outcomes = tried(planted.campaign("one_turn", "flip", samples=0, **sampling))
        return [x.bit for x in outcomes if x.address == planted.labels["turn_add"]]

    assert bits()[::2] == [0, 0] and len(bits()) == 4 and all(bits()[1::2])
    assert bits(has_all_bits=True) == 2 * list(range(32))


def test_the_jump_to_itself_at_which_a_run_rests_is_attacked_too(planted):
    assert planted.faults("resting", "skip1") == {"skip1@rest_jump:1"}


def test_crashes_and_hangs_are_told_apart_and_an_endless_wait_is_not_worked_through(planted):
    campaign = planted.campaign("waiting", "skip1")
    campaign = replace(campaign, aim={**campaign.aim, "least-cycles": 10**12})
    census, outcomes = tried(campaign)
    store = Fault("skip1", planted.labels["wait_store"], 1)
    outcome, cause = campaign.replay(store, census, print)
    assert outcomes[store] == outcome == Outcome.HANG
    assert cause.startswith("it waits for too long, at planted.S")
    assert "skip1@?:1" in planted.faults("once", "skip1", "skip2", outcome=Outcome.CRASH)


def on_every_device(workshop, ticks, wait_states, sampling):
    flags = f"-DTICKS={ticks}", f"-DWAIT_STATES={wait_states}"
    elf = workshop.bare(*flags, TESTS / "programs/every_device.c")
    (usual,) = workshop.notes(elf, b"abc", spi_flash=SpiFlash())
    subject = subject_of(elf, spi_flash=SpiFlash())
    subject = replace(subject, spi_flash=SpiFlash().content(), sent=b"abc")
    work = subject.images[0].program.address_of("work")
    aim = {"routine": work, "call": 1, "accepted": 1 - usual, **LIMITS}
    return Campaign(subject, aim, sampling)


def test_shortcuts_change_no_outcome(workshop):
    sampling = Sampling(["skip1", "set"], 2, functions=["compute", "fill", "fold"])
    campaign = on_every_device(workshop, 0, 0, sampling)
    census, outcomes = tried(campaign)
    assert census.taken >= 100  # or no shortcut would be recorded
    assert outcomes == tried(replace(campaign, takes_shortcuts=False))[1]


@pytest.mark.parametrize("count", [24, pytest.param(1000, marks=pytest.mark.long)])
@pytest.mark.parametrize(
    ("ticks", "wait_states", "takes_shortcuts"), [(0, 3, False), (0, 0, True), (1, 3, True)]
)
def test_a_fault_ends_from_a_saved_state_as_it_does_from_the_reset(
    workshop, ticks, wait_states, takes_shortcuts, count
):
    """Without ticks the result depends on the very cycle, and without wait states even a shortcut
    keeps that."""
    sampling = Sampling(MODELS, 1) if count > 100 else Sampling(["skip1", "clear"], 1, 0.3)
    campaign = on_every_device(workshop, ticks, wait_states, sampling)
    campaign = replace(campaign, takes_shortcuts=takes_shortcuts)
    census, outcomes = tried(campaign)
    assert census.taken >= 100  # or no shortcut would be recorded
    returning = [x for x in outcomes if outcomes[x] in (Outcome.HARMLESS, Outcome.FINDING)]
    chosen = [*seeded().sample(returning, count - 8), *seeded().sample(list(outcomes), 8)]
    assert {Outcome.HARMLESS, Outcome.FINDING} <= {outcomes[x] for x in chosen}
    replayed = {str(x): campaign.replay(x, census, print)[0] for x in chosen}
    assert replayed == {str(x): outcomes[x] for x in chosen}
