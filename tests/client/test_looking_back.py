"""The review, the replay and past games. Nothing here depends on what the expert has learnt."""

import re

import pytest

import elf_bots.review.reviewer
from drivers.screens import DOWN, ENTER, ESC, TAB, client
from elf import v1 as pb
from elf_bots.review.findings import Advice, Verdict
from elf_bots.strategies.bargains import BACK
from elf_client.pages.finished_game import show_finished_game
from elf_client.storage.folder import data_folder
from elf_client.storage.placings import save_placing
from elf_client.storage.records import save_record
from elf_client.ui.text import unstyled
from elf_session import pace
from elf_session.past_games import Placing
from elf_session.review import verdict_words
from elf_words.review import Reason, Why
from tests.client.games import finished_record, friends, invented_review
from tests.client.test_full_screen import RESULT, joining
from tests.rules.positions import AGAINST, FOR, PASS
from tests.words.test_offers import ANN, FOX, OWL, foxs_duel, stone


@pytest.fixture
def record(monkeypatch):
    def reviewing(record, review, _seats):
        invented = invented_review(record)
        review.moves.extend(invented.moves)
        review.predictions.update(invented.predictions)
        review.costliest.update(invented.costliest)
        yield

    monkeypatch.setattr(elf_bots.review.reviewer, "reviewing", reviewing)
    return finished_record(round_limit=4)


def looking_at(record, review_first=False, **size):
    return client(flow=lambda screen: show_finished_game(screen, record, 0, review_first), **size)


async def test_one_key_at_the_result_shows_the_players_own_review(server):
    async with friends(server, "bob", "cy", round_limit=1), joining(server) as ann:
        await ann.see(RESULT, pressing=ENTER)
        await ann.answer("E review", "e")
        await ann.answer(r"Review for ann(.|\n)*100% │(.|\n)*cy 2, ann 2. Your", TAB)
        await ann.answer(r"Review for bob(.|\n)*Their chance(.|\n)*Chance for bob", ESC)
        await ann.see(RESULT)


async def test_a_costly_decision_is_a_key_away_from_its_place_in_the_replay(record):
    cards = [n for n, made in enumerate(record.moves, 1) if made.move.play.side and made.seat == 0]
    async with looking_at(record, review_first=True) as ann:
        await ann.answer(rf"→ 1 Round \d, move {cards[0]}: play", DOWN)
        await ann.answer(rf"→ 2 Round \d, move {cards[1]}: play")
        await ann.answer(rf"move {cards[1] - 1} of(.|\n)*25%\.\n Better: .* \(61%\)", ESC)
        await ann.see("→ 2 Round")


async def test_a_replay_plays_by_itself_to_the_end(record, monkeypatch):
    monkeypatch.setattr(pace, "PAUSES", dict.fromkeys(pace.PAUSES, 0))
    async with looking_at(record) as ann:
        await ann.answer("move 0 of", " ")
        await ann.see(f"move {len(record.moves)} of(.|\n)*Space autoplay")


async def test_where_the_predictions_have_no_room_the_replay_names_their_key(record):
    said = [" ".join(map(str, each.stones)) for each in record.result.predictions]
    async with looking_at(record, columns=60, rows=15) as ann:
        await ann.answer("P predictions", "p")
        await ann.see(r"ann .* {}\n.*Zoë.* {}\n.* {}\n(.|\n)*P hands".format(*said))


def test_a_better_move_that_would_break_a_pact_says_so():
    game = foxs_duel()
    game.apply(OWL, PASS)
    game.make_offer(FOX, pb.Offer(to_seat=ANN, ask=BACK, give=stone(ANN)))
    game.answer_offer(ANN, game.view().offers[0].id, True)
    view = game.view(ANN)

    def words(side):
        better = Advice(pb.Move(play={"card": view.hand[0], "side": side}), 0.5, Reason(Why.BACK))
        verdict = Verdict(9, view, view.prompt.default_move, 0.2, better)
        return unstyled(verdict_words(verdict, is_own=True)[1])

    assert words(AGAINST).endswith("This breaks your pact with Fox.")
    assert "breaks" not in words(FOR)


async def test_past_games_show_place_error_and_level_and_the_wins_against_each_level():
    for day, (place, level) in enumerate([(1, "easy"), (3, "hard"), (2, "easy"), (0, "")], 1):
        record = finished_record(round_limit=1)
        record.finished_at.FromSeconds(day * 86400)
        save_record(record)
        if place:
            save_placing(record, Placing(0, place, 3, 10 + place, level))
    (data_folder() / "placings" / "damaged.json").write_text('{"format_version": 1, "seat": []}')
    async with client() as ann:
        await ann.answer("Past games", "5" + ENTER)
        await ann.see("Won against easy bots: 1 of 2\n Won against hard bots: 0 of 1\n")
        assert re.findall(r"place (.*)", ann.text) == [
            "2 of 3, error 12, against easy bots",
            "3 of 3, error 13, against hard bots",
            "1 of 3, error 11, against easy bots",
        ]
        await ann.answer(r"1 \[.*3 players: .* won")
        await ann.see("Replay")
