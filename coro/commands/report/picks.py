"""Each student's own first pick in each prediction.

A record does not say who made it, but it has the time of its first click to the
millisecond. If two rows have that click, it came with a notebook that was passed on.
"""

from collections import Counter

from coro.commands.report.homework import Student
from coro.commands.report.syllabus import Key, Syllabus
from coro.course.work.records import Record, time_of


def first_picks(students: list[Student], syllabus: Syllabus) -> list[dict[Key, Record]]:
    """For each student. It adds a note to each who has a pick that does not count."""
    clicks = [
        {
            (time_of(record), key, record["choices"][record["picks"][0]]): record
            for paper in student.papers
            for key, records in paper.picks.items()
            for record in records
        }
        for student in students
    ]
    holders = Counter(click for own in clicks for click in own)
    found: list[dict[Key, Record]] = [{} for _ in students]
    for student, own, picks in zip(students, clicks, found, strict=True):
        for click, record in sorted(own.items()):
            key = click[1]
            offered = [choice.output for choice in syllabus.quiz(key).choices]
            left_out = f"The pick in {key[1]} is left out, since it"
            if record["choices"][record["answer"]] not in offered:
                student.notes.append(f"{left_out} is for another question.")
            elif holders[click] > 1:
                student.notes.append(f"{left_out} came with the notebook.")
            else:
                picks.setdefault(key, record)
    return found
