import asyncio

import pytest

from elf import v1 as pb
from tests.server.rig import eventually, refused

REQUEST = "0123456789abcdef"


async def test_a_game_starts_when_three_or_more_are_seated_and_all_are_ready(rig):
    players = await rig.table(4)
    for player in players[:3]:
        await player.call("SetReady", ready=True)
    assert (await rig.listed())["t"].phase == pb.PHASE_WAITING
    await players[3].call("SetReady", ready=True)
    view = await players[3].until(lambda view: view.phase == pb.PHASE_PREDICT)
    assert (view.seat, view.settings.seats, view.settings.stones) == (3, 4, 11)
    await refused(rig.join("eva"), "FAILED_PRECONDITION", "GAME_STARTED")


async def test_a_table_with_a_number_of_seats_waits_for_exactly_that_many(rig):
    await rig.table(3, ready=True, seats=4)
    assert (await rig.listed())["t"].phase == pb.PHASE_WAITING


async def test_seats_close_up_and_the_game_starts_when_the_one_not_ready_leaves(rig):
    ann, *others = await rig.table(4)
    for player in others:
        await player.call("SetReady", ready=True)
    await ann.call("LeaveTable")
    assert (await others[0].until(lambda view: view.phase == pb.PHASE_PREDICT)).seat == 0
    await refused(ann.watcher.ended, "UNAUTHENTICATED", "SEAT_FREED")
    await refused(ann.call("SetReady"), "UNAUTHENTICATED", "UNKNOWN_TOKEN")


async def test_twenty_joins_at_once_on_four_seats_seat_exactly_four(rig):
    await rig.call("CreateTable", table="t", settings={"seats": 4})
    joins = await asyncio.gather(*(rig.join(f"p{i}") for i in range(20)), return_exceptions=True)
    assert sum(not isinstance(join, Exception) for join in joins) == 4
    await refused(rig.join("late"), "FAILED_PRECONDITION", "TABLE_FULL")


async def test_a_table_seats_at_most_one_fewer_than_its_stones(rig):
    await rig.table(3, stones=4)
    await refused(rig.join("dua"), "FAILED_PRECONDITION", "TABLE_FULL")


async def test_creating_the_same_waiting_table_again_is_ok(rig):
    await rig.call("CreateTable", table=" Küche ")
    again = await rig.call("CreateTable", table="KÜCHE", settings={"deck": pb.DECK_STANDARD})
    assert again.table == "Küche"
    other = rig.call("CreateTable", table="küche", settings={"seats": 5})
    await refused(other, "ALREADY_EXISTS", "TABLE_EXISTS")


async def test_a_tables_name_is_taken_during_its_game_and_free_afterwards(rig):
    await rig.game(table="playing")
    same = {"seats": 3, "first_challenger": 0}
    again = rig.call("CreateTable", table="playing", settings=same)
    await refused(again, "ALREADY_EXISTS", "TABLE_EXISTS")
    await rig.finished_game(table="over")
    await refused(rig.join("eva", "over"), "NOT_FOUND", "NO_SUCH_TABLE")
    assert (await rig.call("CreateTable", table="over")).table == "over"


async def test_a_bad_setting_is_named_with_its_range(rig):
    create = rig.call("CreateTable", table="t", settings={"seats": 5, "stones": 5})
    refusal = await refused(create, "INVALID_ARGUMENT", "BAD_SETTING")
    assert refusal.details == {"setting": "stones", "min": "6", "max": "31"}
    assert not await rig.listed()


async def test_quick_match_fills_the_oldest_waiting_quick_table_and_no_named_one(rig):
    await rig.call("CreateTable", table="table-1")
    joins = [await rig.call("JoinTable", name=f"p{i}", ready=True) for i in range(4)]
    assert [join.table for join in joins] == ["table-2"] * 3 + ["table-3"]


async def test_a_resent_join_gets_the_same_token_even_after_the_start(rig):
    first = await rig.call("JoinTable", name="ann", ready=True, request_id=REQUEST)
    for name in ("ben", "cem"):
        await rig.call("JoinTable", name=name, ready=True)
    assert await rig.call("JoinTable", name="ann", ready=True, request_id=REQUEST) == first
    assert (await rig.call("JoinTable", name="dua", request_id=REQUEST)).token != first.token
    short = rig.call("JoinTable", name="eva", request_id="short")
    await refused(short, "INVALID_ARGUMENT", "BAD_REQUEST_ID")


async def test_a_request_id_does_not_fetch_a_seat_that_was_given_up(rig):
    await rig.call("CreateTable", table="t")
    first = await rig.join("ann", request_id=REQUEST)
    await first.call("LeaveTable")
    assert (await rig.join("ann", request_id=REQUEST)).token != first.token


@pytest.mark.parametrize("name", ["ANN", " ann ", "ａｎｎ", "a\u200bnn", "an\ufe0fn", "ann\u3164"])
@pytest.mark.parametrize("spectator", [False, True])
async def test_look_alike_names_clash(rig, name, spectator):
    await rig.table(1, watch=False)
    await refused(rig.join(name, spectator=spectator), "ALREADY_EXISTS", "NAME_TAKEN")


async def test_tables_are_listed_in_pages_oldest_first(rig):
    for number in range(5):
        await rig.call("CreateTable", table=f"t{number}")
    pages, token = [], ""
    while not pages or token:
        page = await rig.call("ListTables", page_size=2, page_token=token)
        pages.append([table.name for table in page.tables])
        token = page.next_page_token
    assert pages == [["t0", "t1"], ["t2", "t3"], ["t4"]]
    for method in ("ListTables", "ListGames"):
        await refused(rig.call(method, page_token="²"), "INVALID_ARGUMENT", "BAD_PAGE")
        await refused(rig.call(method, page_size=-1), "INVALID_ARGUMENT", "BAD_PAGE")


async def test_a_table_that_nobody_sits_at_goes(rig):
    await rig.table(1, table="taken")
    await rig.call("CreateTable", table="empty")
    watcher = await (await rig.join("sam", "empty", spectator=True)).watch()
    rig.clock.advance(600)
    await refused(watcher.ended, "UNAUTHENTICATED", "TABLE_DROPPED")
    assert list(await rig.listed()) == ["taken"]


async def test_a_game_that_all_players_have_left_is_dropped(rig):
    players = await rig.game()
    for player in players:
        await player.call("LeaveTable")
    await refused(players[0].watcher.ended, "UNAUTHENTICATED", "TABLE_DROPPED")
    await eventually(lambda: not rig.registry.open)
    await rig.start()
    assert not await rig.listed()


async def test_with_a_fixed_seed_a_tables_name_repeats_its_deal(rig):
    await rig.start(seed=7)
    games = [await rig.finished_game(table=name) for name in ("a", "A", "b")]
    first, again, other = (game[0].watcher.view.result.seed for game in games)
    assert first == again != other
