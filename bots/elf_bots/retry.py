"""`elf-bot --retry`: puts a strategy or a program back at one move of a record.

A strategy's memory and its chance depend on every call that it has had. So it is led through the
game from the start, and asked all that it was asked then. The record's moves are made, whatever it
says. Up to its previous move this is a rehearsal, in which a strategy has no output and no
breakpoints.
"""

import json
import os
import pdb
import subprocess
import sys
from bdb import BdbQuit
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, redirect_stderr, redirect_stdout
from copy import deepcopy
from functools import partial
from itertools import islice, takewhile
from typing import Any, TextIO

from google.protobuf import json_format, text_format
from google.protobuf.message import Message

from elf import v1 as pb
from elf_bots import turn
from elf_bots.command_line import INTERRUPTED, printable
from elf_bots.fault import StrategyFault, illegal_move, traceback_of
from elf_bots.local_game import LocalSeat
from elf_bots.names import seat_name
from elf_bots.position import describe_position, plain
from elf_bots.program.rehearsal import Rehearsal
from elf_bots.program.seat import ProgramSeat
from elf_bots.seeds import seed_in_record
from elf_bots.strategy import Strategy, hears_offers
from elf_process.family import Family, new_mark
from elf_rules import Refusal, offers, replay
from elf_rules.replay import Talk, retrace
from elf_words.review import move_words


