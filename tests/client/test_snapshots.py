"""Each screen, as text. After a change that you meant, run with ELF_UPDATE_SNAPSHOTS=1."""

import os
from pathlib import Path

import pytest

from elf import v1 as pb
from elf_bots.strategies.bargains import BACK, STAY_OUT
from elf_client.errors import Quit
from elf_client.options import read_options
from elf_client.pages.find import find_items, find_page
from elf_client.pages.house_rules import HouseRules
from elf_client.pages.menu import Item, Menu
from elf_client.pages.replay import Replay
from elf_client.pages.review import ReviewPage
from elf_client.pages.tables import table_items, table_list
from elf_client.pages.tutorial import Tutorial
from elf_client.servers.server import Found, Server
from elf_client.start import Start
from elf_client.table.history import HistoryPage
from elf_client.ui.charset import use_charset
from elf_client.ui.frame import draw_frame
from elf_client.ui.help import Help
from elf_client.ui.terminal import Terminal
from elf_client.ui.text import unstyled, width_of
from elf_rules.cards import card_message, read_card
from elf_session.ending import Ending
from elf_words.language import _, use_language
from elf_words.result import SHUFFLE_CHECKED
from elf_words.text import line
from elf_words.timeline import Timeline
from tests.client.games import NAMES, asked, finished_record, game_where, invented_review
from tests.client.tables import HOST, stub_page

SNAPSHOTS = Path(__file__).parent / "snapshots"


def opened(page, *keys):
    page.terminal = Terminal()
    for key in keys:
        page.run_command(key) if key.startswith("/") else page.press(key)
    return page


def table_page(view, events=(), *keys):
    page = opened(stub_page(name="ann" if view.HasField("seat") else "wim"))
    view.table = "kitchen"
    for player in view.players:
        player.hears_offers = True
    page.sitting.receive(pb.PlayResponse(view=view, events=events))
    if view.HasField("result"):
        page.evening.ending = Ending(None, "")
    return opened(page, *keys)


def game_page(condition, players, *keys, seat=0, **settings):
    game = game_where(condition, players, **settings)
    return table_page(game.view(seat), game.events(seat), *keys)


def waiting_view(players):
    view = pb.View(phase=pb.PHASE_WAITING, seat=0, settings=pb.Settings(move_seconds=30))
    for seat, name in enumerate(NAMES[:players]):
        view.players.add(name=name, ready=seat > 0, connected=seat != 1, bot=seat > 2)
    return view


def in_the_thick_of_it(view):
    return asked(pb.PHASE_DUEL, 3)(view) and view.duel.total_against and view.challenger != 0


def dealing_page(players, *keys):
    """The worst case: a large hand, a pact, a broken promise, and an offer to answer."""
    game = game_where(lambda view: in_the_thick_of_it(view) and can_deal(view), players)
    challenger = game.view().challenger
    other = next(
        s for s, p in enumerate(game.view().players) if p.hand_size and s and s != challenger
    )
    stone = pb.Term(award_to=pb.AwardTo(seat=other))
    game.make_offer(other, pb.Offer(give=STAY_OUT))
    game.make_offer(challenger, pb.Offer(to_seat=0, ask=BACK, give=stone))
    view = game.view(0)
    view.players[challenger].kept, view.players[other].broken = 2, 1
    view.hand.extend(map(card_message, range(40 - len(view.hand))))
    view.hand.sort(key=read_card)
    return table_page(view, game.events(0), *keys)


def can_deal(view):
    holders = [seat for seat, player in enumerate(view.players) if player.hand_size]
    return len({0, view.challenger, *holders}) > 2 and view.duel.total_for > view.duel.total_against


def table_pages(players):
    def is_over(view):
        return view.phase == pb.PHASE_FINISHED

    short = {"round_limit": 4, "first_challenger": players - 1}
    record = finished_record(players, **short)
    return {
        "waiting": table_page(waiting_view(players)),
        "predict": game_page(asked(pb.PHASE_PREDICT), players, "down", "2"),
        "deal": game_page(asked(pb.PHASE_DEAL), players, "left", **short),
        "sighted deal": game_page(asked(pb.PHASE_DEAL), players, sighted_deal=True, **short),
        "challenge": game_page(asked(pb.PHASE_CHALLENGE), players, "right", **short),
        "duel": game_page(in_the_thick_of_it, players, "left", **short),
        "an offer": dealing_page(players),
        "answering": dealing_page(players, "/accept"),
        "offering": dealing_page(players, "/offer", "down"),
        "history": opened(HistoryPage(dealing_page(players).scene)),
        "award": game_page(asked(pb.PHASE_AWARD), players, "right", **short),
        "watching": game_page(in_the_thick_of_it, players, seat=None, **short),
        "result": game_page(is_over, players, **short),
        "replay": opened(Replay(Timeline(record)), "down", "down", "right"),
        "review": opened(ReviewPage(Timeline(record), invented_review(record), 0, 0)),
    }


async def other_pages(language):
    class Catch(Terminal):
        async def show(self, page):
            raise Quit(page)

    with pytest.raises(Quit) as caught:
        await Start(Catch(), read_options(["--lang", language])).run()
    find = opened(find_page(Server(""), 50051, ""))
    find.set_items(find_items(Server(""), [Found("anna", HOST.address, True, False)]))
    tables = opened(table_list(HOST, [], "", watch=False))
    players = waiting_view(3).players
    waiting = pb.Table(name="kitchen", phase=pb.PHASE_WAITING, players=players[:2])
    waiting.settings.deck = pb.DECK_SKAT
    running = pb.Table(name="attic", phase=pb.PHASE_DUEL, players=players)
    tables.set_items(table_items([running, waiting], watch=False))
    tutorial = opened(Tutorial("ann"))
    await tutorial.run()
    return {
        "start": caught.value.args[0],
        "find": find,
        "tables": tables,
        "new table": opened(
            HouseRules("kitchen", pb.Settings(), _("make the table"), None), "down", "down", "right"
        ),
        "tutorial": tutorial,
        "help": opened(Help([])),
    }


