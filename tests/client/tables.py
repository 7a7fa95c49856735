"""A table's page with no server behind it."""

import asyncio
from types import SimpleNamespace

from elf_client.network.bots import Bots
from elf_client.network.server import Server
from elf_client.online.page import OnlineGame

HOST = SimpleNamespace(address="192.168.1.20:50051")


class StubSeat:
    """Gives the responses that it is handed, and keeps what the player sends."""

    table = "kitchen"
    refusal = None

    def __init__(self, *responses):
        self.responses = asyncio.Queue()
        self.moves, self.said, self.offers, self.answers = [], [], [], []
        for response in responses:
            self.responses.put_nowait(response)

    async def follow(self, **_options):
        while True:
            yield await self.responses.get()

    async def act(self, _prompt_id, move):
        self.moves.append(move)

    async def make_offer(self, _round, offer):
        self.offers.append(offer)

    async def answer_offer(self, offer_id, accept):
        self.answers.append((offer_id, accept))

    async def say(self, text, _to):
        if self.refusal:
            raise self.refusal
        self.said.append(text)


def stub_page(seat=None):
    return OnlineGame(HOST, seat, "ann", Bots(Server(HOST.address), "normal"), solo=False)
