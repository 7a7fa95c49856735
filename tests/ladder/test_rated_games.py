import asyncio
import logging
import shutil

import pytest

from elf import v1 as pb
from elf_rules import dump_record, parse_record, verify_record
from elf_server.ladder import queue
from elf_server.storage.backup import back_up
from elf_server.storage.database import FILE_NAME
from tests.ladder.rig import NAMES
from tests.server.rig import eventually, play_out, predict_all, refused, writes_fail


async def forfeits(rig):
    [game] = await rig.games()
    return {each.name: pb.Forfeit.Name(each.forfeit) for each in game.players if each.forfeit}


async def test_three_calls_play_a_game_that_is_anonymous_until_its_result(rig, caplog):
    caplog.set_level(logging.INFO)
    anna = await rig.enter("Anna", "tidy")
    waiting = anna.watcher.view
    assert (waiting.phase, waiting.rated, anna.watcher.events) == (pb.PHASE_WAITING, True, [])
    members = [anna, await rig.enter("Ben", "tidy"), await rig.enter("Cem", "tidy")]
    watcher = await rig.join("Sam", "ladder", spectator=True)
    await watcher.watch()
    await rig.drawn(*members)
    assert not await rig.listed()
    view = await play_out(members)
    await watcher.until(lambda view: view.HasField("result"))

    for member in (*members, watcher):
        *during, _last = member.watcher.responses
        seen = b"".join(r.SerializeToString() for r in during if r.view.phase != pb.PHASE_WAITING)
        assert b"#2" in seen
        assert not any(word.encode() in seen for word in (*NAMES, "tidy", "Sam"))
        assert [e.number for e in member.watcher.events] == [
            *range(1, len(member.watcher.events) + 1)
        ]
    assert view.players[view.seat].name == "Anna" and not view.wins
    record = (await rig.call("GetGame", game_id=view.game_id)).record
    verify_record(parse_record(dump_record(record).encode()))
    assert {(each.name, each.version) for each in record.players} == {
        (n, "tidy") for n in NAMES[:3]
    }
    stored = b"".join(file.read_bytes() for file in rig.data.glob(FILE_NAME + "*"))
    assert not any(key[-20:] in f"{stored}{caplog.text}" for key in rig.keys.values())

    shares = {name: each.win_share for name, each in (await rig.standings()).items()}
    won = [record.players[seat].name for seat in record.result.winners]
    assert shares == {name: (name in won) / len(won) for name in NAMES[:3]}
    assert (len(await rig.games("ANNA ")), await rig.games("Dua")) == (1, [])


async def test_a_rated_table_takes_offers_but_no_chat_vote_hurry_or_rules(rig):
    members = await rig.rated_game()
    for call in ("Say", "Vote", "Hurry", "ChangeSettings"):
        await refused(members[0].call(call), "FAILED_PRECONDITION", "RATED")
    await predict_all(members)
    assert (
        await members[0].call("MakeOffer", round=1, give={"award_to": {"seat": 0}})
    ).offer_id == 1
    watcher = await rig.join("Sam", "ladder", spectator=True)
    await refused(watcher.call("AskForSeat"), "FAILED_PRECONDITION", "RATED")


async def test_a_key_never_has_two_seats_and_few_tickets(rig):
    annas = [await rig.enter("Anna", f"v{n}") for n in range(4)]
    await refused(rig.enter("Anna"), "RESOURCE_EXHAUSTED", "TOO_MANY_CHANGES")
    await annas[2].watcher.close()
    await eventually(lambda: rig.metrics.streams == 3)
    await rig.enter("Anna")  # In place of the one that nobody waits at.
    await refused(annas[2].call("SetReady"), "UNAUTHENTICATED", "UNKNOWN_TOKEN")
    ben = await rig.enter("Ben")
    await rig.tick(2)
    assert not any(table.state.game for table in rig.registry.open.values())
    await play_out(await rig.drawn(annas[0], ben, await rig.enter("Cem")))
    assert sorted(each.name for each in (await rig.games())[0].players) == NAMES[:3]


async def test_a_join_that_is_sent_again_gets_its_token_also_after_the_draw(rig):
    same = {"request_id": "r" * 16}
    members = await rig.rated_game(**same)
    again = await rig.join("v1", "ladder", password=rig.keys["Ben"], **same)
    assert again.token == members[1].token


