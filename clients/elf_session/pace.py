"""Lets the others' moves appear one by one, however fast they were made.

The server sends many events with one view. The views in between follow from the events.
"""

import math
from collections import deque

from elf import v1 as pb
from elf_rules.follow import advance
from elf_rules.offers import open_to
from elf_rules.outlook import own_seat

PAUSES = {  # Seconds before an event of that kind is shown.
    "dealt": 1.1,
    "challenged": 0.9,
    "played": 0.9,
    "passed": 0.35,
    "offered": 0.6,
    "answered": 0.4,
    "duel_ended": 0.5,
    "awarded": 1.2,
}
_EVENT_OF = {"deal": "dealt", "challenge": "challenged", "play": "played", "award": "awarded"}
LONGEST_WAIT = 7.0  # While the table waits for this player, the backlog takes no longer.
OFFER_WAIT = 2.0  # The same while an offer is open to them, for which the game does not wait.


def pause_before(move: pb.Move) -> float:
    """In seconds, for a replay that plays by itself."""
    return PAUSES[_EVENT_OF.get(move.WhichOneof("kind") or "", "passed")]


class Pace:
    def __init__(self) -> None:
        self.view = pb.View()  # What the player sees.
        self.latest = pb.View()  # What is true.
        self.view_time = 0.0  # When the clocks in `view` were read.
        self.latest_time = 0.0
        self._queue: deque[pb.Event | tuple[pb.View, float]] = deque()
        self._last_shown = -math.inf
        self._deadline = math.inf

    @property
    def is_behind(self) -> bool:
        return bool(self._queue)

    def feed(self, response: pb.PlayResponse, now: float) -> list[pb.Event]:
        """Queues a response. Gives what should not wait its turn: chat, while moves are queued."""
        talk = (event for event in response.events if self._queue and event.HasField("said"))
        urgent = [event for event in talk if not event.said.remark]  # That is about the last move.
        self._queue += [event for event in response.events if event not in urgent]
        self._queue.append((response.view, now))
        self.latest, self.latest_time = response.view, now
        if response.view.HasField("seat") and open_to(response.view, response.view.seat):
            self.catch_up(now, OFFER_WAIT)
        if response.view.HasField("prompt"):
            prompt = response.view.prompt
            left = prompt.time_left.seconds if prompt.HasField("time_left") else math.inf
            self.catch_up(now, left / 5)
        elif response.view.HasField("result") and response.view.HasField("seat"):
            self.catch_up(now)  # The rematch is waiting.
        return urgent

    def catch_up(self, now: float, seconds: float = math.inf) -> None:
        """Others are waiting, so the backlog must not take long."""
        self._deadline = min(self._deadline, now + min(seconds, LONGEST_WAIT))

    def due(self) -> float:
        """When the next queued thing is to be shown."""
        event = self._queue[0]
        if not isinstance(event, pb.Event):
            return -math.inf
        if event.made_by == pb.MADE_BY_PLAYER and _turn(event) == own_seat(self.latest):
            return -math.inf
        pause = PAUSES.get(event.WhichOneof("kind") or "", 0)
        if self._deadline < math.inf:
            pause = min(pause, (self._deadline - self._last_shown) / len(self._queue))
        return self._last_shown + pause if self._last_shown > -math.inf else -math.inf

    def take(self, now: float, everything: bool = False) -> list[pb.Event]:
        """Moves `view` on as far as is due, and gives the events that did it."""
        events = []
        while self._queue and (everything or self.due() <= now):
            item = self._queue.popleft()
            if not isinstance(item, pb.Event):
                self.view = pb.View()
                self.view.CopyFrom(item[0])
                self.view_time = item[1]
                continue
            events.append(item)
            if not everything:
                advance(self.view, item, self.latest)
            if item.WhichOneof("kind") in PAUSES or item.HasField("predicted"):
                self._last_shown = now
        if not self._queue:
            self._deadline = math.inf
        elif (turn := _turn(self._queue[0])) is not None:
            self.view.turn = turn
        return events


def mover(event: pb.Event) -> int:
    """Whose move the event was."""
    return int(getattr(event, event.WhichOneof("kind") or "passed").seat)


def _turn(item: object) -> int | None:
    """Whose turn the event was, if it is a move that is made in turn."""
    if not isinstance(item, pb.Event) or not item.made_by or item.HasField("predicted"):
        return None
    return mover(item)
