"""The player's name."""

import getpass
import re
from contextlib import suppress

from elf_client.pages.menu import ask
from elf_client.storage.preferences import recall, remember
from elf_client.ui.editor import as_typed
from elf_client.ui.terminal import Terminal
from elf_words.language import _

ROOM_FOR_NUMBER = 20  # A name has up to 24 characters.


def usual_name() -> str:
    with suppress(OSError, KeyError, ImportError):  # The account has no name.
        return recall("name") or as_typed(getpass.getuser())[:ROOM_FOR_NUMBER]
    return _("player")


async def ask_name(terminal: Terminal, refused: str = "", why: str = "", mend: bool = False) -> str:
    """With `mend`, the refused name stays in the field."""
    default = _another(refused) if refused else usual_name()
    text = _("The others will see you by this name.")
    question = ask(_("What is your name?"), text, _("Name:"), default, why)
    question.draft = refused if mend else ""
    name = await terminal.show(question)
    remember("name", name)
    return name


def _another(name: str) -> str:
    """Counts on: ann, ann 2, ann 3."""
    stem, _space, number = name.rpartition(" ")
    if not re.fullmatch(r"\d{1,2}", number):
        stem, number = name, "1"
    stem = re.sub(r"[^\w .-]", "", stem)[:ROOM_FOR_NUMBER]
    return f"{stem} {int(number) + 1}".strip()
