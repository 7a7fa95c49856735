import random

import pytest

from elf import v1 as pb
from elf_bots.strategies.bargains import BACK, OPPOSE, STAY_OUT
from elf_client.ui.text import unstyled
from elf_rules import Game
from elf_rules.stand_in import word_keeping_move
from elf_session.likely_offers import likely_offers, readdressed, variations
from elf_words.history import History
from elf_words.language import use_language
from elf_words.log import LogWriter
from elf_words.offers import breach_warning, meaning, offer_words, round_offers
from tests.client.games import random_game
from tests.rules.positions import AGAINST, FOR, PASS, award, challenge, deal, predict, seed

NAMES = ["ann", "Fox", "Owl"]
ANN, FOX, OWL = range(3)


def stone(seat=None):
    return pb.Term(award_to=pb.AwardTo(seat=seat))


def cards(count, seat=None):
    return pb.Term(deal_to=pb.DealTo(seat=seat, cards=count))


def foxs_deal():
    """Ann predicted a stone for Owl, and none for the others."""
    game = Game(pb.Settings(first_challenger=FOX), NAMES, seed(0))
    for seat in range(3):
        game.hear_offers(seat)
        game.apply(seat, predict(0, 0, 1))
    return game


def foxs_duel():
    game = foxs_deal()
    for move in (deal([ANN, FOX, OWL] * 3 + [FOX] * 2), challenge()):
        game.apply(FOX, move)
    play(game, FOX, FOR)
    return game


def play(game, seat, side):
    game.apply(seat, pb.Move(play=pb.Play(card=game.view(seat).hand[0], side=side)))


def log(game, seat):
    writer = LogWriter(NAMES[seat])
    return [unstyled(writer.tell(event)) for event in game.events(seat)]


@pytest.mark.parametrize(
    ("maker", "to", "ask", "give", "english", "german"),
    [
        (FOX, None, BACK, stone(OWL), "Back me, and Owl gets the stone.",
         "Hilf mir, und Owl bekommt den Stein."),
        (FOX, None, STAY_OUT, stone(), "Stay out, and you get the stone.",
         "Halt dich raus, und du bekommst den Stein."),
        (FOX, OWL, BACK, cards(1, OWL), "Back me, and I deal you 1 card.",
         "Hilf mir, und ich gebe dir 1 Karte."),
        (ANN, FOX, stone(), BACK, "Give me the stone, and I back you.",
         "Gib mir den Stein, und ich helfe dir."),
        (ANN, OWL, stone(OWL), OPPOSE, "Take the stone, and I play against Fox.",
         "Nimm den Stein, und ich spiele gegen Fox."),
        (ANN, None, None, stone(ANN), "I promise: I take the stone.",
         "Versprochen: ich nehme den Stein."),
    ],
)  # fmt: skip
async def test_an_offer_is_said_as_its_maker_would(maker, to, ask, give, english, german):
    offer = pb.Offer(seat=maker, to_seat=to, ask=ask, give=give)
    assert unstyled(offer_words(offer, NAMES, FOX)) == english
    use_language("de")
    assert unstyled(offer_words(offer, NAMES, FOX)) == german


def test_the_first_likely_offer_serves_the_prediction_and_says_what_it_means():
    view = foxs_duel().view(ANN)
    offer = likely_offers(view)[0]
    assert (offer.to_seat, offer.ask, offer.give) == (FOX, stone(OWL), BACK)
    assert unstyled(meaning(view, offer)) == (
        "You would owe a card for Fox. Your error would go from 1 to 0."
    )


def test_the_viewer_may_ask_for_the_stone_and_the_defender_is_not_asked_for_backing():
    game = foxs_duel()
    play(game, OWL, AGAINST)
    anns, foxs = game.view(ANN), game.view(FOX)
    anns.prediction[:] = foxs.prediction[:] = [3, 3, 3]
    assert (FOX, stone(ANN), BACK) in [(o.to_seat, o.ask, o.give) for o in likely_offers(anns)]
    asked = [o.to_seat for o in likely_offers(foxs) if o.ask == BACK and o.HasField("to_seat")]
    assert asked == [ANN]


def test_nobody_is_asked_to_win_the_stone_for_their_rival():
    game = foxs_duel()
    play(game, OWL, AGAINST)
    view = game.view(ANN)
    view.prediction[:] = [0, 3, 0]
    assert [unstyled(offer_words(each, NAMES, FOX)) for each in likely_offers(view)] == [
        "Take the stone, and I back you.",
        "Take the stone, and I stay out.",
        "I promise: I stay out.",
    ]


