"""Records of finished games, as files."""

import re
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from elf import v1 as pb
from elf_client.storage.folder import data_folder
from elf_rules import RecordError, dump_record, parse_record, verify_record
from elf_rules.record_file import MAX_RECORD_BYTES
from elf_session.errors import Failure
from elf_session.files import why, write_private
from elf_words.language import _
from elf_words.refusals import explain_record

QUICK_BYTES = 2**20


def record_name(record: pb.GameRecord) -> str:
    game = re.sub(r"\W", "", record.game_id, flags=re.ASCII)[:8]  # Never trust it as a path.
    return f"{finish_time(record):%Y-%m-%d-%H%M}-{game}.json"


def save_record(record: pb.GameRecord) -> str:
    """Gives a sentence that says where it is, or why it is not."""
    try:
        path = data_folder() / "games" / record_name(record)
        write_private(path, dump_record(record))
    except OSError as error:
        return _("Cannot save the game: {why}.").format(why=why(error))
    return _("Saved as {path}").format(path=path)


def saved_records(limit: int = 50) -> list[pb.GameRecord | Path]:
    """The newest first, read but not yet checked. A long or damaged one is left in its file."""
    records: list[pb.GameRecord | Path] = []
    with suppress(OSError):
        for path in sorted((data_folder() / "games").glob("*.json"), reverse=True)[:limit]:
            records.append(path)
            with suppress(OSError, RecordError):
                if path.stat().st_size < QUICK_BYTES:
                    records[-1] = parse_record(_read(path))
    return records


def open_record(path: Path, verify: bool = True) -> pb.GameRecord:
    """Reads a record and checks the game in it. Raises `Failure`."""
    record = pb.GameRecord()
    try:
        record = parse_record(_read(path))
        if verify:
            verify_record(record)
    except OSError as error:
        raise Failure(_("Cannot read {path}: {why}.").format(path=path, why=why(error))) from None
    except RecordError as error:
        raise Failure(f"{path}: {explain_record(error, record)}") from None
    return record


def finish_time(game: pb.GameRecord | pb.GameSummary) -> datetime:
    with suppress(OSError, OverflowError, ValueError):
        return datetime.fromtimestamp(game.finished_at.seconds)
    return datetime.min


def _read(path: Path) -> bytes:
    with path.open("rb") as file:  # It may be a pipe, whose size is not known.
        return file.read(MAX_RECORD_BYTES + 1)
