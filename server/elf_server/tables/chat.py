"""Who may say what to whom."""

from collections.abc import Sequence

from elf import v1 as pb
from elf_rules import Refusal
from elf_rules.names import NAME_LENGTH, chat_line
from elf_rules.settings import MAX_PLAYERS
from elf_server import limits
from elf_server.storage.changes import Said
from elf_server.tables.member import Member
from elf_server.tables.table_state import TableState
from elf_server.tables.tokens import request_key


def check_line(
    table: TableState, member: Member, text: str, to: Sequence[str], request_id: str, now: float
) -> Said | None:
    """The change that says the line, or None if this is a resend."""
    request = request_key(request_id)
    if request in member.said:
        return None
    if to and member.seat is None:
        raise Refusal(pb.REASON_PLAYERS_ONLY, "A spectator cannot whisper. Speak to the table.")
    if member.is_claim:
        raise Refusal(pb.REASON_PLAYERS_ONLY, "You cannot speak under a name that you only claim.")
    if table.is_finished:
        raise Refusal(pb.REASON_GAME_OVER, "The game is over. Join the rematch to go on talking.")
    text = chat_line(text)
    if len(to) > MAX_PLAYERS:
        message = f"A whisper has at most {MAX_PLAYERS} receivers. Name each player once."
        raise Refusal(pb.REASON_BAD_RECEIVER, message, name="")
    receivers = dict.fromkeys(_receiver(table, name).id for name in to)
    if member.lines >= (most := limits.LINES_PER_MEMBER):
        message = f"You have had your {most} chat lines at this table. Talk again in the next game."
        raise Refusal(pb.REASON_CHAT_FULL, message, limit=most)
    if member.chat_allowance.is_spent(now):
        burst, per_second = limits.CHAT_RATE
        message = f"Chat is limited to {burst} lines at once, then {per_second:g} a second. Wait."
        raise Refusal(pb.REASON_CHAT_TOO_FAST, message, limit=burst)
    return Said(member.id, text, list(receivers), request)


def _receiver(table: TableState, name: str) -> Member:
    name = name[: 4 * NAME_LENGTH]
    member = table.named(name)
    if member is None or member.seat is None:
        message = f"No player here is called {name!r}. Whisper to a name from the table."
        raise Refusal(pb.REASON_BAD_RECEIVER, message, name=name)
    return member
