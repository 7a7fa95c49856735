"""A label for a bot's version on the ladder, which changes whenever its code does."""

import hashlib
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from elf_rules.names import NAME_LENGTH

CODE = re.compile(r"(^|/)run$|\.(py|go|rs|java|kt|[jt]s|rb|pl|sh|lua|php|c|cc|cpp|h|cs|hs)$")
_BUILT = {"bin", "build", "dist", "elf", "generated", "node_modules", "target"}
_DIGITS = 5


def label_of(*paths: Path) -> str:
    """The first one's name, and a hash of these files and of the code in these folders."""
    digest = hashlib.sha256()
    for file in (file for path in paths for file in (_code_in(path) if path.is_dir() else [path])):
        with suppress(OSError), file.open("rb") as code:  # An editor's draft may have gone.
            digest.update(hashlib.file_digest(code, "sha256").digest())
    name = re.sub(r"[^\w.-]+", "-", paths[0].name.removesuffix(".py"))
    return f"{name[: NAME_LENGTH - _DIGITS - 1]}-{digest.hexdigest()[:_DIGITS]}"


def _code_in(folder: Path) -> Iterator[Path]:
    for parent, folders, files in os.walk(folder):
        folders[:] = sorted(
            name
            for name in folders
            if not (
                name.startswith(".") or name in _BUILT or Path(parent, name, "pyvenv.cfg").exists()
            )
        )
        code = (name for name in sorted(files) if CODE.search(name) and not name.startswith("."))
        yield from filter(Path.is_file, (Path(parent, name) for name in code))
