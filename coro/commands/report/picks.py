"""Each student's own first pick in each prediction.

A record does not say who made it, but it has the time of its first click to the
millisecond. If two rows have that click, it came with a notebook that was passed on.
"""

from coro.commands.report.homework import Student
from coro.commands.report.syllabus import Key, Syllabus
from coro.course.work.records import Record, time_of

Click = tuple[Key, float, str]  # the question, the time and the choice


def first_picks(
    students: list[Student], syllabus: Syllabus
) -> dict[str, dict[Key, Record]]:
    """By student. It adds a note to each who has a pick that does not count."""
    # For each first click: what each student who has it clicked next.
    seconds: dict[Click, dict[str, tuple[int, ...]]] = {}
    for student in students:
        for key, record in _records(student):
            holders = seconds.setdefault(_click(key, record), {})
            holders[student.name] = (*record["picks"][1:2],)
    found: dict[str, dict[Key, Record]] = {}
    for student in students:
        own = found[student.name] = {}
        for key, record in _records(student):
            holders = seconds[_click(key, record)]
            offered = [choice.output for choice in syllabus.quiz(key).choices]
            if record["choices"][record["answer"]] not in offered:
                note = f"The pick in {key[1]} is for another question, and is left out."
            elif len(holders) == 1:
                own.setdefault(key, record)
                continue
            else:
                note = (
                    f"The first pick in {key[1]} is left out: another row has the same "
                    "click, so it came with the notebook."
                )
                # If all have the same second click, that may have come with it too.
                if record["picks"][1:] and len({*holders.values()}) > 1:
                    own.setdefault(key, record | {"picks": record["picks"][1:]})
            if note not in student.notes:
                student.notes.append(note)
    return found


def _records(student: Student) -> list[tuple[Key, Record]]:
    """The earliest comes first."""
    found = [
        (key, record)
        for paper in student.papers
        for key, records in paper.picks.items()
        for record in records
    ]
    return sorted(found, key=lambda each: time_of(each[1]))


def _click(key: Key, record: Record) -> Click:
    return key, time_of(record), record["choices"][record["picks"][0]]
