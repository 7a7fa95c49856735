"""Data folders as a released server left them at `kill -9`, and the answers that it had given.

Each has a finished game, one at its predictions, one in a duel, and a waiting table. Format 2 also
has a pact, changed settings, and a rematch with a tally. Never write these files again.
"""

import asyncio
import json
import shutil
from pathlib import Path

import pytest
from google.protobuf.json_format import ParseDict

from elf import v1 as pb
from elf_rules import verify_record
from tests.ladder.rig import LadderRig
from tests.server.rig import Member, Rig, play_out, refused

NAMES = "ann", "ben", "cem"


@pytest.fixture(params=["database_1", "database_2"])
async def stored(request, tmp_path):
    rig = Rig(shutil.copytree(Path(__file__).with_name(request.param), tmp_path / "data"))
    rig.clock.date = lambda: 0  # Or the tokens of its finished game would have expired.
    answers = json.loads((rig.data / "answers.json").read_text("utf-8"))
    await rig.start()
    yield rig, answers, {name: Member(rig, token) for name, token in answers["tokens"].items()}
    await rig.stop()


def lasting(view, has_tally):
    """Who is connected, and so the clocks, start again with the server."""
    view.paused = False
    if not has_tally:
        view.ClearField("wins")
    for part in (view, *view.players, *([view.prompt] if view.prompt.id else [])):
        part.ClearField("time_left")
    for player in view.players:
        player.connected = False
        player.ClearField("away_for")
    view.ClearField("expected")  # It says who of `awaited` is connected.
    return view


async def test_it_gives_the_same_answers_also_to_what_is_sent_again(stored):
    rig, answers, members = stored
    games = await rig.call("ListGames")
    assert games == ParseDict(answers["ListGames"], pb.ListGamesResponse())
    record = await rig.call("GetGame", game_id=games.games[0].game_id)
    assert record == ParseDict(answers["GetGame"], pb.GetGameResponse())
    assert list(await rig.listed()) == answers["tables"]
    for sent in answers["resends"]:
        request = ParseDict(sent["request"], getattr(pb, f"{sent['call']}Request")())
        response = await getattr(rig.stub, sent["call"])(request)
        assert response == ParseDict(sent["response"], type(response)())
    has_tally = "rematch/ann" in members
    for name, member in members.items():
        then, now = ParseDict(answers["Watch"][name], pb.WatchResponse()), await member.watch()
        assert lasting(now.view, has_tally) == lasting(then.view, has_tally), name
        assert now.events[: len(then.events)] == then.events[:], name
        assert all(event.HasField("presence") for event in now.events[len(then.events) :])


async def test_every_table_goes_on_and_the_folder_opens_a_second_time(stored):
    rig, answers, members = stored
    tables = [[members[f"{table}/{n}"] for n in NAMES] for table in ("predicting", "duelling")]
    await asyncio.gather(*(player.watch() for players in tables for player in players))
    for view in await asyncio.gather(*map(play_out, tables)):
        record = (await rig.call("GetGame", game_id=view.game_id)).record
        verify_record(record)
        then = ParseDict(answers["Watch"][f"{view.table}/ann"], pb.WatchResponse())
        assert record.commitment == then.view.commitment
        assert {move.made_by for move in record.moves} == {pb.MADE_BY_PLAYER}
    for name in NAMES:
        await rig.join(name, "waiting", ready=True)
    assert (await members["finished/ann"].call("Rematch")).table == "finished"
    await rig.start()
    assert len((await rig.call("ListGames")).games) == 3
    assert (await members["waiting/dua"].watch()).view.phase == pb.PHASE_PREDICT


async def test_format_3_has_its_votes_its_claim_and_its_abandoned_game(tmp_path):
    rig = Rig(shutil.copytree(Path(__file__).with_name("database_3"), tmp_path / "data"))
    tokens = json.loads((rig.data / "tokens.json").read_text("utf-8"))
    members = {name: Member(rig, token) for name, token in tokens.items()}
    await rig.start()
    assert (list(await rig.listed()), list(await rig.listed(False))) == (["gone", "t"], ["t"])
    await members["ann"].watch()
    view = (await members["claim"].watch()).view
    assert (view.seat, len(view.hand), view.wanting_seats) == (3, 2, ["sam"])
    assert [(ballot.name, ballot.yes) for ballot in view.ballots] == [("cem", ["ann"])]
    await refused(members["eva"].call("SetReady"), "UNAUTHENTICATED", "REMOVED")
    assert (await members["dua"].watch()).view.hand == view.hand
    assert (await members["gone"].watch()).view.prompt.id
    await rig.stop()


async def test_format_4_has_its_keys_its_ratings_its_rated_game_and_its_ticket(tmp_path):
    """Ben has won a game that Anna left. In the second, Cem has left. Dua waits; Eva has no key."""
    rig = LadderRig(shutil.copytree(Path(__file__).with_name("database_4"), tmp_path / "data"))
    keys, tokens = json.loads((rig.data / "secrets.json").read_text("utf-8")).values()
    rig.clock.date = lambda: 0
    await rig.open()
    ranked = [(each.name, each.games, each.win_share) for each in (await rig.standings()).values()]
    assert ranked == [("Ben", 1, 1), ("Anna", 1, 0), ("Cem", 1, 0)]
    [version] = (await rig.call("GetEntrant", password=keys["Ben"])).versions
    assert (len(version.history), [rival.won for rival in version.rivals]) == (1, [1, 1])
    await refused(rig.call("ListGames", password=keys["Eva"]), "UNAUTHENTICATED", "WRONG_PASSWORD")
    anna, ben, _cem, dua = members = [Member(rig, token) for token in tokens.values()]
    for member in members:
        await member.watch()
    view = await play_out([anna, ben])
    assert [player.name for player in view.players if player.forfeit] == ["Cem"]
    assert (await rig.standings())["Ben"].games == 2
    assert dua.watcher.view.rated and dua.watcher.view.players[0].name == "Dua"
    await rig.stop()
