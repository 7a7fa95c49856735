"""Strategies play one game in this process, on the server's rules and redaction."""

from collections.abc import Sequence

from elf import v1 as pb
from elf_bots.strategy import Strategy
from elf_rules import Game


def play_local_game(settings: pb.Settings, strategies: Sequence[Strategy], seed: bytes) -> Game:
    players = [pb.RecordedPlayer(name=f"bot-{i + 1}", bot=True) for i in range(len(strategies))]
    game = Game(settings, players, seed)
    observes = [type(strategy).observe is not Strategy.observe for strategy in strategies]
    seen = [0] * len(strategies)
    while waiting := game.waiting_for():
        seat = waiting[0]
        if observes[seat]:
            for event in game.events(seat, seen[seat]):
                strategies[seat].observe(event)
                seen[seat] = event.number
        game.apply(seat, strategies[seat].decide(game.view(seat)))
    return game
