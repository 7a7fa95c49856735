import pytest

from elf import v1 as pb
from elf_bots.local_game import play_local_game
from elf_bots.strategies.random_play import RandomPlay
from elf_bots.strategy import new_strategy
from elf_rules import verify_record


def play(seats, seed, **settings):
    strategies = [new_strategy(RandomPlay, f"{seed}/{seat}") for seat in range(seats)]
    return play_local_game(pb.Settings(**settings), strategies, bytes(32)).record()


@pytest.mark.parametrize(
    ("seats", "settings"),
    [
        (3, {"stones": 4}),
        (5, {"deck": pb.DECK_SKAT, "sighted_deal": True}),
        (30, {"deck": pb.DECK_JOKERS, "round_limit": 2}),
    ],
)
def test_it_plays_legally_at_any_table(seats, settings):
    verify_record(play(seats, 1, **settings))


def test_it_keeps_a_card_to_open_with():
    # Here a fifth of all blind deals would leave the challenger none.
    for seed in range(40):
        record = play(3, seed, stones=4, round_limit=1)
        deal = record.moves[3]
        assert deal.seat in deal.move.deal.seats


def test_it_makes_every_kind_of_move():
    kinds = {step.move.WhichOneof("kind") for step in play(4, 1).moves}
    assert kinds == set(pb.Move.DESCRIPTOR.fields_by_name)


def test_its_seed_decides_its_moves():
    assert play(4, 1, round_limit=2) == play(4, 1, round_limit=2) != play(4, 2, round_limit=2)
