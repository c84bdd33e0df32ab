"""Which diagnoses the course has, and which of them some wrong answer is told.

`python -m diagnoses lesson06 general`, run in this folder, lists those that none is.
"""

import ast
import re
import sys
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import coro.course
from coro.observe.messages import Message

COURSE = Path(coro.course.__file__).parent
FILES = [*COURSE.glob("lessons/**/*.py"), *COURSE.glob("checker/general/*.py")]
SAYS = {"say": 1, "counted": 2}  # how many of the first arguments are templates
# What these are given names a case or an observation, and is no diagnosis.
LABELS = {"Exercise", "Quiz", "Choice", "value", "call", "step", "event"}
LABELS |= {"every_schedule", "Stage", "expect", "label"}


def called(node):
    if isinstance(node, ast.FunctionDef):
        return node.name == "label" and node.name
    return isinstance(node, ast.Call) and ast.unparse(node.func).rpartition(".")[2]


def outside(node, calls):
    """The nodes of a tree, but for those inside the arguments of these calls."""
    yield node
    if called(node) not in calls:
        for child in ast.iter_child_nodes(node):
            yield from outside(child, calls)


def written():
    """The place of each diagnosis, and its templates."""
    return {
        f"{path.relative_to(COURSE)}:{node.lineno}": {
            each.value for each in node.args[: SAYS[called(node)]]
        }
        for path in sorted(FILES)
        for node in outside(ast.parse(path.read_bytes()), LABELS)
        if called(node) in SAYS and node.args and isinstance(node.args[0], ast.Constant)
    }


def unmarked():
    """The places of sentences that `written` would miss, since they are no messages."""
    places = []
    for path in sorted(FILES):
        nodes = [
            *outside(ast.parse(path.read_bytes()), {*SAYS, "Quiz", "Exercise", "Stage"})
        ]
        prose = {node.value for node in nodes if isinstance(node, ast.Expr)}
        prose |= {n for r in nodes if isinstance(r, ast.Raise) for n in ast.walk(r)}
        places += [
            f"{path.relative_to(COURSE)}:{node.lineno}: {node.value!r}"
            for node in nodes
            if isinstance(node, ast.Constant) and node not in prose
            if re.fullmatch(r"[^\n]*[a-z] [a-z][^\n]*\w[`)]*[.?]", str(node.value))
        ]
    return places


def templates(text):
    """The template of a message, and those of the messages in its holes."""
    if not isinstance(text, Message):
        return set()
    return {text.template}.union(*map(templates, text.values.values()))


def untold(results):
    """The diagnoses that none of these verdicts shows, by place."""
    told = {t for r in results for t in templates(r.finding) | templates(r.diagnosis)}
    return {place: min(each) for place, each in written().items() if not each & told}


@cache
def verdict_on_file(stage, text):
    """The verdict of a stage of the project on a file that holds this text."""
    with TemporaryDirectory() as folder:
        (path := Path(folder, "contest.py")).write_text(text, "utf-8")
        return coro.course.check(stage, path)


if __name__ == "__main__":
    sys.path.append(str(Path(__file__).parents[1]))
    import answers

    from coro.course.catalog import homes, lookup
    from coro.course.checker.check import verdict

    for fault in answers.load().values():
        print(f"Skipped a module: {fault!r}")
    asked = re.compile("|".join(sys.argv[1:]))
    names_no_lesson = not any(re.search(r"\d", each) for each in sys.argv[1:])
    results = [
        verdict(lookup(name), answer, draw=False)
        for name, home in homes(coro.course.authoring.Exercise).items()
        if asked.search(home) or names_no_lesson
        for answer, _ in answers.WRONG[name]
    ]
    if asked.search("lessons/lesson23") or names_no_lesson:
        faulty = answers.lesson23.WRONG
        results += [verdict_on_file(stage, text) for stage, text, *_ in faulty]
    lines = [f"{place}: never told: {text}" for place, text in untold(results).items()]
    lines += [f"{line} is not in `say`" for line in unmarked()]
    print(*(line for line in lines if asked.search(line.split(":")[0])), sep="\n")
