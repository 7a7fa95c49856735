"""Runs elf-arena, and reads what it leaves."""

import json

from elf_rules import parse_record, verify_record
from tests.bots.commands import run


def arena(*arguments, **options):
    return untimed(json.loads(run("elf-arena", *arguments, "--json", **options)))


def untimed(standings):
    for player in standings["players"]:
        del player["mean_decision_ms"], player["slowest_decision_ms"]
    return standings


def records(folder):
    found = [parse_record(path.read_bytes()) for path in sorted(folder.glob("records/*.json"))]
    for record in found:
        verify_record(record)
    return found


def printed(folder, name):
    """All that this player printed, game after game."""
    player = json.loads((folder / "tournament.json").read_text())["players"].index(name)
    games = map(json.loads, (folder / "games.jsonl").read_text().splitlines())
    files = [f"output/game-{g['game']:06}-seat-{g['players'].index(player)}.txt" for g in games]
    return "".join((folder / file).read_text("utf-8") for file in sorted(files))
