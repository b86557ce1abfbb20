"""The serial protocol: pqm4's markers and values, and the exchange of the kat firmware."""

import math
import re
import sys
import time
from collections.abc import Iterator

from mupq.base.errors import Failure, NotGivenBack, OutOfMemory
from mupq.base.links import Link
from mupq.model.primitives import Primitive
from mupq.model.results import Round, figures_in, measurements_in, printed_in
from mupq.running.nist import Drbg, Record

OPENING = re.compile(r"={5,}$")
MOST_BYTES_A_ROUND = 1 << 24
MOST_RANDOM_BYTES = 1 << 14
NO_MORE_RECORDS = b"ffff"
QUOTED_BYTES = 60
SUCCESSES = "Signature valid!", "OK KEYS"  # of the stack firmwares
NOT_GIVEN_BACK = re.compile(r"ERROR (crypto_sign_open failed|the opened message)")


def _text(data: bytes | bytearray) -> str:
    return data.decode(errors="backslashreplace")


def line_of(data: bytes | bytearray) -> str:
    return _text(data).strip()


def error_in(line: str) -> Failure | None:
    if "ERROR" not in line:
        return None
    kind = NotGivenBack if NOT_GIVEN_BACK.match(line) else Failure
    kind = OutOfMemory if "stack overflow" in line else kind
    return kind(f"the firmware reports {line[:200]!r}")


def last_output(data: bytes) -> str:
    """To put behind a missed deadline."""
    text = _text(data[-QUOTED_BYTES:])
    return f", after the output {text!r}" if data else ", with no output"


class Run:
    """The lines of one run. Each round has a deadline, and every reader limits the rounds."""

    def __init__(
        self, link: Link, seconds: float, seconds_to_start: float = math.inf, watch: bool = False
    ) -> None:
        """To `watch` is to copy all that the board sends to stderr."""
        self.link, self._is_watched = link, watch
        self._buffer, self._latest = bytearray(), b""
        self._has_begun = False
        self._allow(min(seconds, seconds_to_start), "the firmware did not open its run within")
        reported = None  # an ERROR before the marker is noise, unless no marker follows
        try:
            while not OPENING.search(line := self._raw_line()):
                reported = error_in(line) or reported
        except Failure as silence:
            raise reported or silence from None
        self.seconds, self._has_begun = seconds, True
        self.start_round()

    def _allow(self, seconds: float, symptom: str) -> None:
        self._deadline = time.monotonic() + seconds
        self._lateness = f"{symptom} {seconds:g} s"
        self._received = 0

    def start_round(self) -> None:
        self._allow(self.seconds, "the firmware missed the --timeout deadline of")

    def _raw_line(self) -> str:
        while (end := self._buffer.find(b"\n")) < 0:
            data = self.link.read(self._deadline - time.monotonic())
            if data is None:
                quote = last_output(self._latest) if self._has_begun else ""
                raise self.link.failure(self._lateness + quote, self._has_begun)
            if not data:
                raise self.link.failure("the firmware stopped before its closing #")
            if self._is_watched:
                sys.stderr.buffer.write(data)
                sys.stderr.buffer.flush()
            self._buffer += data
            self._latest = (self._latest + data)[-QUOTED_BYTES:]
            self._received += len(data)
            if self._received > MOST_BYTES_A_ROUND:
                raise self.link.failure("the firmware prints without end")
        line = line_of(self._buffer[:end])
        del self._buffer[: end + 1]
        return line

    def line(self) -> str:
        line = self._raw_line()
        if error := error_in(line):
            raise error
        if OPENING.search(line):
            raise Failure("the board was reset in the middle of the run")
        return line

    def rounds(self, count: int) -> Iterator[list[str]]:
        """The lines before each +. With no + expected, those before the #."""
        lines: list[str] = []
        done = 0
        while (line := self.line()) != "#":
            if line != "+":
                lines.append(line)
            elif (done := done + 1) > count:
                raise Failure(f"the firmware runs more than its {count} rounds")
            else:
                yield lines
                lines = []
                self.start_round()
        if done < count:
            raise Failure(f"the firmware closed after {done} of {count} rounds")
        if count == 0:
            yield lines


def _round(lines: list[str], kind: str, primitive: Primitive) -> Round:
    figures = measurements_in(lines, kind, primitive)
    return Round(figures, *printed_in([x for x in lines if x not in SUCCESSES], figures))


def read_rounds(run: Run, kind: str, primitive: Primitive, count: int) -> list[Round]:
    try:
        rounds = [_round(lines, kind, primitive) for lines in run.rounds(count)]
        figures = [each.figures for each in rounds]
        sent = figures_in([run.line(), run.line()], ["sum"])["sum"]
        if sent != sum(sum(each.values()) for each in figures):
            raise ValueError("the figures do not add up to the sum sent after them")
        return rounds
    except ValueError as error:
        raise Failure(f"the firmware's output is damaged: {error}") from None


def read_test(run: Run, round_trips: int) -> None:
    rounds = 2 * round_trips  # as many again with a wrong key
    passes = sum(line.count("OK") for lines in run.rounds(rounds) for line in lines)
    if passes != rounds:
        raise Failure(f"{passes} of {rounds} checks printed OK")


def _bytes_in(line: str) -> bytes:
    try:
        return bytes.fromhex(line)
    except ValueError:
        raise Failure(f"the firmware sent {line[:40]!r} where hex was due") from None


def read_test_vectors(run: Run, primitive: Primitive) -> list[dict[str, bytes]]:
    vectors = []
    for _ in range(primitive.vectors):
        vectors.append({field: _bytes_in(run.line()) for field in primitive.vector_fields})
        run.start_round()
    list(run.rounds(0))
    return vectors


class KnownAnswers:
    """The host's half of the kat firmware."""

    def __init__(self, run: Run) -> None:
        self.run = run
        self.algorithm = ""
        self._await_request()

    def _await_request(self) -> None:
        while (line := self.run.line()) != "message?":
            if line == "algorithm:":
                self.algorithm = self.run.line()
            elif line == "#":
                raise Failure("the firmware closed its run early")

    def _send(self, data: bytes) -> None:
        self.run.link.write(data.hex().encode() + b"\n")

    def answer(self, request: Record) -> Record:
        run, drbg, fields = self.run, Drbg(request.seed), {}
        primitive = request.primitive
        labels = [f"{field}:" for field in (*primitive.answer_fields, "opened")]
        run.start_round()
        self._send(len(request.msg).to_bytes(2, "big") + request.msg)
        while (line := run.line()) != "+":
            if line == "randombytes?":
                length = run.line()
                if not re.fullmatch(r"[0-9]{1,9}", length) or int(length) > MOST_RANDOM_BYTES:
                    raise Failure(f"the firmware asks for {length[:40]!r} random bytes")
                self._send(drbg.generate(int(length)))
            elif line in labels:
                fields[line[:-1]] = _bytes_in(run.line())
            elif line in ("#", "message?"):
                break
        if len(fields) != len(labels):
            raise Failure(f"record {request.count}: the firmware sent only {sorted(fields)}")
        opened = fields.pop("opened")
        answer = Record(request.count, request.seed, request.msg, **fields, primitive=primitive)
        if opened != getattr(answer, name := primitive.recovered_field):
            raise NotGivenBack(f"record {request.count}: the opened {name} is not the one sent")
        self._await_request()
        return answer

    def finish(self) -> None:
        self.run.link.write(NO_MORE_RECORDS)
        list(self.run.rounds(0))
