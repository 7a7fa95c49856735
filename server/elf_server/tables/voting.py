"""The people at a table decide together: to go on without one, to admit one, to remove one."""

from collections.abc import Iterator

from elf import v1 as pb
from elf_rules import Refusal
from elf_rules.names import NAME_LENGTH, fold
from elf_rules.redact.tables import Ballot
from elf_rules.stand_in import GO_ON_SECONDS
from elf_server.storage.changes import Admitted, Asked, Change, Decided, Left, Removed, Voted
from elf_server.tables.member import Member
from elf_server.tables.table_state import TableState


def check_vote(
    table: TableState, voter: Member, request: pb.VoteRequest, away_for: float | None
) -> list[Change]:
    """Nothing for a vote that would change nothing. `away_for` is about the one named."""
    motion, name, yes = request.motion, request.name[: 4 * NAME_LENGTH], request.yes
    if motion not in (pb.MOTION_GO_ON, pb.MOTION_ADMIT, pb.MOTION_REMOVE):
        raise Refusal(pb.REASON_MALFORMED_REQUEST, "The vote needs a motion that is in the schema.")
    if table.is_finished:
        raise Refusal(pb.REASON_GAME_OVER, "The game is over. Vote at the rematch.")
    if voter not in table.voters(name):
        message = "Only people who are seated and connected vote, and not about themselves."
        raise Refusal(pb.REASON_MAY_NOT_VOTE, message)
    if _has_been_carried(table, motion, name):
        return []
    if (subject := _subject(table, motion, name)) is None:
        what = "claims the seat of" if motion == pb.MOTION_ADMIT else "at this table is"
        raise Refusal(pb.REASON_NO_SUCH_PLAYER, f"Nobody {what} {name!r}.", name=name)
    vote = Voted(voter.id, motion, subject, yes)
    if motion == pb.MOTION_GO_ON:
        return (
            [vote, Decided(motion, subject, True), *_go_on(table, subject, away_for)] if yes else []
        )
    votes = table.votes.get((motion, subject))
    is_idle = votes is None and not yes and motion == pb.MOTION_REMOVE
    return [] if is_idle or (votes or {}).get(voter.id) == yes else [vote]


def count(table: TableState) -> list[Change]:
    """What follows from the first motion that the votes have decided, if there is one."""
    for ballot in table.ballots():
        motion, name, yes, no, needed = ballot
        if len(yes) >= needed:
            return [Decided(motion, name, True), *_effects(table, ballot)]
        if no and len(table.voters(name)) - len(no) < needed:
            claim = table.claim_to(name) if motion == pb.MOTION_ADMIT else None
            return [Decided(motion, name, False), *([Removed(claim.id)] if claim else [])]
    return []


def overtaken(table: TableState) -> Iterator[Change]:
    """Ends the claims whose player is back, and the motions that have lost their point."""
    for claim in [each for each in table.spectators if each.is_claim and each.wants_seat]:
        if (player := table.named(claim.name)) and (player.connected or player.is_removed):
            yield Asked(claim.id, False)
    for motion, name in list(table.votes):
        if _subject(table, motion, name) is None:
            yield Decided(motion, name, False)


def give_up_on(table: TableState, member: Member) -> Change:
    """When their away time has run out."""
    if member.seat is None or table.game is None:
        return Left(member.id, timed_out=True)
    return member.presence(stand_in=True, hurried=False)


def _subject(table: TableState, motion: int, name: str) -> str | None:
    """The name as the table spells it, if such a motion can be about it."""
    member = table.claim_to(name) if motion == pb.MOTION_ADMIT else table.named(name)
    if member and not member.is_removed and (member.is_claim or member.seat is not None):
        return member.name
    awaited = table.awaited if motion == pb.MOTION_GO_ON else []
    return next((each for each in awaited if fold(each) == fold(name)), None)


def _has_been_carried(table: TableState, motion: int, name: str) -> bool:
    player = table.named(name)
    if motion == pb.MOTION_ADMIT:
        return bool(player and player.first and not table.claim_to(name))
    return bool(player and (player.stand_in if motion == pb.MOTION_GO_ON else player.is_removed))


def _go_on(table: TableState, name: str, away_for: float | None) -> list[Change]:
    if table.is_awaited(name):
        return [table.awaiting(but=name)]
    player = table.named(name)
    if player is None or away_for is None or away_for < GO_ON_SECONDS:
        message = f"{name!r} is here, or has been away for less than {GO_ON_SECONDS} seconds."
        raise Refusal(pb.REASON_NOT_AWAY, message, name=name)
    return [give_up_on(table, player)]


def _effects(table: TableState, ballot: Ballot) -> Iterator[Change]:
    if ballot.motion == pb.MOTION_ADMIT and (claim := table.claim_to(ballot.name)):
        yield Admitted(claim.id, ballot.yes)
    if ballot.motion == pb.MOTION_REMOVE and (player := table.named(ballot.name)):
        if table.game is not None:
            yield player.presence(connected=False, stand_in=True, hurried=False, has_left=True)
        yield Removed(player.id)
