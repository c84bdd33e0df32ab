"""The shape of the course: its parts, and a short road through them."""

from coro.observe.messages import say, series

SHORT_ROAD = ("03", "04", "06", "16", "17", "19", "21", "22", "23")


def parts() -> dict[str, str]:
    """The title of each part, by the number of its first lesson."""
    return {
        "00": say("Part 1 · Generators"),
        "05": say("Part 2 · A scheduler"),
        "11": say("Part 3 · Time, errors and sharing"),
        "15": say("Part 4 · From sockets to asyncio"),
        "21": say("Part 5 · Real work"),
    }


def roads() -> str:
    return say(
        "Parts 1 and 2 are a whole course. If you already use asyncio, take the short "
        "road: lessons {numbers}.",
        numbers=series(SHORT_ROAD),
    )
