"""Tries each move in a few games that fit its view, and makes the one whose round ends best."""

from elf import v1 as pb
from elf_bots import Strategy
from elf_rules import Game, prediction_error

GAMES = 2
CARD_WORTH = 0.01  # For each point of value, as a share of a stone in the right place.


class Search(Strategy):
    def decide(self, view: pb.View) -> pb.Move:
        if view.phase == pb.PHASE_DEAL and error(view) <= 2:  # Kept cards end the game.
            return pb.Move(deal=pb.Deal(seats=[view.seat] * view.settings.stones))
        # Cards of one value are all the same to us.
        moves = {
            (m.play.card.value, m.play.side) if m.HasField("play") else str(m): m
            for m in view.prompt.choices
        }
        if not moves:
            return view.prompt.default_move
        games = [Game.from_view(view, self.random.randbytes(32)) for _ in range(GAMES)]
        return min(moves.values(), key=lambda m: sum(cost(g.copy(), view, m) for g in games))


def cost(game: Game, start: pb.View, move: pb.Move) -> float:
    """Plays the round out. We award as suits us, and all else is a default move."""
    game.apply(start.seat, move)
    while (waiting := game.waiting_for()) and (view := game.view(waiting[0])).round == start.round:
        if view.seat == start.seat and view.phase == pb.PHASE_AWARD:
            return min(cost(game.copy(), start, award) for award in view.prompt.choices)
        game.apply(view.seat, view.prompt.default_move)
    end = game.view(start.seat)
    return error(end) - CARD_WORTH * sum(card.value for card in end.hand)


def error(view: pb.View) -> int:
    stones = [player.stones for player in view.players]
    return prediction_error(view.prediction, stones, view.settings.scoring)
