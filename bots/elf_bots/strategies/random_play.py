"""`random`: any legal move."""

from elf import v1 as pb
from elf_bots.strategy import Strategy


class RandomPlay(Strategy):
    quick = True

    def decide(self, view: pb.View) -> pb.Move:
        if choices := view.prompt.choices:
            return self.random.choice(choices)
        players, stones = len(view.players), view.settings.stones
        if view.phase == pb.PHASE_PREDICT:
            prediction = self.random.choices(range(stones + 1), k=players)
            return pb.Move(predict=pb.Predict(stones=prediction))
        seats = self.random.choices(range(players), k=stones)
        if not view.hand and view.seat not in seats:
            seats[0] = view.seat  # The challenger needs a card to open with.
        return pb.Move(deal=pb.Deal(seats=seats))
