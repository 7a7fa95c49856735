"""What the referee accepts from a seat, and what it checks before a game counts."""

from contextlib import suppress
from random import Random

import pytest

from elf import v1 as pb
from elf_arena.game import ArenaGame
from elf_arena.tournament import ArenaError, Tournament
from elf_arena.worker import Worker
from elf_bots import Strategy
from elf_rules import Refusal, parse_record, verify_record
from tests.arena.students import bots

SETTINGS = pb.Settings(seats=3, round_limit=2)


def test_a_game_whose_record_does_not_check_out_does_not_count(tmp_path, monkeypatch):
    def forged(game, record=ArenaGame.record):
        (found := record(game)).result.errors[0] -= 1
        return found

    worker = Worker(Tournament(bots(["steady"] * 3), SETTINGS, 1), False, tmp_path)
    assert worker.play(0).outcome.rounds == 2
    monkeypatch.setattr(ArenaGame, "record", forged)
    with pytest.raises(ArenaError, match="Game 1 does not check out"):
        worker.play(0)


class PromisesAndFails(Strategy):
    """Its promise is to play against the challenger, where the default move is to pass."""

    def make_offer(self, view):
        if view.duel.plays and view.challenger != view.seat:
            return pb.Offer(give=pb.Term(take_side=pb.TakeSide(side=pb.SIDE_AGAINST)))

    def decide(self, view):
        assert not view.offers
        return view.prompt.default_move


def played(folder, **more):
    tournament = Tournament(bots(["steady"] * 3), SETTINGS, 1, **more)
    worker = Worker(tournament, True, folder)
    return [parse_record(worker.play(game).record.encode()) for game in (0, 3, 6, 9)]


def test_the_stand_in_draws_its_prediction_around_the_likely_one(tmp_path):
    """Eight stones among three are two each. The default move would say three."""
    records = played(tmp_path, too_slow=frozenset(range(3)))
    predictions = [each for record in records for each in record.result.predictions]
    assert {stones for each in predictions for stones in each.stones} == {1, 2, 3}


def test_the_stand_in_keeps_the_word_of_a_bot_that_has_failed(tmp_path, monkeypatch):
    monkeypatch.setattr("elf_arena.referee._built_in", lambda _: PromisesAndFails)
    promises = [offer for record in played(tmp_path) for offer in record.offers]
    assert {offer.give_outcome for offer in promises} == {pb.OUTCOME_KEPT}


def any_term(random):
    seat = random.choice([None, *range(-1, 4)])
    kinds = {
        "award_to": {"seat": seat},
        "deal_to": {"seat": seat, "cards": random.randint(0, 6)},
        "take_side": {"side": random.randint(0, 3)},
        "stay_out": {},
    }
    return pb.Term(**dict([random.choice(list(kinds.items()))]))


def play_at_random(game, random, tries):
    """Yields before each move, and at the end. `tries` are the numbers of offers to choose from."""
    while waiting := game.waiting_for():
        for _ in range(random.choice(tries)):
            seat, ask = random.randrange(3), random.choice([None, any_term(random)])
            offer = pb.Offer(
                give=any_term(random), ask=ask, to_seat=random.choice([None, 0, 1, 2, 9])
            )
            offer.id, offer.seat, offer.accepted_by, offer.state = 7, 1, 2, pb.OFFER_STATE_BINDING
            with suppress(Refusal):
                game.make_offer(seat, offer)
            with suppress(Refusal):
                game.answer_offer(
                    random.randrange(3), random.randint(-1, 30), random.random() < 0.5
                )
        yield
        prompt = game.view(waiting[0]).prompt
        game.apply(waiting[0], random.choice([prompt.default_move, *prompt.choices]))
    yield


@pytest.mark.parametrize("seed", range(10))
def test_no_run_of_offers_and_answers_spoils_the_record(seed):
    """Or one entry could stop everyone's tournament."""
    game = ArenaGame(SETTINGS, bytes([seed]) * 32)
    list(play_at_random(game, Random(seed), [0, 3, 40]))
    assert game.record().offers
    verify_record(game.record())


@pytest.mark.parametrize("seed", range(8))
def test_a_seat_is_sent_just_the_view_that_the_rules_give_it(seed):
    settings = pb.Settings(seats=3 + seed % 2, round_limit=6, sighted_deal=seed >= 4)
    random, game = Random(seed), ArenaGame(settings, bytes([seed]) * 32)
    for _ in play_at_random(game, random, [0, 2 * seed]):
        if random.random() < 0.1:
            game.hear_offers(random.randrange(3), random.random() < 0.5)
        for seat in game.waiting_for()[:1]:  # As when a program's move is checked.
            prompt = game.view(seat).prompt
            game.copy().apply(seat, [*prompt.choices, prompt.default_move][0])
        for seat in range(settings.seats):
            assert pb.View.FromString(game.encoded_view(seat)) == game.view(seat)


def test_a_whisper_reaches_its_receiver_alone_and_chat_has_an_end():
    game = ArenaGame(SETTINGS, bytes(32))
    game.say(0, "owl", ["BOT-2"])
    assert [game.events(seat)[-1].said.text for seat in range(3)] == ["owl", "owl", ""]
    for _ in range(199):
        game.say(0, "hoot", [])
    for seat, text, to in (0, "hoot", []), (1, "\x1b[2J", []), (1, "hoot", ["nobody"]):
        with pytest.raises(Refusal):
            game.say(seat, text, to)