class Retry:
    def __init__(self, record: pb.GameRecord, number: int, results: TextIO, as_json: bool) -> None:
        """The record must be sound. `number` counts from 1."""
        self._number = number
        self._made = record.moves[number - 1]
        self._seat = seat = self._made.seat
        self._name = record.players[seat].name
        self._seed = seed_in_record(record, seat)
        self._record = record = deepcopy(record)
        if self._seed is not None:  # In the arena's games, the names say nothing.
            for each, player in enumerate(record.players):
                player.name = seat_name(each)
        earlier = enumerate(record.moves[: number - 1], 1)
        self._rehearsed = max((n for n, made in earlier if made.seat == seat), default=0)
        self._first_difference = ""
        self._game, self._deeds = retrace(record)
        self._results = results
        self._as_json = as_json

    def run(self, bot: type[Strategy] | str, seed: int | None, to_end: bool) -> int:
        """Takes a strategy or a command. Gives the exit status."""
        self._show_position()
        seed = self._seed if seed is None else seed
        try:
            if isinstance(bot, str):
                self._run_program(bot, seed, to_end)
            else:
                self._lead(turn.make(bot, seed), to_end)
        except StrategyFault as fault:
            if isinstance(fault.__cause__, BdbQuit):
                return 1
            trace = traceback_of(fault.__cause__).expandtabs().splitlines()
            for text in (*trace, f"elf-bot: The strategy {fault}"):
                print(printable(text), file=sys.stderr)
            return INTERRUPTED if isinstance(fault.__cause__, KeyboardInterrupt) else 1
        return 0

    def _run_program(self, command: str, seed: int | None, to_end: bool) -> None:
        for each, player in enumerate(self._record.players):
            self._game.hear_offers(each, player.hears_offers)
        rehearsal, mark = Rehearsal(self._game, self._deeds), new_mark()
        program = ProgramSeat(rehearsal, self._seat, self._record.table or "retry", seed)
        variables = {**os.environ, **program.variables, mark: "1"}
        with closing(program):
            output = sys.stderr if self._as_json else None
            process = subprocess.Popen(command, shell=True, env=variables, stdout=output)
            family = Family(process.pid, mark)
            try:
                program.await_join(process)
                self._lead_program(program, rehearsal, to_end)
            finally:
                family.kill()

    def _lead_program(self, program: ProgramSeat, rehearsal: Rehearsal, to_end: bool) -> None:
        decided = 0
        while coming := rehearsal.coming:
            number, deed = coming
            if deed.seat == self._seat:
                if isinstance(deed, Talk) and deed.offer.seat != self._seat:
                    program.answer(deed.offer)
                elif decided < number and self._is_asked(number):
                    decided = number
                    self._judge(number, program.decide)
                    if number == self._number and not to_end:
                        return
            if rehearsal.coming is coming:
                rehearsal.go_on()
        program.catch_up()

    def _is_asked(self, number: int) -> bool:
        made = self._record.moves[number - 1]
        its_own = made.seat == self._seat and made.made_by == pb.MADE_BY_PLAYER
        return number == self._number or (its_own and number < self._number)

    def _lead(self, strategy: Strategy, to_end: bool) -> None:
        game, seat = self._game, self._seat
        for each, player in enumerate(self._record.players):
            game.hear_offers(each, hears_offers(strategy) if each == seat else player.hears_offers)
        look = LocalSeat(game, seat, strategy).look
        offered = decided = 0  # The last move before which it was asked for each.
        answered: set[int] = set()

        def answer(offer: pb.Offer) -> None:
            turn.ask_for_answer(strategy, look(), offer)

        for number, deed in self._deeds:
            is_asked = self._is_asked(number)
            attempt = partial(self._attempt, number)
            if is_asked and offered < number:
                offered = number
                attempt(lambda: turn.ask_for_offer(strategy, look()))
            if hears_offers(strategy):
                for offer in self._awaiting_its_answer(deed):
                    if offer.id not in answered:
                        answered.add(offer.id)
                        attempt(partial(answer, offer))
            if is_asked and decided < number and self._is_decided(deed):
                decided = number
                attempt(partial(self._judge, number, lambda: turn.ask(strategy, look())))
                if number == self._number and not to_end:
                    return
        look()

    def _awaiting_its_answer(self, deed: Talk | pb.RecordedMove) -> list[pb.Offer]:
        """Answers come clockwise from the maker. If it failed at one, the record has none."""
        view = self._game.view()
        waiting = offers.open_to(view, self._seat)
        if not isinstance(deed, Talk):
            return waiting
        return [
            offer
            for offer in waiting
            if offer.id == deed.offer.id and deed.accept is not None
            if deed.seat not in takewhile(self._seat.__ne__, offers.addressees(view, offer))
        ]

    def _is_decided(self, deed: Talk | pb.RecordedMove) -> bool:
        """An offer is withdrawn only after the decision that would break it."""
        if not isinstance(deed, Talk):
            return True
        return deed.seat == deed.offer.seat == self._seat and deed.accept is False

    def _attempt(self, number: int, call: Callable[[], object]) -> None:
        if number > self._rehearsed:
            call()
            return
        try:
            with _unwatched():
                call()
        except StrategyFault as fault:
            if isinstance(fault.__cause__, KeyboardInterrupt):
                raise
            self._note_difference(f"At move {number} the strategy {fault}")

    def _judge(self, number: int, decide: Callable[[], pb.Move]) -> None:
        if number == self._number and self._first_difference:
            advice = "So its memory and its chance may differ from those in the game."
            print(printable(self._first_difference), advice, file=sys.stderr)
        move = decide()
        try:
            (after := self._game.copy()).apply(self._seat, move)
        except Refusal as refusal:
            raise illegal_move(move, refusal.message) from None
        (recorded := self._game.copy()).apply(self._seat, self._record.moves[number - 1].move)
        is_same = after.view(self._seat) == recorded.view(self._seat)
        if number == self._number:
            self._show_decision(move, is_same)
        elif not is_same:
            self._note_difference(f"At move {number} the strategy would have played otherwise.")

    def _note_difference(self, sentence: str) -> None:
        self._first_difference = self._first_difference or sentence

    def _show_position(self) -> None:
        if not self._as_json:
            game = next(islice(replay(self._record), self._number - 1, None))
            view, moves = game.view(self._seat), len(self._record.moves)
            print(
                f"Move {self._number} of {moves}, in round {view.round}, is by seat {self._seat}: "
                f"{printable(self._name)}.\n",
                describe_position(view, game.events(self._seat)),
                sep="\n",
                end="\n\n",
                file=self._results,
            )

    def _show_decision(self, move: pb.Move, is_same: bool) -> None:
        view, made = self._game.view(self._seat), self._made
        if self._as_json:
            found = {"move": self._number, "seat": self._seat, "view": _fields(view)}
            found |= {"decision": _fields(move), "recorded": _fields(made.move), "same": is_same}
            print(json.dumps(found), file=self._results)
            return
        then = "the same" if is_same else _in_words(view, made.move)
        maker = {pb.MADE_BY_STAND_IN: " (by the stand-in)", pb.MADE_BY_CLOCK: " (by the clock)"}
        print(f"Its decision:  {_in_words(view, move)}", file=self._results)
        print(f"In the record: {then}{maker.get(made.made_by, '')}", file=self._results)


def _in_words(view: pb.View, move: pb.Move) -> str:
    fields = text_format.MessageToString(move, as_one_line=True, use_short_repeated_primitives=True)
    return f"{plain(move_words(view, move))}  [{fields}]"


def _fields(message: Message) -> dict[str, Any]:
    return json_format.MessageToDict(
        message, always_print_fields_with_no_presence=True, preserving_proto_field_name=True
    )


@contextmanager
def _unwatched() -> Iterator[None]:
    hooks = sys.breakpointhook, pdb.set_trace
    sys.breakpointhook = pdb.set_trace = lambda *_, **__: None
    try:
        with (
            open(os.devnull, "w", encoding="utf-8", errors="replace") as nowhere,
            redirect_stdout(nowhere),
            redirect_stderr(nowhere),
        ):
            yield
    finally:
        sys.breakpointhook, pdb.set_trace = hooks
