"""The frame of a strategy that follows rules of thumb: one short method for each decision."""

from collections.abc import Sequence

from elf import v1 as pb
from elf_bots.strategy import Strategy


class ByPhase(Strategy):
    """Turns plain answers into moves. Each method makes the default move until it is overridden."""

    quick = True

    def decide(self, view: pb.View) -> pb.Move:
        match view.phase:
            case pb.PHASE_PREDICT:
                return pb.Move(predict=pb.Predict(stones=self.predict(view)))
            case pb.PHASE_DEAL:
                return pb.Move(deal=pb.Deal(seats=self.deal(view)))
            case pb.PHASE_CHALLENGE:
                return pb.Move(challenge=pb.Challenge(from_seat=self.challenge(view)))
            case pb.PHASE_AWARD:
                return pb.Move(award=pb.Award(seat=self.award(view)))
        if not view.duel.plays:
            return pb.Move(play=pb.Play(card=self.open(view), side=pb.SIDE_FOR))
        play = self.answer(view)
        return pb.Move(pass_turn=pb.PassTurn()) if play is None else pb.Move(play=play)

    def predict(self, view: pb.View) -> Sequence[int]:
        return view.prompt.default_move.predict.stones

    def deal(self, view: pb.View) -> Sequence[int]:
        return view.prompt.default_move.deal.seats

    def challenge(self, view: pb.View) -> int | None:
        """The seat that holds the stone, or None for the middle."""
        return None

    def open(self, view: pb.View) -> pb.Card:
        return view.hand[0]

    def answer(self, view: pb.View) -> pb.Play | None:
        """A card for a duel that is under way, or None to pass."""
        return None

    def award(self, view: pb.View) -> int:
        return view.seat
