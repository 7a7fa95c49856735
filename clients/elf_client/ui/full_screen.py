"""Shows pages on the whole terminal, with keys and the mouse."""

import time
from collections.abc import Callable
from typing import Any

from prompt_toolkit.application import Application
from prompt_toolkit.buffer import Buffer
from prompt_toolkit.document import Document
from prompt_toolkit.filters import Condition
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.input import Input
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.layout import (
    BufferControl,
    ConditionalContainer,
    Dimension,
    HSplit,
    Layout,
    UIContent,
    UIControl,
    Window,
)
from prompt_toolkit.layout.processors import (
    BeforeInput,
    ConditionalProcessor,
    PasswordProcessor,
    Processor,
    Transformation,
    TransformationInput,
)
from prompt_toolkit.mouse_events import MouseEvent, MouseEventType
from prompt_toolkit.output import Output
from prompt_toolkit.styles import Style

from elf_client.ui.charset import harmless, printable
from elf_client.ui.commands import command_for_key
from elf_client.ui.editor import as_typed, editing_keys, is_character, one_line
from elf_client.ui.frame import Frame, draw_frame
from elf_client.ui.page import Field, Page
from elf_client.ui.stray_text import StrayText
from elf_client.ui.terminal import Terminal
from elf_words.names import seat_style
from elf_words.text import Line

# Mid-tones, which read on both dark and light backgrounds. Colour is never the only signal.
_PLAYER_COLOURS = "#5f5fff #d75f00 #5f8700 #d70087 #008787 #875fd7 #878700 #af5f5f"
STYLES = {
    "strong": "bold",
    "key": "bold #0087af",
    "chosen": "reverse bold",
    "notice": "bold #af5faf",
    "warning": "bold #d75f5f",
    "red": "#d75f5f",
    "for": "#00875f",
    "against": "#af5faf",
    "stone": "#0087af",
    "voice": "bold #0087af",
    "whisper": "bold reverse #af5faf",
    "pact": "bold #af5f00",
    "qr": "#ffffff bg:#000000",
    "alert": "bold reverse #af5f00",
    **{seat_style(seat): f"bold {_PLAYER_COLOURS.split()[seat % 8]}" for seat in range(30)},
}
_PAGE_KEYS = ("up", "down", "pageup", "pagedown", "f1")  # Also while typing.
_EDITING_KEYS = ("left", "right", "home", "end", "tab", "s-tab", "backspace", "delete", "space")


