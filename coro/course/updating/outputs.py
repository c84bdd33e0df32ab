"""Verdicts, picks and the place in practice outlive the cell that showed them."""

import re

from coro.course.updating.places import Place
from coro.course.work.records import record_of
from coro.course.work.saved import Cell

_BY_OBJECT = r"\b(check|quiz)\(\s*\w"  # as a teacher's own question is asked


def carry_records(old: list[Cell], kept: set[int], places: list[Place]) -> None:
    """Move them from the cells that lose their outputs, which are all but `kept`."""
    code = [place for place in places if place.new["cell_type"] == "code"]
    for index, cell in enumerate(old):
        if index in kept or cell["cell_type"] != "code":
            continue
        heirs = [place for place in code if place.old == index]
        # A record that cannot be read here is the learner's all the same.
        records = [record_of(output) for output in cell["outputs"]]
        for output, record in zip(cell["outputs"], records, strict=True):
            if not record and "data" in output:
                # A prediction's card is an output of its own, and shows the picks.
                record = next((r for r in records if r.get("kind") == "prediction"), {})
            homes = heirs
            if record.get("kind") in ("verdict", "prediction"):
                # A question may have moved, and left its old cell to another.
                asks = rf"""\(\s*["']{re.escape(str(record.get("name")))}["']"""
                homes = [p for p in heirs + code if re.search(asks, p.new["source"])]
                homes += [p for p in heirs if re.search(_BY_OBJECT, p.new["source"])]
            if record and homes:
                homes[0].new["outputs"].append(output)
