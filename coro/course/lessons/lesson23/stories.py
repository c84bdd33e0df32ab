"""What the players do, and the rule of the specification behind each expectation."""

import asyncio
import math
from asyncio import sleep
from itertools import dropwhile

from coro.course.checker.quoting import code
from coro.course.lessons.lesson23.scene import Player, Scene
from coro.course.simulation import now
from coro.observe.messages import say

GRACE = 5  # seconds that a server may take to stop
SLACK = 0.5  # seconds that still count as "at once"
MOST_BEHIND = 5  # lines


async def one_player(scene: Scene) -> None:
    (ada,) = await scene.join("Ada")
    await ada.ask("BEST", "1.4", "BEST none")
    await ada.ask("TRY ?", "1.3", "SCORE 0")
    await ada.ask("BEST", "1.4", "BEST ? 0")
    await ada.ask("TRY none", "1.3", "SCORE 4")
    await ada.ask("BEST", "1.4", "BEST none 4")
    for word in ("Hummingbird", "owl", "nightingale", "TRY", "héron"):
        await ada.ask(f"TRY {word}", "1.3", f"SCORE {len(word)}")
    await ada.ask("BEST", "1.4", "BEST Hummingbird 11")
    await _starts_anew(scene)


async def odd_lines(scene: Scene) -> None:
    (ada,) = await scene.join("Ada")
    for line in ("HI", b"\n", "TRY", "TRY two words", "BEST now", "WATCH me", "best"):
        await ada.ask(line, "1.5", "ERROR")
    for line in ("try owl", "TRYING owl", b"TRY \xffowl\n"):
        await ada.ask(line, "1.5", "ERROR")
    await ada.ask(b" TRY\t owl \r\n", "1.2", "SCORE 3")
    await ada.ask(b"BEST\r\n", "1.2", "BEST owl 3")


async def pieces(scene: Scene) -> None:
    (ada,) = await scene.join("Ada")
    scene.seconds["héron"] = 2
    ada.send(b"TRY h\xc3")  # The piece ends between the two bytes of "é".
    await sleep(1)
    ada.send(b"\xa9ron\nTRY owl\nBEST\n")
    for right in ("SCORE 5", "SCORE 3", "BEST héron 5"):
        await ada.expect("1.2", right)
    await ada.ask("?" * 999, "1.5", "ERROR")


async def leaving(scene: Scene) -> None:
    (ada,) = await scene.join("Ada")
    ada.send("TRY owl")
    ada.send("BEST")
    ada.finish()
    await ada.expect("1.6", "SCORE 3")
    await ada.expect("1.6", "BEST owl 3")
    await _is_closed(ada, "1.6")


async def slow_word(scene: Scene) -> None:
    ada, bo, cy, di = await scene.join("Ada", "Bo", "Cy", "Di")
    await ada.ask("TRY emu", "1.3", "SCORE 3")
    finding = say("`judge` was called in the event loop, where it stops every task.")
    scene.require(not scene.judged_in_the_loop, "2.1", finding)
    scene.seconds["albatross"] = 10
    ada.send("TRY albatross")
    await sleep(1)
    await _at_once(bo, "BEST", "2.2", "BEST emu 3")
    await _at_once(bo, "TRY wren", "2.2", "SCORE 4")
    await _at_once(bo, "TRY emu", "2.3", "TAKEN")
    await _at_once(bo, "TRY albatross", "2.3", "TAKEN")
    # Only four words at once, since the lesson's end suggests that limit for later.
    scene.seconds |= {"crow": 5, "dove": 5}
    cy.send("TRY crow")
    di.send("TRY dove")
    await sleep(1)
    await _at_once(bo, "TRY chickadee", "2.2", "SCORE 9")
    await ada.expect("1.3", "SCORE 9")
    await ada.ask("BEST", "1.4", "BEST chickadee 9")
    await ada.ask("TRY Emu", "2.3", "SCORE 3")
    await ada.ask("TRY ?", "1.3", "SCORE 0")
    await ada.ask("TRY ?", "2.3", "TAKEN")
    finding = say("The judge was asked twice about one word.")
    scene.require(len({*scene.judged}) == len(scene.judged), "2.3", finding)


async def failing_judge(scene: Scene) -> None:
    ada, bo = await scene.join("Ada", "Bo")
    for error in (ValueError, ConnectionError):
        scene.fail_on("owl", error)
        await ada.ask("TRY owl", "2.4", "ERROR")
    await ada.ask("BEST", "2.4", "BEST none")
    await bo.ask("TRY owl", "2.4", "SCORE 3")
    scene.fail_on("emu", ValueError)
    await ada.ask("TRY emu", "2.4", "ERROR")
    await ada.ask("TRY owl", "2.3", "TAKEN")


async def vanishing(scene: Scene) -> None:
    ada, bo, cy = await scene.join("Ada", "Bo", "Cy")
    scene.seconds["heron"] = 2
    ada.send("TRY heron")
    await sleep(1)
    ada.vanish(BrokenPipeError)
    cy.vanish()
    await sleep(2)
    await bo.ask("BEST", "2.5", "BEST heron 5")
    await bo.ask("TRY heron", "2.3", "TAKEN")


