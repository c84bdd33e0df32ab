"""Lesson 01: what threads share, and what a cooperative scheduler cannot do."""

import time

from coro import Scheduler
from coro.course.authoring import Choice, Quiz

ORDERS_IN_A_THREAD = Quiz(
    "orders_in_a_thread",
    program="""
    from threading import Thread

    def add_rice(orders):
        orders.append("rice")

    orders = ["soup"]
    thread = Thread(target=add_rice, args=[orders])
    thread.start()
    thread.join()  # Wait until the thread has ended.
    print(orders)
    """,
    saved_output="['soup', 'rice']",
    choices=[
        Choice(
            "['soup']",
            "That needs a copy of the list. A thread gets no copy: it lives in "
            "the same memory as the thread that started it.",
        ),
        Choice(
            "['soup', 'rice']",
            "There is one list, and both threads can reach it. `join` makes sure that "
            "the rice is there before it is printed.",
        ),
        Choice(
            "['soup', 'rice']\n['soup']",
            "That needs both threads to reach the last line. A new thread runs "
            "only its `target`, so it never comes to the `print`.",
        ),
    ],
)

SLOW_REPORT = Quiz(
    "slow_report",
    program="""
    def music():
        for bar in [1, 2]:
            print("bar", bar)
            yield

    def sales_report():
        for page in [1, 2, 3]:
            time.sleep(0.02)
            print("page", page)
        yield

    scheduler = Scheduler()
    scheduler.spawn(music())
    scheduler.spawn(sales_report())
    scheduler.run()
    """,
    given={"Scheduler": Scheduler, "time": time},
    choices=[
        Choice(
            "bar 1\npage 1\npage 2\npage 3\nbar 2",
            "The report's only `yield` comes after its loop. Until then the scheduler "
            "is not running, so it cannot take the turn away.",
        ),
        Choice(
            "bar 1\npage 1\nbar 2\npage 2\npage 3",
            "That needs a switch after each page. But a task keeps its turn "
            "until it yields, and a `print` does not end it.",
        ),
        Choice(
            "bar 1\nbar 2\npage 1\npage 2\npage 3",
            "That needs the music to play while the report sleeps. But `time.sleep` "
            "is not a `yield`: it stops the scheduler and both tasks.",
        ),
    ],
)
