"""What several of the stories expect of a server."""

import asyncio
import math
from asyncio import sleep
from itertools import dropwhile

from coro.course.checker.quoting import code
from coro.course.lessons.lesson23.scene import Player, Scene
from coro.course.simulation import now
from coro.observe.messages import say

SLACK = 0.5  # seconds that still count as "at once"


async def starts_anew(scene: Scene) -> None:
    await scene.start_another()
    (bo,) = await scene.join("Bo")
    await bo.ask("BEST", "1.1", "BEST none")
    await bo.ask("TRY owl", "1.1", "SCORE 3")


async def stop(scene: Scene) -> list[str]:
    """Cancel `serve`. Gives the words that had gone to the judge by then."""
    judged = scene.judged.copy()
    scene.cancel()
    await sleep(SLACK)
    finding = say("A new player could still connect.")
    scene.require(not await scene.listens(), "4.1", finding)
    return judged


async def judges_no_more(scene: Scene, judged: list[str]) -> None:
    await sleep(SLACK / 2)
    finding = say("The server began to judge a word after it was cancelled.")
    scene.require(scene.judged == judged, "4.2", finding)


async def judging(scene: Scene, word: str) -> None:
    while word not in scene.judged:
        await sleep(0.01)


async def rests(scene: Scene, seconds: int) -> None:
    """Let some seconds pass, in which the server has next to nothing to do."""
    finding = say(
        "Your server keeps waking while nothing happens. Wait for the thing that you "
        "need, and never poll in a loop."
    )
    before = len(scene.moments)
    await scene.wait(sleep(seconds), "", finding)
    # A loop that sleeps for a second may only be there to keep `serve` running.
    scene.require(len(scene.moments) - before <= seconds + 2, "", finding)


async def at_once(player: Player, request: str, rule: str, right: str) -> None:
    start = now()
    await player.ask(request, rule, right)
    waited = now() - start
    finding = say(
        "{player} had to wait {n:.1f} seconds for that.", player=player.name, n=waited
    )
    player.scene.require(waited <= SLACK, rule, finding)


async def is_closed(player: Player, rule: str) -> None:
    finding = say("{player} got a line too many.", player=player.name)
    player.scene.require(not await player.rest(rule), rule, finding)


async def catch_up(watcher: Player, words: list[str]) -> int:
    """Read until the last of these ever better words. Gives the number of lines."""
    left, count = [f"BEST {word} {len(word)}" for word in words], 0
    holes = {"player": watcher.name, "line": code(left[-1])}
    never = say("{player} never gets the newest line, {line}.", **holes)
    ended = say("The server closed the connection of {player}.", player=watcher.name)
    stale = say("The last line of {player} is no new best.", player=watcher.name)
    while left:
        line = await watcher.read("3.2", never)
        watcher.scene.require(line is not None, "3.4", ended)
        watcher.scene.require(line in left, "3.2", stale)
        left, count = left[left.index(str(line)) + 1 :], count + 1
    return count


async def says_bye(*players: Player) -> None:
    question = say(
        "Does `serve` wait for the connections before it has told them to stop? "
        "`serve_forever`, `wait_closed` and the end of `async with server` all wait."
    )
    for player in players:
        rest = await player.rest("4.3", question)
        lines = [*dropwhile(lambda line: line.startswith("BEST "), rest)]
        finding = say("{player} should get `BYE`, and no more.", player=player.name)
        player.scene.require(lines == ["BYE"], "4.3", finding)


async def has_ended(scene: Scene) -> None:
    never = say("`serve` never ends. What is it still waiting for?")
    await scene.wait(asyncio.wait([scene.server]), "4.4", never)


async def ends(scene: Scene, within: float = math.inf) -> None:
    await has_ended(scene)
    swallowed = say("`serve` did not raise `CancelledError`.")
    scene.require(scene.server.cancelled(), "4.5", swallowed)
    took = scene.ended_at - scene.cancelled_at
    late = say("`serve` took {n:.1f} seconds to end.", n=took)
    scene.require(took <= within + SLACK, "4.4", late)
    for _ in range(10):  # A connection may need a few more steps, but no more time.
        await sleep(0)
    for player in scene.players:
        finding = say("The connection of {player} is still open.", player=player.name)
        scene.require(player.writer.transport.peer.lost, "4.5", finding)
    names = [getattr(task.get_coro(), "__qualname__", "?") for task in scene.left]
    name = code(min(names, default="").rpartition(".")[2])
    finding = say(
        "When `serve` ended, a task still ran {name}. Does `serve` wait for each task, "
        "even one that it has cancelled?",
        name=name,
    )
    scene.require(not names, "4.5", finding)
