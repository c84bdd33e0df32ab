"""Lesson 03: when a generator's lines run."""

from coro.course.authoring import Choice, Quiz

WARMING_UP = Quiz(
    "warming_up",
    program="""
    def print_job():
        print("warming up")
        yield "page 1"
        print("cooling down")

    job = print_job()
    print("called it")
    print(next(job))
    """,
    choices=[
        Choice(
            "warming up\ncalled it\npage 1",
            "The call does not run as far as the first `yield`. It runs nothing at "
            "all: even the first line waits for a `next`.",
        ),
        Choice(
            "warming up\ncooling down\ncalled it\npage 1",
            "The call does not run the whole body and store what it yields. "
            "A generator works only when it is asked for a value.",
        ),
        Choice(
            "called it\nwarming up\npage 1",
            "The call only builds the generator. `next` runs it to the `yield`, and "
            "nobody asks again, so the last line never runs.",
        ),
        Choice(
            "called it\nwarming up\ncooling down\npage 1",
            "`next` stops at the `yield`. The line after it belongs to the next step, "
            "which nobody asks for.",
        ),
    ],
)

WASH_AND_DRY = Quiz(
    "wash_and_dry",
    program="""
    def washed(items):
        for item in items:
            print("wash", item)
            yield item

    def dried(items):
        for item in items:
            print("dry", item)
            yield item

    list(dried(washed(["cup", "pan"])))
    """,
    choices=[
        Choice(
            "wash cup\nwash pan\ndry cup\ndry pan",
            "Functions that return lists would do that. But `washed` pauses after the "
            "cup, and goes on only when `dried` asks for more.",
        ),
        Choice(
            "dry cup\nwash cup\ndry pan\nwash pan",
            "`dried` does start first. But its loop has to get an item from `washed` "
            "before it can come to its `print`.",
        ),
        Choice(
            "",
            "The two calls alone would print nothing. But `list` goes on to call "
            "`next` until the pipeline is used up.",
        ),
        Choice(
            "wash cup\ndry cup\nwash pan\ndry pan",
            "`list` asks `dried`, which asks `washed`. The cup comes all the way "
            "through before anyone asks for the pan.",
        ),
    ],
)
