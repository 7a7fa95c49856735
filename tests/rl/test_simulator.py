"""The simulator is the only other copy of the rules. Here it plays beside `elf_rules`."""

from collections import Counter
from random import Random

import numpy as np
import pytest

from elf import v1 as pb
from elf_bots.local_game import new_game
from elf_bots.rl import elf_steine_v1
from elf_bots.simulator import actions, rules
from elf_bots.simulator.arrays import observation_of
from elf_bots.simulator.draft import Draft
from elf_bots.simulator.notebook import Notebook, new_position
from elf_bots.simulator.position import DEAL, OVER, RING
from elf_rules import Refusal
from elf_rules.cards import VALUES
from tests.strategies.tables import ODD_TABLES


def drawn_settings(seats, random):
    return pb.Settings(
        seats=seats,
        stones=random.choice([0, random.randint(seats + 1, 31)]),
        deck=random.choice(pb.Deck.values()),
        sighted_deal=random.random() < 0.5,
        tie=random.choice(pb.Tie.values()),
        scoring=random.choice(pb.Scoring.values()),
        first_challenger=random.choice([None, random.randrange(40)]),
        round_limit=random.choice([0, 3, 7]) if seats < 8 else random.randint(1, 6),
    )


class Referee:
    """A real game, which is given the simulator's actions."""

    def __init__(self, settings, seed):
        self.game = new_game(settings, settings.seats, Random(seed).randbytes(32))
        self._notebook, self._read, self._random = Notebook(), 0, Random(seed)
        self._passing = self._random.choice([0.3, 0.6, 0.9])
        self.checked_to = 0  # A place in the deck.
        self._begin_move()

    def _begin_move(self):
        if waiting := self.game.waiting_for():
            for event in self.game.events(after=self._read):
                self._notebook.add(event)
                self._read = event.number
            self.draft = Draft(self._notebook, self.game.view(waiting[0]))

    def deck(self):
        return [VALUES[card] for card in self.game._state.deck]

    def first_challenger(self):
        return self.game._state._first_challenger()

    def check_and_choose(self, seat, observation, mask):
        view = self.draft.view
        assert seat == view.seat
        assert list(mask) == list(self.draft.mask())
        np.testing.assert_allclose(observation, self.draft.observation(), atol=1e-4)
        allowed = np.flatnonzero(mask).tolist()
        if choices := view.prompt.choices:  # Else the masks above could be wrong alike.
            assert Counter(suitless(self.draft._move(each)) for each in allowed) == Counter(
                set(map(suitless, choices))
            )
        if mask[actions.PASS] and self._random.random() < self._passing:
            return actions.PASS
        return self._random.choice(allowed[: self._random.choice([3, 200])])

    def take(self, action):
        if move := self.draft.take(action):
            self.game.apply(self.draft.view.seat, move)
            self._begin_move()

    def check_result(self, errors, rewards=None):
        result = self.game.view().result
        assert list(errors) == list(result.errors)
        shares = [(seat in result.winners) / len(result.winners) for seat in range(len(errors))]
        assert rewards is None or rewards.tolist() == pytest.approx(shares)


def suitless(move):
    play = move.play
    return (play.card.value, play.side) if move.HasField("play") else move.SerializeToString()


@pytest.mark.parametrize("settings", [pb.Settings(seats=4), *ODD_TABLES[:-1]])
def test_uncompiled_it_plays_as_the_rules_do(settings):
    referee = Referee(settings, 1)
    position = new_position(referee.game.view().settings)
    table = position.table
    table.first_challenger = referee.first_challenger()
    while referee.game.waiting_for():
        if table.phase == DEAL:
            drawn = referee.deck()[: table.n]
            table.drawn = sorted(drawn, reverse=True) if table.sighted else drawn
        mask = [0] * actions.action_count(table.seats)
        actions.allow(position, mask)
        action = referee.check_and_choose(table.turn, observation_of(position, table.turn), mask)
        actions.take(position, action)
        referee.take(action)
    assert table.phase == OVER
    referee.check_result([rules.error(position, seat) for seat in range(table.seats)])


@pytest.mark.slow
@pytest.mark.timeout(300)
@pytest.mark.parametrize("seats", range(3, 31))
def test_a_batch_plays_as_the_rules_do(seats):
    """Its shuffles are its own. So we check the cards of each, and put them in the real order."""
    for number in range(4 if seats < 7 else 1):
        settings = drawn_settings(seats, Random(f"{seats}:{number}"))
        games = elf_steine_v1.batch_env(2, settings=settings)
        step, ended = games.reset(seed=number), 0
        referees = [Referee(settings, f"{number}:{game}") for game in range(2)]
        while ended < (2 if seats < 7 else 1):
            chosen = []
            for game, referee in enumerate(referees):
                observation = step.observation[game]
                if take_real_shuffle(games.positions, game, referee, settings):
                    observation = games.state()[game, : len(observation)]
                seen = step.seat[game], observation, step.action_mask[game]
                chosen.append(referee.check_and_choose(*seen))
                referee.take(chosen[-1])
            step = games.step(chosen)
            for game, referee in enumerate(referees):
                assert step.done[game] == (not referee.game.waiting_for())
                if step.done[game]:
                    referee.check_result(step.errors[game], step.rewards[game])
                    referees[game], ended = Referee(settings, f"{number}:{ended}:next"), ended + 1
                else:
                    assert not step.rewards[game].any()


def take_real_shuffle(positions, game, referee, settings):
    """Whether that changed the cards to deal."""
    table, real = positions["table"][game], referee.deck()
    places = (table["top"] + np.arange(table["deck_size"])) % RING
    own, old = positions["deck"][game, places].tolist(), max(referee.checked_to - table["top"], 0)
    assert (own[:old], sorted(own)) == (real[:old], sorted(real))
    positions["deck"][game, places], referee.checked_to = real, table["top"] + len(real)
    if not settings.HasField("first_challenger"):
        table["first_challenger"] = referee.first_challenger()
    if table["phase"] != DEAL:
        return False
    n, drawn = table["n"], table["drawn"]
    own, real = (
        sorted(d[:n], reverse=True) if settings.sighted_deal else d[:n] for d in (own, real)
    )
    assert drawn[:n].tolist() == own
    drawn[:n] = real
    return own != real


def test_a_deal_that_the_mask_forbids_is_one_that_the_rules_refuse():
    game = new_game(pb.Settings(first_challenger=1), 4, bytes(32))
    for seat in range(4):
        game.apply(seat, game.view(seat).prompt.default_move)
    draft = Draft(Notebook(), game.view(1))
    rest_to_next = actions.at_seat(1, actions.DEAL_REST)
    with pytest.raises(ValueError, match=f"action {rest_to_next} is not allowed"):
        draft.take(rest_to_next)
    with pytest.raises(Refusal, match="You need a card"):
        game.apply(1, draft._move(rest_to_next))
    assert draft.take(actions.at_seat(3, actions.DEAL_HALF)) is None
    assert draft.take(actions.at_seat(0, actions.DEAL_ONE)) is None
    assert draft.take(rest_to_next).deal.seats == [0] * 6 + [1] + [2] * 4