def picture(page, columns, rows):
    draw_frame(page, columns, rows)  # A page may learn from its first drawing what has room.
    lines = [text for part in draw_frame(page, columns, rows) for text in part]
    assert len(lines) <= rows
    assert max(map(width_of, lines)) <= columns
    return "\n".join(unstyled(text).rstrip() for text in lines)


def compare(name, pages, columns, rows):
    text = "".join(f"#### {key}\n{picture(page, columns, rows)}\n\n" for key, page in pages.items())
    path = SNAPSHOTS / f"{name}-{columns}x{rows}.txt"
    if os.environ.get("ELF_UPDATE_SNAPSHOTS"):
        path.write_text(text, "utf-8")
    assert text == path.read_text("utf-8")


@pytest.mark.parametrize(
    ("language", "players", "columns", "rows"),
    [
        ("en", 3, 80, 24),
        ("de", 9, 80, 24),
        ("en", 30, 80, 24),
        ("de", 3, 200, 50),
        ("en", 5, 60, 15),
    ],
)
def test_the_screens_of_a_game(language, players, columns, rows):
    use_language(language)
    compare(f"{language}-{players}-players", table_pages(players), columns, rows)


@pytest.mark.parametrize("language", ["en", "de"])
async def test_the_other_screens(language):
    compare(f"{language}-pages", await other_pages(language), 80, 24)


@pytest.mark.parametrize("language", ["en", "de"])
def test_nine_players_and_the_chat_fit_in_80_by_24(language):
    use_language(language)
    for name, page in table_pages(9).items():
        chats = name not in ("result", "replay", "review", "history", "offering", "answering")
        if chats:
            said = pb.Event(said=pb.Said(name="bot-1", text="an offer"))
            page.sitting.receive(pb.PlayResponse(view=page.sitting.latest, events=[said]))
            page.run_command("/say")
        screen = picture(page, 80, 24)
        assert name in ("history", "review") or all(
            f"{seat + 1:2} {NAMES[seat]}" in screen for seat in range(9)
        ), screen
        assert "bot-1: an offer" in screen or not chats, screen


@pytest.mark.parametrize("language", ["en", "de"])
def test_five_players_and_a_hand_of_forty_are_all_seen_in_60_by_15(language):
    use_language(language)
    for name, page in table_pages(5).items():
        screen = picture(page, 60, 15)
        assert name in ("history", "review") or all(
            f" {seat + 1} {NAMES[seat][:3]}" in screen for seat in range(5)
        ), screen
    page, said = dealing_page(5), pb.Said(name="bot-1", text="psst", to=["ann"])
    page.sitting.receive(pb.PlayResponse(view=page.sitting.latest, events=[pb.Event(said=said)]))
    assert "psst" in picture(page, 60, 15)
    hand = picture(dealing_page(5), 60, 15).partition(_("Your hand:"))[2].partition(_("pass"))[0]
    assert sum(int(pile.partition("×")[2] or 1) for pile in hand.strip(" [\n").split()) == 40


@pytest.mark.parametrize("language", ["en", "de"])
def test_a_result_in_60_by_15_has_five_players_the_chat_and_any_doubt_about_the_shuffle(language):
    use_language(language)
    page = game_page(lambda view: view.HasField("result"), 5, round_limit=2)
    page.scene.remarks = [_(SHUFFLE_CHECKED), "Saved as " + "/folder" * 12]
    page.scene.view.wins.extend(pb.Wins(name=name, games=1) for name in NAMES[:3])
    page.scene.rematch = "Some have gone to the rematch, and others are still to come, all told."
    page.sitting.log.add(line("bot-1: once more?"), is_talk=True)
    screen = picture(page, 60, 15)
    assert all(f" {seat + 1} {NAMES[seat][:3]}" in screen for seat in range(5)), screen
    assert "all told.\n bot-1: once more?" in screen
    page.scene.remarks[0] = "The shuffle did NOT check out."
    assert "NOT" in picture(page, 60, 15)


@pytest.mark.parametrize("language", ["en", "de"])
def test_a_bar_of_one_line_has_the_keys_that_change_a_choice_and_that_close_a_menu(language):
    use_language(language)
    pages = table_pages(5)
    pages["form"] = opened(HouseRules("kitchen", pb.Settings(), _("change the rules"), None))
    for name, key in {"predict": "←→", "duel": "←→", "form": "←→", "offering": "Esc"}.items():
        assert key in picture(pages[name], 60, 15).split("\n")[-1], name


def test_the_note_of_the_selected_item_is_never_cut():
    items = [Item("2026-12-26 09:15", "place 5 of 5, error 13, against normal bots", 0)] * 20
    screen = picture(opened(Menu("Past games", items=items), "down"), 60, 15)
    assert screen.count("bots") == 1
    assert "↓" in screen.split("\n")[-2]


async def test_every_screen_fits_any_size_and_a_terminal_without_unicode():
    pages = await other_pages("de") | table_pages(9)
    use_charset("ascii", plain=False)
    for columns, rows in [(1, 1), (39, 30), (40, 14), (55, 19), (141, 14), (142, 15), (300, 90)]:
        for page in pages.values():
            assert picture(page, columns, rows).isascii()
