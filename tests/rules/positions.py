"""Short ways to write cards, moves and positions."""

import hashlib
import random

import pytest

from elf import v1 as pb
from elf_rules import Game, Refusal
from elf_rules.cards import read_card

RANKS = dict(zip([*"23456789", "10", *"JQKA"], range(2, 15), strict=True))
SUITS = {"C": pb.SUIT_CLUBS, "S": pb.SUIT_SPADES, "H": pb.SUIT_HEARTS, "D": pb.SUIT_DIAMONDS}
FOR, AGAINST = pb.SIDE_FOR, pb.SIDE_AGAINST
PASS = pb.Move(pass_turn={})


def seed(number):
    return hashlib.sha256(str(number).encode()).digest()


def card(text):
    if text == "joker":
        return pb.Card(rank=pb.RANK_JOKER)
    return pb.Card(rank=RANKS[text[:-1]], suit=SUITS[text[-1]])


def predict(*stones):
    return pb.Move(predict={"stones": stones})


def deal(seats):
    return pb.Move(deal={"seats": seats})


def challenge(from_seat=None):
    return pb.Move(challenge=pb.Challenge(from_seat=from_seat))


def play(text, side=FOR):
    return pb.Move(play={"card": card(text), "side": side})


def award(seat):
    return pb.Move(award={"seat": seat})


def new_game(players=3, number=0, **settings):
    return Game(pb.Settings(**settings), [f"p{seat}" for seat in range(players)], seed(number))


def default_move(game):
    seat = game.waiting_for()[0]
    game.apply(seat, game.view(seat).prompt.default_move)


def play_until(game, phase):
    while game.view().phase != phase:
        default_move(game)
    return game


def at_first_deal(players=3, **settings):
    return play_until(new_game(players, first_challenger=0, **settings), pb.PHASE_DEAL)


def duel(*hands, **settings):
    """Seat 0 has challenged the middle, and the seats hold these cards."""
    game = play_until(at_first_deal(len(hands), **settings), pb.PHASE_DUEL)
    game._state.hands = [sorted(read_card(card(text)) for text in hand.split()) for hand in hands]
    return game


def moves(game, *steps):
    """Makes each move for whoever's turn it is, and gives the view that follows."""
    for move in steps:
        game.apply(game.view().turn, move)
    return game.view()


def all_views(game):
    seats = [None, *range(len(game.view().players))]
    return [(game.view(seat), list(game.events(seat))) for seat in seats]


def assert_refused(game, seat, move, words, reason=pb.REASON_ILLEGAL_MOVE):
    before = all_views(game)
    with pytest.raises(Refusal, match=words) as refused:
        game.apply(seat, move)
    assert refused.value.reason == reason
    assert all_views(game) == before


def random_move(view, rng):
    if view.prompt.choices:
        passes = view.prompt.choices[-1] == PASS and rng.random() < 0.5
        return PASS if passes else rng.choice(view.prompt.choices)
    players, stones = len(view.players), view.settings.stones
    if view.phase == pb.PHASE_PREDICT:
        return predict(*rng.choices(range(stones + 1), k=players))
    seats = [view.seat, *rng.choices(range(players), k=stones - 1)]
    return deal(rng.sample(seats, stones))


def random_game(number):
    """A game with random settings, and a generator that plays it, yielding each seat and move."""
    rng = random.Random(number)
    players = rng.choice([3, 3, 4, 4, 5, 9, 12, 17, 30])
    settings = {
        "stones": rng.choice([0, 0, rng.randint(players + 1, 31)]),
        "deck": rng.choice(pb.Deck.values()),
        "sighted_deal": rng.random() < 0.4,
        "tie": rng.choice(pb.Tie.values()),
        "scoring": rng.choice(pb.Scoring.values()),
        "first_challenger": rng.choice([None, rng.randrange(50)]),
        "round_limit": rng.choice([0, rng.randint(1, 12)]) if players < 9 else rng.randint(1, 6),
    }
    game = new_game(players, number, **settings)

    def steps():
        while waiting := game.waiting_for():
            seat = rng.choice(waiting)
            move = random_move(game.view(seat), rng)
            game.apply(seat, move)
            yield seat, move

    return game, steps()


def finished_game(number):
    game, steps = random_game(number)
    list(steps)
    return game


STAY_OUT = pb.Term(stay_out={})


def award_to(seat=None):
    return pb.Term(award_to=pb.AwardTo(seat=seat))


def take_side(side):
    return pb.Term(take_side={"side": side})


def deal_to(cards, seat=None):
    return pb.Term(deal_to=pb.DealTo(seat=seat, cards=cards))


def offer(give, ask=None, to=None):
    return pb.Offer(give=give, ask=ask, to_seat=to)


def random_offer(view, rng):
    """Often one that is refused."""
    seats = [None, *range(len(view.players))]

    def term():
        deal = deal_to(rng.randint(1, view.settings.stones), rng.choice(seats))
        sides = take_side(FOR), take_side(AGAINST)
        return rng.choice([award_to(rng.choice(seats)), *sides, STAY_OUT, deal])

    return offer(term(), rng.choice([None, term(), term()]), rng.choice([None, *seats]))


def talk_at_random(game, rng):
    """Tries a few offers and answers, and yields after each that was allowed."""
    for _ in range(rng.randrange(5)):
        view = game.view()
        seat = rng.randrange(len(view.players))
        try:
            if view.offers and rng.random() < 0.5:
                game.answer_offer(seat, rng.choice(view.offers).id, rng.random() < 0.7)
            else:
                game.make_offer(seat, random_offer(view, rng))
        except Refusal:
            continue
        yield
