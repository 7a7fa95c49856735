"""Reads and writes the files that the training scripts make."""

import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

_FOLDER = Path(__file__).parent
_TIGHT = (",", ":")


@cache
def load(name: str) -> dict[str, Any]:
    entries: dict[str, Any] = json.loads((_FOLDER / f"{name}.json").read_bytes())
    return entries


def save(name: str, entries: Mapping[str, Any]) -> None:
    """One line for each entry, so that a change is easy to read."""
    lines = [
        f"  {json.dumps(key)}: {json.dumps(value, separators=_TIGHT)}"
        for key, value in entries.items()
    ]
    (_FOLDER / f"{name}.json").write_text("{\n" + ",\n".join(lines) + "\n}\n", newline="\n")
    load.cache_clear()