async def crowd(scene: Scene) -> None:
    players = await scene.join("Ada", "Bo", "Cy")
    for player, word in zip(players, ("heron", "owl", "wren"), strict=True):
        asyncio.get_running_loop().call_later(1, player.send, f"TRY {word}")
    for player, score in zip(players, (5, 3, 4), strict=True):
        await player.expect("1.3", f"SCORE {score}")
    await players[1].ask("BEST", "1.4", "BEST heron 5")


async def watching(scene: Scene) -> None:
    ada, bo, cy = await scene.join("Ada", "Bo", "Cy")
    await bo.ask("WATCH", "3.1", "BEST none")
    await ada.ask("TRY wren", "1.3", "SCORE 4")
    await bo.expect("3.1", "BEST wren 4")
    await cy.ask(b"WATCH\r\n", "3.1", "BEST wren 4")
    await ada.ask("TRY owl", "1.3", "SCORE 3")
    await ada.ask("TRY crow", "1.3", "SCORE 4")
    await ada.ask("TRY heron", "1.3", "SCORE 5")
    for watcher in (bo, cy):
        await _catch_up(watcher, ["heron"])
    bo.finish()
    await _is_closed(bo, "3.5")
    ada.stall()
    ada.send("TRY magpie")
    await cy.expect("3.1", "BEST magpie 6")
    ada.read_again()
    await ada.expect("1.3", "SCORE 6")
    cy.vanish()
    await ada.ask("TRY sparrow", "3.5", "SCORE 7")
    await sleep(1)


async def slow_watcher(scene: Scene) -> None:
    ada, bo, cy = await scene.join("Ada", "Bo", "Cy")
    for watcher in (bo, cy):
        await watcher.ask("WATCH", "3.1", "BEST none")
    bo.stall()
    words = ["z" * length for length in range(1, 13)]
    for word in words:
        await _at_once(ada, f"TRY {word}", "3.3", f"SCORE {len(word)}")
        await cy.expect("3.3", f"BEST {word} {len(word)}")
    await sleep(30)
    bo.read_again()
    lines = await _catch_up(bo, words)
    finding = say("{n} lines had piled up for {player}.", n=lines, player=bo.name)
    scene.require(lines <= MOST_BEHIND, "3.4", finding)


async def slow_from_the_start(scene: Scene) -> None:
    ada, bo = await scene.join("Ada", "Bo")
    bo.stall()
    bo.send("WATCH")
    await sleep(1)
    await ada.ask("TRY owl", "1.3", "SCORE 3")
    bo.read_again()
    await bo.expect("3.1", "BEST none")
    await _catch_up(bo, ["owl"])
    bo.stall()
    await ada.ask("TRY wren", "1.3", "SCORE 4")
    await sleep(1)
    bo.vanish(BrokenPipeError)
    await ada.ask("TRY heron", "3.5", "SCORE 5")
    await sleep(1)


async def watching_a_crowd(scene: Scene) -> None:
    *players, di = await scene.join("Ada", "Bo", "Cy", "Di")
    await di.ask("WATCH", "3.1", "BEST none")
    later, words = asyncio.get_running_loop().call_later, ["owl", "wren", "heron"]
    di.stall()
    later(2, di.read_again)
    for player, word in zip(players, words, strict=True):
        later(1, player.send, f"TRY {word}")
    await _catch_up(di, words)


async def stopping(scene: Scene) -> None:
    ada, bo, cy = await scene.join("Ada", "Bo", "Cy")
    await cy.ask("WATCH", "3.1", "BEST none")
    scene.seconds["heron"] = 3
    ada.send("TRY heron")
    ada.send("TRY owl")
    await bo.ask("TRY emu", "1.3", "SCORE 3")
    await bo.ask("TRY emu", "2.3", "TAKEN")
    await sleep(1)
    judged = await _stop(scene)
    await ada.expect("4.2", "SCORE 5")
    await _says_bye(bo, cy)
    await _judges_no_more(scene, judged)
    await _says_bye(ada)
    await _ends(scene, within=2)


async def stopping_a_failing_judge(scene: Scene) -> None:
    ada, bo = await scene.join("Ada", "Bo")
    scene.fail_on("emu", ValueError)
    await bo.ask("TRY emu", "2.4", "ERROR")
    scene.fail_on("heron", ValueError)
    scene.seconds["heron"] = 3
    ada.send("TRY heron")
    await sleep(1)
    await _stop(scene)
    ada.finish()
    await ada.expect("4.2", "ERROR")
    await _says_bye(ada, bo)
    await _ends(scene, within=2)


