"""check NIST's known answers over the serial port"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from mupq.base.errors import UsageError
from mupq.base.outputs import Outputs
from mupq.commands import options, output_options, worker_options
from mupq.model.primitives import PRIMITIVES
from mupq.running import nist
from mupq.running.batch import Task
from mupq.running.checks import run_checks
from mupq.running.known_answers import AnswerChecker, SharedRequests

RECORDS_ON_A_BOARD = 2


def configure(parser: ArgumentParser) -> None:
    options.add_running(parser)
    which = parser.add_mutually_exclusive_group()
    meaning = f"the first N (default: {RECORDS_ON_A_BOARD}; all on the host or with a .rsp file)"
    options.add_number(which, "--records N", 1, 10**6, meaning)
    meaning = "only the record with this count, from 0; may be repeated"
    options.add_number(which, "--record COUNT", 0, 10**6, meaning, action="append")
    add = parser.add_argument
    output_options.add_file(parser, "--write-rsp", "FILE", "write the records that passed")
    add("--check-rsp", metavar="FILE", type=Path, help="take requests and answers from this file")
    add(
        "--pqm4-vectors",
        action="store_true",
        help="also compare pqm4's test vectors with those of portable code on the host",
    )
    output_options.add_force(parser)


def _requests(arguments: Namespace, records: list[nist.Record]) -> list[nist.Record]:
    responses = arguments.check_rsp
    if arguments.record:
        if missing := set(arguments.record) - {record.count for record in records}:
            raise UsageError(
                f"--record: there is no record {min(missing)} among the {len(records)}"
            )
        return [record for record in records if record.count in arguments.record]
    if arguments.records and arguments.records > len(records):
        raise UsageError(f"--records: there are only {len(records)} records")
    all_of_them = responses or arguments.write_rsp or arguments.platform.is_host
    return records[: arguments.records or (None if all_of_them else RECORDS_ON_A_BOARD)]


def run(arguments: Namespace) -> bool:
    responses, is_host = arguments.check_rsp, arguments.platform.is_host
    sources = (
        [nist.read_responses(responses)]
        if responses
        else map(nist.standard_requests, PRIMITIVES.values())
    )
    by_primitive = {records[0].primitive: _requests(arguments, records) for records in sources}
    outputs = Outputs(arguments.force, [arguments.check_rsp, *options.source_folders(arguments)])
    output = arguments.write_rsp and outputs.claim(arguments.write_rsp, nist.RESPONSES)
    if output and arguments.resume and arguments.platform.is_physical:
        raise UsageError("--write-rsp needs every answer, so it cannot be resumed")
    if output and arguments.shard.count > 1:
        raise UsageError("--write-rsp needs every answer, so it takes no --shard")
    chosen = options.chosen_to_build(arguments)
    if (output or arguments.check_rsp) and len({each.scheme for each in chosen}) > 1:
        raise UsageError("a .rsp file is of one scheme: name just one")
    runner = options.runner(arguments, options.build_options(arguments))
    checker = AnswerChecker(runner, options.everything(arguments), chosen)
    resumes = worker_options.resumes(arguments)
    tasks: list[Task] = []
    for primitive in dict.fromkeys(each.primitive for each in chosen):
        if not (requests := by_primitive.get(primitive, [])):
            raise UsageError(f"{responses} does not hold answers of a {primitive.folder} scheme")
        shared = SharedRequests(
            *(checker, requests, responses),
            needs_all=bool(output),
            stops_at_the_digests=is_host
            and not (arguments.records or arguments.record or responses),
            times=arguments.iterations or 1,
        )
        tasks += shared.tasks([x for x in chosen if x.primitive == primitive], arguments.shard)
    if arguments.pqm4_vectors:
        tasks += map(checker.pqm4_task, arguments.shard.of(chosen))
    batch = options.batch(arguments)
    counts = ", ".join(str(record.count) for record in requests[:3])
    counts += f" ... {requests[-1].count}" if len(requests) > 3 else ""
    options.remark(f"Known answers {counts} on the {runner.platform.name} platform")
    passed = run_checks(runner, batch, tasks, resumes, requests, shared.times, arguments.shard)
    if passed and output:
        output.write(shared.response_text(chosen[0].scheme).encode())
    return passed
