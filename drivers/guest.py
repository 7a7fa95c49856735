"""A guest without a browser: it sends what the page's script would, and keeps what comes down."""

import asyncio
import html
import json
import re
import secrets
import ssl
from contextlib import suppress
from urllib.parse import urlencode

import httpx
from websockets import ConnectionClosed
from websockets.asyncio.client import connect

NO_TRUST = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)  # Loading the system's takes long.


def text_of(markup):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", "", markup)).split())


class Guest:
    def __init__(self, url, headers=(), trust=None):
        """`trust` is the file of a certificate, for HTTPS."""
        self.url, self.tabs = url, []
        self._tls = trust and ssl.create_default_context(cafile=trust)
        self.http = httpx.AsyncClient(
            base_url=url,
            headers={"origin": url, **dict(headers)},
            follow_redirects=True,
            trust_env=False,
            verify=self._tls or NO_TRUST,
            timeout=30,
        )
        self.get = self.http.get

    async def post(self, path, **fields):
        return await self.http.post(path, data=fields)

    async def open(self, table, origin=None, **query):
        headers = {"cookie": "; ".join(f"{k}={v}" for k, v in self.http.cookies.items())}
        headers["accept-language"] = self.http.headers.get("accept-language", "en")
        address = f"ws{self.url[4:]}/link?{urlencode({'table': table, **query})}"
        socket = await connect(
            address,
            origin=origin or self.url,
            additional_headers=headers,
            proxy=None,
            ssl=self._tls,
        )
        self.tabs.append(tab := Tab(self, socket))
        await tab.until(lambda: tab.parts or tab.is_closed)
        return tab

    async def close(self):
        for tab in self.tabs:
            await tab.socket.close()
        await self.http.aclose()


class Tab:
    def __init__(self, guest, socket):
        self.guest, self.socket = guest, socket
        self.parts, self.log, self.messages, self.answers = {}, {}, [], []
        self.title, self.game, self.is_closed = "", "", False
        self._changed = asyncio.Event()
        self._reading = asyncio.create_task(self._read())

    async def _read(self):
        with suppress(ConnectionClosed):
            async for text in self.socket:
                self.take(json.loads(text))
                if '"heartbeat":true' in text:
                    with suppress(ConnectionClosed):  # The last messages are still to be read.
                        await self.socket.send("")
        self.is_closed = True
        self._changed.set()

    def take(self, message):
        self.messages.append(message)
        self.parts |= message.get("parts", {})
        self.log = {} if message.get("anew") else self.log
        self.log |= {number: line for number, line, _is_talk in message.get("log", [])}
        self.answers += message.get("answers", [])
        self.game = message.get("game", self.game)
        self.title = message.get("title", self.title)
        self._changed.set()

    @property
    def markup(self):
        return " ".join([*self.parts.values(), *self.log.values()])

    @property
    def text(self):
        return text_of(self.markup)

    @property
    def prompt(self):
        found = re.search(r'data-prompt="(.*?)"', self.parts.get("dock", ""))
        return found and found[1]

    @property
    def numbers(self):
        """Those of the steppers."""
        return re.findall(r'type="number" name="\d+" value="(\d+)"', self.parts["dock"])

    def value(self, action, part="dock"):
        """What the button for that action carries."""
        return html.unescape(re.search(f'data-do="{action}" value="(.*?)"', self.parts[part])[1])

    async def until(self, holds):
        try:
            async with asyncio.timeout(30):
                while not holds():
                    self._changed.clear()
                    await self._changed.wait()
        except TimeoutError:
            raise AssertionError(f"waited in vain at: {self.text}") from None

    async def see(self, pattern):
        await self.until(lambda: re.search(pattern, self.text))

    async def send(self, action, **fields):
        """Gives its id."""
        page = {"id": secrets.token_hex(12), "game": self.game, "prompt": self.prompt or ""}
        await self.socket.send(urlencode(fields := page | {"do": action} | fields, doseq=True))
        return fields["id"]

    async def do(self, action, **fields):
        """Gives the sentence that the guest is told, if any."""
        count, id = len(self.answers), await self.send(action, **fields)
        await self.until(lambda: id in [a["id"] for a in self.answers[count:]] or self.is_closed)
        return "".join(each["problem"] for each in self.answers[count:] if each["id"] == id)

    async def select(self, n=(), **controls):
        for name, value in [*enumerate(n), *controls.items()]:
            await self.do("select", name=name, value=value)

    async def add_bot(self):
        return await self.do("add_bot", value=self.value("add_bot"))

    async def turn(self):
        """Skips ahead to the guest's turn. False if the game is over instead."""
        dock = lambda: self.parts["dock"]  # noqa: E731
        while True:
            await self.until(lambda: re.search('data-prompt|data-behind|id="rematch"', dock()))
            if "data-behind" not in dock():
                return bool(self.prompt)
            await self.do("skip")

    async def move(self, **controls):
        await self.turn()
        await self.select(**controls)
        return await self.do("move", value=self.value("move"))

    async def play_on(self):
        while await self.turn():
            assert await self.move() == ""
