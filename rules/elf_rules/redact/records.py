"""What everyone may know once the game is over: all of it."""

from collections.abc import Sequence
from functools import lru_cache

from elf import v1 as pb
from elf_rules.redact.views import Person
from elf_rules.refusal import Refusal
from elf_rules.state import MadeMove, State

RECORD_FORMAT = 1


def make_record(state: State, people: Sequence[Person]) -> pb.GameRecord:
    """Every move, and the seed. It holds every secret, so there is none before the end."""
    if state.result is None:
        raise Refusal(pb.REASON_GAME_NOT_OVER, "The game is not over, so it has no record yet.")
    record = pb.GameRecord(
        format_version=RECORD_FORMAT,
        settings=state.settings,
        players=[pb.RecordedPlayer(name=person.name, bot=person.bot) for person in people],
        commitment=state.commitment,
        result=state.result,
    )
    record.MergeFromString(b"".join(map(_recorded, state.moves)))
    return record


@lru_cache(4096)
def _recorded(step: MadeMove) -> bytes:
    return pb.GameRecord(moves=[step.message()]).SerializeToString()
