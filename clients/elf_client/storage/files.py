"""Where the files are, and how they are read and written."""

import json
import os
import tempfile
from pathlib import Path
from typing import Any

from platformdirs import user_data_path

from elf_words.language import _

FORMAT_VERSION = 1


def data_folder() -> Path:
    return user_data_path("elf-steine", appauthor=False) / "client"


def write_whole(path: Path, text: str) -> None:
    """A crash leaves the old file or the new one, never half. Only the owner can read it."""
    path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    handle, temporary = tempfile.mkstemp(dir=path.parent, suffix=".tmp")
    try:
        with open(handle, "w", encoding="utf-8") as file:
            file.write(text)
        os.replace(temporary, path)
    finally:
        Path(temporary).unlink(missing_ok=True)


def write_fields(path: Path, fields: dict[str, Any]) -> None:
    write_whole(path, json.dumps({"format_version": FORMAT_VERSION, **fields}, indent=2) + "\n")


def read_fields(path: Path) -> dict[str, Any] | None:
    """Empty if the file is missing or damaged. None if it is from a later version."""
    try:
        fields = json.loads(path.read_bytes())
        return None if fields["format_version"] > FORMAT_VERSION else dict(fields)
    except (OSError, ValueError, TypeError, KeyError, RecursionError):
        return {}


def why(error: OSError) -> str:
    """The system's own words are in English, so the usual ones are translated here."""
    known = {
        FileNotFoundError: _("there is no such file"),
        IsADirectoryError: _("it is a folder"),
        PermissionError: _("permission denied"),
    }
    return known.get(type(error), error.strerror or str(error))
