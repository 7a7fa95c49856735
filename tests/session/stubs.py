"""A seat with no server behind it."""

import asyncio

from elf import v1 as pb


class StubSeat:
    """Gives the responses that it is handed, and keeps what the player sends."""

    table, token = "kitchen", "token"
    refusal = None
    seen = 0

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

    async def make_offer(self, _round, offer, _request_id):
        self.offers.append(offer)

    async def answer_offer(self, offer_id, accept):
        self.answers.append((offer_id, accept))

    async def say(self, text, _to, _request_id):
        if self.refusal:
            raise self.refusal
        self.said.append(text)

    def show(self, game, seat):
        """Sends what has happened in the game since the last time."""
        events = game.events(seat, self.seen)
        self.seen += len(events)
        self.responses.put_nowait(pb.PlayResponse(view=game.view(seat), events=events))


class StubConnection:
    address, trouble = "192.168.1.20:50051", None

    def __init__(self, seat=None):
        self._seat = seat or StubSeat()

    def seat(self, _token, _table):
        return self._seat
