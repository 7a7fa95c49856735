"""What it takes to come back to a table. Each client stores that in its own way."""

from dataclasses import dataclass, field
from functools import partial

from elf import v1 as pb
from elf_sdk import Connection, Refused, Seat
from elf_session.past_games import Placing
from elf_session.tables import NO_SEAT


@dataclass
class Place:
    """A person's seat, or their place as a spectator."""

    table: str
    name: str
    token: str = field(default="", repr=False)  # Empty once it is given up.
    watch: bool = False  # They want no seat.
    settings: str = ""  # The table's, as hex, to make it again if it was closed in the meantime.
    bots: dict[str, str] = field(default_factory=dict, repr=False)  # Each one's token, by name.
    level: str = "normal"

    async def join(self, connection: Connection, claim: bool = False) -> Seat:
        """Takes a seat, or else watches and asks for one. It makes the table if need be."""
        join = partial(connection.join, self.name, self.table, claim=claim)
        if self.watch:
            return await join(spectator=True)
        try:
            return await join(create=pb.Settings.FromString(bytes.fromhex(self.settings)))
        except Refused as refused:
            if refused.reason not in NO_SEAT:
                raise
        await (seat := await join(spectator=True)).ask_for_seat()
        return seat

    def move_to(self, seat: Seat) -> None:
        self.table, self.token = seat.table, seat.token


class Keeper:
    """What a client does for an evening. This one keeps nothing."""

    def save(self) -> None:
        """The place has changed."""

    async def keep_game(self, record: pb.GameRecord, placing: Placing | None) -> None:
        """A spectator has no placing."""

    def check_room_for_bot(self) -> None:
        """Raises `Mistake` if no more may play."""
