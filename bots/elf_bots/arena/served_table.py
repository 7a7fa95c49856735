"""A game with outside commands in it, at a table of a real private server.

The referee's game and the server's have the same seed. The referee hears a command's moves from the
server, and repeats all other moves to it, so the two stay the same game.
"""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import elf_sdk  # noqa: F401  It quietens grpc, so it comes first.

# isort: split
import grpc

from elf import v1 as pb
from elf.v1.service_pb2_grpc import GameServiceStub
from elf_bots.arena.command import NOT_RUNNABLE, Command
from elf_bots.arena.door import Door
from elf_bots.arena.pulse import Pulse
from elf_bots.arena.tournament import COMMAND_PREFIX, ArenaError, Tournament
from elf_bots.fault import StrategyFault
from elf_bots.names import seat_name
from elf_process.server import ChildServer

START_TIMEOUTS = 3  # To start and join, a command gets this many times its time for a decision.
EXIT_SECONDS = 2.0
LOOK_SECONDS = 0.25
CALL_SECONDS = 60
_DROPPED = grpc.StatusCode.UNAUTHENTICATED  # Every seat has left.


class PrivateServer:
    """It ends when this process does."""

    def __init__(self, tournament: Tournament, folder: Path, pulse: Pulse) -> None:
        self._tournament = tournament
        self._folder = folder
        self._pulse = pulse
        # The referee decides who is away, so the server must not.
        flags = "--seed", str(tournament.seed), "--away-seconds", "86400"
        self._child = ChildServer(folder / "server", *flags)
        try:
            self._child.start()
        except RuntimeError as error:
            raise ArenaError(f"The private server did not start. {error}") from None
        self._channel = grpc.insecure_channel(self._child.address, [("grpc.enable_http_proxy", 0)])

    @contextmanager
    def open_table(self, game: int) -> Iterator["ServedTable"]:
        """Starts the game and its commands, and leaves none of them running."""
        tournament = self._tournament
        try:
            with ExitStack() as stack:
                table = ServedTable(GameServiceStub(self._channel), tournament, game)
                stack.callback(table.close)
                for seat, player in enumerate(tournament.lineup(game)):
                    if tournament.players[player].startswith(COMMAND_PREFIX):
                        door = stack.enter_context(closing(Door(self._channel, table.seats[seat])))
                        command = self._start(game, seat, tournament.players[player], door)
                        stack.callback(command.kill)
                        table.guests[seat] = _Guest(command, door)
                table.wait_for_guests()
                yield table
                for guest in table.guests.values():
                    guest.command.status(EXIT_SECONDS)
        except grpc.RpcError as error:
            raise ArenaError(f"The private server failed: {error.details()}") from None

    def _start(self, game: int, seat: int, player: str, door: Door) -> Command:
        variables = {
            "ELF_ADDRESS": door.address,
            "ELF_TABLE": self._tournament.table(game),
            "ELF_NAME": seat_name(seat),
            "ELF_PASSWORD": "",
            "ELF_SEED": str(self._tournament.bot_seed(game, seat)),
        }
        line = player.removeprefix(COMMAND_PREFIX)
        return Command(line, variables, seat, self._folder, self._pulse)


@dataclass
class _Guest:
    """A command at the table."""

    command: Command
    door: Door
    last_event: int = 0
    problem: str = ""  # Once it is set, the command is dead.

    def fail(self, problem: str, grace: float = 0) -> None:
        if not self.problem:
            if (status := self.command.status(grace)) is not None:
                problem = f"exited with status {status} before the game was over."
            self.command.kill()
            self.problem = problem + self.command.last_words()