async def test_wrong_and_revoked_keys_are_refused_and_slow_nobody(rig):
    await rig.open("tea")
    for number, guess in enumerate(["", "tea", "wrong", "elfkey_"] * 8):
        join = rig.join("v", "ladder", password=guess + str(number) * (len(guess) > 3))
        refusal = await refused(join, "UNAUTHENTICATED", "WRONG_PASSWORD")
        assert refusal.details["key"] == ("wrong" if guess else "missing")
    for password in (
        "tea",
        f" {rig.keys['Anna']}\r\n",
    ):  # The clock stands: a brake would not let go.
        await rig.call("ListTables", password=password)
    await refused(rig.call("ListStandings"), "UNAUTHENTICATED", "WRONG_PASSWORD")

    await rig.open()
    anna, *_ = members = await rig.rated_game()
    await play_out(members)
    waiting = await rig.enter("Anna")
    rig.revoke("anna")
    rig.clock.advance(0.1)
    await refused(waiting.watcher.ended, "UNAUTHENTICATED", "WRONG_PASSWORD")
    old, rig.keys["Anna"] = rig.keys["Anna"], rig.invite("Anna")["Anna"]
    await refused(rig.call("ListGames", password=old), "UNAUTHENTICATED", "WRONG_PASSWORD")
    await refused(anna.call("Rematch"), "UNAUTHENTICATED", "WRONG_PASSWORD")
    await play_out(await rig.rated_game())
    assert (await rig.standings())["Anna"].games == 2


async def test_an_entrants_name_needs_their_key_at_every_table(rig):
    await rig.call("CreateTable", table="t")
    for fields in ({}, {"password": rig.keys["Ben"]}, {"spectator": True}, {"claim": True}):
        await refused(rig.join("ＡＮＮＡ", **fields), "ALREADY_EXISTS", "NAME_TAKEN")
    await rig.join("Anna", password=rig.keys["Anna"])


async def test_without_a_ladder_it_is_a_table_like_any_other_and_a_key_is_nothing(rig):
    waiting = await rig.enter("Anna")
    await rig.start()
    await refused(waiting.call("SetReady"), "UNAUTHENTICATED", "UNKNOWN_TOKEN")
    await refused(rig.call("ListStandings"), "FAILED_PRECONDITION", "NO_LADDER")
    await rig.call("CreateTable", table="ladder")
    anna = await rig.join("Anna", "ladder", password="elfkey_wrong")
    assert not (await anna.look()).view.rated
    await rig.start("tea")
    await refused(
        rig.call("ListGames", password=rig.keys["Ben"]), "UNAUTHENTICATED", "WRONG_PASSWORD"
    )


async def test_who_leaves_loses_with_the_best_prediction_and_cannot_come_back(rig):
    anna, *others = await rig.rated_game()
    await anna.answer(pb.Move(predict={"stones": [0, 0, 0]}))
    for each in others:
        await each.answer(pb.Move(predict={"stones": [9, 9, 9]}))
    await anna.call("LeaveTable")
    await anna.call("SetReady", ready=True)
    assert (view := (await anna.look()).view).players[view.seat].stand_in
    view = await play_out(others)
    assert [view.players[seat].name for seat in view.result.winners] == ["Anna"]
    assert await forfeits(rig) == {"Anna": "FORFEIT_LEFT"}
    shares = {name: each.win_share for name, each in (await rig.standings()).items()}
    assert shares == {"Anna": 0, "Ben": 0.5, "Cem": 0.5}
    [version] = (await rig.call("GetEntrant", password=rig.keys["Ben"])).versions
    assert [(r.name, r.games, r.won, r.lost) for r in version.rivals] == [
        ("Anna", 1, 1, 0),
        ("Cem", 1, 0, 0),
    ]


@pytest.mark.parametrize("why", ["TOO_SLOW", "AWAY", "ILLEGAL_MOVE"])
async def test_a_slow_or_dead_bot_holds_its_game_for_three_moves_and_is_told_why(rig, why):
    await rig.open(round_limit=4)
    anna, *others = await rig.rated_game()
    seat, [table] = anna.watcher.view.seat, rig.registry.open.values()
    if why == "ILLEGAL_MOVE":
        act = anna.call("Act", prompt_id=seat + 1, move={"pass_turn": {}})
        await refused(act, "INVALID_ARGUMENT", "ILLEGAL_MOVE")
    if why != "TOO_SLOW":
        await anna.watcher.close()
    playing, game = asyncio.create_task(play_out(others)), table.state.game
    for _ in range(3):
        await eventually(lambda: game.turn == seat or sum(map(bool, game.predictions)) == 2)
        await rig.tick(3)
    await playing
    assert await forfeits(rig) == {"Anna": f"FORFEIT_{why}"}
    assert [move.made_by for move in game.moves].count(pb.MADE_BY_CLOCK) == 3


async def test_a_table_with_a_person_has_a_clock_for_people(rig):
    bots = [await rig.enter(name) for name in ("steady", "easy")]
    anna = await rig.enter("Anna", bot=False, ready=False)
    await rig.tick(2)
    await anna.call("SetReady", ready=True)
    await rig.drawn(anna, *bots)
    assert anna.watcher.view.prompt.time_left.seconds == 60


