"""A page is one thing to look at and answer. It works the same full screen and line by line."""

import asyncio
from collections.abc import Callable, Coroutine, Hashable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeAlias, TypeVar

from elf_client.language import _
from elf_client.ui.commands import COMMANDS, Command, read_command
from elf_client.ui.text import Line, Text

if TYPE_CHECKING:
    from elf_client.ui.terminal import Terminal

Outcome = TypeVar("Outcome")
Actions: TypeAlias = dict[str, Callable[[str], object]]  # By command name; each gets the argument.


class Back(Exception):
    """The player wants the page before."""


class Quit(Exception):
    """The player wants to end the program."""


class Mistake(Exception):
    """What the player did will not do. The text says why, and the page stays."""


class Failure(Exception):
    """What the player asked for cannot be done. The text says why, in their language."""


class Field(NamedTuple):
    """A line to type into."""

    label: str
    secret: bool = False
    chat: bool = False  # While it is open, no key is a command.


class KeyHint(NamedTuple):
    key: str
    label: str
    target: str = ""


class Page(Generic[Outcome]):
    terminal: "Terminal"
    title = ""  # For the terminal's window.
    notice = ""  # Stays until the next key.
    field: Field | None = None
    draft = ""  # What is typed into the field.

    def __init__(self) -> None:
        self._outcome: asyncio.Future[Outcome] | None = None
        self.errands: set[asyncio.Task[object]] = set()

    # What a page overrides for both terminals

    async def run(self) -> None:
        """Work that goes on for as long as the page is open."""

    def asking(self) -> Hashable | None:
        """Names the open question, if there is one. A new name means a new question."""
        return "page"

    def actions(self) -> Actions:
        """The commands that work now."""
        return {
            "back": lambda _argument: self.fail(Back()),
            "help": lambda _argument: self.start(self.terminal.show_help(self)),
            "quit": lambda _argument: self.fail(Quit()),
        }

    def answer(self, text: str) -> None:
        """Takes a line of plain mode, or the field's text. Raises `Mistake`."""

    def touch(self) -> None:
        """The player pressed a key, whichever it was."""

    def help(self) -> list[Text]:
        """What help should say about this page in particular."""
        return []

    # For the full screen

    def draw(self, width: int, height: int) -> list[Line]:
        raise NotImplementedError

    def key_hints(self) -> list[KeyHint]:
        """The page's own keys, besides the commands."""
        return []

    def press(self, key: str) -> None:
        """Takes a key that is no command, or the target of a click. Raises `Mistake`."""

    def scroll(self, step: int, target: str) -> None:
        """The mouse wheel turned over that target."""
        self.press("down" if step > 0 else "up")

    def completions(self, text: str) -> list[str]:
        """What the field's text could become."""
        return []

    # For plain mode

    def question(self) -> list[Text]:
        raise NotImplementedError

    def end_of_input(self) -> None:
        self.fail(Quit())

    # What a page uses

    async def open(self, terminal: "Terminal") -> Outcome:
        self.terminal = terminal
        self._outcome = asyncio.get_running_loop().create_future()
        running = asyncio.create_task(self._guard(self.run()))
        try:
            return await self._outcome
        finally:
            tasks = [running, *self.errands]
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)

    @property
    def is_open(self) -> bool:
        return self._outcome is not None and not self._outcome.done()

    def close(self, outcome: Outcome) -> None:
        if self._outcome and self.is_open:
            self._outcome.set_result(outcome)

    def fail(self, error: Exception) -> None:
        if self._outcome and self.is_open:
            self._outcome.set_exception(error)

    def start(self, errand: Coroutine[Any, Any, object]) -> None:
        """Does something slow, while the page goes on."""
        task = asyncio.create_task(self._guard(errand))
        self.errands.add(task)

        def ended(_task: object) -> None:
            errand.close()  # In case it was cancelled before it began.
            self.errands.remove(task)
            self.terminal.refresh()

        task.add_done_callback(ended)

    def commands(self) -> list[Command]:
        actions = self.actions()
        return [command for command in COMMANDS if command.name in actions]

    def key_commands(self) -> list[Command]:
        """The commands whose keys work now. While chatting, every key is for the chat."""
        return [] if self.field and self.field.chat else self.commands()

    def obey(self, text: str) -> None:
        """Runs a typed command."""
        command, argument = read_command(text)
        if command is None:
            raise Mistake(_("There is no such command. /help lists them."))
        if command not in self.commands():
            raise Mistake(_("{command} does not work now.").format(command=command.typed))
        self.actions()[command.name](argument)

    def notify(self, text: str) -> None:
        self.notice = text
        self.terminal.tell(text)
        self.terminal.refresh()

    @contextmanager
    def forgiving(self) -> Iterator[None]:
        """A mistake becomes a notice. Anything else goes to whoever opened the page."""
        try:
            yield
        except Mistake as mistake:
            self.notify(str(mistake))
        except Exception as error:
            self.fail(error)

    async def _guard(self, work: Coroutine[Any, Any, object]) -> None:
        with self.forgiving():
            await work
