"""Plays one game of a tournament, times the bots, and lets the stand-in replace those that fail."""

from collections.abc import Sequence
from time import perf_counter
from typing import TYPE_CHECKING

from elf import v1 as pb
from elf_bots import turn
from elf_bots.arena.outcome import Fault, Outcome
from elf_bots.arena.pulse import Pulse
from elf_bots.arena.tournament import Tournament
from elf_bots.fault import StrategyFault, illegal_move
from elf_bots.local_game import LocalSeat, new_game
from elf_bots.names import name_in_record
from elf_bots.strategy import Strategy
from elf_rules import Refusal

if TYPE_CHECKING:
    from elf_bots.arena.served_table import ServedTable


class Referee:
    """`faults` are those of earlier tries at this game, which took their process down."""

    def __init__(
        self, tournament: Tournament, number: int, pulse: Pulse, faults: Sequence[Fault] = ()
    ) -> None:
        self._tournament = tournament
        self._number = number
        self._pulse = pulse
        self._faults = {fault.seat: fault for fault in faults}
        self._game = new_game(tournament.settings, tournament.seats, tournament.deck_seed(number))
        self._moves = 0
        self._seats: dict[int, LocalSeat] = {}
        self._times: list[list[float]] = [[] for _ in range(tournament.seats)]
        self.lineup = tournament.lineup(number)

    def play(self, kinds: dict[int, type[Strategy]], table: "ServedTable | None" = None) -> Outcome:
        """`kinds` goes by player. Those missing from it are commands, which sit at the `table`."""
        for seat, player in enumerate(self.lineup):
            if player in kinds and self._is_sound(seat):
                self._seat_strategy(seat, kinds[player])
        while waiting := self._game.waiting_for():
            self._take_turn(waiting[0], table)
            self._moves += 1
        for seat in self._seats:
            if self._is_sound(seat):
                self._show_the_end(seat)
        return self._outcome()

    def record(self) -> pb.GameRecord:
        """The game's record, with names that now say who played."""
        record = self._game.record()
        record.game_id = f"arena-{self._tournament.seed}-{self._number + 1}"
        record.table = self._tournament.table(self._number)
        for seat, player in enumerate(self.lineup):
            record.players[seat].name = name_in_record(self._tournament.players[player], seat)
        return record

    def _seat_strategy(self, seat: int, kind: type[Strategy]) -> None:
        self._pulse.enter(seat, self._moves)
        try:
            strategy = turn.make(kind, self._tournament.bot_seed(self._number, seat))
            self._seats[seat] = LocalSeat(self._game, seat, strategy)
        except StrategyFault as fault:
            self._fail(seat, fault)
        self._pulse.leave()

    def _take_turn(self, seat: int, table: "ServedTable | None") -> None:
        prompt_id = self._game.view(seat).prompt.id if table else 0
        move = self._ask(seat, table) if self._is_sound(seat) else None
        if move is None:
            move = self._game.view(seat).prompt.default_move
            self._game.apply(seat, move, pb.MADE_BY_STAND_IN)
        elif seat not in self._seats:
            return  # A command's move came from the server.
        if table:
            table.repeat(seat, prompt_id, move)

    def _ask(self, seat: int, table: "ServedTable | None") -> pb.Move | None:
        """Makes the bot's move and gives it, unless the bot fails."""
        began = perf_counter()
        try:
            if table and seat not in self._seats:
                move = table.await_move(seat, self._game.view(seat).prompt)
            else:
                self._pulse.enter(seat, self._moves)
                move = self._seats[seat].decide()
            self._times[seat].append(perf_counter() - began)
            self._game.apply(seat, move)
            return move
        except Refusal as refusal:
            self._fail(seat, illegal_move(move, refusal.message))
        except StrategyFault as fault:
            self._fail(seat, fault)
        finally:
            self._pulse.leave()
        return None

    def _show_the_end(self, seat: int) -> None:
        self._pulse.enter(seat, self._moves)
        try:
            self._seats[seat].catch_up()
        except StrategyFault as fault:
            self._fail(seat, fault)
        self._pulse.leave()

    def _is_sound(self, seat: int) -> bool:
        return seat not in self._faults or self._faults[seat].move > self._moves

    def _fail(self, seat: int, fault: StrategyFault) -> None:
        self._faults[seat] = Fault(seat, self._moves, str(fault))

    def _outcome(self) -> Outcome:
        end = self._game.view()
        return Outcome(
            game=self._number,
            players=self.lineup,
            errors=list(end.result.errors),
            first_challenger=(end.challenger - end.round + 1) % len(self.lineup),
            rounds=end.round,
            end_reason=pb.EndReason.Name(end.result.reason),
            decisions=[len(times) for times in self._times],
            seconds=[round(sum(times), 6) for times in self._times],
            slowest=[round(max(times, default=0), 6) for times in self._times],
            faults=sorted(self._faults.values()),
        )
