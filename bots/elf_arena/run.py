"""Plays what a plan still lacks, and keeps each game as it ends."""

import math
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable, Generator
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path

from tqdm import tqdm

from elf_arena.comparison import Comparison
from elf_arena.folder import Folder
from elf_arena.outcome import Fault, Outcome, Played
from elf_arena.plan import Plan
from elf_arena.report import LARGE_FIELD
from elf_arena.retry_command import retry_command
from elf_arena.standings import Document, add_up
from elf_arena.tournament import ArenaError, Tournament
from elf_bots.command_line import printable
from elf_process.files import write_whole
from elf_rules import RecordError, parse_record

FIRST_DEALS = 2  # Who runs out of time at every seat of so many is no longer waited for.

Source = Callable[[Tournament, list[int], bool], Generator[Played, None, None]]


class Run:
    def __init__(self, plan: Plan, folder: Folder | None) -> None:
        tournament, self._outcomes = plan.tournament, dict[int, Outcome]()
        if folder:
            tournament, self._outcomes = folder.begin(tournament, plan.games, plan.fingerprints())
            folder.keep_only_builds({each.bot.copy for each in plan.candidates.values()})
        self.tournament = tournament
        self.left_out = plan.left_out
        self._plan = plan
        self._folder = folder
        self._labels = tournament.labels()
        is_class = any(bot.is_entry for bot in tournament.bots)
        self._echoes = not is_class or not (folder or len(tournament.bots) > LARGE_FIELD)
        self._first_faults: dict[int, Played] = {}  # By player.
        games = max(plan.games, len(self._outcomes))
        if tournament.field:  # All get every deal that one has had.
            last = tournament.deal(max(games - 1, *self._outcomes, 0))
            games = (last + 1) * tournament.games_in_a_deal
        self._comparison = Comparison(tournament, games) if tournament.is_comparison else None
        if self._comparison:
            self._comparison.catch_up(self._outcomes)
        missing = [game for game in range(games) if game not in self._outcomes]
        self._missing = list(filter(self._counts, missing[: games - len(self._outcomes)]))
        self.done = sum(map(self._counts, self._outcomes))
        self.games = self.done + len(self._missing)
        self._unsaved: defaultdict[int, list[Played]] = defaultdict(list)  # By deal.
        self._lacking = Counter(map(tournament.deal, self._missing))
        self._has_confined = any(bot.is_confined for bot in tournament.bots)
        if not self.games:
            raise ArenaError("Every game has a player who is left out.")

    def play(self, source: Source) -> None:
        if self._is_decided() or not self._missing:
            return
        first = self._first_games()
        try:
            with tqdm(initial=self.done, total=self.games, unit="game", disable=None) as bar:
                games = [game for game in self._missing if game in first]
                self._play(source, self.tournament, games, bar.update)
                tournament = replace(self.tournament, too_slow=self._too_slow(first))
                games = [game for game in self._missing if game not in first]
                self._play(source, tournament, games, bar.update)
        finally:
            if self._folder:
                self._save(self._folder, list(self._unsaved))
                with suppress(OSError):
                    self._folder.note_what_bots_wrote(self._plan.fingerprints())

    def outcomes(self) -> list[Outcome]:
        """Those that count, in order. Workers may have been ahead when a comparison was decided."""
        end = self._comparison.games if self._comparison else math.inf
        games = sorted(game for game in self._outcomes if game < end and self._counts(game))
        if (tournament := self.tournament).field:  # Only the deals that all have had.
            had, size = Counter(map(tournament.deal, games)), len(tournament.rivals)
            games = [g for g in games if had[tournament.deal(g)] == size - len(tournament.absent)]
        return [self._outcomes[game] for game in games]

    def standings(self) -> Document:
        verdict = self._comparison.as_document() if self._comparison else None
        standings = add_up(self.tournament, self.outcomes(), verdict)
        if self._folder.was_unconfined if self._folder else self.tournament.has_unconfined:
            standings["unconfined"] = True
        if left_out := self.left_out:
            standings["left_out"] = [{"name": n, "problem": left_out[n].problem} for n in left_out]
        return standings

    def retry_commands(self, is_saved: bool) -> dict[str, str]:
        """For each player's first fault. Unless the folder `is_saved`, the record needs a place."""
        labels, commands, place = self._labels, {}, None
        for outcome in self.outcomes():
            for fault in outcome.faults:
                player = outcome.players[fault.seat]
                if labels[player] in commands:
                    continue
                if self._folder and is_saved:
                    path = self._folder.record(outcome.game)
                else:
                    place = place or Path(tempfile.mkdtemp(prefix="elf-faults-"))
                    path = place / f"game-{outcome.game + 1:06}.json"
                    write_whole(path, self._first_faults[player].record or "")
                commands[labels[player]] = self._command(outcome, fault, path)
        return commands

    def _command(self, outcome: Outcome, fault: Fault, path: Path) -> str:
        with suppress(OSError, RecordError):  # The user may have cleared the records away.
            record = parse_record(path.read_bytes())
            return retry_command(
                self.tournament.bots[outcome.players[fault.seat]], fault, record, path
            )
        return ""

    def _play(
        self, source: Source, tournament: Tournament, games: list[int], count: Callable[[], object]
    ) -> None:
        if games:
            with closing(source(tournament, games, bool(self._folder))) as coming:
                for played in coming:
                    self._keep(played)
                    count()
                    if self._is_decided():
                        return

    def _keep(self, played: Played) -> None:
        outcome, labels = played.outcome, self._labels
        for seat, text in played.output.items() if self._echoes else ():
            if not self.tournament.bots[outcome.players[seat]].is_program:
                with suppress(OSError):  # Nobody reads it.
                    tqdm.write(
                        "\n".join(map(printable, text.expandtabs().splitlines())), sys.stderr
                    )
        for fault in outcome.faults:
            first = self._first_faults.setdefault(player := outcome.players[fault.seat], played)
            if first is played:  # At once, in case it is not worth going on.
                news = f"Game {outcome.game + 1}: {labels[player]} {fault.problem}"
                tqdm.write(printable(news), sys.stderr)
            elif outcome.game < first.outcome.game:
                self._first_faults[player] = played
            if self._folder and played.record:
                played.output[fault.seat] = self._with_fault(played, fault, self._folder)
        if self._folder:
            self._unsaved[deal := self.tournament.deal(outcome.game)].append(played)
            self._lacking[deal] -= 1
            # An entry can see the size of any file, so what it printed could tell it of this deal.
            if not self._lacking[deal] or not self._has_confined:
                self._save(self._folder, [deal])
        self._outcomes[outcome.game] = outcome
        self.done += 1
        if self._comparison:
            self._comparison.catch_up(self._outcomes)

    def _save(self, folder: Folder, deals: list[int]) -> None:
        for deal in deals:
            folder.add(self._unsaved.pop(deal))

    def _with_fault(self, played: Played, fault: Fault, folder: Folder) -> str:
        outcome, output = played.outcome, played.output.get(fault.seat, "")
        record, path = parse_record((played.record or "").encode()), folder.record(outcome.game)
        command = retry_command(
            self.tournament.bots[outcome.players[fault.seat]], fault, record, path
        )
        is_printed = self.tournament.bots[outcome.players[fault.seat]].is_program
        trace = "" if is_printed else fault.traceback
        return f"{output}\n{fault.heading}\n{trace}To see it again: {command}\n".lstrip("\n")

    def _counts(self, game: int) -> bool:
        absent = self.tournament.absent
        return not absent or absent.isdisjoint(self.tournament.lineup(game))

    def _is_decided(self) -> bool:
        return self._comparison is not None and self._comparison.verdict != "unclear"

    def _first_games(self) -> dict[int, list[int]]:
        """Whose first games each is among. One bot that always hangs would cost a class an hour."""
        tournament, first = self.tournament, dict[int, list[int]]()
        if tournament.field or (len(tournament.bots) > LARGE_FIELD and not tournament.rivals):
            entries = (player for player, bot in enumerate(tournament.bots) if bot.is_entry)
            lacking = Counter(dict.fromkeys(entries, FIRST_DEALS * tournament.seats))
            for game in sorted([*self._missing, *filter(self._counts, self._outcomes)]):
                if players := [player for player in tournament.lineup(game) if lacking[player] > 0]:
                    first[game] = players
                    lacking.subtract(players)
        return first

    def _too_slow(self, first: dict[int, list[int]]) -> frozenset[int]:
        slow: dict[int, bool] = {}
        for game, players in first.items():
            outcome = self._outcomes[game]
            late = {outcome.players[fault.seat] for fault in outcome.faults if fault.is_timeout}
            for player in players:
                slow[player] = slow.get(player, True) and player in late
        return frozenset(player for player in slow if slow[player])
