"""A page is one thing to look at and answer. It works the same full screen and line by line."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine, Hashable, Iterator
from contextlib import contextmanager
from typing import Any, Generic, NamedTuple, TypeAlias, TypeVar

from elf_client.errors import Back, Quit
from elf_client.ui.commands import COMMANDS, Command, command_for_key, read_command
from elf_session.errors import Mistake
from elf_words.language import _
from elf_words.text import Line, Text

Value = TypeVar("Value")
Handlers: TypeAlias = dict[str, Callable[[str], object]]  # By command name; each gets the argument.


class Field(NamedTuple):
    """A line to type into."""

    label: str
    secret: bool = False
    chat: bool = False  # While it is open, no key is a command.


class KeyHint(NamedTuple):
    key: str
    label: str
    target: str = ""


class Page(Generic[Value]):
    terminal: "Display"
    title = ""  # For the terminal's window.
    notice = ""  # Stays until the next key.
    field: Field | None = None
    draft = ""  # What is typed into the field.

    def __init__(self) -> None:
        self._value: asyncio.Future[Value] | None = None
        self.tasks: set[asyncio.Task[object]] = set()

    # What a page overrides for both terminals

    async def run(self) -> None:
        """Work that goes on for as long as the page is open."""

    def asking(self) -> Hashable | None:
        """Names the open question, if there is one. A new name means a new question."""
        return "page"

    def handlers(self) -> Handlers:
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

    @property
    def is_aside(self) -> bool:
        """Whether Enter leads back to a question of the game, which a double tap would answer."""
        return False

    def draw(self, width: int, height: int) -> list[Line]:
        raise NotImplementedError

    def key_hints(self) -> list[KeyHint]:
        """The page's own keys, besides the commands."""
        return []

    def press(self, key: str) -> None:
        """Takes a key that is no command, or the target of a click. Raises `Mistake`."""

    def stray_text(self) -> None:
        """Text was typed while no field was open."""

    def takes_letter(self, key: str) -> bool:
        """Whether the letter means something now. Any other begins a text that went astray."""
        return command_for_key(key, self.key_commands()) is not None

    def paste(self, text: str) -> None:
        """Text was pasted while no field was open."""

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

    async def open(self, terminal: "Display") -> Value:
        self.terminal = terminal
        self._value = asyncio.get_running_loop().create_future()
        running = asyncio.create_task(self._guard(self.run()))
        try:
            return await self._value
        finally:
            tasks = [running, *self.tasks]
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)

    @property
    def is_open(self) -> bool:
        return self._value is not None and not self._value.done()

    def close(self, value: Value) -> None:
        if self._value and self.is_open:
            self._value.set_result(value)

    def fail(self, error: Exception) -> None:
        if self._value and self.is_open:
            self._value.set_exception(error)

    def start(self, work: Coroutine[Any, Any, object]) -> None:
        """Does something slow, while the page goes on."""
        task = asyncio.create_task(self._guard(work))
        self.tasks.add(task)

        def ended(_task: object) -> None:
            work.close()  # In case it was cancelled before it began.
            self.tasks.remove(task)
            self.terminal.refresh()

        task.add_done_callback(ended)

    def see_to(self, work: Awaitable[object]) -> None:
        """The same for what is under way already, and goes on if the page closes."""

        async def wait() -> None:
            await asyncio.shield(work)

        self.start(wait())

    def commands(self) -> list[Command]:
        handlers = self.handlers()
        return [command for command in COMMANDS if command.name in handlers]

    def key_commands(self) -> list[Command]:
        """The commands whose keys work now. While chatting, every key is for the chat."""
        return [] if self.field and self.field.chat else self.commands()

    def run_command(self, text: str) -> None:
        """Runs a typed command."""
        command, argument = read_command(text, self.commands())
        if command is None:
            raise Mistake(_("There is no such command. /help lists them."))
        if command not in self.commands():
            raise Mistake(_("{command} does not work now.").format(command=command.typed))
        self.handlers()[command.name](argument)

    def notify(self, text: str) -> None:
        self.notice = text
        self.terminal.tell(text)
        self.terminal.refresh()

    @contextmanager
    def catching_errors(self) -> Iterator[None]:
        """A mistake becomes a notice. Anything else goes to whoever opened the page."""
        try:
            yield
        except Mistake as mistake:
            self.notify(str(mistake))
        except Exception as error:
            self.fail(error)

    async def _guard(self, work: Coroutine[Any, Any, object]) -> None:
        with self.catching_errors():
            await work


class Display:
    """The open pages, and what a page may ask of the terminal that shows it."""

    plain = False
    interactive = True  # False if the answers come from a pipe or a file.

    def __init__(self) -> None:
        self.exit_messages: list[str] = []  # Printed when the program has ended.
        self._pages: list[Page[Any]] = []

    @property
    def page(self) -> Page[Any] | None:
        """The page on top, which gets the keys."""
        return self._pages[-1] if self._pages and self._pages[-1].is_open else None

    async def show(self, page: Page[Value]) -> Value:
        """Shows the page over any other until it closes. Raises `Back` or `Quit`."""
        self._pages.append(page)
        self.refresh()
        try:
            return await page.open(self)
        finally:
            self._pages.remove(page)
            self.refresh()

    async def wait(
        self, text: str, work: Callable[[], Awaitable[Value]], remote: bool = True
    ) -> Value:
        """Says what is taking time, and lets the player back out of it."""
        raise NotImplementedError

    async def show_help(self, page: Page[Any]) -> None:
        raise NotImplementedError

    def refresh(self) -> None:
        """Something has changed."""

    def tell(self, text: Text) -> None:
        """Plain mode prints this now. The full screen shows only what the page draws."""

    def ring(self) -> None:
        """Rings the bell."""
