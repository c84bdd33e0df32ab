"""How a command says that something is wrong."""

import sys


class CommandError(Exception):
    """Why a command gave up, in one line for its user."""


def warn(message: str) -> None:
    print(f"coro: {message}", file=sys.stderr, flush=True)