def test_who_hears_offers_is_asked_first():
    game = foxs_duel()
    play(game, OWL, AGAINST)
    view = game.view(ANN)
    view.prediction[:] = [3, 0, 0]
    assert likely_offers(view)[0].to_seat == FOX
    view.players[FOX].hears_offers = False
    assert likely_offers(view)[0].to_seat == OWL


def test_a_promise_comes_first_only_at_the_viewers_own_award():
    firsts = set()
    for game in random_game(4, round_limit=8):
        for view in map(game.view, range(4)):
            if view.HasField("turn") and (offers := likely_offers(view)):
                awards = view.phase == pb.PHASE_AWARD and view.turn == view.seat
                firsts.add((awards, offers[0].HasField("ask")))
    assert firsts == {(True, False), (False, True)}


def test_the_rules_take_every_offer_that_is_suggested():
    chance, made = random.Random(1), 0
    for game in random_game(4, round_limit=8):
        seat = chance.randrange(4)
        view = game.view(seat)
        if view.HasField("turn") and (offers := likely_offers(view)):
            offer = chance.choice(variations(view, chance.choice(offers)))
            offer = chance.choice(readdressed(view, offer))
            meaning(view, offer)
            made = game.make_offer(seat, offer)
    assert made > 30


def test_the_log_tells_a_pact_and_its_breach_to_each_in_their_own_words():
    game = foxs_duel()
    game.answer_offer(ANN, game.make_offer(FOX, pb.Offer(ask=BACK, give=stone(OWL))), True)
    assert list(map(unstyled, round_offers(game.view(OWL)))) == [
        "Pact: Fox to ann: “Back me, and Owl gets the stone.”"
    ]
    game.apply(OWL, PASS)
    play(game, ANN, FOR)
    for seat, move in [(FOX, PASS), (OWL, PASS), (FOX, award(FOX))]:
        game.apply(seat, move)
    wanted = [
        "Fox to anyone: “Back me, and Owl gets the stone.”",
        "You accept: a pact with Fox.",
        "You keep the pact.",
        "Fox takes the stone.",
        "Fox breaks the pact.",
    ]
    assert [text for text in log(game, ANN) if text in wanted] == wanted
    assert log(game, FOX)[-2:] == ["You take the stone.", "You break the pact."]
    assert not any("ann" in text for text in log(game, ANN))


def test_a_move_that_breaks_ones_word_is_warned_of_and_not_selected_first():
    game = foxs_duel()
    game.apply(OWL, PASS)
    game.answer_offer(ANN, game.make_offer(FOX, pb.Offer(ask=BACK, give=stone(OWL))), True)
    view = game.view(ANN)
    assert "still owe a card" in breach_warning(view, PASS, last_card=0)
    against = pb.Move(play=pb.Play(card=view.hand[0], side=AGAINST))
    assert breach_warning(view, against, 0) == "This breaks your pact with Fox."
    assert breach_warning(view, PASS, last_card=view.prompt.id) == ""
    for seat in (ANN, FOX, OWL, FOX):
        game.apply(seat, word_keeping_move(game.view(seat), 0))
    assert [(p.kept, p.broken, p.stones) for p in game.view().players] == [
        (1, 0, 0), (1, 0, 0), (0, 0, 1)
    ]  # fmt: skip


def test_the_deal_that_is_selected_first_has_the_cards_that_were_promised():
    game = foxs_deal()
    game.make_offer(FOX, pb.Offer(give=cards(7, ANN)))
    game.apply(FOX, word_keeping_move(game.view(FOX), 0))
    assert [(p.hand_size >= 7, p.broken) for p in game.view().players][:2] == [(1, 0), (0, 0)]


def test_the_history_counts_gifts_robberies_and_backing():
    game = foxs_duel()
    play(game, OWL, AGAINST)
    play(game, ANN, AGAINST)
    game.apply(FOX, PASS)
    game.apply(OWL, PASS)
    assert game.waiting_for() == [OWL]
    for move in (award(ANN), deal([OWL] * 11), challenge(ANN)):
        game.apply(OWL, move)
    play(game, OWL, FOR)
    for seat, move in [(ANN, PASS), (FOX, PASS), (OWL, award(OWL))]:
        game.apply(seat, move)
    history = History()
    for event in game.events(ANN):
        history.take(event)
    assert [list(map(unstyled, history.about(game.view(ANN), seat))) for seat in range(3)] == [
        ["backed: Owl"],
        [],
        ["kept stones: 1", "gave stones to: you", "robbed: you"],
    ]
