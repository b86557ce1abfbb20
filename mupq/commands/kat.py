"""check NIST's known answers over the serial port"""

import sys
from argparse import ArgumentParser, Namespace
from functools import partial
from pathlib import Path

from mupq import nist
from mupq.batch import Job
from mupq.catalog import GIVEN_KEYS, Implementation
from mupq.commands import options, platforms
from mupq.errors import Skipped, UsageError
from mupq.files import write_whole
from mupq.known_answers import Examiner

RECORDS_ON_A_BOARD = 2


def configure(parser: ArgumentParser) -> None:
    options.add_running(parser)
    which = parser.add_mutually_exclusive_group().add_argument
    which(
        "--records",
        metavar="N",
        type=options.whole_number(1, 10**6),
        help=f"the first N (default: {RECORDS_ON_A_BOARD}; all on the host or with a .rsp file)",
    )
    which(
        "--record",
        metavar="COUNT",
        type=options.whole_number(0, 10**6),
        action="append",
        help="only the record with this count, from 0; may be repeated",
    )
    add = parser.add_argument
    add("--write-rsp", metavar="FILE", type=Path, help="write the records that passed")
    add("--check-rsp", metavar="FILE", type=Path, help="take requests and answers from this file")
    add(
        "--pqm4-vectors",
        action="store_true",
        help="also compare pqm4's test vectors with the host's",
    )


def _requests(arguments: Namespace) -> list[nist.Record]:
    given = arguments.check_rsp
    records = nist.read_responses(given) if given else nist.standard_requests()
    if arguments.record:
        if missing := set(arguments.record) - {record.count for record in records}:
            raise UsageError(f"there is no record {min(missing)} among the {len(records)}")
        return [record for record in records if record.count in arguments.record]
    if arguments.records and arguments.records > len(records):
        raise UsageError(f"there are only {len(records)} records")
    all_of_them = given or arguments.write_rsp or arguments.platform == "host"
    return records[: arguments.records or (None if all_of_them else RECORDS_ON_A_BOARD)]


def run(arguments: Namespace) -> bool:
    requests, output = _requests(arguments), arguments.write_rsp
    if output and (output.is_dir() or not output.parent.is_dir()):
        raise UsageError(f"{output} cannot be written: it is a folder, or its folder is missing")
    if output and arguments.resume:
        raise UsageError("--write-rsp needs every answer, so it cannot be resumed")
    answers: dict[int, nist.Record] = {}
    first_seed = nist.standard_requests()[0].seed

    def check(implementation: Implementation, share: list[nist.Record]) -> None:
        if examiner.rig.builder.limit(implementation) in GIVEN_KEYS:
            if output or not any(record.seed == first_seed for record in requests):
                raise Skipped("the board is given the keys of record 0, and cannot make others")
            share = [record for record in share if record.seed == first_seed]
            if not share:
                return
        if arguments.check_rsp:
            passed = examiner.check_against(implementation, share, str(arguments.check_rsp))
        else:
            passed = examiner.check(implementation, share)
        answers.update((record.count, record) for record in passed if output)

    with options.open_catalog(arguments) as catalog:
        chosen = options.chosen(arguments, catalog)
        if (output or arguments.check_rsp) and len({each.scheme for each in chosen}) > 1:
            raise UsageError("a .rsp file is of one scheme: name just one")
        examiner = Examiner(platforms.rig(arguments, catalog[0].tree), catalog)
        at_once = min(platforms.runs_at_once(arguments), len(requests))
        shares = [requests[i::at_once] for i in range(at_once)]
        jobs = [Job(x, "kat", partial(check, x, share)) for share in shares for x in chosen]
        if arguments.pqm4_vectors:
            jobs += [Job(x, "testvectors", partial(examiner.check_pqm4_vectors, x)) for x in chosen]
        counts = ", ".join(str(record.count) for record in requests[:3])
        counts += f" ... {requests[-1].count}" if len(requests) > 3 else ""
        print(f"Known answers {counts} on the {arguments.platform} platform", file=sys.stderr)
        passed = options.run_checks(arguments, examiner.rig, jobs, requests)
    if passed and output:
        records = [answers[request.count] for request in requests]
        text = nist.response_text(examiner.algorithms[chosen[0].scheme], records)
        write_whole(output, text.encode())
    return passed
