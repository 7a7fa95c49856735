"""What is checked, and the game that checks it."""

from dataclasses import dataclass, field

from elf import v1 as pb
from elf_check import trouble
from elf_check.trouble import Trouble


@dataclass(frozen=True, eq=False)
class Setup:
    """One game. The bot is its first challenger."""

    seat: int = 1
    players: int = 4
    rounds: int = 3
    house_rules: pb.Settings = field(default_factory=pb.Settings)
    clock: float = 0  # The move clock, as a share of --timeout.
    trouble: type[Trouble] = Trouble
    timeout: float | None = None  # In place of --timeout, once the trouble has come.

    def settings(self, timeout: float) -> pb.Settings:
        settings = pb.Settings(
            seats=self.players,
            first_challenger=self.seat,
            round_limit=self.rounds,
            move_seconds=max(round(self.clock * timeout), 1) if self.clock else 0,
        )
        settings.MergeFrom(self.house_rules)
        return settings


@dataclass(frozen=True)
class Scenario:
    name: str
    about: str
    setup: Setup
    only_warns: bool = False  # It matters on a real network, but not in the arena.


# One game decides all the scenarios that are named after its stages.
PLAIN = Setup(rounds=12)
_HOUSE_RULES = pb.Settings(
    stones=7,
    deck=pb.DECK_JOKERS,
    sighted_deal=True,
    tie=pb.TIE_CHALLENGER,
    scoring=pb.SCORING_SQUARED,
)

SCENARIOS = [
    Scenario("join", "joins its table, ready, and opens a stream", PLAIN),
    Scenario("predict", "predicts the stones", PLAIN),
    Scenario("deal", "deals the cards", PLAIN),
    Scenario("challenge", "names a stone", PLAIN),
    Scenario("duel", "opens a duel, and plays or passes in others", PLAIN),
    Scenario("award", "gives a stone away", PLAIN),
    Scenario("exit", "exits with status 0 after the result", PLAIN),
    Scenario("first-seat", "plays in seat 0", Setup(seat=0, rounds=5)),
    Scenario("last-seat", "plays in the last seat", Setup(seat=3, rounds=5)),
    Scenario("three-players", "plays at a table of 3", Setup(players=3, rounds=4)),
    Scenario("nine-players", "plays at a table of 9", Setup(seat=7, players=9)),
    Scenario(
        "house-rules",
        "plays with 7 stones, jokers and a sighted deal",
        Setup(rounds=8, house_rules=_HOUSE_RULES),
    ),
    Scenario("clock", "answers before a move clock runs out", Setup(rounds=1, clock=1 / 5)),
    Scenario(
        "cut-connection",
        "reconnects, and resends a move that was lost",
        Setup(trouble=trouble.CutConnection),
    ),
    Scenario("restart", "waits for a server that restarts", Setup(trouble=trouble.Restart)),
    Scenario(
        "lost-answer",
        "plays on when the answer to its move is lost",
        Setup(trouble=trouble.LostAnswer),
    ),
    Scenario(
        "expired-prompt",
        "plays on when its move comes too late",
        Setup(rounds=1, clock=1 / 10, trouble=trouble.ExpiredPrompt),
    ),
    Scenario(
        "later-version",
        "ignores fields and events from a later version",
        Setup(trouble=trouble.LaterVersion),
    ),
    Scenario(
        "offers", "plays on, or answers, when it gets an offer", Setup(trouble=trouble.Offers)
    ),
    Scenario("backlog", "reads a backlog that comes in parts", Setup(trouble=trouble.Backlog)),
    Scenario(
        "lost-join",
        "joins again with the same request_id",
        Setup(rounds=1, trouble=trouble.LostJoin),
        only_warns=True,
    ),
    Scenario(
        "back-in-time",
        "starts afresh on BAD_AFTER_EVENT",
        Setup(rounds=1, trouble=trouble.BackInTime),
        only_warns=True,
    ),
    Scenario(
        "dead-link",
        "notices a dead link by keepalive, which takes 15 s",
        Setup(rounds=1, trouble=trouble.DeadLink, timeout=25),
        only_warns=True,
    ),
]
