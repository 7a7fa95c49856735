import asyncio
import threading

import pytest

from elf import v1 as pb
from elf_bots import Strategy
from elf_bots.fault import StrategyFault
from elf_bots.group import task_group
from elf_bots.seated import play_seat
from elf_process.server import ChildServer
from elf_sdk import Connection
from tests.bots import specimens


async def sit(connection, table):
    settings = pb.Settings(seats=3)
    return [
        await connection.join(name, table, ready=True, bot=True, create=settings) for name in "abc"
    ]


class Stuck(Strategy):
    """Its prediction waits for `go`."""

    def __init__(self):
        self.go = threading.Event()

    def decide(self, view):
        assert self.go.wait(60)
        return view.prompt.default_move


async def test_a_strategys_faults_are_told_in_its_authors_words(server):
    sentences = {
        specimens.Raises: r"raised KeyError: .* \(specimens.py, line \d+, in fail\)",
        specimens.Quits: "raised SystemExit",
        specimens.Cancels: "raised CancelledError",
        specimens.Interrupts: "raised KeyboardInterrupt",
        specimens.Cheats: r"illegal move \{predict \{ stones: \[1\] \}\}. The move must be",
        specimens.ReturnsNothing: "returned NoneType from decide",
    }
    async with Connection(server.address) as connection:
        for kind, sentence in sentences.items():
            seats = await sit(connection, kind.__name__)
            with pytest.raises(StrategyFault, match=sentence):
                async with task_group() as group:
                    for game in map(play_seat, seats, [kind(), Strategy(), Strategy()]):
                        group.create_task(game)


async def test_a_slow_bot_blocks_nobody_and_takes_its_seat_back_from_the_stand_in(tmp_path):
    slow = Stuck()
    with ChildServer(tmp_path, "--away-seconds", "1") as server:
        async with Connection(server.address) as connection:
            _, quick, person = seats = await sit(connection, "t")
            games = asyncio.gather(*map(play_seat, seats[:2], [slow, Strategy()]))
            hurried = False
            async for response in person.follow():
                view = response.view
                if view.players[1].has_predicted and view.players[2].has_predicted and not hurried:
                    hurried = True
                    await quick.hurry()
                if view.players[0].stand_in:
                    slow.go.set()  # And the person holds up the game until the bot is back.
                elif view.HasField("prompt"):
                    await person.act(view.prompt.id, view.prompt.default_move)
            await games
            record = await connection.get_game(view.game_id)
    makers = [step.made_by for step in record.moves if step.seat == 0]
    assert (makers[0], makers[-1]) == (pb.MADE_BY_STAND_IN, pb.MADE_BY_PLAYER)
