"""Each student's own first pick in each prediction.

A record does not say who made it, but it has the time of its first click to the
millisecond. If two rows have that click, it came with a notebook that was passed on.
"""

from collections import Counter

from coro.commands.report.homework import Student
from coro.commands.report.syllabus import Key, Syllabus
from coro.course.work.records import Record, time_of


def count_picks(students: list[Student], syllabus: Syllabus) -> None:
    """It adds a note to each student who has a pick that does not count."""
    holders = Counter(click for student in students for click in _clicks(student))
    for student in students:
        for click, record in sorted(_clicks(student).items()):
            key = click[1]
            offered = [choice.output for choice in syllabus.quiz(key).choices]
            left_out = f"The pick in {key[1]} is left out, since it"
            if record["choices"][record["answer"]] not in offered:
                student.notes.append(f"{left_out} is for another question.")
            elif holders[click] > 1:
                student.notes.append(f"{left_out} came with the notebook.")
            else:
                student.picks.setdefault(key, record)


def _clicks(student: Student) -> dict[tuple[float, Key, str], Record]:
    return {
        (time_of(record), key, record["choices"][record["picks"][0]]): record
        for paper in student.papers
        for key, records in paper.picks.items()
        for record in records
    }
