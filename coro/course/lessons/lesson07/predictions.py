"""Lesson 07's predictions."""

from coro.course.authoring import Choice, Quiz
from coro.course.lessons.lesson07.built import Line, Scheduler, Task


class Lifo(Line):
    def push(self, task: Task) -> None:
        self.tasks.appendleft(task)


LAST_IN_FIRST_OUT = Quiz(
    "last_in_first_out",
    program="""
    def two_pages(name):
        print(name, 1)
        yield
        print(name, 2)

    scheduler = Scheduler(Lifo())
    scheduler.spawn(two_pages("report"))
    scheduler.spawn(two_pages("ticket"))
    scheduler.run()
    """,
    given={"Scheduler": Scheduler, "Lifo": Lifo},
    choices=[
        Choice(
            "ticket 1\nreport 1\nticket 2\nreport 2",
            "LIFO is not round robin backwards. When the ticket yields it is pushed "
            "again, and which task is the last one in then?",
        ),
        Choice(
            "report 1\nreport 2\nticket 1\nticket 2",
            "That is first come. Both are spawned before either runs, and the ticket "
            "goes in front of the report.",
        ),
        Choice(
            "ticket 1\nticket 2\nreport 1\nreport 2",
            "The ticket was pushed last, so it starts. Each time it yields it is once "
            "more the last one in, so it runs to its end.",
        ),
    ],
)

A_TIE_IN_THE_HEAP = Quiz(
    "a_tie_in_the_heap",
    program="""
    from heapq import heappop, heappush

    def download():
        yield

    heap = []
    for id in [1, 2]:
        task = Task(id, download(), priority=5)
        heappush(heap, (-task.priority, task))

    _, task = heappop(heap)
    print(task.id)
    """,
    given={"Task": Task},
    choices=[
        Choice(
            "1",
            "A heap does not remember what came first. It knows only `<`, so what does "
            "it compare when the priorities are equal?",
        ),
        Choice(
            "TypeError",
            "The priorities tie, so the second `heappush` compares the two "
            "tasks, and `Task` has no `<`. With different priorities it would work, "
            "which is how this bug can pass a first test.",
            label="A `TypeError`",
        ),
        Choice(
            "2",
            "The newer item does not win a tie. Tuples with equal first items are "
            "compared by their second items.",
        ),
    ],
)
