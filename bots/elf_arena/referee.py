"""Plays one game of a tournament, and lets the stand-in replace the bots that fail."""

from collections.abc import Callable
from functools import cache, partial
from time import perf_counter

from elf import v1 as pb
from elf_arena.game import ArenaGame
from elf_arena.outcome import Fault, Outcome
from elf_arena.seats.remote import RemoteSeat, SeatFault, Watch
from elf_arena.tournament import ArenaError, Tournament
from elf_bots import turn
from elf_bots.catalog import load_strategy
from elf_bots.fault import StrategyFault, illegal_move, traceback_of
from elf_bots.local_game import LocalSeat, answers_due
from elf_bots.names import name_in_record
from elf_rules import RecordError, Refusal, verify_record

NOT_ASKED = "was no longer asked, since it ran out of time in all its first games."

_built_in = cache(load_strategy)


class Referee:
    def __init__(self, tournament: Tournament, number: int, watch: Watch) -> None:
        self._tournament = tournament
        self._number = number
        self._watch = watch
        self._game = ArenaGame(tournament.settings, tournament.deck_seed(number))
        self._lineup = tournament.lineup(number)
        self._bots = [tournament.bots[player] for player in self._lineup]
        self._faults = {
            seat: Fault(seat, 0, NOT_ASKED)
            for seat, player in enumerate(self._lineup)
            if player in tournament.too_slow
        }
        self._moves = 0
        self._answering_seconds = 0.0
        self._seats: dict[int, LocalSeat | RemoteSeat] = {}
        self._asked: set[tuple[int, int]] = set()  # Which seat about which offer.
        self._times: list[list[float]] = [[] for _ in self._lineup]

    def play(self) -> tuple[Outcome, pb.GameRecord]:
        game, has_programs = self._game, any(bot.is_program for bot in self._bots)
        strategies = [seat for seat, bot in enumerate(self._bots) if not bot.is_program]
        for step in self._open_cell, self._start:  # Each is quicker for all seats in a row.
            for seat in strategies:
                self._attempt(seat, partial(step, seat))
        while waiting := game.waiting_for():
            seat = waiting[0]
            # A program acts as soon as it sees a prompt, so it starts only now.
            if self._moves == seat and self._bots[seat].is_program:
                for step in self._open_cell, self._start:
                    self._attempt(seat, partial(step, seat))
            if has_programs:  # They can make offers while they answer one.
                self._get_answers()
            if not self._attempt(seat, partial(self._take_turn, seat)):
                game.stand_in_for(seat)
            self._moves += 1
        for seat, player in self._seats.items():
            self._attempt(seat, player.catch_up)
        record = self._checked_record()
        return self._outcome(record), record

    def _attempt(self, seat: int, deed: Callable[[], None]) -> bool:
        """It is False if the seat has failed, now or before."""
        if seat not in self._faults:
            try:
                deed()
            except StrategyFault as fault:
                trace = traceback_of(fault.__cause__)
                self._faults[seat] = Fault(seat, self._moves, str(fault), trace)
                if seat in self._watch.seats:
                    self._watch.seats[seat].cell.end()
            except SeatFault as fault:
                if fault.is_unfit and not self._bots[seat].is_entry:
                    raise ArenaError(str(fault)) from None
                problem = f"could not start. {fault}" if fault.is_unfit else str(fault)
                self._faults[seat] = Fault(seat, self._moves, problem, fault.traceback)
        return seat not in self._faults

    def _open_cell(self, seat: int) -> None:
        if not (bot := self._bots[seat]).is_built_in:
            RemoteSeat(self._watch, self._game, seat, bot)

    def _start(self, seat: int) -> None:
        bot, seed = self._bots[seat], self._tournament.bot_seed(self._number, seat)
        player: LocalSeat | RemoteSeat
        if bot.is_built_in:
            player = LocalSeat(self._game, seat, turn.make(_built_in(bot.player), seed))
        else:
            player = self._watch.seats[seat]
            player.start(seed, self._tournament.table(self._number))
        self._seats[seat] = player
        self._game.hear_offers(seat, player.hears_offers)

    def _take_turn(self, seat: int) -> None:
        began, aside = perf_counter(), self._answering_seconds + self._watch.lost_seconds
        move = self._seats[seat].decide(partial(self._get_answers, seat))
        aside = self._answering_seconds + self._watch.lost_seconds - aside
        seconds = max(perf_counter() - began - aside, 0)
        try:
            self._game.apply(seat, move)
        except Refusal as refusal:
            raise illegal_move(move, refusal.message) from None
        self._times[seat].append(seconds)

    def _get_answers(self, mover: int | None = None) -> None:
        """Each seat is asked once about each offer. The `mover` is in the middle of its turn."""
        began, seats = perf_counter(), self._seats
        hearing = [seat for seat in seats if seats[seat].hears_offers and seat != mover]
        for seat, offer in answers_due(self._game, hearing):
            if (seat, offer.id) not in self._asked:
                self._asked.add((seat, offer.id))
                self._attempt(seat, partial(seats[seat].answer, offer))
        self._answering_seconds += perf_counter() - began

    def _checked_record(self) -> pb.GameRecord:
        """Its names now say who played."""
        tournament, record = self._tournament, self._game.record()
        record.game_id = tournament.game_id(self._number)
        record.table = tournament.table(self._number)
        for seat, player in enumerate(record.players):
            player.name = name_in_record(self._bots[seat].name, seat)
            if seat in self._seats and self._seats[seat].hears_offers:
                player.hears_offers = not record.settings.no_offers
        try:
            verify_record(record)
        except RecordError as error:
            raise ArenaError(f"Game {self._number + 1} does not check out. {error}") from None
        return record

    def _outcome(self, record: pb.GameRecord) -> Outcome:
        end, predictions = self._game.view(), list(record.result.predictions)
        return Outcome(
            game=self._number,
            players=self._lineup,
            errors=list(record.result.errors),
            first_challenger=(end.challenger - end.round + 1) % len(self._lineup),
            rounds=end.round,
            end_reason=pb.EndReason.Name(record.result.reason),
            decisions=[len(times) for times in self._times],
            seconds=[round(sum(times), 6) for times in self._times],
            slowest=[round(max(times, default=0), 6) for times in self._times],
            faults=sorted(self._faults.values()),
            predicted_like=list(map(predictions.index, predictions)),
        )
