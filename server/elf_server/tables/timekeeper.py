"""What happens at a table by itself: the start, pauses, stand-ins, clocks and freed seats."""

import secrets
from collections.abc import Callable, Iterator
from enum import Enum, auto
from typing import TypeAlias

from elf import v1 as pb
from elf_rules import Refusal, legal
from elf_rules.actions import move_message
from elf_rules.redact.tables import Clocks
from elf_rules.settings import fewest_players, most_players
from elf_rules.shuffle import SEED_BYTES, fixed_seed
from elf_rules.state import State
from elf_server.clock import Clock
from elf_server.limits import EMPTY_TABLE_SECONDS, PAUSE_SECONDS, HostOptions
from elf_server.storage import changes
from elf_server.tables.countdowns import Countdowns
from elf_server.tables.member import Member
from elf_server.tables.move_queue import Order
from elf_server.tables.table_state import TableState

RETRY_SECONDS = 0.5


class Wait(Enum):
    """What a countdown is for. Its key is this and a number."""

    AWAY = auto()  # The member.
    HURRIED = auto()  # The member.
    STAND_IN = auto()  # The member.
    DECISION = auto()  # The prompt; 0 for the predictions, which share one clock.
    AWAITED = auto()  # 1 after a Hurry, which also counts for those who are here.
    EMPTY = auto()
    PAUSE = auto()
    DESERTED = auto()
    RETRY = auto()


Wanted: TypeAlias = Iterator[tuple[tuple[Wait, int], float, bool]]


