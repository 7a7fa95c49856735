"""Who gave stones to whom, who robbed whom and who backed whom: the evidence for predictions."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from elf import v1 as pb
from elf_rules.outlook import own_seat
from elf_words.language import _, pgettext
from elf_words.names import name_span, names_of, seat_style
from elf_words.offers import reputation
from elf_words.text import Line, Span, Text, fill, join, line


class History:
    """Takes one viewer's events, in order. Each count is by who did it, and then to whom."""

    def __init__(self) -> None:
        self.gave: defaultdict[int, Counter[int]] = defaultdict(Counter)
        self.robbed: defaultdict[int, Counter[int]] = defaultdict(Counter)
        self.backed: defaultdict[int, Counter[int]] = defaultdict(Counter)  # Once for each duel.
        self.last_card: Counter[int] = Counter()  # By seat: the move that played it.
        self._moves = self._challenger = 0
        self._defender: int | None = None
        self._in_duel: set[tuple[int, int]] = set()

    def take(self, event: pb.Event) -> None:
        self._moves += bool(event.made_by)
        if event.HasField("challenged"):
            self._challenger, self._defender, self._in_duel = event.challenged.seat, None, set()
        elif event.HasField("played"):
            self._played(event.played.seat, event.played.side)
        elif event.HasField("awarded"):
            awarded = event.awarded
            self.gave[awarded.seat][awarded.to_seat] += 1
            keepers = awarded.to_seat, awarded.seat
            if awarded.HasField("from_seat") and awarded.from_seat not in keepers:
                self.robbed[awarded.seat][awarded.from_seat] += 1

    def about(self, view: pb.View, seat: int) -> list[Line]:
        """What that seat has done, a clause for each kind. None if it has done nothing yet."""
        names, own, gave = names_of(view), own_seat(view), self.gave[seat]
        others = Counter({receiver: count for receiver, count in gave.items() if receiver != seat})
        clauses = [
            (_("kept stones: {who}"), line(gave[seat]) if gave[seat] else []),
            (_("gave stones to: {who}"), _counted(others, names, own, pgettext("to", "you"))),
            (_("robbed: {who}"), _counted(self.robbed[seat], names, own, pgettext("whom", "you"))),
            (_("backed: {who}"), _counted(self.backed[seat], names, own, pgettext("whom", "you"))),
            (_("word: {who}"), reputation(view.players[seat])),
        ]
        return [fill(text, who=who) for text, who in clauses if who]

    def _played(self, seat: int, side: pb.Side.ValueType) -> None:
        self.last_card[seat] = self._moves
        if side == pb.SIDE_AGAINST and self._defender is None:
            self._defender = seat
        leader = self._challenger if side == pb.SIDE_FOR else self._defender
        if leader is not None and leader != seat and (seat, leader) not in self._in_duel:
            self._in_duel.add((seat, leader))
            self.backed[seat][leader] += 1


def how_to_read() -> str:
    return _(
        "Players steer towards their predictions. Whoever gives a player a stone probably "
        "predicted more for them, and whoever robs a player, fewer."
    )


def _counted(counts: Counter[int], names: Sequence[str], own: int | None, you: str) -> Line:
    def one(seat: int, count: int) -> Text:
        name = Span(you, seat_style(seat)) if seat == own else name_span(names, seat)
        return line(name, f" ×{count}" if count > 1 else "")

    return join(", ", (one(seat, count) for seat, count in counts.most_common()))
