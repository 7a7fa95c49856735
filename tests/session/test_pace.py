from itertools import pairwise

import pytest

from elf import v1 as pb
from elf_session.pace import LONGEST_WAIT, PAUSES, Pace
from tests.client.games import asked, game_where


def backlog(game, seat):
    pace = Pace()
    pace.feed(pb.PlayResponse(view=game.view(seat), events=game.events(seat)), now=0)
    return pace


def show_all(pace):
    """Gives each event with the time at which it is shown."""
    shown, now = [], 0
    while pace.is_behind:
        now = max(pace.due(), now)
        shown += [(now, event) for event in pace.take(now)]
    return shown


def test_a_spectator_sees_each_move_after_a_pause():
    game = game_where(asked(pb.PHASE_DUEL, from_round=3))
    pace = backlog(game, None)
    shown = show_all(pace)
    assert [event for _time, event in shown] == list(game.events())
    for (before, _earlier), (now, event) in pairwise(shown):
        assert now - before == pytest.approx(PAUSES.get(event.WhichOneof("kind"), 0))
    assert pace.view == game.view()


def test_the_table_does_not_wait_long_for_a_player_who_is_catching_up():
    game = game_where(asked(pb.PHASE_DUEL, from_round=8))
    assert show_all(backlog(game, None))[-1][0] > 3 * LONGEST_WAIT
    assert show_all(backlog(game, 0))[-1][0] <= LONGEST_WAIT


def test_catching_up_takes_little_of_a_move_clock():
    game = game_where(asked(pb.PHASE_DUEL, from_round=3))
    view, pace = game.view(0), Pace()
    view.prompt.time_left.seconds = 5
    pace.feed(pb.PlayResponse(view=view, events=game.events(0)), now=0)
    assert show_all(pace)[-1][0] <= 1


def test_skipping_ahead_gives_the_true_view():
    game = game_where(asked(pb.PHASE_DUEL, from_round=3))
    pace = backlog(game, 0)
    events = pace.take(0)
    assert not pace.view.HasField("prompt")
    assert events + pace.take(0, everything=True) == list(game.events(0))
    assert pace.view == game.view(0)


def test_chat_does_not_wait_behind_moves():
    game = game_where(asked(pb.PHASE_DUEL, from_round=3))
    pace, said = backlog(game, 0), pb.Event(said=pb.Said(name="bob", text="help me"))
    assert pace.feed(pb.PlayResponse(view=game.view(0), events=[said]), now=0) == [said]
    assert said not in pace.take(0, everything=True)


def test_a_remark_waits_for_the_move_that_it_is_about():
    game = game_where(asked(pb.PHASE_DUEL, from_round=3))
    pace, said = backlog(game, 0), pb.Event(said={"text": "thanks", "remark": pb.REMARK_THANKS})
    assert pace.feed(pb.PlayResponse(view=game.view(0), events=[said]), now=0) == []
    assert pace.take(0, everything=True)[-1] == said