class FullScreen(Terminal):
    def __init__(self, input: Input | None = None, output: Output | None = None) -> None:
        super().__init__()
        self._frame = Frame([], [], [])
        self._title = ""
        self._completions: list[str] = []  # The first is in the field.
        self._on_screen: object = None  # The page and question that the player has seen.
        self._stray = StrayText()
        self._more_keys = False  # Some came together with the last one.
        self._edited: object = None  # The page and field whose text is in the buffer.
        typing = Condition(lambda: self._field is not None)
        self._buffer = Buffer(multiline=False, on_text_changed=self._keep_draft)
        self._app: Application[None] = Application(
            layout=self._layout(typing),
            key_bindings=self._key_bindings(typing),
            style=Style.from_dict(STYLES),
            full_screen=True,
            mouse_support=True,
            before_render=self._prepare,
            input=input,
            output=output,
        )
        self._app.ttimeoutlen = 0.05
        self._app.key_processor.before_key_press += self._before_key
        self._app.key_processor.after_key_press += self._after_key

    async def serve(self) -> None:
        try:
            await self._app.run_async(set_exception_handler=False, handle_sigint=False)
        finally:
            self._app.output.clear_title()
            self._app.output.flush()

    def refresh(self) -> None:
        self._app.invalidate()

    def ring(self) -> None:
        self._app.output.bell()

    @property
    def _field(self) -> Field | None:
        return self.page.field if self.page else None

    # Drawing

    def _layout(self, typing: Condition) -> Layout:
        def part(lines: Callable[[], list[Line]]) -> Window:
            return Window(_Lines(lines, self._mouse), height=lambda: Dimension.exact(len(lines())))

        def label() -> StyleAndTextTuples:
            return [("class:strong", printable(f" {self._field.label} " if self._field else ""))]

        secret = Condition(lambda: bool(self._field and self._field.secret))
        hidden = ConditionalProcessor(PasswordProcessor(), secret)
        processors = [hidden, _Harmless(), BeforeInput(label)]
        field = Window(BufferControl(self._buffer, processors), height=1)
        screen = HSplit(
            [
                part(lambda: self._frame.body),
                ConditionalContainer(field, typing),
                part(lambda: self._frame.notice),
                Window(),
                part(lambda: self._frame.keys),
            ],
            window_too_small=Window(),
        )
        return Layout(screen, focused_element=field)

    def _prepare(self, app: Application[None]) -> None:
        if self.page and self._on_screen != (self.page, self.page.asking()):
            # Keys that are waiting were pressed before this question, and must not answer it.
            app.key_processor.feed_multiple(app.input.read_keys())
            app.key_processor.process_keys()
        if (page := self.page) is None:
            return  # Between two pages, the old one stays.
        self._load_draft(page)
        size = app.output.get_size()
        with page.catching_errors():
            self._frame = draw_frame(page, size.columns, size.rows)
        self._on_screen = (page, page.asking())
        title = " - ".join([*(each.title for each in self._pages if each.title), "Elf Steine"])
        if title != self._title:
            self._title = title
            app.output.set_title(printable(title))

    def _load_draft(self, page: Page[Any]) -> None:
        if self._edited != (page, page.field):  # Undo must not bring a password into the chat.
            self._edited = (page, page.field)
            self._buffer.reset(Document(page.draft))
        elif self._buffer.text != page.draft:
            is_mended = as_typed(self._buffer.text) == page.draft
            cursor = self._buffer.cursor_position if is_mended else None
            self._buffer.document = Document(page.draft, cursor)

    def _keep_draft(self, buffer: Buffer) -> None:
        if self.page and self.page.field:
            self.page.draft = as_typed(buffer.text)

    # Input

    def _key_bindings(self, typing: Condition) -> KeyBindings:
        bindings = editing_keys(escape=lambda: self._press("escape"))

        def bind(key: str, when: Any = True) -> None:
            bindings.add(key, filter=when, eager=True)(lambda _event: self._press(key))

        for key in _PAGE_KEYS:
            bind(key)
        for key in _EDITING_KEYS:
            bind(key, ~typing)
        bind("?", Condition(lambda: not self._buffer.text and _takes_commands(self._field)))

        @bindings.add("<any>", filter=~typing)
        def character(event: KeyPressEvent) -> None:
            if is_character(event.key_sequence[0]):
                self._press(event.data)

        @bindings.add("enter")
        def enter(event: KeyPressEvent) -> None:
            if not (typing() and any(map(is_character, event.key_processor.input_queue))):
                self._press("enter")
            elif not self._buffer.text.endswith(" "):  # A terminal that does not mark a paste.
                self._buffer.insert_text(" ")

        @bindings.add("<bracketed-paste>", filter=~typing)
        def paste(event: KeyPressEvent) -> None:
            self._stray.text()
            if page := self.page:
                with page.catching_errors():
                    page.paste(one_line(event.data))

        bindings.add("tab", filter=typing)(lambda _event: self._complete())
        return bindings

    def _before_key(self, _processor: object) -> None:
        if not self._more_keys:
            self._stray.now = time.monotonic()
        if page := self.page:
            self._load_draft(page)
        if self._field:
            self._stray.text()  # In case the field closes under the fingers.

    def _after_key(self, _processor: object) -> None:
        self._more_keys = bool(self._app.key_processor.input_queue)

    def _press(self, key: str, clicked: bool = False) -> None:
        if (page := self.page) is None:
            return
        page.notice = ""
        with page.catching_errors():
            page.touch()
            if not clicked and self._is_stray(page, key):
                return
            if key == "enter" and page.is_aside:
                self._stray.idle_enter()
            command = command_for_key(key, page.key_commands())
            if command:
                if not command.answers or self._has_seen(page):
                    page.handlers()[command.name]("")
            elif key == "enter" and page.field:
                if page.draft or self._has_seen(page):
                    page.answer(page.draft)
            elif key == "enter" and page.asking() is None and self._has_seen(page):
                self._stray.idle_enter()
                page.press(key)
            elif key == "enter" and self._stray.is_double_tap and not page.is_aside:
                pass
            elif key in ("/", "escape") or self._has_seen(page):
                page.press(key)

    def _is_stray(self, page: Page[Any], key: str) -> bool:
        """A letter that means nothing here begins a text, and its Enter confirms nothing."""
        stray = self._stray
        if page.field:
            stray.ended()
            return False
        is_letter = len(key) == 1 and key.isalpha()
        begins = is_letter and (stray.is_word(key) or not page.takes_letter(key))
        if begins or (stray.goes_on and (len(key) == 1 or key in ("space", "backspace"))):
            stray.text()
        elif key == "enter" and stray.awaits_enter:
            stray.ended()
            stray.idle_enter()
        else:
            stray.forget(letters=not is_letter)
            return False
        page.stray_text()
        return True

    def _complete(self) -> None:
        """Each Tab takes the next of the ways in which the text could go on."""
        if page := self.page:
            if len(self._completions) < 2 or self._completions[0] != page.draft:
                self._completions = page.completions(page.draft)
            else:
                self._completions = [*self._completions[1:], page.draft]
            page.draft = self._completions[0] if self._completions else page.draft

    def _has_seen(self, page: Page[Any]) -> bool:
        return self._on_screen == (page, page.asking())

    def _mouse(self, kind: MouseEventType, target: str) -> None:
        step = {MouseEventType.SCROLL_UP: -1, MouseEventType.SCROLL_DOWN: 1}.get(kind)
        if step and self.page:
            self.page.scroll(step, target)
        elif kind == MouseEventType.MOUSE_UP and target:
            self._stray.forget(letters=True)
            self._press(target, clicked=True)


def _takes_commands(field: Field | None) -> bool:
    """A question mark can begin a password or a line of chat, but no name or address."""
    return field is not None and not (field.secret or field.chat)


class _Harmless(Processor):
    """The field marks a character that would steer the terminal. It stays in the text."""

    def apply_transformation(self, line: TransformationInput) -> Transformation:
        return Transformation([(part[0], harmless(part[1])) for part in line.fragments])


class _Lines(UIControl):
    """Shows lines, and reports the target of the span under the mouse."""

    def __init__(
        self, lines: Callable[[], list[Line]], mouse: Callable[[MouseEventType, str], None]
    ) -> None:
        self._lines = lines
        self._mouse = mouse

    def create_content(self, width: int, height: int) -> UIContent:
        lines = self._lines()

        def fragments(row: int) -> StyleAndTextTuples:
            return [(style and f"class:{style}", printable(text)) for text, style, _ in lines[row]]

        return UIContent(fragments, len(lines), show_cursor=False)

    def mouse_handler(self, event: MouseEvent) -> None:
        spans = [span for text in self._lines()[event.position.y :][:1] for span in text]
        targets = [span.target for span in spans for _character in printable(span.text)]
        self._mouse(event.event_type, "".join(targets[event.position.x :][:1]))
