"""Plays one game of a tournament, times the bots, and lets the stand-in replace those that fail."""

from collections.abc import Sequence
from time import perf_counter
from typing import TYPE_CHECKING

from elf import v1 as pb
from elf_arena.activity import Activity
from elf_arena.outcome import Fault, Outcome
from elf_arena.tournament import Tournament
from elf_bots import turn
from elf_bots.fault import StrategyFault, illegal_move, traceback_of
from elf_bots.local_game import LocalSeat, answers_due
from elf_bots.names import name_in_record
from elf_bots.stopwatch import LONGEST_TICK
from elf_bots.strategy import Strategy
from elf_rules import Game, Refusal

if TYPE_CHECKING:
    from elf_arena.served_game import ServedGame


class Referee:
    """`faults` are those of earlier tries at this game, which took their process down."""

    def __init__(
        self,
        tournament: Tournament,
        number: int,
        game: "Game | ServedGame",
        activity: Activity,
        faults: Sequence[Fault],
    ) -> None:
        self._tournament = tournament
        self._number = number
        self._game = game
        self._served = None if isinstance(game, Game) else game
        self._activity = activity
        self._faults = {fault.seat: fault for fault in faults}
        self._moves = 0
        self._answering_seconds = 0.0
        self._seats: dict[int, LocalSeat] = {}
        self._hearing: set[int] = set()  # The seats that were seen to hear offers.
        self._times: list[list[float]] = [[] for _ in range(tournament.seats)]
        self._lineup = tournament.lineup(number)

    def play(self, kinds: dict[int, type[Strategy]]) -> Outcome:
        """`kinds` goes by player. Those missing from it are commands."""
        for seat, player in enumerate(self._lineup):
            if player in kinds and self._is_sound(seat):
                self._seat_strategy(seat, kinds[player])
        while waiting := self._game.waiting_for():
            if self._served or not self._moves:  # A command says so only when it has started.
                players = enumerate(self._game.view().players)
                self._hearing.update(seat for seat, player in players if player.hears_offers)
            self._take_turn(waiting[0])
            self._moves += 1
        for seat in self._seats:
            if self._is_sound(seat):
                self._show_the_end(seat)
        return self._outcome()

    def record(self) -> pb.GameRecord:
        """The game's record, with names that now say who played."""
        record = self._game.record()
        record.game_id = self._tournament.game_id(self._number)
        record.table = self._tournament.table(self._number)
        for seat, player in enumerate(self._lineup):
            record.players[seat].name = name_in_record(self._tournament.name(player), seat)
            if seat in self._hearing and not record.settings.no_offers:
                record.players[seat].hears_offers = True
        return record

    def _seat_strategy(self, seat: int, kind: type[Strategy]) -> None:
        self._activity.enter(seat, self._moves)
        try:
            strategy = turn.make(kind, self._tournament.bot_seed(self._number, seat))
            self._seats[seat] = LocalSeat(self._game, seat, strategy)
            self._game.hear_offers(seat, self._seats[seat].hears_offers)
        except StrategyFault as fault:
            self._fail(seat, fault)
        self._activity.leave()

    def _take_turn(self, seat: int) -> None:
        if self._served and self._moves < len(self._lineup):
            self._served.take_seat(seat, self._tournament.players[self._lineup[seat]])
        if self._is_sound(seat) and self._ask(seat):
            return
        if isinstance(self._game, Game):
            self._game.apply(seat, self._game.view(seat).prompt.default_move, pb.MADE_BY_STAND_IN)
        else:
            self._game.await_stand_in(seat)

    def _ask(self, seat: int) -> bool:
        """Has the bot make its move. It is False if the bot fails."""
        if self._served and seat in self._seats:
            if self._served.view().offers:
                self._get_answers()
            self._served.receive(seat)
        try:
            if self._served and seat not in self._seats:
                self._times[seat].append(self._served.await_command(seat, self._get_answers))
            else:
                move = self._decide(seat)
                self._game.apply(seat, move)
            return True
        except Refusal as refusal:
            self._fail(seat, illegal_move(move, refusal.message))
        except StrategyFault as fault:
            self._fail(seat, fault)
        return False

    def _decide(self, seat: int) -> pb.Move:
        activity = self._activity
        began, counted = perf_counter(), activity.seconds
        activity.enter(seat, self._moves)
        answering = self._answering_seconds
        move = self._seats[seat].decide(lambda: self._get_answers(mover=seat))
        activity.leave()
        seconds = perf_counter() - began - (self._answering_seconds - answering)
        if seconds > LONGEST_TICK:  # Some of it may be time that the arena has lost.
            seconds = min(seconds, activity.seconds - counted + LONGEST_TICK)
        self._times[seat].append(seconds)
        return move

    def _get_answers(self, mover: int | None = None) -> None:
        """The strategies answer what is open to them. A strategy that has the move then goes on."""
        began = perf_counter()
        self._activity.leave()
        hearing = [n for n, seat in self._seats.items() if seat.hears_offers and self._is_sound(n)]
        for seat, offer in answers_due(self._game, hearing):
            if self._served:
                self._served.look(seat)
            self._activity.enter(seat, self._moves)
            try:
                self._seats[seat].answer(offer)
            except StrategyFault as fault:
                self._fail(seat, fault)
                hearing.remove(seat)
            self._activity.leave()
        if mover is not None:
            if self._served:
                self._served.await_answers(mover)
            self._activity.enter(mover, self._moves)
        self._answering_seconds += perf_counter() - began

    def _show_the_end(self, seat: int) -> None:
        if self._served:
            self._served.receive(seat)
        self._activity.enter(seat, self._moves)
        try:
            self._seats[seat].catch_up()
        except StrategyFault as fault:
            self._fail(seat, fault)
        self._activity.leave()

    def _is_sound(self, seat: int) -> bool:
        return seat not in self._faults or self._faults[seat].move > self._moves

    def _fail(self, seat: int, fault: StrategyFault) -> None:
        self._activity.leave()
        self._faults[seat] = Fault(seat, self._moves, str(fault), traceback_of(fault.__cause__))

    def _outcome(self) -> Outcome:
        end = self._game.view()
        predictions = list(end.result.predictions)
        return Outcome(
            game=self._number,
            players=self._lineup,
            errors=list(end.result.errors),
            first_challenger=(end.challenger - end.round + 1) % len(self._lineup),
            rounds=end.round,
            end_reason=pb.EndReason.Name(end.result.reason),
            decisions=[len(times) for times in self._times],
            seconds=[round(sum(times), 6) for times in self._times],
            slowest=[round(max(times, default=0), 6) for times in self._times],
            faults=sorted(self._faults.values()),
            predicted_like=list(map(predictions.index, predictions)),
        )
