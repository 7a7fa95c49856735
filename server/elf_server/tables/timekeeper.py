"""What happens at a table by itself: the start, pauses, stand-ins, clocks and freed seats."""

import secrets
from collections.abc import Callable, Iterator
from enum import Enum, auto
from typing import Any, TypeAlias

from elf import v1 as pb
from elf_rules import Refusal, legal
from elf_rules.names import NAME_LENGTH
from elf_rules.redact.tables import Clocks, Waits
from elf_rules.redact.views import game_view
from elf_rules.settings import fewest_players, most_players
from elf_rules.shuffle import SEED_BYTES, fixed_seed
from elf_rules.stand_in import stand_in_move
from elf_rules.state import State
from elf_server.clock import Clock
from elf_server.limits import BALLOT_SECONDS, EMPTY_TABLE_SECONDS, PAUSE_SECONDS, HostOptions
from elf_server.storage import changes
from elf_server.tables import voting
from elf_server.tables.countdowns import Countdowns
from elf_server.tables.move_queue import Order
from elf_server.tables.table_state import TableState

RETRY_SECONDS = 0.5


class Wait(Enum):
    """What a countdown is for. Its key is this, and whom or what it is about."""

    AWAY = auto()  # The member.
    HURRIED = auto()  # The member.
    STAND_IN = auto()  # The member.
    DECISION = auto()  # The prompt; 0 for the predictions, which share one clock.
    AWAITED = auto()  # The name.
    ADMIT = auto()  # The name, as for the next.
    REMOVE = auto()
    ABANDONED = auto()
    EMPTY = auto()
    PAUSE = auto()
    DESERTED = auto()
    VOID = auto()  # Why.
    RETRY = auto()


