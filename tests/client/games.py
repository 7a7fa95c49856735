"""Games to show, and other players to play with."""

import asyncio
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from hashlib import sha256

from elf import v1 as pb
from elf_bots.review.findings import Advice, MoveChance, Review, Verdict
from elf_bots.strategies.random_play import RandomPlay
from elf_bots.strategy import new_strategy
from elf_rules import Game, replay
from elf_sdk import Connection
from elf_words.review import Reason, Why

NAMES = ["ann", "Zoë & <b>", "李小龙", *(f"bot-{number}" for number in range(1, 28))]


def random_game(players=3, seed=0, strategy=RandomPlay, **settings):
    """Yields one and the same game, at the start and after each move."""
    game = Game(pb.Settings(**settings), NAMES[:players], sha256(b"%d" % seed).digest())
    strategy = new_strategy(strategy, seed)
    yield game
    while waiting := game.waiting_for():
        game.apply(waiting[-1], strategy.decide(game.view(waiting[-1])))
        yield game


def game_where(condition, players=3, **settings):
    """The first random game in which seat 0 gets such a view, stopped there."""
    games = (game for seed in range(200) for game in random_game(players, seed, **settings))
    return next(game for game in games if condition(game.view(0)))


def asked(phase, from_round=0):
    return lambda view: view.HasField("prompt") and view.phase == phase and view.round >= from_round


def finished_record(players=3, **settings):
    *_earlier, game = random_game(players, **settings)
    return game.record()


def invented_review(record):
    """Of seat 0, and the same whatever the expert has learnt. Its first cards were all lapses."""
    chances = [MoveChance(made.seat, (n % 50) / 50) for n, made in enumerate(record.moves)]
    verdicts = []
    for (number, made), game in zip(enumerate(record.moves, 1), replay(record), strict=False):
        if made.seat == 0 and made.move.WhichOneof("kind") in ("predict", "play"):
            view = game.view(0)
            better = Advice(view.prompt.default_move, 0.61, Reason(Why.SAVE_CARDS))
            verdicts.append(Verdict(number, view, made.move, 0.25, better if verdicts else None))
    return Review(chances, {0: verdicts[0]}, {0: verdicts[1:4]})


def longest_record(rounds=1000):
    """Thirty players fight over held stones. Each card comes only when all others have passed."""
    settings = pb.Settings(round_limit=rounds, first_challenger=0)
    game = Game(settings, NAMES, bytes(32))
    passing, passes = pb.Move(pass_turn={}), 0
    while waiting := game.waiting_for():
        if 0 < passes < 29:
            game.apply(waiting[0], passing)
            passes += 1
            continue
        view = game.view(waiting[0])
        move, passes = view.prompt.default_move, 0
        if view.phase == pb.PHASE_CHALLENGE:
            move = view.prompt.choices[-1]
        elif view.phase == pb.PHASE_DEAL:  # Each keeps one card to pass with.
            move = pb.Move(deal={"seats": [view.seat, *range(30)]})
        elif view.phase == pb.PHASE_DUEL:
            more = len(view.duel.plays) < 31 and view.round > 1
            if more or not view.duel.plays:
                move, passes = view.prompt.choices[0], int(len(view.duel.plays) < 30 and more)
        game.apply(view.seat, move)
    return game.record()


class Friend:
    """A player who makes default moves, for as long as `playing` is set."""

    def __init__(self, seat):
        self.seat = seat
        self.view = pb.View()
        self.events = []
        self.playing = asyncio.Event()
        self.playing.set()

    async def follow(self):
        async with asyncio.TaskGroup() as answers:
            async for response in self.seat.follow(offers=True):
                self.view = response.view
                self.events += response.events
                if self.view.HasField("prompt"):
                    answers.create_task(self._answer(self.view.prompt))

    async def _answer(self, prompt):
        await self.playing.wait()
        if self.view.prompt.id == prompt.id:
            await self.seat.act(prompt.id, prompt.default_move)

    async def until(self, holds):
        async with asyncio.timeout(30):
            while not holds(self.view):
                await asyncio.sleep(0.01)

    def heard(self):
        return [event.said.text for event in self.events if event.HasField("said")]


@asynccontextmanager
async def friends(server, *names, table="kitchen", bot=False, **settings):
    """Seats ready players. The game is short, and starts when three are there."""
    settings = pb.Settings(**{"seats": 3, "round_limit": 3, "first_challenger": 2} | settings)
    async with AsyncExitStack() as stack:
        connection = await stack.enter_async_context(Connection(server.address))
        seated = [
            Friend(await connection.join(name, table, ready=True, bot=bot, create=settings))
            for name in names
        ]
        tasks = [asyncio.create_task(friend.follow()) for friend in seated]
        try:
            yield seated
        finally:
            for task in tasks:
                task.cancel()
                with suppress(asyncio.CancelledError):
                    await task
