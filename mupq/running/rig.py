"""Goes as soon as tests/workshop.py uses runner.Runner."""

from contextlib import contextmanager
from typing import Any

from mupq.running.protocol import Run
from mupq.running.runner import Runner


class Rig(Runner):
    def run(self, each: Any, main: str, work: Any = None) -> Any:
        return super().run(each, main, work) if work else self._started(each, main)

    @contextmanager
    def _started(self, each: Any, main: str) -> Any:
        with self.board.start(self.builder.program(each, main)) as link:
            yield Run(link, 1000)
