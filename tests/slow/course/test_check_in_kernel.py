"""Checks of answers that could take a real kernel down."""

from nbformat.v4 import new_code_cell, new_notebook

from coro.commands.execute import execute


def test_a_real_kernel_lives_on():
    cells = [
        "import asyncio, time\nfrom coro.course import check",
        "def f(g):\n    while True:\n        try: print(1)\n        except: pass",
        "check('round_robin', f)",
        "check('round_robin', lambda g: asyncio.run(asyncio.sleep(3600)))",
        "await asyncio.sleep(0.01, 'alive')",
    ]
    ran = execute(new_notebook(cells=[*map(new_code_cell, cells)]))
    (busy,), (asleep,), (alive,) = (cell.outputs for cell in ran.cells[2:])
    assert "In f, line" in busy.data["text/plain"]
    assert "still busy or waiting" in asleep.data["text/plain"]
    assert alive.data["text/plain"] == "'alive'"
