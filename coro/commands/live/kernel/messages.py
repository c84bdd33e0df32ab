"""Giving a widget None where its page sent null. Pyodide would give `jsnull`."""

from typing import Any

from pyodide.ffi import jsnull


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_plain(item) for item in value]
    return None if value is jsnull else value


def install(shell: Any) -> None:
    manager = shell.kernel.comm_manager
    receive = manager.comm_msg
    manager.comm_msg = lambda *arguments: receive(*map(_plain, arguments))