Key: TypeAlias = tuple[Wait, Any]
Wanted: TypeAlias = Iterator[tuple[Key, float, bool]]
_MOTIONS = {Wait.ADMIT: pb.MOTION_ADMIT, Wait.REMOVE: pb.MOTION_REMOVE}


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
        commit: Callable[..., None],
        drop: Callable[[str], None],
        name_again: Callable[[], str],
    ) -> None:
        self._table = table
        self._options = options
        self._clock = clock
        self._submit = submit
        self._commit = commit
        self._drop = drop
        self._name_again = name_again
        self._countdowns: Countdowns[Key] = Countdowns(clock)
        self.is_paused = table.game is not None  # It was read from the journal: nobody is here.
        self._retired = False
        if table.is_finished:
            self.retire()

    def review(self, not_before: float = 0) -> None:
        """Call this after every change, and when a member connects or disconnects."""
        if self._retired:
            return
        is_behind = False
        try:
            self._tell_links()
            for change in self._due():
                self._commit(change)
            self._start_if_ready()
        except Refusal:  # The journal cannot store.
            not_before, is_behind = RETRY_SECONDS, True
        self.is_paused = self._should_pause()
        self._countdowns.update(self._wanted(is_behind), self._on_timer, not_before)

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
            del self._submit, self._commit, self._drop, self._name_again

    def clocks(self) -> Clocks | None:
        if not self._countdowns:
            return None
        table, left = self._table, self._countdowns.left()
        players = {
            seat: self._waits(left.get((Wait.AWAY, p.id)), left.get((Wait.HURRIED, p.id)))
            for seat, p in enumerate(table.players)
        }
        expected = {}
        for person in table.expected():
            seconds = left.get((Wait.AWAITED, person.name))
            expected[person.name] = (
                Waits(hurried=seconds) if person.connected else self._waits(seconds)
            )
        shared = [s for (wait, _), s in left.items() if wait in (Wait.DECISION, Wait.AWAITED)]
        ballots = {
            (_MOTIONS[wait], name): s for (wait, name), s in left.items() if wait in _MOTIONS
        }
        return Clocks(self.is_paused, max(shared, default=None), players, expected, ballots)

    def away_for(self, name: str) -> float | None:
        member = self._table.named(name[: 4 * NAME_LENGTH])
        return self._waits(self._countdowns.left().get((Wait.AWAY, member and member.id))).away_for

    def _waits(self, away: float | None, hurried: float | None = None) -> Waits:
        return Waits(away, hurried, None if away is None else self._options.away_seconds - away)

    # What is due at once

    def _tell_links(self) -> None:
        for player in self._table.players:
            if player.wants_seat_back:
                self._commit(player.presence(stand_in=False, has_left=False))
            elif player.link_untold and not player.link_allowance.is_spent(self._clock.now()):
                self._commit(player.presence())
                player.link_allowance.spend(self._clock.now())

    def _due(self) -> Iterator[changes.Change]:
        """Each is applied before the next is worked out."""
        table = self._table
        if table.is_abandoned and not self._should_pause():
            yield changes.Resumed(self._name_again())
        for member in [each for each in table.spectators if each.wants_seat and not each.is_claim]:
            if table.has_seat_for(member.name):
                yield changes.Seated(member.id, ready=False)
        yield from voting.overtaken(table)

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
            and all(p.bot or p.connected or not p.was_connected for p in table.players)
            and (not table.awaited or seated == most_players(table.settings))
        )

    def _should_pause(self) -> bool:
        """Bots must not finish a game without its people."""
        table, players = self._table, self._table.players
        if table.game is None:
            return self._has_break()
        people = [player for player in players if not player.bot and not player.has_left]
        return not any(p.connected for p in people or players)

    def _has_break(self) -> bool:
        """All of a group are away between two games. Then nobody's time runs."""
        table = self._table
        people, bots = table.people(), sum(p.bot and p.connected for p in table.players)
        have_met = sum(person.was_connected for person in people) > 1 and not table.quick_match
        is_group = bool(people) and (have_met or bool(table.earlier_game))
        nobody_waits = bots < fewest_players(table.settings) and not any(
            p.connected for p in people
        )
        return is_group and nobody_waits

    # What is due later

    def _wanted(self, is_behind: bool) -> Wanted:
        table, away, goes_on = self._table, self._options.away_seconds, not self.is_paused
        for member in (*table.players, *table.spectators):
            running = goes_on or (member.seat is None and not table.is_awaited(member.name))
            if not member.connected and not member.stand_in:
                yield (Wait.AWAY, member.id), away, running
            if member.hurried:
                yield (Wait.HURRIED, member.id), away, running
        for motion, name in table.votes:
            yield (
                (Wait.ADMIT if motion == pb.MOTION_ADMIT else Wait.REMOVE, name),
                BALLOT_SECONDS,
                True,
            )
        if is_behind or any(p.link_untold for p in table.players):
            yield (Wait.RETRY, 0), RETRY_SECONDS, True
        if self.is_paused:
            yield (Wait.PAUSE, 0), PAUSE_SECONDS, True
        if table.game is not None:
            yield from self._wanted_in_game(table.game)
            return
        for person in table.expected():
            if person.hurried or not person.connected:
                yield (Wait.AWAITED, person.name), away, goes_on
        if not table.players and not table.followers() and goes_on:
            may_come_back = table.has_lost_people and table.wins
            yield (Wait.EMPTY, 0), PAUSE_SECONDS if may_come_back else EMPTY_TABLE_SECONDS, True

    def _wanted_in_game(self, game: State) -> Wanted:
        players = self._table.players
        if all(player.has_left for player in players):
            yield (Wait.DESERTED, 0), 0, True
        if self.is_paused and not self._table.is_abandoned and not all(p.bot for p in players):
            yield (Wait.ABANDONED, 0), self._options.away_seconds, True
        for seat in legal.waiting_for(game):
            if players[seat].stand_in and not players[seat].wants_seat_back:
                yield (Wait.STAND_IN, players[seat].id), 0, not self.is_paused
        if seconds := game.settings.move_seconds:
            prompt = 0 if game.turn is None else legal.prompt_id(game, game.turn)
            yield (Wait.DECISION, prompt), seconds, not self.is_paused

    def _on_timer(self) -> None:
        """One thing at a time, so that a table of stand-ins does not hold up the others."""
        try:
            if key := self._countdowns.pop_expired():
                self._expire(*key)
        except Refusal:  # Nobody could have moved either, so that countdown starts again.
            self.review(not_before=RETRY_SECONDS)
        else:
            self.review()

    def _expire(self, wait: Wait, about: Any) -> None:
        table, game = self._table, self._table.game
        match wait:
            case Wait.AWAY | Wait.HURRIED:
                self._commit(voting.give_up_on(table, table.members[about]))
            case Wait.STAND_IN if game is not None:
                seat = table.players.index(table.members[about])
                self._play_default(game, seat, pb.MADE_BY_STAND_IN)
            case Wait.DECISION if game is not None:
                for seat in legal.waiting_for(game):
                    self._play_default(game, seat, pb.MADE_BY_CLOCK)
            case Wait.AWAITED:
                self._commit(table.awaiting(but=about))
            case Wait.ADMIT | Wait.REMOVE:
                self._commit(changes.Decided(_MOTIONS[wait], about, carried=False))
            case Wait.ABANDONED:  # Whoever waits there would wait in vain.
                leaving = [changes.Left(each.id, timed_out=False) for each in table.spectators]
                self._commit(changes.Abandoned(), *leaving)
            case Wait.EMPTY:
                self._drop("nobody sat at it")
            case Wait.PAUSE:
                self._drop("nobody came back to it")
            case Wait.VOID:
                self._drop(about)
            case Wait.DESERTED:
                self._drop("all its players left")

    def _play_default(self, game: State, seat: int, made_by: pb.MadeBy.ValueType) -> None:
        def answer(result: Exception | bool) -> None:
            if isinstance(result, Exception):
                self.review(not_before=RETRY_SECONDS)

        view = game_view(game, self._table.players, seat)
        player, move = self._table.players[seat], stand_in_move(game, view)
        self._submit(Order(player, legal.prompt_id(game, seat), move, made_by, answer))
