"""Giving a fresh kernel what a cell needs from the cells that it has not run.

The page asks for this just before it runs the cell (etc/labextension/catch-up.js).
"""

import json
from itertools import groupby

from IPython.core.getipython import get_ipython
from IPython.core.interactiveshell import InteractiveShell
from IPython.display import publish_display_data

from coro.course.catching_up.plan import Plan
from coro.course.catching_up.statements import as_cell

MIME = "application/vnd.coro.lacking+json"


def catch_up(shell: InteractiveShell, cells: list[str], index: int) -> Plan:
    """Run the harmless statements that `cells[index]` needs. The plan has the rest."""
    namespace = shell.user_ns
    plan = Plan(cells, index, namespace, namespace["_ih"])
    # An import sets all of its names, and some may have been given other values since.
    others = {name: namespace[name] for name in namespace.keys() - plan.wanted}
    for _, places in groupby(sorted(plan.to_run), key=plan.cell_of.__getitem__):
        statements = [plan.statements[place] for place in places]
        # A check knows an answer's text only if the shell has run it as a cell.
        shell.run_cell(as_cell(statements), store_history=True)
        given = {name for statement in statements for name in statement.sets}
        namespace.update({n: others[n] for n in others if n in given or "*" in given})
    return plan


def answer(request: str) -> None:
    """Catch up, and tell the page which names are lacking and which cells make them."""
    shell = get_ipython()
    shell.magics_manager.register_lazy("stepper", "coro")
    plan = catch_up(shell, **json.loads(request))
    # If an error were left here, the browser's kernel would drop the learner's cell.
    shell._last_traceback = None
    if plan.lacking:
        lacking = {"names": sorted(plan.lacking), "cells": sorted(plan.to_offer)}
        publish_display_data({MIME: lacking})
