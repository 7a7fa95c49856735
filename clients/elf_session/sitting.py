"""One game as a person sees it: at a human pace, told, and with its open question.

It has no network. It is fed the server's responses, and whoever feeds it sends the moves.
"""

import asyncio
import math
import time
from collections.abc import Sequence
from itertools import chain

from elf import v1 as pb
from elf_rules.actions import Action
from elf_rules.follow import action_of
from elf_rules.offers import duties
from elf_rules.outlook import own_seat
from elf_session.errors import Mistake
from elf_session.log import Entry, Listener, Log, News
from elf_session.motions import Matter, matters, warning
from elf_session.pace import Pace, mover
from elf_session.selection import PASS, Selection
from elf_words.decisions import move_problem
from elf_words.history import History
from elf_words.language import _
from elf_words.log import LogWriter
from elf_words.motions import return_words
from elf_words.offers import breach_warning
from elf_words.refusals import REFUSALS

ATTENTIVE_SECONDS = 1  # For so long after their move, a person needs no bell for the next.


class Sitting:
    def __init__(self, name: str, log: Log, listener: Listener, paced: bool = True) -> None:
        """What is not `paced` is told at once, and no line of it is taken back."""
        self.pace = Pace()
        self.history = History()
        self.events: list[pb.Event] = []
        self.selection: Selection | None = None  # Set while the person is asked.
        self.staying_out = 0  # The round in whose duel they pass without being asked.
        self.said_ready: bool | None = None  # True if they got ready in the latest response.
        self.came_at_result = False  # The game was over when they first saw it.
        self.result_since = math.inf  # When it was first shown.
        self.only_talk = False  # It is the next game, and they still look at the last one's result.
        self.writer = LogWriter(name, sum_up_passes=paced)
        self.log = log
        self._listener, self._paced = listener, paced
        self._timer: asyncio.TimerHandle | None = None
        self._answered, self._answered_at = 0, 0.0  # Views on their way may still show that prompt.
        self._moves = 0
        self._own_moves: dict[int, Action] = {}  # By prompt, whoever made them.
        self._heard = asyncio.Event()
        self.is_closed = False

    @property
    def view(self) -> pb.View:
        """What the person sees."""
        return self.pace.view

    @property
    def latest(self) -> pb.View:
        """What is true."""
        return self.pace.latest

    @property
    def me(self) -> pb.Player | None:
        return self.latest.players[self.latest.seat] if self.latest.HasField("seat") else None

    @property
    def age(self) -> float:
        """The seconds since the clocks in `view` were read."""
        return time.monotonic() - self.pace.view_time

    @property
    def matters(self) -> list[Matter]:
        return matters(self.latest, time.monotonic() - self.pace.latest_time)

    @property
    def warning(self) -> str:
        return warning(self.latest, self.writer.own, time.monotonic() - self.pace.latest_time)

    @property
    def is_playing(self) -> bool:
        """They have a seat in a game that has started and not ended."""
        return bool(self.me) and pb.PHASE_WAITING < self.latest.phase < pb.PHASE_FINISHED

    @property
    def is_against_bots(self) -> bool:
        """Only then is there a hint. Among people it would be a way to cheat."""
        others = (player for player in self.latest.players if player != self.me)
        return bool(self.me) and not self.latest.rated and all(player.bot for player in others)

    @property
    def owes_pass(self) -> bool:
        """They stay out, and it is their turn."""
        return bool(self.staying_out) and self._is_prompted

    @property
    def _is_prompted(self) -> bool:
        return self.latest.prompt.id not in (0, self._answered)

    # What comes from the table

    def receive(self, response: pb.PlayResponse, after_break: bool = False) -> None:
        """What happened before the first view, or during a break in the link, is shown at once."""
        view, is_first = response.view, not self.latest.phase
        if view.HasField("seat"):
            self.writer.own = view.players[view.seat].name  # As the server spells it.
        if view.HasField("seat") and view.rated:  # Its events know only the name of the seat.
            started = (e.started for e in chain(self.events, response.events) if e.started.players)
            self.writer.own = next((each.players[view.seat] for each in started), self.writer.own)
        self.came_at_result |= is_first and view.HasField("result")
        self._note_moves(response)
        # Talk must not take the question away, not even for a moment.
        is_asked = self.selection is not None and self.selection.view.prompt.id == view.prompt.id
        is_live = not self.pace.is_behind and _is_by_people(response)
        urgent = self.pace.feed(response, time.monotonic())
        if (view.round, view.phase) != (self.staying_out, pb.PHASE_DUEL) or (
            view.prompt.id and breach_warning(view, PASS, self.history.last_card[view.seat])
        ):
            self.staying_out = 0
        at_once = is_first or after_break or is_asked or self.only_talk or not self._paced
        events = self.pace.take(time.monotonic(), everything=at_once or is_live)
        self._show([*urgent, *events], is_first, is_seen=not at_once)

    def skip_ahead(self) -> None:
        self._show(self.pace.take(time.monotonic(), everything=True))

    def retell(self) -> None:
        """Writes the log anew, in today's language."""
        self.pace.take(time.monotonic(), everything=True)
        self.history, self.writer = History(), LogWriter(self.writer.own, self._paced)
        self._show(self.events, is_backlog=True)

    def close(self) -> None:
        self.is_closed = True
        self._heard.set()
        if self._timer:
            self._timer.cancel()

    def _note_moves(self, response: pb.PlayResponse) -> None:
        self.events += response.events
        seat, own = own_seat(response.view), self.writer.own
        # New house rules may have taken that back before any view showed it.
        self.said_ready = (
            any(e.presence.ready and e.presence.name == own for e in response.events) or None
        )
        for event in response.events:
            self._moves += bool(event.made_by)
            if event.made_by and mover(event) == seat:
                prompt = event.predicted.seat + 1 if event.HasField("predicted") else self._moves
                self._own_moves[prompt] = action_of(event)
        self._heard.set()

    def _move_on(self) -> None:
        self._show(self.pace.take(time.monotonic()), is_seen=True)

    def _show(
        self, events: Sequence[pb.Event], is_backlog: bool = False, is_seen: bool = False
    ) -> None:
        entries, before = self._tell(events), self.selection
        self._ask()
        calls = list(filter(self.writer.is_for_viewer, events))
        is_away = time.monotonic() - self._answered_at > ATTENTIVE_SECONDS
        is_new_turn = self.selection is not None and before is None and is_away
        awards = [event.awarded for event in events if is_seen and event.HasField("awarded")]
        if self._timer:
            self._timer.cancel()
        if self.pace.is_behind:
            delay = self.pace.due() - time.monotonic()
            self._timer = asyncio.get_running_loop().call_later(delay, self._move_on)
        ring = "turn" if is_new_turn else ""
        if calls and not is_backlog:
            ring = ring or ("whisper" if calls[-1].HasField("said") else "offer")
        returns = [e.returned for e in events if e.returned.name == self.writer.own]
        is_recent = not is_backlog or any(e.HasField("returned") for e in events[-4:])
        alert = return_words(returns[-1]) if returns and is_recent else ""
        if self.view.HasField("result"):
            self.result_since = min(self.result_since, time.monotonic())
        self._listener(News(entries, is_backlog, awards, calls, ring, alert))

    def _tell(self, events: Sequence[pb.Event]) -> list[Entry]:
        entries = []
        for event in events:
            self.history.take(event)
            text, is_talk = self.writer.tell(event), bool(event.said.text)
            if text and (event.HasField("said") or not self.only_talk):
                entries.append(self.log.add(text, is_talk, self.writer.sums_up))
                self.log.heard += is_talk and event.said.name != self.writer.own
        return entries

    def _ask(self) -> None:
        view, old = self.latest, self.selection
        last_card = self.history.last_card[view.seat]
        if self.pace.is_behind or not self._is_prompted or self.staying_out:
            self.selection = None
        elif old is None or old.view.prompt.id != view.prompt.id:
            self.selection = Selection(view, last_card)
        else:
            is_bound_anew = duties(view, view.seat) != duties(old.view, view.seat)
            old.view = view
            if is_bound_anew and old.breach:
                self.selection = Selection(view, last_card)

    # What the person does

    def answer(self, prompt: int, move: pb.Move, stay_out: bool = False) -> bool:
        """Closes the question, and says whether the move is to be sent. Raises `Mistake`."""
        if prompt == self._answered or prompt in self._own_moves:
            return False
        if prompt != self.latest.prompt.id:
            raise Mistake(_(REFUSALS[pb.REASON_NO_SUCH_PROMPT]))
        if problem := move_problem(self.latest, move):
            raise Mistake(problem)
        self._answered, self._answered_at = prompt, time.monotonic()
        self.staying_out = self.latest.round if stay_out else 0
        self._show([])
        return True

    def join_in(self) -> None:
        """Ends staying out."""
        self.staying_out = 0
        self._show([])

    async def decided(self, prompt: int) -> Action | None:
        """Waits for the move that was made for that prompt. None if it will never be known."""
        while prompt not in self._own_moves and not self.is_closed:
            self._heard.clear()
            await self._heard.wait()
        return self._own_moves.get(prompt)


def _is_by_people(response: pb.PlayResponse) -> bool:
    """A person's move has a human pace already, and is not held back."""
    moves = [event for event in response.events if event.made_by]
    players = response.view.players
    return bool(moves) and all(
        event.made_by == pb.MADE_BY_PLAYER and not players[mover(event)].bot for event in moves
    )
