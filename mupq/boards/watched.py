"""A link to any board, with all that the board sends copied to stderr."""

import sys
from dataclasses import dataclass

from mupq.base.errors import Failure
from mupq.base.links import Link


@dataclass
class WatchedLink:
    link: Link

    def read(self, seconds: float) -> bytes | None:
        data = self.link.read(seconds)
        sys.stderr.buffer.write(data or b"")
        sys.stderr.buffer.flush()
        return data

    def write(self, data: bytes) -> None:
        self.link.write(data)

    def failure(self, symptom: str, has_begun: bool = True) -> Failure:
        return self.link.failure(symptom, has_begun)

    def remarks(self) -> list[str]:
        return self.link.remarks()
