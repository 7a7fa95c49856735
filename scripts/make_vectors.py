"""Writes the test vectors for authors of simulators: some shuffles, and some whole games."""

import argparse
import itertools
import json
from hashlib import sha256
from pathlib import Path

from elf import v1 as pb
from elf_bots.local_game import play_local_game
from elf_bots.strategies.random_play import RandomPlay
from elf_bots.strategy import Strategy, new_strategy
from elf_rules import dump_record
from elf_rules.shuffle import LOT, commit_to, shuffle

VECTORS = Path(__file__).resolve().parent.parent / "bots" / "vectors"
SHUFFLES = [(0, 52), (0, 32), (0, 156), (1, 1), (1, 5), (2, 5), (1000, 12), (LOT, 3), (LOT, 30)]
# By file name: the settings, how many of the seats play at random, and how the game shall end.
GAMES = {
    "three-players": (pb.Settings(seats=3), 1, pb.END_REASON_DECK_SHORT),
    "skat-deck": (
        pb.Settings(
            seats=4, stones=5, deck=pb.DECK_SKAT, tie=pb.TIE_CHALLENGER, scoring=pb.SCORING_SQUARED
        ),
        4,
        pb.END_REASON_MIDDLE_EMPTY,
    ),
    "two-decks": (
        pb.Settings(
            seats=14,
            deck=pb.DECK_JOKERS,
            sighted_deal=True,
            scoring=pb.SCORING_EXACT,
            first_challenger=15,
            round_limit=8,
        ),
        14,
        pb.END_REASON_ROUND_LIMIT,
    ),
}


def shuffles() -> str:
    cases = [
        {
            "seed": seed.hex(),
            "commitment": commit_to(seed).hex(),
            "k": k,
            "shuffled": shuffle(range(count), seed, k),
        }
        for seed in (bytes(32), bytes(range(224, 256)))
        for k, count in SHUFFLES
    ]
    lines = ",\n".join(f"    {json.dumps(case)}" for case in cases)
    return f'{{\n  "format_version": 1,\n  "shuffles": [\n{lines}\n  ]\n}}\n'


def game(name: str, settings: pb.Settings, at_random: int, end: pb.EndReason.ValueType) -> str:
    """The first game that ends so, and has a tied duel and a reshuffled card in it."""
    for attempt in itertools.count():
        seed = sha256(f"{name} {attempt}".encode()).digest()
        strategies = [
            new_strategy(RandomPlay if seat < at_random else Strategy, seed + bytes([seat]))
            for seat in range(settings.seats)
        ]
        played = play_local_game(settings, strategies, seed)
        record, events = played.record(), played.events()
        duels = [event.duel_ended for event in events if event.HasField("duel_ended")]
        if (
            record.result.reason == end
            and any(duel.total_for == duel.total_against for duel in duels)
            and len(duels) * record.settings.stones > events[0].started.deck_size
        ):
            break
    record.game_id = name
    return dump_record(record)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=VECTORS)
    folder = parser.parse_args().folder
    (folder / "records").mkdir(parents=True, exist_ok=True)
    (folder / "shuffle.json").write_text(shuffles(), "utf-8", newline="\n")
    for name, plan in GAMES.items():
        (folder / "records" / f"{name}.json").write_text(game(name, *plan), "utf-8", newline="\n")


if __name__ == "__main__":
    main()
