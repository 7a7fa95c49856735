"""Lets the others' moves appear one by one, however fast they were made.

The server sends many events with one view. The views in between are worked out here.
"""

import math
from collections import deque

from elf import v1 as pb

PAUSES = {  # Seconds before an event of that kind is shown.
    "dealt": 1.1,
    "challenged": 0.9,
    "played": 0.9,
    "passed": 0.35,
    "duel_ended": 0.5,
    "awarded": 1.2,
}
LONGEST_WAIT = 7.0  # While the table waits for this player, the backlog takes no longer.


class Pace:
    def __init__(self) -> None:
        self.view = pb.View()  # What the player sees.
        self.latest = pb.View()  # What is true.
        self.view_time = 0.0  # When the clocks in `view` were read.
        self._queue: deque[pb.Event | tuple[pb.View, float]] = deque()
        self._last_step = -math.inf
        self._deadline = math.inf

    @property
    def is_behind(self) -> bool:
        return bool(self._queue)

    def feed(self, response: pb.PlayResponse, now: float) -> list[pb.Event]:
        """Queues a response. Gives what should not wait its turn: chat, while moves are queued."""
        urgent = [event for event in response.events if self._queue and event.HasField("said")]
        self._queue += [event for event in response.events if event not in urgent]
        self._queue.append((response.view, now))
        self.latest = response.view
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
        if event.made_by == pb.MADE_BY_PLAYER and _mover(event) == _own_seat(self.latest):
            return -math.inf
        pause = PAUSES.get(event.WhichOneof("kind") or "", 0)
        if self._deadline < math.inf:
            pause = min(pause, (self._deadline - self._last_step) / len(self._queue))
        return self._last_step + pause if self._last_step > -math.inf else -math.inf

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
                self._last_step = now
        if not self._queue:
            self._deadline = math.inf
        elif (mover := _mover(self._queue[0])) is not None:
            self.view.turn = mover
        return events


def advance(view: pb.View, event: pb.Event, later: pb.View) -> None:
    """Changes the view as the event did, but for whose turn it is. `later` is any view after it."""
    if event.made_by:
        view.ClearField("time_left")
    match event.WhichOneof("kind"):
        case "started":
            _start(view, event.started, later)
        case "predicted":
            view.players[event.predicted.seat].has_predicted = True
            view.prediction.extend(event.predicted.stones)
            if event.predicted.HasField("first_challenger"):
                _begin_round(view, event.predicted.first_challenger)
        case "dealt":
            for player, count in zip(view.players, event.dealt.counts, strict=True):
                player.hand_size += count
            view.hand.extend(event.dealt.cards)
            view.hand.sort(key=lambda card: (card.value, card.suit or math.inf, card.rank))
            view.deck_size -= view.settings.stones
            view.phase = pb.PHASE_CHALLENGE
        case "challenged":
            view.duel.SetInParent()
            if event.challenged.HasField("from_seat"):
                view.duel.from_seat = event.challenged.from_seat
            view.phase = pb.PHASE_DUEL
        case "played":
            _play(view, event.played)
        case "duel_ended":
            view.phase, view.turn = pb.PHASE_AWARD, event.duel_ended.winner
        case "awarded":
            _award(view, event.awarded)


def _start(view: pb.View, started: pb.Started, later: pb.View) -> None:
    view.CopyFrom(pb.View(game_id=later.game_id, table=later.table, seat=_own_seat(later)))
    view.settings.CopyFrom(started.settings)
    view.phase, view.middle = pb.PHASE_PREDICT, started.settings.stones
    view.deck_size, view.commitment = started.deck_size, started.commitment
    for player in later.players:
        view.players.add(name=player.name, bot=player.bot, ready=True, connected=True)


def _begin_round(view: pb.View, challenger: int) -> None:
    view.round += 1
    view.phase = pb.PHASE_DEAL
    view.challenger = view.turn = challenger


def _play(view: pb.View, played: pb.Played) -> None:
    view.duel.plays.add(seat=played.seat, card=played.card, side=played.side)
    view.players[played.seat].hand_size -= 1
    if played.seat == _own_seat(view):
        view.hand.remove(played.card)
    if played.side == pb.SIDE_FOR:
        view.duel.total_for += played.card.value
        return
    view.duel.total_against += played.card.value
    if not view.duel.HasField("defender"):
        view.duel.defender = played.seat


def _award(view: pb.View, awarded: pb.Awarded) -> None:
    view.players[awarded.to_seat].stones += 1
    if awarded.HasField("from_seat"):
        view.players[awarded.from_seat].stones -= 1
    else:
        view.middle -= 1
    view.deck_size += len(view.duel.plays)
    view.ClearField("duel")
    _begin_round(view, (view.challenger + 1) % len(view.players))


def _own_seat(view: pb.View) -> int | None:
    return view.seat if view.HasField("seat") else None


def _mover(item: object) -> int | None:
    """Whose turn the event was, if it is a move that is made in turn."""
    if not isinstance(item, pb.Event) or not item.made_by or item.HasField("predicted"):
        return None
    kind = item.WhichOneof("kind")
    return int(getattr(item, kind).seat) if kind else None
