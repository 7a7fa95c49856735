"""A seat's process. It gets that seat's views and events, and nothing else.

A strategy runs right here, and can change all of this file. The referee relies on none of it.
"""

import faulthandler
import io
import os
import pickle
import shutil
import signal
import socket
import subprocess
import sys
import traceback
from collections.abc import Sequence
from contextlib import suppress
from types import FrameType
from typing import TYPE_CHECKING, Any

from elf import v1 as pb
from elf_arena.confinement import Role
from elf_arena.seats.link import (
    HEAD,
    LINK,
    LONGEST_DEED,
    PRELOADABLE,
    RULES,
    Ask,
    Deed,
    Order,
    frame,
)
from elf_bots import turn
from elf_bots.catalog import COMMAND_PREFIX, load_strategy
from elf_bots.fault import StrategyFault, traceback_of, traceback_of_frame
from elf_bots.local_game import LocalSeat
from elf_bots.strategy import ANSWER_SECONDS, overrides
from elf_rules import Refusal

if TYPE_CHECKING:
    from elf_bots.program.seat import ProgramSeat


class _Unfit(Exception):
    pass


class FarGame:
    """The game, as far as the referee has told it."""

    def __init__(self, link: socket.socket) -> None:
        self.link = link
        self._view = b""
        self._events: list[bytes] = []

    def hear(self) -> tuple[int, Any]:
        data = self._receive()
        while len(data) < HEAD.size or len(data) < HEAD.size + HEAD.unpack_from(data)[1]:
            data += self._receive()  # The referee says no more until it has had an answer.
        self._view, events, more = pickle.loads(data[HEAD.size :])
        self._events += events
        return data[0], more

    def _receive(self) -> bytes:
        return self.link.recv(LONGEST_DEED) or os._exit(0)

    def tell(self, deed: Deed, body: bytes = b"") -> None:
        self.link.sendall(frame(deed, body))

    def view(self, seat: int | None = None) -> pb.View:
        return pb.View.FromString(self._view)

    def events(self, seat: int, after: int) -> Sequence[pb.Event]:
        return list(map(pb.Event.FromString, self._events[after:]))

    def check(self, seat: int, move: pb.Move) -> None:
        self._call(Deed.CHECK, move)

    def make_offer(self, seat: int, offer: pb.Offer) -> int:
        return self._call(Deed.OFFER, offer)

    def answer_offer(self, seat: int, offer_id: int, accept: bool) -> None:
        self._call(Deed.ANSWER, pb.AnswerOfferRequest(offer_id=offer_id, accept=accept))

    def say(self, seat: int, text: str, to: Sequence[str]) -> None:
        self._call(Deed.SAY, pb.SayRequest(text=text, to=to))

    def _call(self, deed: Deed, message: Any) -> int:
        self.tell(deed, message.SerializeToString())
        if isinstance(reply := self.hear()[1], Refusal):
            raise reply
        return int(reply)


def prepare() -> None:
    """What all seats have in common. The launcher does it once, before it forks."""
    sys.stdout = sys.stderr = io.TextIOWrapper(
        io.FileIO(1, "w", closefd=False), "utf-8", "backslashreplace", write_through=True
    )
    sys.dont_write_bytecode = True  # Into others' folders, where it could outlive a quick edit.
    faulthandler.enable(2, all_threads=False)
    if sys.platform != "win32":  # In a long call into C, only faulthandler can say where it hangs.
        signal.signal(signal.SIGUSR1, _say_where)
        faulthandler.register(signal.SIGUSR1, 2, all_threads=False, chain=True)


def _say_where(_: int, where: FrameType | None) -> None:
    os.write(LINK, _fault("", traceback_of_frame(where)))


def _fault(problem: str, trace: str) -> bytes:
    return frame(Deed.FAULT, f"{problem}\0{trace}".encode("utf-8", "backslashreplace"))


def main(link: socket.socket) -> None:
    game = FarGame(link)
    try:
        _play(game, game.hear()[1])
    except StrategyFault as fault:
        link.sendall(_fault(str(fault), traceback_of(fault.__cause__)))
    except _Unfit as unfit:
        game.tell(Deed.UNFIT, str(unfit).encode("utf-8", "backslashreplace")[:LONGEST_DEED])
    except BaseException:
        traceback.print_exc()
        raise
    link.recv(1)  # A confined process that has ended can no longer be measured.


