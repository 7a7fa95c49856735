"""An open question, and what the person has selected for it. Nobody else keeps a selection."""

from collections.abc import Sequence

from elf import v1 as pb
from elf_rules.legal import even_deal
from elf_rules.outlook import duel_after
from elf_rules.stand_in import word_keeping_move
from elf_words import decisions
from elf_words.language import _
from elf_words.offers import breach_warning
from elf_words.text import Text

PASS = pb.Move(pass_turn=pb.PassTurn())


class Selection:
    """It begins with the default move, unless that would break the person's word."""

    def __init__(self, view: pb.View, last_card: int = 0) -> None:
        self.view = view
        self.last_card = last_card  # `History`'s.
        self.may_pass = PASS in view.prompt.choices
        self.may_oppose = pb.SIDE_AGAINST in duel_after(view).sides(view.seat)
        taken = [play.side for play in view.duel.plays if play.seat == view.seat]
        # For the next card that is selected.
        self.side = [pb.SIDE_AGAINST if self.may_oppose else pb.SIDE_FOR, *taken][-1]
        self.reset()

    # Changing it

    def select(self, move: pb.Move, hint: Text = "") -> None:
        self.move = move
        self.hint = hint  # Why the expert would make it.
        self.stays_out = False  # The pass is for the whole duel.
        self.side = move.play.side or self.side

    def reset(self) -> None:
        self.select(word_keeping_move(self.view, self.last_card))

    def stay_out(self) -> None:
        if self.may_pass:
            self.select(PASS)
            self.stays_out = True

    def select_card(self, card: pb.Card) -> None:
        self.select(pb.Move(play=pb.Play(card=card, side=self.side)))

    def select_side(self, side: pb.Side.ValueType) -> None:
        """A side means a card, so with none selected it takes the lowest."""
        if self.may_oppose:
            self.side = side
            self.select_card(self.card or self.view.hand[0])

    def keep_all(self) -> None:
        self._deal([self.view.seat] * self.view.settings.stones)

    def share_evenly(self) -> None:
        self._deal(even_deal(self.view.seat, len(self.view.players), self.view.settings.stones))

    def set_numbers(self, numbers: Sequence[int]) -> None:
        """One that is out of range becomes the nearest that is not."""
        numbers = [min(max(number, 0), self.highest) for number in numbers]
        if numbers == self.numbers:
            return
        if self.view.phase == pb.PHASE_PREDICT:
            self.select(pb.Move(predict=pb.Predict(stones=numbers)))
        elif self.view.prompt.drawn:
            self._deal(numbers)
        else:
            self._deal([seat for seat, count in enumerate(numbers) for _card in range(count)])

    def set_number(self, index: int, number: int) -> None:
        self.set_numbers([number if at == index else old for at, old in enumerate(self.numbers)])

    def _deal(self, receivers: Sequence[int]) -> None:
        if self.view.phase == pb.PHASE_DEAL:
            self.select(pb.Move(deal=pb.Deal(seats=receivers)))

    # Showing it

    @property
    def card(self) -> pb.Card | None:
        return self.move.play.card if self.move.HasField("play") else None

    @property
    def numbers(self) -> list[int]:
        """Stones or cards by seat or, in a sighted deal, the receiver of each card."""
        if self.view.phase != pb.PHASE_DEAL:
            return list(self.move.predict.stones)
        return list(self.move.deal.seats) if self.view.prompt.drawn else self.counts

    @property
    def counts(self) -> list[int]:
        """The cards that each seat is dealt."""
        return [list(self.move.deal.seats).count(seat) for seat in range(len(self.view.players))]

    @property
    def highest(self) -> int:
        """Of the numbers."""
        return len(self.view.players) - 1 if self.view.prompt.drawn else self.view.settings.stones

    @property
    def problem(self) -> str:
        """Why it is no legal move, as a deal can be while it is being changed."""
        return decisions.move_problem(self.view, self.move)

    @property
    def preview(self) -> Text:
        if self.stays_out:
            return _("You pass now, and whenever your turn comes again in this duel.")
        return decisions.preview(self.view, self.move)

    @property
    def breach(self) -> str:
        """Says so if it goes against the person's word."""
        return breach_warning(self.view, self.move, self.last_card)
