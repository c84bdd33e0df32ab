"""What a solution did, kept in its place in the exercise that students are given.

It is a pickle, inside a Python file that the student runs anyway. Files that have been
handed out hold it, so it is a stored format.
"""

import pickle
from base64 import b64decode, b64encode
from typing import Any, NamedTuple

from coro.course.checker.log import Entry
from coro.observe.messages import Message, translated


class Recorded(NamedTuple):
    mark: str  # of the teacher's exercise
    copy: str  # the mark of the students' copy, for as long as nobody edits it
    # By stage and label: the entries of the log, the lines run, and the seconds taken.
    runs: dict[tuple[str, str], tuple[list[tuple[Any, ...]], int, float]]

    def dumps(self) -> str:
        return b64encode(pickle.dumps(tuple(self), 5)).decode()

    @classmethod
    def loads(cls, text: str) -> "Recorded":
        return cls(*pickle.loads(b64decode(text)))

    def entries(self, stage: str, label: str) -> list[Entry]:
        """They are told in the student's language."""
        return [
            Entry(translated(what) if isinstance(what, Message) else what, *rest)
            for what, *rest in self.runs[stage, label][0]
        ]
