"""The real client on an emulated screen: in this process, or as a process in a real terminal."""

import asyncio
import codecs
import contextvars
import os
import re
import signal
import struct
import time
from contextlib import asynccontextmanager, suppress

import pyte
from prompt_toolkit.application import create_app_session
from prompt_toolkit.data_structures import Size
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.output.vt100 import Vt100_Output

from elf_client.options import read_options
from elf_client.start import Start
from elf_client.ui.full_screen import FullScreen

ENTER, ESC, TAB, CTRL_C = "\r", "\x1b", "\t", "\x03"
UP, DOWN, RIGHT, LEFT, END, PAGE_UP = "\x1b[A", "\x1b[B", "\x1b[C", "\x1b[D", "\x1b[F", "\x1b[5~"
PATIENCE = 90


class Screen:
    """What a player sees, and the keys under their fingers."""

    def __init__(self, columns, rows):
        self.emulator = pyte.Screen(columns, rows)
        self.written = ""  # All the output, escapes too.
        self._stream = pyte.Stream(self.emulator)

    def write(self, text):
        self.written += text
        self._stream.feed(text)

    @property
    def text(self):
        cells, columns = self.emulator.buffer, range(self.emulator.columns)
        rows = ("".join(cells[y][x].data for x in columns) for y in range(self.emulator.lines))
        return "\n".join(row.rstrip() for row in rows)

    async def see(self, pattern, pressing=None):
        """Waits for the pattern. A key given as `pressing` is pressed again and again meanwhile."""
        await self.until(lambda: re.search(pattern, self.text), pressing)

    async def until(self, condition, pressing=None):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert time.monotonic() < deadline, f"waited in vain at:\n{self.text}"
            if pressing:
                self.press(pressing)
            await asyncio.sleep(0.04)

    async def answer(self, pattern, keys=ENTER):
        await self.see(pattern)
        self.press(keys)

    def click(self, text, button=0):
        """Clicks on the end of the last place where the text is shown."""
        rows = self.text.split("\n")
        y = max(y for y, row in enumerate(rows) if text in row)
        place = f"\x1b[<{button};{rows[y].rindex(text) + len(text)};{y + 1}"
        self.press(f"{place}M" + (f"{place}m" if button < 64 else ""))


class InProcess(Screen):
    encoding = "utf-8"

    def flush(self):
        pass

    def size(self):
        return Size(self.emulator.lines, self.emulator.columns)

    def press(self, keys):
        self.keyboard.send_bytes(keys.encode("utf-8", "surrogateescape"))


@asynccontextmanager
async def client(*arguments, columns=80, rows=24, flow=None):
    """Runs the client's own flow for these arguments, or else `flow(terminal)`."""
    screen = InProcess(columns, rows)
    with create_pipe_input() as screen.keyboard:
        output = Vt100_Output(screen, screen.size, term="xterm", enable_cpr=False)

        async def run():
            options = read_options(list(arguments))  # It sets the language, for this task.
            with create_app_session(screen.keyboard, output):
                terminal = screen.terminal = FullScreen(screen.keyboard, output)
                await terminal.run(flow(terminal) if flow else Start(terminal, options).run())

        screen.task = asyncio.create_task(run(), context=contextvars.Context())
        try:
            yield screen
        finally:
            if not screen.task.done():
                screen.task.cancel()
                await screen.task


class InTerminal(Screen):
    process = None

    def press(self, keys):
        os.write(self.pty, keys.encode("utf-8", "surrogateescape"))

    def resize(self, columns, rows):
        import fcntl
        import termios

        self.emulator.resize(rows, columns)
        fcntl.ioctl(self.pty, termios.TIOCSWINSZ, struct.pack("HHHH", rows, columns, 0, 0))
        if self.process:
            self.process.send_signal(signal.SIGWINCH)

    async def exit_status(self, pressing=None):
        await self.until(lambda: self.process.returncode is not None, pressing)
        self.read()
        return self.process.returncode

    def read(self):
        with suppress(OSError):
            while data := os.read(self.pty, 65536):
                self.write(self.decoder.decode(data))


@asynccontextmanager
async def in_terminal(*command, columns=80, rows=24, **environment):
    """Runs a command in a pseudo-terminal."""
    screen, loop = InTerminal(columns, rows), asyncio.get_running_loop()
    screen.decoder = codecs.getincrementaldecoder("utf-8")()
    screen.pty, far_end = os.openpty()
    screen.resize(columns, rows)
    os.set_blocking(screen.pty, False)
    screen.process = await asyncio.create_subprocess_exec(
        *command,
        stdin=far_end,
        stdout=far_end,
        stderr=far_end,
        env=os.environ | environment,
        start_new_session=True,
    )
    loop.add_reader(screen.pty, screen.read)
    try:
        yield screen
    finally:
        if screen.process.returncode is None:
            screen.process.terminate()
        await screen.process.wait()
        loop.remove_reader(screen.pty)
        os.close(screen.pty)
        os.close(far_end)
