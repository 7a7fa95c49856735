"""Records of finished games, as files."""

import re
from collections import defaultdict
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from elf import v1 as pb
from elf_client.language import N_, _
from elf_client.storage.files import data_folder, why, write_whole
from elf_client.ui.page import Failure
from elf_rules import RecordError, dump_record, parse_record, verify_record
from elf_rules.record_file import MAX_RECORD_BYTES

FAULTS = {
    "too_big": N_("The file is larger than 16 MiB, so it is not a game record."),
    "empty": N_("The file is empty."),
    "cut_off": N_("The file is cut off before its end."),
    "not_json": N_("The file is damaged: line {line} is not valid JSON."),
    "not_a_record": N_("The file is not a game record of Elf Steine."),
    "newer_format": N_(
        "The record has format {version}, from a newer Elf Steine. Upgrade to open it."
    ),
    "bad_field": N_("A field of the record has a value of the wrong kind: {problem}"),
    "no_result": N_("The record has no result, so its seed is unknown."),
    "bad_commitment": N_("The record's seed does not match its commitment."),
    "bad_settings": N_("The record's setting {setting} must be from {min} to {max}."),
    "illegal_move": N_("Move {move}, by {name}, is illegal."),
    "moves_missing": N_("The record stops after {moves} moves, before the game is over."),
    "wrong_result": N_("The record's result does not follow from its moves: see result.{field}."),
}


def save_record(record: pb.GameRecord) -> str:
    """Gives a sentence that says where it is, or why it is not."""
    game = re.sub(r"\W", "", record.game_id, flags=re.ASCII)[:8]  # Never trust it as a path.
    path = data_folder() / "games" / f"{finish_time(record):%Y-%m-%d-%H%M}-{game}.json"
    try:
        write_whole(path, dump_record(record))
    except OSError as error:
        return _("Cannot save the game as {path}: {why}.").format(path=path, why=why(error))
    return _("Saved as {path}").format(path=path)


def saved_records(limit: int = 50) -> list[pb.GameRecord]:
    """The newest first. They are read, but not yet checked."""
    records = []
    for path in sorted((data_folder() / "games").glob("*.json"), reverse=True)[:limit]:
        with suppress(OSError, RecordError):
            records.append(parse_record(_read(path)))
    return records


def open_record(path: Path) -> pb.GameRecord:
    """Reads a record and checks the game in it. Raises `Failure`."""
    try:
        return checked(parse_record(_read(path)))
    except OSError as error:
        raise Failure(_("Cannot read {path}: {why}.").format(path=path, why=why(error))) from None
    except RecordError as error:
        raise Failure(f"{path}: {_explain(error, pb.GameRecord())}") from None
    except Failure as failure:
        raise Failure(f"{path}: {failure}") from None


def checked(record: pb.GameRecord) -> pb.GameRecord:
    try:
        verify_record(record)
    except RecordError as error:
        raise Failure(_explain(error, record)) from None
    return record


def finish_time(game: pb.GameRecord | pb.GameSummary) -> datetime:
    with suppress(OSError, OverflowError, ValueError):
        return datetime.fromtimestamp(game.finished_at.seconds)
    return datetime.min


def _read(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(MAX_RECORD_BYTES + 1)


def _explain(error: RecordError, record: pb.GameRecord) -> str:
    details = defaultdict(lambda: "?", error.details)
    names = {seat: player.name for seat, player in enumerate(record.players)}
    if isinstance(seat := details["seat"], int):
        details["name"] = names.get(seat, _("seat {seat}").format(seat=seat))
    english = FAULTS[error.kind]
    if error.kind == "illegal_move" and _(english) == english:  # The rules speak only English.
        return f"{english.format_map(details)} {details['problem']}"
    return _(english).format_map(details)
