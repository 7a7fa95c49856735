"""The test vectors, checked as a simulator's author would: with JSON and SHA-256, and no more."""

import json
import subprocess
import sys
from base64 import b64decode
from hashlib import sha256
from pathlib import Path

import pytest

from elf_rules import parse_record, verify_record

ROOT = Path(__file__).parents[2]
VECTORS = ROOT / "bots" / "vectors"
RANKS = "TWO THREE FOUR FIVE SIX SEVEN EIGHT NINE TEN JACK QUEEN KING ACE".split()  # noqa: SIM905
SUITS = ["CLUBS", "SPADES", "HEARTS", "DIAMONDS"]


def shuffle(items, seed, k):
    def key(i):
        return sha256(seed + k.to_bytes(4, "big") + i.to_bytes(4, "big")).digest()

    return [items[i] for i in sorted(range(len(items)), key=key)]


def new_deck(kind, n):
    ranks = RANKS[5:] if kind == "DECK_SKAT" else RANKS
    copy = [(f"RANK_{rank}", f"SUIT_{suit}") for suit in SUITS for rank in ranks]
    copy += [("RANK_JOKER", "SUIT_UNSPECIFIED")] * (3 if kind == "DECK_JOKERS" else 0)
    return copy * (1 if n <= 13 else -(-4 * n // len(copy)))


def value(card):
    rank = card[0].removeprefix("RANK_")
    return min(RANKS.index(rank) + 2, 10) if rank in RANKS else 10


def simulate(record):
    """The stones at the end, and why the game ended. Every move must come from the right seat."""
    settings, seed = record["settings"], b64decode(record["result"]["seed"])
    players, n = settings["seats"], settings["stones"]
    moves = iter(record["moves"][players:])

    def move_of(seat):
        step = next(moves)
        assert step["seat"] == seat
        return step["move"]

    deck = shuffle(new_deck(settings["deck"], n), seed, 0)
    hands, stones = [[] for _ in range(players)], [0] * players
    first = settings.get("first_challenger", shuffle(range(players), seed, 0xFFFFFFFF)[0])
    for round_ in range(1, settings["round_limit"] + 1):
        challenger = (first + round_ - 1) % players
        for seat in move_of(challenger)["deal"]["seats"]:
            hands[seat].append(deck.pop(0))
        holder = move_of(challenger)["challenge"].get("from_seat")
        played, lead, defender, last, seat = [], 0, None, None, challenger
        while seat != last:
            if hands[seat] and (play := move_of(seat).get("play")):
                played.append((play["card"]["rank"], play["card"]["suit"]))
                hands[seat].remove(played[-1])
                lead += value(played[-1]) * (1 if play["side"] == "SIDE_FOR" else -1)
                if defender is None and play["side"] == "SIDE_AGAINST":
                    defender = seat
                last = seat
            seat = (seat + 1) % players
        won = lead > 0 or (lead == 0 and settings["tie"] == "TIE_CHALLENGER")
        stones[move_of(challenger if won else defender)["award"]["seat"]] += 1
        if holder is not None:
            stones[holder] -= 1
        deck += shuffle(played, seed, round_)
        if sum(stones) == n or len(deck) < n:
            break
    assert next(moves, None) is None
    reason = (
        "MIDDLE_EMPTY" if sum(stones) == n else "DECK_SHORT" if len(deck) < n else "ROUND_LIMIT"
    )
    return stones, f"END_REASON_{reason}"


def errors(record, stones):
    power = {"SCORING_ABSOLUTE": 1, "SCORING_SQUARED": 2, "SCORING_EXACT": 0}
    return [
        sum(
            abs(predicted - held) ** power[record["settings"]["scoring"]]
            for predicted, held in zip(prediction["stones"], stones, strict=True)
            if predicted != held
        )
        for prediction in record["result"]["predictions"]
    ]


@pytest.fixture(scope="module", params=["committed", pytest.param("new", marks=pytest.mark.slow)])
def vectors(request, tmp_path_factory):
    if request.param == "committed":
        return VECTORS
    folder = tmp_path_factory.mktemp("vectors")
    subprocess.run([sys.executable, ROOT / "scripts" / "make_vectors.py", folder], check=True)
    return folder


def test_the_shuffles_follow_from_their_description(vectors):
    cases = json.loads((vectors / "shuffle.json").read_text())["shuffles"]
    assert cases
    for case in cases:
        seed = bytes.fromhex(case["seed"])
        assert sha256(seed).hexdigest() == case["commitment"]
        assert shuffle(range(len(case["shuffled"])), seed, case["k"]) == case["shuffled"]


@pytest.mark.parametrize("name", ["three-players", "skat-deck", "two-decks"])
def test_another_simulator_comes_to_the_records_result(vectors, name):
    data = (vectors / "records" / f"{name}.json").read_bytes()
    verify_record(parse_record(data))
    record = json.loads(data)
    result = record["result"]
    assert sha256(b64decode(result["seed"])).digest() == b64decode(record["commitment"])
    assert simulate(record) == (result["stones"], result["reason"])
    assert errors(record, result["stones"]) == result["errors"]
