"""Every viewer gets all that an independent model says they may know, and nothing else."""

import random

import pytest

from elf import v1 as pb
from elf_rules import Game, Refusal
from tests.secrecy.judge import Role, fields_of, judge
from tests.secrecy.model import Model, Person

SENT = pb.WatchResponse, pb.PlayResponse, pb.Table, pb.GameRecord, pb.GameSummary
TABLES = [
    (3, {}),
    (3, {"sighted_deal": True, "stones": 4}),
    (4, {"deck": pb.DECK_SKAT, "tie": pb.TIE_CHALLENGER, "first_challenger": 6, "round_limit": 5}),
    (4, {"sighted_deal": True, "deck": pb.DECK_JOKERS, "round_limit": 5}),
    (5, {"stones": 6, "scoring": pb.SCORING_SQUARED, "round_limit": 6}),
    (13, {"sighted_deal": True, "scoring": pb.SCORING_EXACT, "round_limit": 2}),
]


def fields_under(descriptor):
    for field in descriptor.fields:
        yield descriptor.name, field.name
        if field.message_type:
            yield from fields_under(field.message_type)


def test_someone_has_decided_who_sees_each_field():
    in_schema = {field for kind in SENT for field in fields_under(kind.DESCRIPTOR)}
    assert in_schema == set().union(*map(fields_of, Role)), "See WHO_SEES in the judge."


def any_move(model, seat, rng):
    stones = model.settings.stones
    if model.phase == pb.PHASE_PREDICT:
        return pb.Move(predict={"stones": rng.choices(range(stones + 1), k=len(model.seats))})
    if model.phase == pb.PHASE_DEAL:
        receivers = rng.sample(model.seats, rng.randint(1, len(model.seats)))
        seats = rng.choices(receivers, k=stones)
        if not model.hands[seat]:
            seats[rng.randrange(stones)] = seat
        return pb.Move(deal={"seats": seats})
    prompt = model.prompt(seat)
    return prompt.default_move if rng.random() < 0.4 else rng.choice(prompt.choices)


def judge_all_viewers(game, model, after):
    for seat, viewer in [(None, None), *enumerate(model.players)]:
        judge(game.view(seat), *model.view(viewer))
        for got, truth in zip(game.events(seat, after), model.events(viewer, after), strict=True):
            judge(got, *truth)


@pytest.mark.parametrize("number", range(2 * len(TABLES)))
def test_each_role_gets_just_what_it_may_know(number):
    rng = random.Random(number)
    players, settings = TABLES[number % len(TABLES)]
    names, seed = [f"p{seat}" for seat in range(players)], rng.randbytes(32)
    game, model = Game(pb.Settings(**settings), names, seed), Model(pb.Settings(**settings), seed)
    model.players = [Person(name) for name in names]
    model.start()
    told = 0
    while waiting := model.waiting_for():
        judge_all_viewers(game, model, told)
        with pytest.raises(Refusal):
            game.record()
        told = len(model.events(None))
        if model.phase == pb.PHASE_DEAL:  # What was secret then must still be so now.
            judge_all_viewers(game, model, rng.randrange(told))
        seat = rng.choice(waiting)
        move = any_move(model, seat, rng)
        made_by = rng.choice([pb.MADE_BY_PLAYER, pb.MADE_BY_CLOCK, pb.MADE_BY_STAND_IN])
        game.apply(seat, move, made_by)
        model.move(seat, move, made_by)
    judge_all_viewers(game, model, 0)
    judge(game.record(), *model.record())
