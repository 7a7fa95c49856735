"""All that a table's page is drawn from, and its parts."""

from elf import v1 as pb
from elf_rules import Refusal
from elf_rules.offers import check_offer
from elf_rules.pacts import wording
from elf_session.evening import Evening
from elf_session.tables import is_solo
from elf_web.drawing import draw, table_path, templates
from elf_web.guests import Guest
from elf_web.table import forms
from elf_words import status
from elf_words.language import _
from elf_words.refusals import explain

PARTS: tuple[str, ...] = ("bar", "stage", "dock", "receivers", "sheet")
templates.globals["forms"] = forms


class Scene:
    def __init__(
        self, evening: Evening | None, link: str, guest: Guest | None = None, sheet: str = ""
    ) -> None:
        """The shared screen has no `guest`, and between tables no `evening`."""
        self.evening, self.guest, self.sheet = evening, guest, sheet
        self.sitting = sitting = evening.sitting if evening else None
        self.view = view = sitting.view if sitting else pb.View()
        self.selection = sitting.selection if sitting else None
        self.age = sitting.age if sitting else 0
        self.me = view.players[view.seat] if view.HasField("seat") else None
        self.is_solo = is_solo(view.table)
        self.is_ladder = False  # Of the shared screen, which may be between two games.
        self.link = link + (table_path(view.table) if view.table else "/")  # The invitation.
        self.site_link, self.names = link, PARTS if guest else PARTS[:3]
        self.is_link_down = bool(evening and evening.is_link_down)

    @property
    def banner(self) -> str:
        if self.evening and self.evening.warning:
            return self.evening.warning
        is_paused = self.view.paused and self.view.phase != pb.PHASE_WAITING
        return _("Reconnecting ...") if self.is_link_down else _(status.PAUSED) * is_paused

    @property
    def title(self) -> str:
        turn = f"● {_('Your turn')} · " if self.selection else ""
        return f"{turn}{self.view.table} · Elf Steine" if self.view.table else "Elf Steine"

    def draft(self) -> tuple[pb.Offer | None, str]:
        """The offer that is selected in its sheet, and why it cannot be made, if so."""
        if not (code := self.sheet.partition(":")[2]):
            return None, ""
        offer = wording(forms.decode(pb.Offer, code))
        offer.seat = self.view.seat
        try:
            check_offer(self.view, self.view.seat, offer)
        except Refusal as refusal:
            return None, explain(refusal)
        return offer, ""

    def parts(self) -> dict[str, str]:
        """By the id of the element that each belongs in."""
        return {name: draw(f"table/{name}.html", scene=self, view=self.view) for name in self.names}
