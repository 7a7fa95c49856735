"""A strategy plays one seat at a server's table."""

import asyncio
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import aclosing, contextmanager, suppress
from typing import TypeVar, TypeVarTuple

from elf import v1 as pb
from elf_bots import fault, turn
from elf_bots.strategy import ANSWER_SECONDS, Strategy, hears_offers, overrides
from elf_bots.talker import Talker
from elf_rules import offers
from elf_rules.pacts import new_offer, note_answer, parties
from elf_sdk import Refused, Seat
from elf_words.remarks import REMARKS

Answer = TypeVar("Answer")
Arguments = TypeVarTuple("Arguments")

# The fast path says nothing when a Hurry runs out and the stand-in takes over. So after a decision
# that took this long, the bot claims its seat to be sure.
SLOW_SECONDS = 0.2
SILENT_SECONDS = 2


async def play_seat(
    seat: Seat,
    strategy: Strategy,
    renew: Callable[[], Strategy] | None = None,
    on_link: Callable[[bool], None] = lambda _: None,
) -> pb.View:
    """Plays to the end and gives the view with the result. Getting ready is up to the caller.

    If the server goes back in time, `renew` gives a strategy that knows nothing yet.
    Raises `StrategyFault` if the strategy raises or makes an illegal move.
    """
    player = _Player(seat, strategy, on_link)

    def rewind() -> None:
        player.start_afresh(renew() if renew else turn.make(type(strategy), None))

    hears, is_quiet = hears_offers(strategy), not isinstance(strategy, Talker)
    following = seat.follow(only_prompts=is_quiet, offers=hears, on_link=on_link, on_rewind=rewind)
    reading: asyncio.Future[pb.PlayResponse] | None = None
    try:
        async with aclosing(following):
            try:
                while True:
                    if reading is None and player.waits_until is None:
                        response = await anext(following)
                    else:  # To give up on a read would end the stream, so it stays under way.
                        reading = reading or asyncio.ensure_future(anext(following))
                        await asyncio.wait([reading], timeout=player.seconds_to_wait())
                        if not reading.done():
                            await player.go_on()
                            continue
                        response, reading = reading.result(), None
                    await player.take_in(response)
                    if response.view.HasField("result"):
                        return response.view
            finally:
                if reading is not None and reading.cancel():
                    await asyncio.wait([reading])
    except Refused as refused:
        if player.move and refused.reason in (pb.REASON_ILLEGAL_MOVE, pb.REASON_EMPTY_MOVE):
            raise fault.illegal_move(player.move, refused.message) from None
        raise


