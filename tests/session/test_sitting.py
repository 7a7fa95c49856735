import pytest

from elf import v1 as pb
from elf_bots.strategies.bargains import BACK
from elf_session.errors import Mistake
from elf_session.log import Log
from elf_session.selection import PASS
from elf_session.sitting import Sitting
from tests.words.test_offers import ANN, FOX, OWL, foxs_duel, stone


@pytest.fixture
def game():
    """It is ann's turn."""
    game = foxs_duel()
    game.apply(OWL, PASS)
    return game


def show(game, sitting=None):
    sitting = sitting or Sitting("ann", Log(), lambda _news: None)
    events = game.events(ANN, len(sitting.events))
    sitting.receive(pb.PlayResponse(view=game.view(ANN), events=events))
    return sitting


def pact(game):
    game.answer_offer(ANN, game.make_offer(FOX, pb.Offer(ask=BACK, give=stone(OWL))), True)


def test_a_pact_changes_the_selection_only_if_that_would_break_it(game):
    passing, playing = show(game), show(game)
    playing.selection.select_card(highest := game.view(ANN).hand[-1])
    playing.selection.select_side(pb.SIDE_FOR)
    pact(game)
    lowest = game.view(ANN).hand[0]
    assert show(game, passing).selection.move.play == pb.Play(card=lowest, side=pb.SIDE_FOR)
    assert show(game, playing).selection.move.play == pb.Play(card=highest, side=pb.SIDE_FOR)


def test_a_prompt_is_answered_once_and_a_late_view_does_not_ask_it_again(game):
    sitting, prompt = show(game), game.view(ANN).prompt.id
    with pytest.raises(Mistake, match="not your turn"):
        sitting.answer(prompt + 1, PASS)
    with pytest.raises(Mistake, match="do not allow"):
        sitting.answer(prompt, pb.Move(award={}))
    assert [sitting.answer(prompt, PASS) for _tap in range(2)] == [True, False]
    assert show(game, sitting).selection is None