class ServedTable:
    def __init__(self, stub: GameServiceStub, tournament: Tournament, game: int) -> None:
        self._stub = stub
        self._timeout = tournament.timeout
        name = tournament.table(game)
        stub.CreateTable(
            pb.CreateTableRequest(table=name, settings=tournament.settings), CALL_SECONDS
        )
        self.seats = [
            stub.JoinTable(
                pb.JoinTableRequest(table=name, name=seat_name(seat), ready=True, bot=True),
                CALL_SECONDS,
            )
            for seat in range(tournament.seats)
        ]
        self.guests: dict[int, _Guest] = {}
        self._heard: tuple[int, pb.Move] | None = None

    def close(self) -> None:
        """Frees the table's name, even if the server's game was not played to its end."""
        for seat in self.seats:
            with suppress(grpc.RpcError):
                self._stub.LeaveTable(pb.LeaveTableRequest(token=seat.token), CALL_SECONDS)

    def wait_for_guests(self) -> None:
        limit, waited = START_TIMEOUTS * self._timeout, 0.0
        for guest in self.guests.values():
            while not guest.problem and not guest.door.joined.wait(LOOK_SECONDS):
                waited += LOOK_SECONDS
                status = guest.command.status()
                if status in NOT_RUNNABLE:
                    raise ArenaError(
                        f"The command {guest.command.line!r} cannot be run."
                        + guest.command.last_words()
                    )
                if (status is not None or waited >= limit) and not guest.door.joined.is_set():
                    guest.fail(f"did not join within {limit:g} s.")

    def await_move(self, seat: int, prompt: pb.Prompt) -> pb.Move:
        """The move of the command at that seat. Raises `StrategyFault` if it makes none."""
        guest, waited = self.guests[seat], 0.0
        while not guest.problem:
            if move := self._look(seat, wait=True):
                return move
            waited += LOOK_SECONDS
            if waited >= self._timeout or guest.command.status() is not None:
                guest.fail(f"did not decide within {self._timeout:g} s.")
        # It is dead, but a last move may have arrived, or may still get in before the stand-in's.
        move = self._look(seat, wait=False)
        if not move and not self.repeat(seat, prompt.id, prompt.default_move):
            move = self._look(seat, wait=False)
        if not move:
            raise StrategyFault(guest.problem)
        return move

    def repeat(self, seat: int, prompt_id: int, move: pb.Move) -> bool:
        """Makes the move on the server too, unless it has another or has dropped the table."""
        request = pb.ActRequest(token=self.seats[seat].token, prompt_id=prompt_id, move=move)
        try:
            self._stub.Act(request, CALL_SECONDS)
        except grpc.RpcError as error:
            if error.code() not in (grpc.StatusCode.FAILED_PRECONDITION, _DROPPED):
                raise
            return False
        return True

    def _look(self, seat: int, wait: bool) -> pb.Move | None:
        """The seat's next move, if the command has made it. With `wait`, it gets a moment more."""
        guest = self.guests[seat]
        request = pb.WatchRequest(token=self.seats[seat].token, after_event=guest.last_event)
        stream = self._stub.Watch(request, LOOK_SECONDS if wait else CALL_SECONDS)
        try:
            for response in stream:
                for event in response.events:
                    move = _own_move(event, seat)
                    if move and event.made_by != pb.MADE_BY_PLAYER:
                        guest.fail("left the table.", EXIT_SECONDS)
                        return None
                    guest.last_event = event.number
                    if move:
                        return move
                if not wait and not response.more:
                    break
        except grpc.RpcError as error:
            if error.code() is _DROPPED:
                guest.fail("left the table.", EXIT_SECONDS)
            elif error.code() is not grpc.StatusCode.DEADLINE_EXCEEDED:
                raise
        finally:
            stream.cancel()
        return None


def _own_move(event: pb.Event, seat: int) -> pb.Move | None:
    """The move behind one of that seat's events, if the seat made it."""
    kind = event.WhichOneof("kind")
    if not event.made_by or not kind or getattr(event, kind).seat != seat:
        return None
    match kind:
        case "predicted":
            return pb.Move(predict=pb.Predict(stones=event.predicted.stones))
        case "dealt":
            return pb.Move(deal=pb.Deal(seats=event.dealt.seats))
        case "challenged" if event.challenged.HasField("from_seat"):
            return pb.Move(challenge=pb.Challenge(from_seat=event.challenged.from_seat))
        case "challenged":
            return pb.Move(challenge=pb.Challenge())
        case "played":
            return pb.Move(play=pb.Play(card=event.played.card, side=event.played.side))
        case "awarded":
            return pb.Move(award=pb.Award(seat=event.awarded.to_seat))
    return pb.Move(pass_turn=pb.PassTurn())
