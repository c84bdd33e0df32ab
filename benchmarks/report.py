"""Time `coro report` on 60 and 600 students. Run: uv run benchmarks/report.py

Each student hands in two lessons that were run to the end, with their steppers saved.
With --recheck it times a recheck of the smaller class too.
"""

import json
import sys
import tempfile
import time
import zipfile
from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path

from coro.commands.cli import main
from coro.commands.execute import execute
from coro.commands.material import read_course
from coro.course.notebooks import exercise_cells

LESSONS = ["06_scheduler.ipynb", "13_races.ipynb"]
SIZES = [60, 600]
REPEATS = 2
SIGN = "# whose"
WRONG = "def round_robin(generators):\n    for each in generators:\n        list(each)"


def worked_lessons():
    course = read_course().with_solutions()
    dict(exercise_cells(course.lessons[LESSONS[0]]))["round_robin"].source = WRONG
    texts = {}
    for name in LESSONS:
        notebook = execute(course.lessons[name], course.files)
        for _, cell in exercise_cells(notebook):
            cell.source += f"  {SIGN}"
        texts[name] = json.dumps(notebook, indent=1)
    return texts


def hand_in(folder, lessons, students):
    """Every other student hands in a zip. Gives the size of one student's notebooks."""
    for number in range(students):
        # No two answers are the same text, so that no cache can help.
        signed = f"# student {number} of {folder.name}"
        files = {name: text.replace(SIGN, signed) for name, text in lessons.items()}
        home = folder / f"student {number}"
        if number % 2:
            with zipfile.ZipFile(f"{home}.zip", "w", zipfile.ZIP_DEFLATED) as archive:
                for name, text in files.items():
                    archive.writestr(name, text)
        else:
            home.mkdir(parents=True)
            for name, text in files.items():
                (home / name).write_text(text)
    return sum(map(len, files.values()))


def seconds(*words):
    start = time.perf_counter(), time.process_time()
    with redirect_stdout(StringIO()):
        assert main(["report", *map(str, words)]) == 0
    return time.perf_counter() - start[0], time.process_time() - start[1]


def run():
    lessons = worked_lessons()
    print("| Students | Notebooks | Seconds | CPU seconds | CPU for each, against 60 |")
    print("|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        each = {}
        for students in SIZES:
            out, times = Path(scratch, f"out{students}"), []
            for repeat in range(REPEATS):
                folder = Path(scratch, f"{students}-{repeat}")
                size = students * hand_in(folder, lessons, students) / 1e6
                times.append(seconds(folder, out))
            wall, cpu = min(times)
            sheet = (out / "results.csv").read_text("utf-8-sig")
            assert sheet.count(",round_robin,failed,") == students
            each[students] = cpu / students
            ratio = each[students] / each[SIZES[0]]
            print(
                f"| {students} | {size:.0f} MB | {wall:.1f} | {cpu:.1f} | {ratio:.2f} |"
            )
        if "--recheck" in sys.argv:
            wall, _ = seconds(Path(scratch, f"{SIZES[0]}-0"), out, "--recheck")
            print(f"Rechecking {SIZES[0]} students took {wall:.0f} s.")


if __name__ == "__main__":
    run()
