"""All that the table's screens show. Each is a function of this and the terminal's size."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from elf import v1 as pb
from elf_client.questions.question import Question
from elf_client.table.offer_menu import OfferMenu
from elf_rules.outlook import own_seat
from elf_session.log import Entry
from elf_words.history import History
from elf_words.language import _
from elf_words.status import absence
from elf_words.text import Span


@dataclass
class Scene:
    view: pb.View
    age: float = 0  # Seconds since the view's clocks were read.
    question: Question | None = None
    offer_menu: OfferMenu | None = None  # While it is open, the keys are for it.
    staying_out: bool = False
    history: History = field(default_factory=History)
    passed: Collection[int] = ()
    log: list[Entry] = field(default_factory=list)
    log_back: int = 0  # How many entries the log is scrolled back.
    row: int | None = None  # The row of the board that the player scrolled to.
    column: int = 0  # The same for the columns of the result.
    banner: str = ""  # Something wrong that lasts: the link, the stand-in, a pause.
    matter: str = ""  # What the table asks the player to decide.
    lesson: str = ""
    remarks: list[str] = field(default_factory=list)  # At the waiting table and the result.
    link: str = ""  # For phones. The waiting table shows its QR code.
    rematch: str = ""  # How the next table fills.
    bot_levels: Mapping[str, str] = field(default_factory=dict)

    @property
    def seat(self) -> int | None:
        return own_seat(self.view)

    @property
    def focus(self) -> int:
        """The seat to keep in sight."""
        if self.view.phase == pb.PHASE_FINISHED:
            return 0
        return self.view.turn if self.view.HasField("turn") else self.view.seat

    def absence(self, player: pb.Player) -> Span:
        if player.name in self.bot_levels and not (player.connected or player.stand_in):
            return Span(_("starting"))
        return Span(absence(self.view, player, self.age), "warning")

    def bot_label(self, player: pb.Player) -> str:
        return self.bot_levels.get(player.name, _("bot") if player.bot else "")
