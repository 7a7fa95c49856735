"""A line that is edited as a shell's is: what prompt_toolkit's own bindings leave open."""

import re
from collections.abc import Callable

from prompt_toolkit.application import get_app
from prompt_toolkit.filters import Condition
from prompt_toolkit.key_binding import KeyBindings, KeyPress, KeyPressEvent


def as_typed(text: str) -> str:
    """A byte that the terminal's encoding does not have becomes a replacement character."""
    return re.sub("[\ud800-\udfff]", "�", text)


def one_line(pasted: str) -> str:
    return as_typed(" ".join(filter(None, pasted.replace("\t", " ").splitlines())))


def is_character(press: KeyPress) -> bool:
    return len(press.key) == 1


def editing_keys(escape: Callable[[], object]) -> KeyBindings:
    """Alt and a key arrive as Escape and that key, at once. Only a lone Escape is the key Esc."""
    bindings = KeyBindings()
    alone = Condition(lambda: not get_app().key_processor.input_queue)
    bindings.add("escape", filter=alone, eager=True)(lambda _event: escape())

    @bindings.add("escape", "<any>")
    def unknown_sequence(event: KeyPressEvent) -> None:
        """Such as ESC [ 27 ; 5 ; 13 ~. It ends with its first letter or tilde."""
        rest = event.key_processor.input_queue
        while event.data in ("[", "O") and rest and is_character(rest[0]):
            if rest.popleft().data >= "@":
                break

    for keys in (("escape", "#"), ("c-o",), ("c-l",)):  # These would take the line, or wipe it.
        bindings.add(*keys)(lambda _event: None)

    @bindings.add("<bracketed-paste>")
    def paste(event: KeyPressEvent) -> None:
        event.current_buffer.insert_text(one_line(event.data))

    bindings.add("c-c", eager=True)(lambda event: event.app.exit())
    bindings.add("c-z")(lambda event: event.app.suspend_to_background())
    return bindings
