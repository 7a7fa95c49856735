"""The small files that a client keeps. Each has a format version, and only its owner reads it."""

import errno
import json
import re
from pathlib import Path
from typing import Any

from elf_process import files
from elf_words.language import _

FORMAT_VERSION = 1
LONGEST_VALUE = 8000


def write_private(path: Path, text: str) -> None:
    files.make_private_folder(path.parent)
    files.write_whole(path, text, private=True)


def write_fields(path: Path, fields: dict[str, Any]) -> None:
    write_private(path, json.dumps({"format_version": FORMAT_VERSION, **fields}, indent=2) + "\n")


def read_fields(path: Path) -> dict[str, Any] | None:
    """Empty if the file is missing, damaged or too large. None if it is from a later version."""
    try:
        fields = json.loads(files.read_small(path))
        if float(fields["format_version"]) > FORMAT_VERSION:
            return None
        return {key: value for key, value in fields.items() if _can_be_sent(value)}
    except (OSError, ValueError, TypeError, KeyError, RecursionError, OverflowError):
        return {}


def _can_be_sent(value: object) -> bool:
    """JSON can hold half a character, and any length. No request can."""
    text = json.dumps(value, ensure_ascii=False)
    return len(text) < LONGEST_VALUE and not re.search("[\ud800-\udfff]", text)


def why(error: OSError) -> str:
    """The system's own words are in English, so the usual ones are translated here."""
    if isinstance(error, files.NoHomeFolder):
        return _("this account has no home folder; set HOME or XDG_DATA_HOME")
    known: dict[int | None, str] = {
        errno.ENOENT: _("there is no such file"),
        errno.EISDIR: _("it is a folder"),
        errno.EACCES: _("permission denied"),
        errno.ENOSPC: _("the disk is full"),
    }
    return known.get(error.errno, error.strerror or str(error))
