"""How the player fared in each saved game. A file has the name of that game's record."""

from contextlib import suppress

from elf import v1 as pb
from elf_client.storage.folder import data_folder
from elf_client.storage.records import record_name
from elf_session.files import read_fields, write_fields
from elf_session.past_games import OPPONENTS, Placing


def save_placing(record: pb.GameRecord, placing: Placing) -> None:
    with suppress(OSError):  # Saving the record has failed too, and has said why.
        write_fields(data_folder() / "placings" / record_name(record), placing._asdict())


def saved_placings() -> dict[str, Placing]:
    """By the name of the record. A damaged one counts as missing."""
    placings = {}
    with suppress(OSError):
        for path in (data_folder() / "placings").glob("*.json"):
            fields = read_fields(path) or {}
            with suppress(KeyError, TypeError, ValueError, OverflowError):
                numbers = (int(fields[name]) for name in ("seat", "place", "players", "error"))
                if fields["opponents"] in OPPONENTS:
                    placings[path.name] = Placing._make([*numbers, fields["opponents"]])
    return placings
