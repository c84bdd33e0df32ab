"""Giving a fresh kernel what a cell needs from the cells that it has not run.

The page asks for this just before it runs the cell (etc/labextension/catch-up.js).
"""

import ast
import json
from itertools import groupby
from typing import Any

from IPython.core.getipython import get_ipython
from IPython.display import publish_display_data

from coro.course.catching_up.plan import Plan
from coro.course.work.definitions import SCOPES
from coro.course.work.statements import ANY, Statement

MIME = "application/vnd.coro.lacking+json"


def catch_up(shell: Any, cells: list[str]) -> Plan:
    """Run the harmless statements that the last cell needs. The plan has the rest."""
    namespace = shell.user_ns
    plan = Plan(cells, namespace, shell.history_manager.input_hist_raw)
    steps = sorted(plan.to_run)
    unwanted = {name for step in steps for name in step.code.sets} - plan.wanted
    before = {name: namespace[name] for name in namespace.keys() - plan.wanted}
    for _, its in groupby(steps, key=lambda step: step.cell):
        # A verdict rests on the cells in the shell's history.
        code = _only([step.code for step in its])
        shell.run_cell(code, store_history=True)
        # What a statement sets besides may have been given another value since.
        at_risk = before if ANY in plan.wanted else unwanted & before.keys()
        namespace.update({name: before[name] for name in at_risk})
    for name in unwanted - before.keys():
        namespace.pop(name, None)
    return plan


def _only(statements: list[Statement]) -> str:
    """Some statements of a cell, each at its own line, so that errors point there."""
    # IPython drops the blank lines at the start of a cell, but not a comment.
    cell = "" if statements[0].line == 1 else "#\n"
    for line, its in groupby(statements, key=lambda each: each.line):
        cell += (
            "\n" * (line - 1 - cell.count("\n")) + "; ".join(map(_alone, its)) + "\n"
        )
    return cell


def _alone(code: Statement) -> str:
    """A definition has its lines to itself, but another statement may share them."""
    if isinstance(code.node, SCOPES):
        return code.text
    typed = None if code.imports else ast.get_source_segment(code.source, code.node)
    return typed or ast.unparse(code.node)


def answer(request: str) -> None:
    """Catch up, and tell the page which names are lacking and which cells make them."""
    shell: Any = get_ipython()
    shell.magics_manager.register_lazy("stepper", "coro")
    plan = catch_up(shell, json.loads(request))
    # If an error were left here, the browser's kernel would drop the learner's cell.
    shell._last_traceback = None
    if plan.lacking:
        lacking = {"names": sorted(plan.lacking), "cells": sorted(plan.to_offer)}
        publish_display_data({MIME: lacking})
