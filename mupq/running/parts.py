"""How long work is divided. No division depends on the number of workers, so no outcome does."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

PARTS_OF_A_LENGTH = 2

T = TypeVar("T")


def parts_of(rounds: int) -> list[range]:
    """Short ones come first, since slow code is given few rounds, and long ones later, since each
    part takes a start of the board. More rounds leave the starts of the parts where they were."""
    parts: list[range] = []
    while (start := parts[-1].stop if parts else 0) < rounds:
        parts.append(range(start, min(start + 1 + len(parts) // PARTS_OF_A_LENGTH, rounds)))
    return parts


def seed_of(part: range, seed: int) -> int:
    """For the board that runs it."""
    mixed = hashlib.sha256(f"{seed} {part.start}".encode()).digest()
    return int.from_bytes(mixed[:8], "little") if part.start else seed


@dataclass
class Shard:
    """One of several commands that are the same, and to which the jobs are dealt in turn."""

    number: int = 1
    count: int = 1
    dealt: int = 0

    def of(self, jobs: Sequence[T]) -> Sequence[T]:
        """Its own among the next ones."""
        first = (self.number - 1 - self.dealt) % self.count
        self.dealt += len(jobs)
        return jobs[first :: self.count]
