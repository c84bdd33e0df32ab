"""Ending the tasks of a run that nobody follows any more, even if they resist."""

import asyncio
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

GRACE_PASSES = 1_000  # of the loop, for cancelled tasks to clean up in
CANCELS, CLOSES = 2, 2  # rounds of each


class WindUp:
    """Rounds of cancelling. Its loop says when the tasks have had long enough."""

    def __init__(self, *, ignored: bool = False) -> None:
        self._rounds = CANCELS if ignored else 0
        self.passes = 0  # since the latest round

    def again(self, tasks: Iterable[asyncio.Task[Any]]) -> bool:
        """Cancel them, and in a late round close them too. False after the last."""
        self._rounds, self.passes = self._rounds + 1, 0
        if self._rounds > CANCELS + CLOSES:
            return False
        for task in tasks:
            if self._rounds > CANCELS:
                with suppress(Exception, SystemExit):
                    task.get_coro().close()
            task.cancel()
        return True
