"""What the players do, and the rule of the specification behind each expectation."""

import asyncio
from asyncio import sleep

from coro.course.lessons.lesson23.expectations import (
    SLACK,
    at_once,
    catch_up,
    ends,
    has_ended,
    is_closed,
    judges_no_more,
    judging,
    rests,
    says_bye,
    starts_anew,
    stop,
)
from coro.course.lessons.lesson23.scene import Scene
from coro.observe.messages import say

GRACE = 5  # seconds that a server may take to stop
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
    await starts_anew(scene)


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
    await rests(scene, 1)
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
    await is_closed(ada, "1.6")


async def slow_word(scene: Scene) -> None:
    ada, bo, cy, di = await scene.join("Ada", "Bo", "Cy", "Di")
    await ada.ask("TRY emu", "1.3", "SCORE 3")
    finding = say("`judge` was called in the event loop, where it stops every task.")
    scene.require(not scene.judged_in_the_loop, "2.1", finding)
    scene.seconds["albatross"] = 10
    ada.send("TRY albatross")
    await sleep(1)
    await at_once(bo, "BEST", "2.2", "BEST emu 3")
    await at_once(bo, "TRY wren", "2.2", "SCORE 4")
    await at_once(bo, "TRY emu", "2.3", "TAKEN")
    await at_once(bo, "TRY albatross", "2.3", "TAKEN")
    # Only four words at once, since the lesson's end suggests that limit for later.
    scene.seconds |= {"crow": 5, "dove": 5}
    cy.send("TRY crow")
    di.send("TRY dove")
    await sleep(1)
    await at_once(bo, "TRY chickadee", "2.2", "SCORE 9")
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
    await rests(scene, 2)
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
        await catch_up(watcher, ["heron"])
    bo.finish()
    await is_closed(bo, "3.5")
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
        await at_once(ada, f"TRY {word}", "3.3", f"SCORE {len(word)}")
        await cy.expect("3.3", f"BEST {word} {len(word)}")
    await rests(scene, 30)
    bo.read_again()
    lines = await catch_up(bo, words)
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
    await catch_up(bo, ["owl"])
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
    await catch_up(di, words)


async def stopping(scene: Scene) -> None:
    ada, bo, cy = await scene.join("Ada", "Bo", "Cy")
    await cy.ask("WATCH", "3.1", "BEST none")
    scene.seconds["heron"] = 3
    ada.send("TRY heron")
    ada.send("TRY owl")
    await bo.ask("TRY emu", "1.3", "SCORE 3")
    await bo.ask("TRY emu", "2.3", "TAKEN")
    await sleep(1)
    judged = await stop(scene)
    await ada.expect("4.2", "SCORE 5")
    await says_bye(bo, cy)
    await judges_no_more(scene, judged)
    await says_bye(ada)
    await ends(scene, within=2)


async def stopping_a_failing_judge(scene: Scene) -> None:
    ada, bo = await scene.join("Ada", "Bo")
    scene.fail_on("emu", ValueError)
    await bo.ask("TRY emu", "2.4", "ERROR")
    scene.fail_on("heron", ValueError)
    scene.seconds["heron"] = 3
    ada.send("TRY heron")
    await sleep(1)
    await stop(scene)
    ada.finish()
    await ada.expect("4.2", "ERROR")
    await says_bye(ada, bo)
    await ends(scene, within=2)


async def stopping_with_late_readers(scene: Scene) -> None:
    ada, bo, cy = await scene.join("Ada", "Bo", "Cy")
    await bo.ask("WATCH", "3.1", "BEST none")
    ada.stall()
    bo.stall()
    await cy.ask("TRY ox", "1.3", "SCORE 2")  # A later best word must wait behind this.
    ada.send("TRY owl")
    ada.send("TRY heron")
    await sleep(1)
    judged = await stop(scene)
    await rests(scene, 3)
    ada.read_again()
    bo.read_again()
    for word in judged[1:]:
        await ada.expect("4.2", f"SCORE {len(word)}")
    await judges_no_more(scene, judged)
    await says_bye(ada, bo)
    await ends(scene, within=SLACK + 3)


async def stopping_alone(scene: Scene) -> None:
    (zoe,) = scene.players  # She tried whether the server listens.
    await zoe.ask("WATCH", "3.1", "BEST none")
    zoe.finish()
    await is_closed(zoe, "3.5")
    await sleep(1)
    await stop(scene)
    await ends(scene, within=0)
    await starts_anew(scene)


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
    await says_bye(bo, di)
    await ends(scene, within=GRACE)


async def stopping_at_any_moment(scene: Scene) -> None:
    ada, bo, cy = await scene.join("Ada", "Bo", "Cy")
    later = asyncio.get_running_loop().call_later
    later(1, ada.send, "TRY owl")
    later(1, bo.send, "WATCH")
    later(3, cy.vanish)
    await sleep(2)
    scene.cancel()
    await ends(scene)


async def whole_contest(scene: Scene) -> None:
    ada, bo, cy = await scene.join("Ada", "Bo", "Cy")
    await cy.ask("WATCH", "6.1", "BEST none")
    await ada.ask("TRY owl", "6.1", "SCORE 3")
    await cy.expect("6.1", "BEST owl 3")
    await bo.ask("TRY owl", "6.1", "TAKEN")
    scene.seconds["emu"] = 0.2
    ada.send("TRY emu")
    await scene.wait(judging(scene, "emu"), "6.1", say("The judge is never called."))
    scene.cancel()
    await ada.expect("6.1", "SCORE 3")
    await says_bye(ada, bo, cy)
    await has_ended(scene)
