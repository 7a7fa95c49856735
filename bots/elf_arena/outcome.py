"""What the arena keeps of a game."""

import math
import re
from dataclasses import dataclass, field
from typing import NamedTuple

_OUR_WORDS = re.compile(
    r"did not (decide|load|join) within [\d.]{1,9} s\.|left the table\.|"
    r"(had|used|wrote) more than \d{1,9} "
    r"(processes|threads|(open )?files|MiB of (memory|files and output))\.|"
    r"thought out of its turn|exited|ended its process|was no longer asked"
)


class Fault(NamedTuple):
    """The bot at `seat` failed. The stand-in played for it once `move` moves had been made."""

    seat: int
    move: int
    problem: str  # Completes "The bot ...".
    traceback: str = ""

    @property
    def is_timeout(self) -> bool:
        return self.problem.startswith(("did not decide", "did not load", "did not join"))

    @property
    def in_public(self) -> str:
        """The problem in the arena's own words. All else that it says is the bot's to choose."""
        if self.problem.startswith("made the illegal move"):
            return "made an illegal move."
        found = _OUR_WORDS.match(self.problem)
        return f"{found[0].rstrip('.')}." if found else "had an error."

    @property
    def heading(self) -> str:
        """In the seat's output, the fault's report begins with this."""
        return f"The bot {self.problem}"

    def as_document(self) -> dict[str, int | str]:
        return {key: value for key, value in self._asdict().items() if value != ""}


@dataclass(slots=True)
class Outcome:
    """The lists go by seat, but for `faults`."""

    game: int
    players: list[int]
    errors: list[int]
    first_challenger: int
    rounds: int
    end_reason: str
    decisions: list[int]
    seconds: list[float]
    slowest: list[float]
    faults: list[Fault]
    # The first seat that made the same prediction. Format 1 did not note it.
    predicted_like: list[int] = field(default_factory=list)

    def sound_seats(self) -> list[int]:
        """The seats whose bot did not fail."""
        failed = {fault.seat for fault in self.faults}
        return [seat for seat in range(len(self.players)) if seat not in failed]

    def ranked_errors(self) -> list[float]:
        """A bot that failed comes last."""
        sound = self.sound_seats()
        return [error if seat in sound else math.inf for seat, error in enumerate(self.errors)]

    def wins(self) -> list[float]:
        """Each seat's share of the win. It goes to the best of the bots that did not fail."""
        sound = self.sound_seats()
        lowest = min((self.errors[seat] for seat in sound), default=None)
        winners = [seat for seat in sound if self.errors[seat] == lowest]
        return [1 / len(winners) if seat in winners else 0.0 for seat in range(len(self.players))]

    def won_by(self, player: int) -> float:
        return sum(win for win, who in zip(self.wins(), self.players, strict=True) if who == player)


class Played(NamedTuple):
    outcome: Outcome
    record: str | None  # As the text of a file, if records were asked for or a bot failed.
    output: dict[int, str]  # What each seat printed, if anything.


class Tried(NamedTuple):
    """Whether a player can play."""

    player: int
    problem: str = ""
    details: str = ""
    preloads: tuple[str, ...] = ()
    files: tuple[str, ...] = ()  # Those of its own that it has imported.
