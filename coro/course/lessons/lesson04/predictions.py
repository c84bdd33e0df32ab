"""Lesson 04: what `send` returns, and what `close` runs."""

from coro.course.authoring import Choice, Quiz

WHAT_SEND_RETURNS = Quiz(
    "what_send_returns",
    program="""
    def waiter():
        dish = yield "dish?"
        drink = yield f"a drink with your {dish}?"
        yield f"{dish} and {drink}, coming up"

    order = waiter()
    next(order)
    print(order.send("soup"))
    """,
    choices=[
        Choice(
            "dish?",
            "That came out in the step before, as the result of `next`. `send` "
            "finishes that line, and runs on to the next `yield`.",
        ),
        Choice(
            "soup",
            "That is what the `yield` gives inside the generator. What `send` gives "
            "outside is the next value that is yielded.",
        ),
        Choice(
            "a drink with your soup?",
            "The step begins by assigning `'soup'` to `dish`, and ends at the second "
            "`yield`, whose value `send` returns.",
        ),
        Choice(
            "None",
            "`send` does not leave a message to be read later. It runs a whole step, "
            "as `next` does, and returns what is yielded.",
        ),
    ],
)

CLOSING_TWO = Quiz(
    "closing_two",
    program="""
    def download(name):
        try:
            yield
        except Exception:
            print(name, "failed")
        finally:
            print(name, "cleans up")

    photo, song = download("photo"), download("song")
    next(photo)
    photo.close()
    song.close()
    """,
    choices=[
        Choice(
            "photo cleans up\nsong cleans up",
            "`song` has not started, so it is not inside the `try`. `close` ends it "
            "without running any of it.",
        ),
        Choice(
            "photo cleans up",
            "`photo` is paused inside the `try`, so its `finally` runs. `song` never "
            "entered it.",
        ),
        Choice(
            "photo failed\nphoto cleans up",
            "`close` does raise an exception at the `yield`. But `GeneratorExit` is "
            "not an `Exception`, so `except Exception` does not catch it.",
        ),
        Choice(
            "",
            "`close` does not simply forget the frame. It resumes a suspended "
            "generator one last time, so that it can clean up.",
        ),
    ],
)
