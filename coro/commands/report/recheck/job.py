"""What a worker is to do, and how far it has come.

The worker gets a job in the file JOB. Before each step, it adds its progress to LOG as
a line of JSON, so that all is known if the step ends the process.
"""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from coro.observe.values.reprs import shorten

JOB, LOG = "job.pickle", "progress.jsonl"
DONE, FULL = "done", "full"  # the steps at which a worker waits to be ended

STATEMENT_SECONDS = 5
NOTEBOOK_SECONDS = 30  # for its statements; after that, only definitions are run
CHECK_SECONDS = 30
MEMORY = 2**30  # bytes, for a worker and all that it starts
GREEDY = "kept taking more memory, so it was stopped"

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
class Progress:
    step: str = ""  # the id of the statement or the try that is under way
    subject: str = ""  # what a note calls it
    limit: int = CHECK_SECONDS
    skipped: list[str] = field(default_factory=list)  # steps that must not run again
    verdicts: dict[str, Outcome] = field(default_factory=dict)  # by the id of a try
    notes: dict[str, str] = field(default_factory=dict)  # one for each subject

    def note(self, subject: str, what: str) -> None:
        self.notes.setdefault(subject, f"{subject} {what}")

    def skip(self, why: str) -> None:
        self.skipped.append(self.step)
        self.notes[self.subject] = f"{self.subject} {why}"


@dataclass
class Job:
    cells: list[Cell]  # none for a project, which is the only helper
    tries: list[Try]
    own_files: list[Path]  # the teacher's
    helpers: dict[str, bytes]  # the student's files
    module: str  # the `__name__` of the cells
    is_newer: bool  # the student's Python is, and may have syntax that ours lacks
    seconds: int  # for one statement
    memory: int
    progress: Progress = field(default_factory=Progress)


def failure(miss: str, finding: str) -> Outcome:
    """For an answer that no check could get to the end of."""
    return dict(status="failed", case="", miss=miss, finding=finding, diagnosis="")