class Timekeeper:
    """Works out from the table's state which countdowns should run.

    None of that is stored, so a restart gives everyone their full time again.
    """

    def __init__(
        self,
        table: TableState,
        options: HostOptions,
        clock: Clock,
        submit: Callable[[Order], None],
        commit: Callable[[changes.Change], None],
        drop: Callable[[str], None],
    ) -> None:
        self._table = table
        self._options = options
        self._clock = clock
        self._submit = submit
        self._commit = commit
        self._drop = drop
        self._countdowns: Countdowns[tuple[Wait, int]] = Countdowns(clock)
        self._paused = False
        self._retired = False
        if table.is_finished:
            self.retire()

    def review(self, not_before: float = 0) -> None:
        """Call this after every change, and when a member connects or disconnects."""
        if self._retired:
            return
        try:
            self._tell_links()
            self._start_if_ready()
        except Refusal:  # The journal cannot store.
            not_before = RETRY_SECONDS
        self._paused = self._should_pause()
        self._countdowns.update(self._wanted(), self._on_timer, not_before)

    def after_move(self) -> None:
        """Most moves are at tables with no countdown, and start none."""
        turn = self._table.game.turn if self._table.game else None
        if self._countdowns or turn is None or self._table.players[turn].stand_in:
            self.review()

    def retire(self) -> None:
        """Stops for good, and lets go of the table, which is then freed without a collection."""
        if not self._retired:
            self._retired = True
            self._countdowns.clear()
            del self._submit, self._commit, self._drop

    def clocks(self) -> Clocks | None:
        if not self._countdowns:
            return None
        decision = None
        by_seat: dict[Wait, dict[int, float]] = {Wait.AWAY: {}, Wait.HURRIED: {}}
        for (wait, number), left in self._countdowns.left().items():
            if wait is Wait.DECISION or (wait is Wait.AWAITED and number):
                decision = left
            elif wait in by_seat and (seat := self._table.members[number].seat) is not None:
                by_seat[wait][seat] = left
        return Clocks(self._paused, decision, by_seat[Wait.AWAY], by_seat[Wait.HURRIED])

    # What is due at once

    def _tell_links(self) -> None:
        for player in self._table.players:
            if player.wants_seat_back:
                self._commit(player.presence(stand_in=False, has_left=False))
            elif player.link_untold and not player.link_allowance.is_spent(self._clock.now()):
                self._commit(player.presence())
                player.link_allowance.spend(self._clock.now())

    def _start_if_ready(self) -> None:
        if self._is_ready():
            number = self._options.seed
            if number is None:
                seed = secrets.token_bytes(SEED_BYTES)
            else:
                seed = fixed_seed(number, self._table.key)
            self._commit(changes.Started(seed.hex()))

    def _is_ready(self) -> bool:
        table, seated = self._table, len(self._table.players)
        return (
            table.game is None
            and seated >= fewest_players(table.settings)
            and all(player.ready for player in table.players)
            and (not table.awaited or seated == most_players(table.settings))
        )

    def _should_pause(self) -> bool:
        """Bots must not finish a game without its people."""
        players = self._table.players
        people = [player for player in players if not player.bot and not player.has_left]
        return self._table.game is not None and not any(p.connected for p in people or players)

    # What is due later

    def _wanted(self) -> Wanted:
        table, away = self._table, self._options.away_seconds
        for member in table.members.values():
            running = member.seat is None or not self._paused
            if not member.connected and not member.stand_in:
                yield (Wait.AWAY, member.id), away, running
            if member.hurried:
                yield (Wait.HURRIED, member.id), away, running
        if self._is_ready() or any(p.link_untold or p.wants_seat_back for p in table.players):
            yield (Wait.RETRY, 0), RETRY_SECONDS, True
        if table.game is not None:
            yield from self._wanted_in_game(table.game)
        elif table.awaited and table.awaited_hurried:
            yield (Wait.AWAITED, 1), away, True
        elif len(table.awaited) > len(table.followers()):
            yield (Wait.AWAITED, 0), away, True
        if not table.players and not table.followers():
            yield (Wait.EMPTY, 0), EMPTY_TABLE_SECONDS, True

    def _wanted_in_game(self, game: State) -> Wanted:
        players = self._table.players
        # In the arena, the stand-ins finish a game whose bots have all failed.
        if all(player.has_left for player in players) and not self._options.reservations:
            yield (Wait.DESERTED, 0), 0, True
        if self._paused:
            yield (Wait.PAUSE, 0), PAUSE_SECONDS, True
        for seat in legal.waiting_for(game):
            if players[seat].stand_in and not players[seat].wants_seat_back:
                yield (Wait.STAND_IN, players[seat].id), 0, not self._paused
        if seconds := game.settings.move_seconds:
            prompt = 0 if game.turn is None else legal.prompt_id(game, game.turn)
            yield (Wait.DECISION, prompt), seconds, not self._paused

    def _on_timer(self) -> None:
        """One thing at a time, so that a table of stand-ins does not hold up the others."""
        try:
            if key := self._countdowns.pop_expired():
                self._expire(*key)
        except Refusal:  # Nobody could have moved either, so that countdown starts again.
            self.review(not_before=RETRY_SECONDS)
        else:
            self.review()

    def _expire(self, wait: Wait, number: int) -> None:
        table, game = self._table, self._table.game
        match wait:
            case Wait.AWAY | Wait.HURRIED:
                self._give_up_on(table.members[number])
            case Wait.STAND_IN if game is not None:
                seat = table.players.index(table.members[number])
                self._play_default(game, seat, pb.MADE_BY_STAND_IN)
            case Wait.DECISION if game is not None:
                for seat in legal.waiting_for(game):
                    self._play_default(game, seat, pb.MADE_BY_CLOCK)
            case Wait.AWAITED:
                self._commit(table.awaiting([] if number else [m.name for m in table.followers()]))
            case Wait.EMPTY:
                self._drop("nobody sat at it")
            case Wait.PAUSE:
                self._drop("nobody came back to it")
            case Wait.DESERTED:
                self._drop("all its players left")

    def _play_default(self, game: State, seat: int, made_by: pb.MadeBy.ValueType) -> None:
        def answer(result: Exception | bool) -> None:
            if isinstance(result, Exception):
                self.review(not_before=RETRY_SECONDS)

        player, move = self._table.players[seat], move_message(legal.default_action(game, seat))
        self._submit(Order(player, legal.prompt_id(game, seat), move, made_by, answer))

    def _give_up_on(self, member: Member) -> None:
        if member.seat is None or self._table.game is None:
            self._commit(changes.Left(member.id, timed_out=True))
        else:
            self._commit(member.presence(stand_in=True, hurried=False))
