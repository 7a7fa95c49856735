"""`expert`: a small network that has learned by playing itself. docs/expert.md tells how."""

from elf import v1 as pb
from elf_bots.network.files import trained
from elf_bots.network.player import NetworkPlayer
from elf_bots.simulator.arrays import Floats
from elf_bots.strategies.expert.hunch import hunch
from elf_bots.strategies.expert.pacts import gain
from elf_bots.strategies.negotiator import Negotiator

# In its chance of winning. The estimate is rough, so it must be clear to overrule common sense.
_CLEAR_LOSS, _CLEAR_GAIN = -0.02, 0.08


class Expert(Negotiator, NetworkPlayer):
    def __init__(self) -> None:
        super().__init__(trained("expert"))

    def impressions(self, view: pb.View) -> Floats:
        known = super().impressions(view)
        return known if known.any() or view.prediction else hunch(view, self.random)

    def make_offer(self, view: pb.View) -> pb.Offer | None:
        if offer := super().make_offer(view):
            offer.seat = view.seat
            if gain(self._notebook.position(view), view, offer, offer.to_seat) > _CLEAR_LOSS:
                return offer
        return None

    def approves(self, view: pb.View, offer: pb.Offer, other: int) -> bool:
        least = _CLEAR_LOSS if super().approves(view, offer, other) else _CLEAR_GAIN
        return gain(self._notebook.position(view), view, offer, other) > least
