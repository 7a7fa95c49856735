"""A strategy for a table of people, which also speaks when it is not its turn."""

from elf import v1 as pb
from elf_bots.strategy import Strategy


class Talker(Strategy):
    """At a server it gets every view, so `observe` and `remarks` must be quick."""

    def remarks(self, view: pb.View) -> list[pb.Remark.ValueType]:
        """What it has to say, after it has observed and answered."""
        return []

    def approach(self, view: pb.View) -> pb.Offer | None:
        """An offer that the rules allow. It is asked on a person's turn, when they have time."""
        return None
