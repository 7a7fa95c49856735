"""A strategy plays one seat at a server's table."""

import asyncio
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import aclosing, contextmanager, suppress

from elf import v1 as pb
from elf_bots import fault, turn
from elf_bots.strategy import Strategy
from elf_sdk import Refused, Seat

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

    def rewind() -> None:
        nonlocal strategy
        strategy = renew() if renew else turn.make(type(strategy), None)

    view, move = pb.View(), None
    try:
        following = seat.follow(only_prompts=True, on_link=on_link, on_rewind=rewind)
        async with aclosing(following) as responses:
            async for response in responses:
                view, began = response.view, time.monotonic()
                prompt_id = view.prompt.id
                stood_in = view.players[view.seat].stand_in
                if strategy.quick:
                    answer = _think(strategy, response)
                else:
                    answer = await _think_in_thread(strategy, response)
                if answer is not None:
                    move = answer
                    await seat.act(prompt_id, move)
                if not view.HasField("result") and (
                    stood_in or time.monotonic() - began > SLOW_SECONDS
                ):
                    # If a refusal matters, the stream ends with the same.
                    with suppress(Refused), telling_of_silence(on_link):
                        await seat.set_ready()
    except Refused as refused:
        if move is not None and refused.reason in (pb.REASON_ILLEGAL_MOVE, pb.REASON_EMPTY_MOVE):
            raise fault.illegal_move(move, refused.message) from None
        raise
    return view


@contextmanager
def telling_of_silence(on_link: Callable[[bool], None]) -> Iterator[None]:
    """Around calls, which unlike `follow` try again without a word."""
    timer = asyncio.get_running_loop().call_later(SILENT_SECONDS, on_link, False)
    try:
        yield
    finally:
        timer.cancel()
    on_link(True)


def _think(strategy: Strategy, response: pb.PlayResponse) -> pb.Move | None:
    turn.tell(strategy, response.events)
    return turn.ask(strategy, response.view) if response.view.HasField("prompt") else None


async def _think_in_thread(strategy: Strategy, response: pb.PlayResponse) -> pb.Move | None:
    """Not in an executor: it would queue bots behind each other, and hold up Ctrl-C."""
    answer: Future[pb.Move | None] = Future()
    answer.set_running_or_notify_cancel()

    def think() -> None:
        try:
            answer.set_result(_think(strategy, response))
        except BaseException as error:
            answer.set_exception(error)

    threading.Thread(target=think, daemon=True).start()
    return await asyncio.wrap_future(answer)
