"""What makes the browser's kernel behave as an installed one does."""


def start() -> None:
    """Set the kernel up. It is called once, before the first cell."""
    from IPython.core.getipython import get_ipython

    from coro.course.browser import kernel_loop

    kernel_loop.install(get_ipython())
