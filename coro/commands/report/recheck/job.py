"""What a worker is to do, and how far it has come.

The worker gets a job in the file JOB, and adds a line of JSON to EVENTS before each
step and after each verdict. So if a step ends the process, another goes on without it.
"""

import json
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from coro.observe.values.reprs import shorten

JOB, EVENTS = "job.json", "events.jsonl"

STATEMENT_SECONDS = 5
NOTEBOOK_SECONDS = 30  # for its statements; after that, only definitions are run
CHECK_SECONDS = 30
MEMORY = 2**30  # bytes, for a worker and all that it starts

Outcome = dict[str, Any]  # as `Result.outcome`


class Cell(NamedTuple):
    position: int
    source: str
    is_students: bool

    @property
    def filename(self) -> str:
        return f"<cell {self.position + 1}>"

    def __str__(self) -> str:
        start = shorten(self.source.strip().partition("\n")[0], 40)
        return f'cell {self.position + 1} ("{start}")'


class Try(NamedTuple):
    """One cell's answer to one exercise."""

    lesson: str
    name: str
    defines: str
    cell: int

    @property
    def id(self) -> str:
        return f"{self.lesson} {self.name} {self.cell}"


@dataclass
class Job:
    cells: list[Cell]  # none for a project, which is the only helper
    tries: list[Try]
    own_files: list[str]  # the teacher's
    helpers: dict[str, str]  # the student's files, with a character for each byte
    module: str  # the `__name__` of the cells
    is_newer: bool  # the student's Python is, and may have syntax that ours lacks
    seconds: int  # for one statement
    memory: int
    skipped: list[str] = field(default_factory=list)  # steps that must not run again
    verdicts: dict[str, Outcome] = field(default_factory=dict)  # by the id of a try
    notes: dict[str, str] = field(default_factory=dict)  # one for each subject

    def dumps(self) -> str:
        return json.dumps(vars(self))

    @classmethod
    def loads(cls, text: str) -> "Job":
        job: dict[str, Any] = json.loads(text)
        job["cells"] = [Cell(*each) for each in job["cells"]]
        job["tries"] = [Try(*each) for each in job["tries"]]
        return cls(**job)


def failure(miss: str, finding: str) -> Outcome:
    """For an answer that no check could get to the end of."""
    return dict(status="failed", case="", miss=miss, finding=finding, diagnosis="")
