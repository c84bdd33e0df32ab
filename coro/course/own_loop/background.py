"""Running the chat in a thread of its own, so that no cell waits for it."""

import socket
import threading
from contextvars import copy_context
from functools import partial
from pathlib import Path

from IPython.display import display

from coro.course.own_loop.chat import Chat
from coro.course.own_loop.saving import loop_in
from coro.course.own_loop.stages import first_failure
from coro.observe.messages import say

MAX_MINUTES = 240

# For the chat that runs: its thread, and the socket whose closing tells it to stop.
_running: list[tuple[threading.Thread, socket.socket]] = []


def start_chat(filename: str, minutes: float = 15) -> None:
    """Serve the chat on the `Loop` in this file, in place of any earlier chat."""
    if not 0 < minutes <= MAX_MINUTES:
        raise ValueError(f"minutes must be above 0 and at most {MAX_MINUTES}.")
    if not Path(filename).is_file():
        print(say("There is no {file} yet. First save your loop.", file=filename))
        return
    loop_class = loop_in(Path(filename).read_text("utf-8-sig"), filename)
    # It is the learner's loop that stops the chat, so that loop has to work.
    if (failure := first_failure(loop_class)) is not None:
        print(say("The loop in {file} cannot serve the chat.", file=filename))
        print(f"\n{failure.message}")
        return
    stop_chat()
    loop = loop_class()
    listener = socket.create_server(("127.0.0.1", 0))
    stop, stopper = socket.socketpair()
    chat = Chat(listener, served_by=Path(filename).name)

    def serve() -> None:
        with listener, stop, stopper:
            loop.run_until_complete(chat.serve(60 * minutes, stop))

    # The kernel goes by the context to put what the loop prints under this cell.
    in_this_cell = partial(copy_context().run, serve)
    thread = threading.Thread(target=in_this_cell, name="chat", daemon=True)
    thread.start()
    _running.append((thread, stopper))
    link = f'<a href="{chat.origin}/" target="_blank">{chat.origin}/</a>'

    def words(address: str) -> str:
        return say(
            "Open {address} in two tabs. The chat stops after {minutes:g} min.",
            address=address,
            minutes=minutes,
        )

    shown = {
        "text/plain": words(f"{chat.origin}/"),
        "text/html": f"<p>{words(link)}</p>",
    }
    later = say("In JupyterLab, this cell starts the chat and shows its link.")
    display(shown, raw=True, metadata={"coro": {"on_the_site": later}})


def stop_chat() -> None:
    """Stop the chat now, if one is running."""
    while _running:
        thread, stopper = _running.pop()
        stopper.close()
        thread.join(5)