class _Player:
    def __init__(self, seat: Seat, strategy: Strategy, on_link: Callable[[bool], None]) -> None:
        self._seat = seat
        self._on_link = on_link
        self.start_afresh(strategy)

    def start_afresh(self, strategy: Strategy) -> None:
        self.move: pb.Move | None = None  # The last.
        self.waits_until: float | None = None  # For an answer, with the prompt still open.
        self._strategy = strategy
        self._view = pb.View()
        self._offered_at = self._moved_at = 0  # Prompts.
        self._answers: dict[int, bool] = {}  # Its own, by offer. A view may be older than they are,
        self._made: list[tuple[int, pb.Offer]] = []  # or than its offers. Each with its round.

    def seconds_to_wait(self) -> float | None:
        return None if self.waits_until is None else self.waits_until - time.monotonic()

    async def take_in(self, response: pb.PlayResponse) -> None:
        view, began = response.view, time.monotonic()
        self._view, stood_in = view, view.players[view.seat].stand_in
        shown = {offer.id for offer in view.offers}
        self._made = [(at, o) for at, o in self._made if at == view.round and o.id not in shown]
        view.offers.extend(offer for _, offer in self._made)
        if isinstance(self._strategy, Talker):  # A thread for every view would cost too much.
            turn.tell(self._strategy, response.events)
        elif overrides(self._strategy, "observe"):
            await self._think(turn.tell, response.events)
        if view.offers and hears_offers(self._strategy):
            await self._answer_offers()
        if isinstance(self._strategy, Talker):
            await self._talk()
        if view.prompt.id in (0, self._moved_at):
            self.waits_until = None
        elif not await self._waits_for_answer():
            await self.go_on()
        if not view.HasField("result") and (stood_in or time.monotonic() - began > SLOW_SECONDS):
            # If a refusal matters, the stream ends with the same.
            with suppress(Refused), telling_of_silence(self._on_link):
                await self._seat.set_ready()

    async def go_on(self) -> None:
        """Makes the move, unless an offer that it would break has just been accepted."""
        self.waits_until, view = None, self._view
        prompt, move = view.prompt.id, await self._think(turn.ask, view)
        for offer in offers.endangered(view, move):
            if not await self._answer(offer, accept=False):
                return  # The answer brings a new view.
        self.move, self._moved_at = move, prompt
        await self._seat.act(prompt, move)

    async def _waits_for_answer(self) -> bool:
        view = self._view
        if self._offered_at != view.prompt.id and overrides(self._strategy, "make_offer"):
            self._offered_at, self.waits_until = view.prompt.id, None
            if offer := await self._think(turn.ask_for_offer, view):
                with suppress(Refused), telling_of_silence(self._on_link):
                    await self._make_offer(offer)
                    left = view.prompt.time_left.ToMilliseconds() / 4000 or ANSWER_SECONDS
                    self.waits_until = time.monotonic() + min(left, ANSWER_SECONDS)
        return self.waits_until is not None and offers.awaits_answer(view)

    async def _talk(self) -> None:
        """What comes too late, or too fast for the chat's limits, is left unsaid."""
        view = self._view
        for remark in turn.ask_for_remarks(self._strategy, view):
            with suppress(Refused):
                await self._seat.say(REMARKS[remark], remark=remark)
        is_persons_turn = view.HasField("turn") and not view.players[view.turn].bot
        if is_persons_turn and (offer := await self._think(turn.ask_for_approach, view)):
            with suppress(Refused):
                await self._make_offer(offer)

    async def _make_offer(self, offer: pb.Offer) -> None:
        view = self._view
        made = new_offer(await self._seat.make_offer(view.round, offer), view.seat, offer)
        view.offers.append(made)
        self._made.append((view.round, made))

    async def _answer_offers(self) -> None:
        view = self._view
        for offer in view.offers:
            fresh = offer.state == pb.OFFER_STATE_OPEN and view.seat not in offer.declined_by
            if fresh and offer.id in self._answers:
                note_answer(offer, view.seat, self._answers[offer.id], len(view.players))
        # Our last move may still be on its way, and would then come after the pact.
        on_its_way = view.turn == view.seat and view.prompt.id in (0, self._moved_at) and self.move
        for offer in offers.open_to(view, view.seat):
            if on_its_way and offers.goes_against(parties(offer, view.seat)[1][1], on_its_way):
                await self._answer(offer, accept=False)
            else:
                await self._answer(offer, await self._think(turn.ask_for_answer, view, offer))

    async def _answer(self, offer: pb.Offer, accept: bool) -> bool:
        """It is False if it came too late."""
        try:
            with telling_of_silence(self._on_link):
                await self._seat.answer_offer(offer.id, accept)
        except Refused:
            return False
        self._answers[offer.id] = accept
        note_answer(offer, self._view.seat, accept, len(self._view.players))
        return True

    async def _think(
        self, ask: Callable[[Strategy, *Arguments], Answer], *arguments: *Arguments
    ) -> Answer:
        """In a thread of its own: an executor would queue bots up, and hold up Ctrl-C."""
        if self._strategy.quick:
            return ask(self._strategy, *arguments)
        answer: Future[Answer] = Future()
        answer.set_running_or_notify_cancel()

        def think() -> None:
            try:
                answer.set_result(ask(self._strategy, *arguments))
            except BaseException as error:
                answer.set_exception(error)

        threading.Thread(target=think, daemon=True).start()
        return await asyncio.wrap_future(answer)


@contextmanager
def telling_of_silence(on_link: Callable[[bool], None]) -> Iterator[None]:
    """Around calls, which unlike `follow` try again without a word."""
    timer = asyncio.get_running_loop().call_later(SILENT_SECONDS, on_link, False)
    try:
        yield
    finally:
        timer.cancel()
    on_link(True)
