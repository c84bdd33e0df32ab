"""Running the scripts in this folder."""

from pathlib import Path
from typing import Any


def call(script: str, *arguments: object) -> Any:
    """Call the function that a script consists of, with Pyodide and `arguments`."""
    import pyodide_js
    from pyodide.code import run_js

    source = Path(__file__).with_name(script).read_text(encoding="utf-8")
    return run_js(source)(pyodide_js, *arguments)
