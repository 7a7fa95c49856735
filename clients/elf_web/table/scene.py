"""All that a table's page is drawn from, and its parts."""

from dataclasses import dataclass, field

from markupsafe import Markup

from elf import v1 as pb
from elf_rules import Refusal
from elf_rules.offers import check_offer
from elf_rules.outlook import duel_after
from elf_web.drawing import draw, templates
from elf_web.errors import Mistake
from elf_web.guests import Place
from elf_web.seating import SOLO
from elf_web.table import forms
from elf_words import decisions, offers
from elf_words.history import History
from elf_words.language import _
from elf_words.refusals import explain
from elf_words.text import Text

PARTS = ("bar", "stage", "dock", "receivers", "sheet")
templates.globals["forms"] = forms


def is_against_bots(view: pb.View) -> bool:
    """Only then is there a hint. Among people it would be a way to cheat."""
    return view.HasField("seat") and all(
        player.bot for seat, player in enumerate(view.players) if seat != view.seat
    )


@dataclass
class Scene:
    view: pb.View
    link: str  # The invitation to this table.
    place: Place | None = None  # None on the shared screen.
    age: float = 0  # The seconds since the view's clocks were read.
    passed: set[int] = field(default_factory=set)
    history: History = field(default_factory=History)
    recent: list[Markup] = field(default_factory=list)  # The end of the log.
    is_behind: bool = False
    banner: str = ""
    remark: str = ""  # On the shuffle.
    following: pb.View | None = None  # The next game's table, at the result.
    rematch: str = ""  # How that table fills.
    sheet: str = ""  # What is open above the table, as NAME or NAME:DETAIL.
    is_asked: bool = False
    is_first_time: bool = False  # The guest has never made this kind of decision.
    selected: pb.Move | Mistake | None = None
    selects_out: bool = False  # The selected pass is for the whole duel.
    hint: Text = ""
    stays_out: bool = False  # The guest passes for the rest of this duel.

    @property
    def me(self) -> pb.Player | None:
        return self.view.players[self.view.seat] if self.view.HasField("seat") else None

    @property
    def has_hints(self) -> bool:
        return is_against_bots(self.view)

    @property
    def is_solo(self) -> bool:
        return self.view.table.startswith(SOLO)

    @property
    def sides(self) -> list[pb.Side.ValueType]:
        """Those open to the viewer, the likeliest last: the one taken before, or against."""
        view = self.view
        taken = [play.side for play in view.duel.plays if play.seat == view.seat]
        selected = [self.move.play.side] if self.move.HasField("play") else []
        return [*sorted(duel_after(view).sides(view.seat)), *taken, *selected]

    @property
    def default(self) -> pb.Move:
        return offers.word_keeping_move(self.view, self.history.last_card[self.view.seat])

    @property
    def move(self) -> pb.Move:
        return self.selected if isinstance(self.selected, pb.Move) else self.default

    @property
    def problem(self) -> str:
        """Why the selection is no move."""
        if isinstance(self.selected, Mistake):
            return str(self.selected)
        is_deal = self.move.HasField("deal")
        return decisions.deal_problem(self.view, self.move.deal.seats) if is_deal else ""

    @property
    def preview(self) -> Text:
        if self.selects_out:
            return _("You pass now, and whenever your turn comes again in this duel.")
        return decisions.preview(self.view, self.move)

    @property
    def breach(self) -> str:
        return offers.breach_warning(self.view, self.move, self.history.last_card[self.view.seat])

    @property
    def title(self) -> str:
        turn = f"● {_('Your turn')} · " if self.is_asked else ""
        return f"{turn}{self.view.table} · Elf Steine" if self.view.table else "Elf Steine"

    def draft(self) -> tuple[pb.Offer | None, str]:
        """The offer that is selected in its sheet, and why it cannot be made, if so."""
        if not (code := self.sheet.partition(":")[2]):
            return None, ""
        offer = forms.read_offer(code)
        offer.seat = self.view.seat
        try:
            check_offer(self.view, self.view.seat, offer)
        except Refusal as refusal:
            return None, explain(refusal)
        return offer, ""

    def parts(self) -> dict[str, str]:
        """By the id of the element that each belongs in."""
        names = PARTS if self.place else PARTS[:3]
        return {name: draw(f"table/{name}.html", scene=self, view=self.view) for name in names}
