"""The tickets that wait, and the rated games that are drawn from them."""

import itertools
import math
import random
import secrets
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from elf import v1 as pb
from elf_process.buckets import Bucket
from elf_rules.ladder import ANCHOR, FAST_GAMES, HOUSE_BOTS, REST_SECONDS, TABLE
from elf_rules.shuffle import SEED_BYTES
from elf_server import limits
from elf_server.clock import Clock
from elf_server.ladder.pairing import Pairing, Waiting
from elf_server.ladder.rating import ZERO
from elf_server.lobby.registry import Registry
from elf_server.storage import changes
from elf_server.storage.journal import RATED
from elf_server.storage.results import Results
from elf_server.tables.member import Member
from elf_server.tables.table import Table

SOON_SECONDS = 10  # Who began or ended a game so lately is likely to ask for the next one soon.
GAMES_AT_ONCE = 8  # More draws would hold up those that are being played.


@dataclass(eq=False)
class Ticket:
    table: Table
    member: Member
    is_new: bool
    strength: float
    ready_since: float = math.inf


@dataclass
class Activity:
    """Of one entrant. It is not stored: after a restart, everyone has had their rest."""

    began: float = -math.inf  # Their last game.
    played: float = -math.inf  # When they were last seen in it.
    fast_games: Bucket = field(default_factory=lambda: Bucket(*limits.FAST_GAMES_RATE))


class Queue:
    def __init__(
        self, registry: Registry, results: Results, settings: pb.Settings, clock: Clock
    ) -> None:
        self._registry, self._results, self._settings = registry, results, settings
        self._clock, self._chance = clock, random.Random()
        self._pairing = Pairing(settings.seats, self._chance)
        self._activity = defaultdict[int, Activity](Activity)
        self._tickets: list[Ticket] = []  # Oldest first.
        self._games: list[Table] = []
        for table in [each for each in registry.open.values() if each.state.is_rated]:
            if not table.state.is_ticket:
                self._games.append(table)
            elif table.state.members:
                self.add(table)

    def add(self, table: Table) -> None:
        [member] = table.state.members.values()
        version = member.entry and self._results.version(member.entry.entrant, member.version)
        is_new = not version or version.games < FAST_GAMES
        self._tickets.append(Ticket(table, member, is_new, (version and version.strength) or ZERO))

    def tickets(self) -> list[Ticket]:
        is_open = self._registry.open.__contains__
        self._tickets = [each for each in self._tickets if is_open(each.table.state.game_id)]
        return self._tickets

    def online(self) -> set[int]:
        """Also between two games, when a program may be starting again."""
        lately = self._clock.now() - SOON_SECONDS
        members = [*(each.member for each in self.tickets()), *self._players()]
        there = {each.entry.entrant for each in members if each.entry and each.connected}
        return there | {id for id, each in self._activity.items() if each.played > lately}

    def draw(self) -> None:
        """An entrant plays one game at a time. A house bot plays as many as it has tickets."""
        now = self._clock.now()
        busy = {
            each.entry.entrant for each in self._players() if each.entry and each.entry.key_hash
        }
        for entrant in busy:
            self._activity[entrant].played = now
        waiting, house = self._ready(busy, now)
        here, lately = {each.entrant for each in waiting}, now - SOON_SECONDS
        coming = sum(
            id not in here and (each.began if id in busy else each.played) > lately
            for id, each in self._activity.items()
        )
        for _ in range(GAMES_AT_ONCE):
            bots = self._in_turn(house)
            if not (drawn := self._pairing.draw(list(waiting), coming, len(bots))):
                break
            bots = bots[: self._settings.seats - len(drawn)]
            self._start([*map(waiting.pop, drawn), *bots])
            house = [each for each in house if each not in bots]
            for each in drawn:
                activity = self._activity[each.entrant]
                activity.began = activity.played = now
                if each.is_new:
                    activity.fast_games.spend(now)
        self._show_games()

    def _players(self) -> Iterator[Member]:
        self._games = [game for game in self._games if game.state.game_id in self._registry.open]
        for game in self._games:  # One that waits for them after a restart must not keep them.
            is_paused, players = game.timekeeper.is_paused, game.state.players
            yield from (p for p in players if not p.forfeit and (p.connected or not is_paused))

    def _ready(self, busy: set[int], now: float) -> tuple[dict[Waiting, Ticket], list[Ticket]]:
        """Each free entrant's oldest ticket, a new version's first; and those of the house."""
        waiting, house, seen = {}, [], set(busy)
        for ticket in sorted(self.tickets(), key=lambda each: not each.is_new):
            member, entry = ticket.member, ticket.member.entry
            if not (entry and member.ready and member.connected and ticket.table.state.players):
                ticket.ready_since = math.inf
            elif not entry.key_hash:
                house.append(ticket)
            elif entry.entrant not in seen:
                seen.add(entry.entrant)
                ticket.ready_since = min(ticket.ready_since, now)
                activity = self._activity[entry.entrant]
                is_new = ticket.is_new and not activity.fast_games.is_spent(now)
                due = max(ticket.ready_since, activity.began + (0 if is_new else REST_SECONDS))
                waits = Waiting(entry.entrant, ticket.strength, now - due, is_new, not member.bot)
                waiting[waits] = ticket
        return waiting, house

    def _in_turn(self, house: list[Ticket]) -> list[Ticket]:
        """The anchor comes first most often. A bot sits twice only where three are too few."""
        names = sorted(HOUSE_BOTS, key=lambda name: self._chance.random() - (name == ANCHOR) / 4)
        rounds = itertools.zip_longest(*([t for t in house if t.member.name == n] for n in names))
        needed = math.ceil((self._settings.seats - 1) / len(HOUSE_BOTS))
        return [ticket for each in itertools.islice(rounds, needed) for ticket in each if ticket]

    def _start(self, tickets: list[Ticket]) -> None:
        self._chance.shuffle(tickets)
        settings = pb.Settings()
        settings.CopyFrom(self._settings)
        if not all(each.member.bot for each in tickets):
            settings.move_seconds = max(settings.move_seconds, limits.PEOPLES_MOVE_SECONDS)
        batch: list[changes.Change] = []
        for seat, member in enumerate((each.member for each in tickets), 1):
            assert member.entry
            batch += _joining(member, f"#{seat}"), member.entry
        batch.append(changes.Started(secrets.token_hex(SEED_BYTES)))
        game = self._registry.create(TABLE, settings, quick_match=False, peer="", kind=RATED)
        self._move(tickets, game, batch)
        self._games.append(game)

    def _show_games(self) -> None:
        """Those who only watch go to the newest game."""
        if not self._games:
            return
        game = self._games[-1]
        watchers = [t for t in self.tickets() if t.member.connected and not t.member.entry]
        for ticket in watchers[: limits.SPECTATORS_PER_TABLE - len(game.state.spectators)]:
            taken = {each.name for each in game.state.spectators}
            name = next(name for n in itertools.count(1) if (name := f"Watcher {n}") not in taken)
            self._move([ticket], game, [_joining(ticket.member, name)])

    def _move(self, tickets: list[Ticket], game: Table, batch: list[changes.Change]) -> None:
        game.enter(*batch, tickets=[each.table for each in tickets])
        for each in tickets:
            self._registry.remember_join(game, game.state.members[each.member.id])


def _joining(member: Member, name: str) -> changes.Joined:
    watches = member.entry is None
    return changes.Joined(member.id, name, watches, member.bot, not watches, member.request)