async def test_house_bots_fill_a_large_table_and_one_that_fails_spoils_nobodys_rating(rig):
    await rig.open(seats=6)
    house = [await rig.enter(name) for name in ("steady", "easy", "expert") * 2]
    await refused(rig.enter("Zoe"), "NOT_FOUND", "NO_SUCH_ENTRANT")
    await rig.tick(600)
    assert not any(table.state.game for table in rig.registry.open.values())
    await rig.drawn(anna := await rig.enter("Anna"))
    for each in house:
        await each.call("SetReady", ready=True)
    [table] = [each for each in rig.registry.open.values() if each.state.game]
    seated = [each for each in house if rig.registry.find(each.token)[0] is table]
    assert len({player.entrant for player in table.state.players}) == 6
    await seated[0].call("LeaveTable")
    await refused(anna.watcher.ended, "UNAUTHENTICATED", "TABLE_DROPPED")
    assert not await rig.standings()


async def test_after_its_first_games_a_version_rests_and_a_new_one_does_not(rig, monkeypatch):
    monkeypatch.setattr(queue, "FAST_GAMES", 1)
    await play_out(members := await rig.rated_game())
    again = [rig.member((await each.call("Rematch", ready=True)).token) for each in members]
    for each in again:
        await each.watch()
    await rig.tick(290)
    assert not any(table.state.game for table in rig.registry.open.values())
    await rig.tick(9)
    await play_out(await rig.drawn(*again))
    began = rig.clock.seconds
    await rig.enter("Anna")  # The old version is still running, and rests.
    members = [await rig.enter("Anna", "v2"), await rig.enter("Ben"), await rig.enter("Cem")]
    await play_out(await rig.drawn(*members))
    assert rig.clock.seconds - began < 5
    anna = (await rig.standings())["Anna"]
    assert (anna.version, anna.games, anna.online) == ("v2", 1, True)
    await rig.tick(11)
    assert [(await rig.standings())[name].online for name in ("Anna", "Ben")] == [True, False]


async def test_a_restart_keeps_tickets_and_games_and_charges_nobody(rig):
    await predict_all(members := await rig.rated_game())
    waiting = await rig.enter("Dua")
    await rig.open()
    await members[0].watch()
    for _ in range(11):
        await rig.tick(5)
    for each in (*members[1:], waiting):
        await each.watch()
    view = await play_out(members)
    record = (await rig.call("GetGame", game_id=view.game_id)).record
    assert {move.made_by for move in record.moves} == {pb.MADE_BY_PLAYER}
    await rig.drawn(waiting, await rig.enter("Anna"), await rig.enter("Ben"))

    await rig.open()
    await waiting.watch()
    await rig.rated_game(["Anna", "Ben", "Eva"])  # These two gave up, and have started again.
    await rig.tick(60)
    await refused(waiting.watcher.ended, "UNAUTHENTICATED", "TABLE_DROPPED")
    assert {name: each.games for name, each in (await rig.standings()).items()} == dict.fromkeys(
        NAMES[:3], 1
    )


async def test_a_result_counts_once_through_a_full_disk_a_crash_and_a_restore(
    rig, tmp_path, monkeypatch
):
    async def counts():
        return [each.games for each in (await rig.standings()).values()], len(
            await rig.games("Ben")
        )

    members = await rig.rated_game()
    back_up(rig.data, tmp_path / "backup")
    with monkeypatch.context() as patch:  # It dies between the last move and the record.
        patch.setattr(rig.registry.archive, "store", lambda: None)
        await play_out(members)
        assert await counts() == ([], 0)
    with writes_fail(rig):
        rig.clock.advance(1)
    for _ in range(2):
        await rig.open()
        assert await counts() == ([1, 1, 1], 1)

    (restored := tmp_path / "restored").mkdir()
    shutil.copy(tmp_path / "backup", restored / FILE_NAME)
    rig.data = restored
    await rig.open()
    assert await counts() == ([], 0)
    for each in members:
        await each.watch()
    await play_out(members)
    assert await counts() == ([1, 1, 1], 1)


async def test_ratings_follow_the_results_are_stored_and_have_a_history(rig):
    names = ["Anna", "steady", "easy"]
    for _ in range(3):
        anna, *house = members = await rig.rated_game(names)
        await anna.answer(pb.Move(predict={"stones": [0, 0, 0]}))
        for each in house:
            await each.answer(pb.Move(predict={"stones": [9, 9, 9]}))
        await play_out(members)
    async with asyncio.timeout(30):
        while (await rig.standings())["Anna"].rating < 300:  # Unrated, it has 149.
            await rig.tick(1)
    await rig.open()
    anna, steady, easy = map((await rig.standings()).get, names)
    assert (steady.low, steady.rating, steady.high, steady.house) == (1000, 1000, 1000, True)
    assert easy.rating < anna.rating and anna.low <= anna.rating < anna.high
    [version] = (await rig.call("GetEntrant", name="anna")).versions
    assert version.standing == anna and version.history
