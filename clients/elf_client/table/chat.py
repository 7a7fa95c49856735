"""What is typed into the chat line: whispers, and completion."""

from collections.abc import Sequence

from elf_client.language import _
from elf_client.questions.typed import find_name
from elf_client.ui.commands import Command, read_command
from elf_client.ui.page import Mistake


def split_whisper(argument: str, names: Sequence[str]) -> tuple[str, str]:
    """The receiver and the text. A name may have spaces in it, so the longest that fits wins."""
    words = argument.split(" ")
    folded = [name.casefold() for name in names]
    for length in range(len(words), 0, -1):
        name, text = " ".join(words[:length]), " ".join(words[length:]).strip()
        seat = find_name(name, names) if length == 1 or name.casefold() in folded else None
        if seat is not None and text:
            return names[seat], text
        if seat is not None:
            break
    raise Mistake(_("To whisper, type /w, the name of a player, and your text."))


def completions(typed: str, commands: Sequence[Command], names: Sequence[str]) -> list[str]:
    if not typed.startswith("/"):
        return []
    word, space, _rest = typed.partition(" ")
    command = read_command(word)[0]
    if not space:
        lines = [command.typed + " " for command in commands]
    else:
        lines = [f"{word} {name} " for name in names if command and command.name == "whisper"]
    return [
        text for text in lines if text.casefold().startswith(typed.casefold()) and text != typed
    ]
