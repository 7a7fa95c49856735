"""What the bot has done in one game, and whether any of it was wrong."""

import asyncio
import signal
from dataclasses import dataclass

from google.protobuf import text_format

from elf import v1 as pb
from elf_sdk import Refused

NAME = "your-bot"
_MOVES = {
    "predicted": "predict",
    "dealt": "deal",
    "challenged": "challenge",
    "played": "duel",
    "passed": "duel",
    "awarded": "award",
}
_EXPECTED_INSTEAD = {
    pb.REASON_WRONG_PASSWORD: "Send ELF_PASSWORD as the password.",
    pb.REASON_NO_SUCH_TABLE: "Join the table that ELF_TABLE names.",
    pb.REASON_GAME_STARTED: "Join once. Keep the token, and open a new stream with it.",
    pb.REASON_NAME_TAKEN: "Join once, with the name in ELF_NAME.",
    pb.REASON_UNKNOWN_TOKEN: "Send the token from JoinTable.",
    pb.REASON_BAD_AFTER_EVENT: "Resume after the number of the last event, or after 0.",
    pb.REASON_ILLEGAL_MOVE: "A legal move, such as prompt.default_move.",
    pb.REASON_EMPTY_MOVE: "A legal move, such as prompt.default_move.",
    pb.REASON_NO_SUCH_PROMPT: "Act only when the view has a prompt, and send that prompt's id.",
    pb.REASON_TOO_MANY_STREAMS: "Close a stream before you open another.",
}


@dataclass(frozen=True)
class Mistake:
    stage: str  # join, a phase from predict to award, or exit.
    did: str
    expected: str


class Monitor:
    def __init__(self, table: str, seat: int) -> None:
        self.mistake: Mistake | None = None  # The first; the rest may only follow from it.
        self.stages_done: set[str] = set()
        self.output: list[str] = []  # Its last lines, once the game is over.
        self.progress = 0  # Rises whenever the game moves on.
        self.trouble: tuple[str, str] | None = None  # The last that came, and the right reaction.
        self.server_failure = ""
        self.may_be_late = False
        self.excused: set[pb.Reason.ValueType] = set()  # Refusals that the trouble brings about.
        self.token = ""
        self.joined = asyncio.Event()
        self.watching = asyncio.Event()
        self.streams = 0
        self.answered: set[int] = set()
        self.shown = pb.View()  # The last view that went to the bot.
        self._table = table
        self._seat = seat

    @property
    def stage(self) -> str:
        if self.shown.phase == pb.PHASE_FINISHED:
            return "exit"
        if self.shown.phase <= pb.PHASE_WAITING:
            return "join"
        return pb.Phase.Name(self.shown.phase).removeprefix("PHASE_").lower()

    def blame(self, did: str, expected: str) -> None:
        if self.trouble:
            did = f"After {self.trouble[0]}, {did[0].lower()}{did[1:]}"
        self.mistake = self.mistake or Mistake(self.stage, did, expected)

    def saw_join(self, request: pb.JoinTableRequest, response: pb.JoinTableResponse) -> None:
        if request.spectator:
            return
        if response.table != self._table:
            did = f"It joined the table {response.table!r}, and ELF_TABLE is {self._table!r}."
            self.blame(did, "Join the table that ELF_TABLE names.")
        elif request.name != NAME:
            did = f"It joined as {request.name!r}, and ELF_NAME is {NAME!r}."
            self.blame(did, "Join with the name in ELF_NAME.")
        elif not self.token:
            self.token = response.token
            self.progress += 1
            self.joined.set()

    def saw_view(self, view: pb.View) -> None:
        if view.HasField("seat"):
            self.progress += (view.phase, view.prompt.id) != (
                self.shown.phase,
                self.shown.prompt.id,
            )
            self.shown = view
            self.watching.set()
            if view.phase > pb.PHASE_WAITING:
                self.stages_done.add("join")

    def saw_move(self, act: pb.ActRequest) -> None:
        self.progress += act.prompt_id not in self.answered
        self.answered.add(act.prompt_id)

    def saw_event(self, event: pb.Event) -> None:
        """An event as the spectator gets it."""
        kind = event.WhichOneof("kind") or ""
        if kind in _MOVES:
            self.progress += 1
            if getattr(event, kind).seat == self._seat:
                self.stages_done.add(_MOVES[kind])
                if event.made_by == pb.MADE_BY_CLOCK and not self.may_be_late:
                    did = f"It let the clock run out on a prompt to {_MOVES[kind]}."
                    self.blame(did, "Answer within prompt.time_left.")

    def saw_leave(self) -> None:
        if self.token and not self.shown.HasField("result"):
            self.blame("It left the table before the result.", self._expected("Play to the end."))

    def saw_refusal(self, method: str, refused: Refused, act: pb.ActRequest | None) -> None:
        if method not in ("JoinTable", "Watch", "Act", "Play") or refused.reason in (
            pb.REASON_UNSPECIFIED,  # Not the server's word: a broken connection.
            pb.REASON_ALREADY_DECIDED,
            *self.excused,
        ):
            return
        if refused.reason >= pb.REASON_SERVER_STOPPING:  # From there on, no reason is a client's.
            self.server_failure = refused.message
            return
        sent = f"Its {method} call"
        if act is not None:
            move = text_format.MessageToString(
                act.move, as_one_line=True, use_short_repeated_primitives=True
            )
            sent = f"Its move {{{move[:200]}}} for prompt {act.prompt_id}"
        reason = pb.Reason.Name(refused.reason).removeprefix("REASON_")
        expected = _EXPECTED_INSTEAD.get(refused.reason, "A request that the server accepts.")
        self.blame(f"{sent} was refused as {reason}: {refused.message}", expected)

    def saw_exit(self, status: int, connected: bool) -> None:
        how = f"It exited with status {status}"
        if status < 0:
            how = f"It was ended by signal {-status} ({signal.strsignal(-status)})"
        if not connected:
            self.blame(f"{how} before it connected.", "Connect to ELF_ADDRESS, without TLS.")
        elif self.shown.HasField("prompt") and self.shown.prompt.id not in self.answered:
            self.blame(f"{how} at {self._prompt()}.", self._expected("Answer it, and play on."))
        elif not self.shown.HasField("result"):
            self.blame(f"{how} before the result.", self._expected("Play to the end."))
        elif status:
            self.blame(f"{how} after the result.", "Exit with status 0, whoever won.")

    def saw_nothing(self, seconds: float, connected: bool) -> None:
        """The game has been waiting for the bot for that long."""
        if not connected:
            did, expected = (
                "did not connect",
                "Connect to ELF_ADDRESS. A slow start needs --timeout.",
            )
        elif not self.token:
            did, expected = "did not take a seat", "Call JoinTable, over gRPC without TLS."
        elif self.shown.HasField("result"):
            did, expected = "did not exit after the result", "Exit with status 0 after one game."
        elif not self.streams:
            did, expected = "opened no stream", self._expected("Call Watch or Play with the token.")
        elif self.stage == "join":
            did, expected = "did not get ready", "Set ready in JoinTable."
        else:
            did = f"did not answer {self._prompt()}"
            expected = self._expected("Answer each prompt. One that is still shown is still open.")
        self.blame(f"It {did} within {seconds:.0f} s, and was stopped.", expected)

    def _prompt(self) -> str:
        return f"prompt {self.shown.prompt.id} ({self.stage}, round {self.shown.round})"

    def _expected(self, without_trouble: str) -> str:
        return self.trouble[1] if self.trouble else without_trouble
