"""Lesson 15: what a socket does when it may not wait."""

from coro.course.authoring import Choice, Quiz

NOTHING_YET = Quiz(
    "nothing_to_receive",
    program="""
    import socket

    with socket.create_server(("127.0.0.1", 0)) as listener:
        with socket.create_connection(listener.getsockname()) as client:
            client.setblocking(False)
            print(client.recv(1024))
    """,
    saved_output="BlockingIOError",
    question="The connection is open, and nothing has been sent. What happens?",
    choices=[
        Choice(
            "b''",
            "Empty bytes already have a meaning: the other end has closed. A server "
            'must be able to tell "not yet" from "never again".',
        ),
        Choice(
            "None",
            '`recv` only ever returns bytes. It has another way to say "not yet".',
        ),
        Choice(
            "BlockingIOError",
            "The call would have had to block, so it raises at once. Nothing is "
            "broken, and you may try again later.",
            label="It raises BlockingIOError",
        ),
        Choice(
            "",
            "A blocking socket would. `setblocking(False)` forbids the wait.",
            label="It waits until something arrives",
        ),
    ],
)
