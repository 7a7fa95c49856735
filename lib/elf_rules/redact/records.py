"""What everyone may know once the game is over: all of it."""

from collections.abc import Sequence

from elf import v1 as pb
from elf_rules.redact.views import Person
from elf_rules.refusal import Refusal
from elf_rules.state import State

RECORD_FORMAT = 1


def make_record(state: State, people: Sequence[Person], part: slice = slice(None)) -> pb.GameRecord:
    """Every move, and the seed. It holds every secret, so there is none before the end.

    With `part`, it has only those of the moves, and the offers only if it is the first part.
    """
    if state.result is None:
        raise Refusal(pb.REASON_GAME_NOT_OVER, "The game is not over, so it has no record yet.")
    return pb.GameRecord(
        format_version=RECORD_FORMAT,
        settings=state.settings,
        players=map(_recorded, people),
        commitment=state.commitment,
        moves=[move.message() for move in state.moves[part]],
        result=state.result,
        offers=() if part.start else state.pacts.offers,
    )


def _recorded(person: Person) -> pb.RecordedPlayer:
    return pb.RecordedPlayer(
        name=person.entrant or person.name,
        bot=person.bot,
        version=person.version or None,
        forfeit=person.forfeit or None,
    )
