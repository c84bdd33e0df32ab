"""What makes the browser's kernel behave as an installed one does.

The other layers know nothing of the browser, because what they need is supplied here.
"""


def start() -> None:
    """Set the kernel up. It is called once, before the first cell."""
    from IPython.core.getipython import get_ipython

    from coro.course.browser import (
        counters,
        kernel_loop,
        limits,
        messages,
        refusals,
        saved,
        signals,
        stepper,
        streams,
    )

    shell = get_ipython()
    kernel_loop.install(shell)
    stepper.install(shell)
    limits.install(shell)
    signals.install(shell)
    streams.install(shell)
    messages.install(shell)
    counters.install()
    refusals.install(shell)
    saved.install(shell)
