"""Who may make which call. The server does not start with a call that is not listed here."""

from enum import Enum, auto

from elf import v1 as pb
from elf_rules import Refusal
from elf_server.tables.member import Member
from elf_server.tables.table_state import TableState


class Caller(Enum):
    VISITOR = auto()  # Whoever has the server's password, if there is one.
    MEMBER = auto()  # Whoever has a player's or a spectator's token.
    PLAYER = auto()  # Whoever has a player's token.


WHO_MAY_CALL = {
    "ListTables": Caller.VISITOR,
    "CreateTable": Caller.VISITOR,
    "JoinTable": Caller.VISITOR,
    "ListGames": Caller.VISITOR,
    "GetGame": Caller.VISITOR,
    "ListStandings": Caller.VISITOR,
    "GetEntrant": Caller.VISITOR,
    "Watch": Caller.MEMBER,
    "Play": Caller.MEMBER,  # Each move on it counts as a call of Act.
    "Say": Caller.MEMBER,
    "LeaveTable": Caller.MEMBER,
    "Rematch": Caller.MEMBER,
    "AskForSeat": Caller.MEMBER,
    "Vote": Caller.PLAYER,
    "SetReady": Caller.PLAYER,
    "Hurry": Caller.PLAYER,
    "ChangeSettings": Caller.PLAYER,
    "Act": Caller.PLAYER,
    "MakeOffer": Caller.PLAYER,
    "AnswerOffer": Caller.PLAYER,
}


NOT_ON_THE_LADDER = {"Say", "Vote", "Hurry", "ChangeSettings"}


def check_member(call: str, table: TableState, member: Member) -> None:
    if table.is_rated and (
        call in NOT_ON_THE_LADDER or (call == "AskForSeat" and not member.entry)
    ):
        message = f"The ladder's table takes no {call}. Play on without it."
        raise Refusal(pb.REASON_RATED, message)
    if member.seat is None and WHO_MAY_CALL[call] is Caller.PLAYER:
        raise Refusal(pb.REASON_PLAYERS_ONLY, f"A spectator cannot call {call}. Join as a player.")
