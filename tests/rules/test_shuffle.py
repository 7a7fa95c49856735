"""The shuffle, written out again from its description."""

import hashlib
import struct

from elf import v1 as pb
from elf_rules.cards import FACES
from tests.rules.positions import AGAINST, award, duel, moves, new_game, play, play_until, seed


def shuffled(items, k):
    def key(i):
        return hashlib.sha256(seed(0) + struct.pack(">II", k, i)).digest()

    return [items[i] for i in sorted(range(len(items)), key=key)]


def deck_of(game):
    return [FACES[card] for card in game._state.deck]


def test_the_deck_is_shuffle_0_of_the_copies_in_deck_order():
    suits = [pb.SUIT_CLUBS, pb.SUIT_SPADES, pb.SUIT_HEARTS, pb.SUIT_DIAMONDS]
    copy = [(rank, suit) for suit in suits for rank in range(2, 15)] + [(pb.RANK_JOKER, 0)] * 3
    assert deck_of(new_game(deck=pb.DECK_JOKERS, stones=17)) == shuffled(copy * 2, 0)


def test_the_cards_of_round_r_go_under_the_deck_as_shuffle_r():
    game = duel("9C 2C", "3C 8C", "5C")
    moves(game, play("9C"), play("3C", AGAINST), play("5C"), play("2C"), play("8C"), award(0))
    assert deck_of(game)[-5:] == shuffled([(rank, pb.SUIT_CLUBS) for rank in (9, 3, 5, 2, 8)], 1)


def test_the_first_challenger_is_the_first_of_the_last_shuffle():
    view = play_until(new_game(30), pb.PHASE_DEAL).view()
    assert view.challenger == shuffled(range(30), 0xFFFFFFFF)[0]


def test_the_commitment_comes_at_the_start_and_the_seed_at_the_end():
    game = new_game()
    assert game.view().commitment == hashlib.sha256(seed(0)).digest()
    assert play_until(game, pb.PHASE_FINISHED).view().result.seed == seed(0)