def _play(game: FarGame, order: Order) -> None:
    os.environ.update(order.variables)
    os.chdir(order.folder)
    is_program = order.player.startswith(COMMAND_PREFIX)
    seat = _start_program(game, order) if is_program else _start_strategy(game, order)
    while seat:
        ask, offer = game.hear()
        if ask == Ask.DECIDE:
            game.tell(Deed.MOVE, seat.decide().SerializeToString())
            continue
        if ask == Ask.END:
            seat.catch_up()
        elif isinstance(seat, LocalSeat):
            seat.answer(pb.Offer.FromString(offer))
        else:
            seat.answer(pb.Offer.FromString(offer), min(ANSWER_SECONDS, order.timeout / 2))
        game.tell(Deed.DONE)


def _start_strategy(game: FarGame, order: Order) -> LocalSeat | None:
    if order.role:
        _confine(game, order.role, 0)
    if not order.player:
        import compileall

        compileall.compile_dir(".", maxlevels=2, quiet=2)
        game.tell(Deed.READY)
        return None
    try:
        kind = load_strategy(order.player)
    except (ValueError, OSError) as error:
        raise _Unfit(error) from None
    strategy = turn.make(kind, order.seed)
    seat = LocalSeat(game, order.seat, strategy)
    words = ["observes"] * overrides(strategy, "observe") + ["hears"] * seat.hears_offers
    words += [name for name in PRELOADABLE if name in sys.modules]
    files = [] if order.role else _own_files(kind.__module__)
    game.tell(Deed.READY, b"\0".join(map(os.fsencode, [" ".join(words), *files])))
    return seat


def _own_files(module: str) -> list[str]:
    """Its module, and what it has imported from the folder that it was found in."""
    # A module's getattr can import.
    files = {n: getattr(m, "__dict__", {}).get("__file__") or "" for n, m in [*sys.modules.items()]}
    here = sys.path[0] + os.sep
    installed = tuple(path + os.sep for path in sys.path[1:] if path.startswith(here))
    own = (f for f in files.values() if f.startswith(here) and not f.startswith(installed))
    return list(filter(None, [files.get(module), *own]))[:200]


def _start_program(game: FarGame, order: Order) -> "ProgramSeat":
    from concurrent.futures import ThreadPoolExecutor

    from elf_bots.outside_bot import why_not_runnable
    from elf_bots.program.seat import ProgramSeat

    command = order.player.removeprefix(COMMAND_PREFIX)
    seat = ProgramSeat(game, order.seat, order.table, order.seed)

    def start() -> "subprocess.Popen[bytes]":
        if order.role:
            _confine(game, order.role, seat.service.port)
        return subprocess.Popen(command, shell=True, env=os.environ | seat.variables)

    with ThreadPoolExecutor(1) as thread:  # Only that thread is confined, and not the service.
        process = thread.submit(start).result()
    try:
        seat.await_join(process)
    except StrategyFault:
        if shell_could_not_run(program := command.split()[0].strip("\"'"), process.returncode):
            raise _Unfit(
                f"The command {command!r} cannot be run.{why_not_runnable(program)}"
            ) from None
        raise
    game.tell(Deed.READY, b"observes" + b" hears" * seat.hears_offers)
    return seat


def shell_could_not_run(program: str, status: int | None) -> bool:
    if sys.platform == "win32" and status == 1:  # cmd.exe says so only in the user's language.
        return not shutil.which(program)
    return status in (126, 127, 9009)


def _confine(game: FarGame, role: Role, port: int) -> None:
    from elf_arena.confinement.rights import confine

    with confine(RULES, role) as listener:
        socket.send_fds(game.link, [frame(Deed.CONFINED, port.to_bytes(2))], [listener.fileno()])


if __name__ == "__main__":
    prepare()
    with suppress(ConnectionError):
        main(socket.socket(fileno=int(sys.argv.pop())))