async def stopping_with_late_readers(scene: Scene) -> None:
    ada, bo, cy = await scene.join("Ada", "Bo", "Cy")
    await bo.ask("WATCH", "3.1", "BEST none")
    ada.stall()
    bo.stall()
    await cy.ask("TRY ox", "1.3", "SCORE 2")  # A later best word must wait behind this.
    ada.send("TRY owl")
    ada.send("TRY heron")
    await sleep(1)
    judged = await _stop(scene)
    await sleep(3)
    ada.read_again()
    bo.read_again()
    for word in judged[1:]:
        await ada.expect("4.2", f"SCORE {len(word)}")
    await _judges_no_more(scene, judged)
    await _says_bye(ada, bo)
    await _ends(scene, within=SLACK + 3)


async def stopping_alone(scene: Scene) -> None:
    (zoe,) = scene.players  # She tried whether the server listens.
    await zoe.ask("WATCH", "3.1", "BEST none")
    zoe.finish()
    await _is_closed(zoe, "3.5")
    await sleep(1)
    await _stop(scene)
    await _ends(scene, within=0)
    await _starts_anew(scene)


async def stopping_with_laggards(scene: Scene) -> None:
    ada, bo, cy, di, ed, flo = await scene.join("Ada", "Bo", "Cy", "Di", "Ed", "Flo")
    for watcher in (ada, flo):
        await watcher.ask("WATCH", "3.1", "BEST none")
    for player in (ada, cy, ed, flo):
        player.stall()
    await bo.ask("TRY owl", "1.3", "SCORE 3")
    await sleep(SLACK)
    scene.seconds |= {"albatross": 20, "emu": 5.5}
    ed.send("BEST")
    flo.finish()
    cy.send("TRY albatross")
    di.send("TRY emu")
    di.send("HI")
    await sleep(1)
    scene.cancel()
    await di.expect("4.2", "SCORE 3")
    await _says_bye(bo, di)
    await _ends(scene, within=GRACE)


async def stopping_at_any_moment(scene: Scene) -> None:
    ada, bo, cy = await scene.join("Ada", "Bo", "Cy")
    later = asyncio.get_running_loop().call_later
    later(1, ada.send, "TRY owl")
    later(1, bo.send, "WATCH")
    later(3, cy.vanish)
    await sleep(2)
    scene.cancel()
    await _ends(scene)


async def whole_contest(scene: Scene) -> None:
    ada, bo, cy = await scene.join("Ada", "Bo", "Cy")
    await cy.ask("WATCH", "6.1", "BEST none")
    await ada.ask("TRY owl", "6.1", "SCORE 3")
    await cy.expect("6.1", "BEST owl 3")
    await bo.ask("TRY owl", "6.1", "TAKEN")
    scene.seconds["emu"] = 0.2
    ada.send("TRY emu")
    await scene.wait(_judging(scene, "emu"), "6.1", say("The judge is never called."))
    scene.cancel()
    await ada.expect("6.1", "SCORE 3")
    await _says_bye(ada, bo, cy)
    await _has_ended(scene)


async def _starts_anew(scene: Scene) -> None:
    await scene.start_another()
    (bo,) = await scene.join("Bo")
    await bo.ask("BEST", "1.1", "BEST none")
    await bo.ask("TRY owl", "1.1", "SCORE 3")


async def _stop(scene: Scene) -> list[str]:
    """Cancel `serve`. Gives the words that had gone to the judge by then."""
    judged = scene.judged.copy()
    scene.cancel()
    await sleep(SLACK)
    finding = say("A new player could still connect.")
    scene.require(not await scene.listens(), "4.1", finding)
    return judged


async def _judges_no_more(scene: Scene, judged: list[str]) -> None:
    await sleep(SLACK / 2)
    finding = say("The server began to judge a word after it was cancelled.")
    scene.require(scene.judged == judged, "4.2", finding)


async def _judging(scene: Scene, word: str) -> None:
    while word not in scene.judged:
        await sleep(0.01)


async def _at_once(player: Player, request: str, rule: str, right: str) -> None:
    start = now()
    await player.ask(request, rule, right)
    waited = now() - start
    finding = say(
        "{player} had to wait {n:.1f} seconds for that.", player=player.name, n=waited
    )
    player.scene.require(waited <= SLACK, rule, finding)


async def _is_closed(player: Player, rule: str) -> None:
    finding = say("{player} got a line too many.", player=player.name)
    player.scene.require(not await player.rest(rule), rule, finding)


async def _catch_up(watcher: Player, words: list[str]) -> int:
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


async def _says_bye(*players: Player) -> None:
    question = say(
        "Does `serve` wait for the connections before it has told them to stop? "
        "`serve_forever`, `wait_closed` and the end of `async with server` all wait."
    )
    for player in players:
        rest = await player.rest("4.3", question)
        lines = [*dropwhile(lambda line: line.startswith("BEST "), rest)]
        finding = say("{player} should get `BYE`, and no more.", player=player.name)
        player.scene.require(lines == ["BYE"], "4.3", finding)


async def _has_ended(scene: Scene) -> None:
    never = say("`serve` never ends. What is it still waiting for?")
    await scene.wait(asyncio.wait([scene.server]), "4.4", never)


async def _ends(scene: Scene, within: float = math.inf) -> None:
    await _has_ended(scene)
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
