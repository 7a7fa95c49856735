import asyncio
import logging
import random
import stat
import zlib
from contextlib import suppress

import grpc
import pytest

from elf import v1 as pb
from tests.rules.positions import deal, predict, random_move
from tests.secrecy.judge import judge, judge_bytes
from tests.secrecy.model import Model, Person
from tests.server.rig import eventually, play_out, refused


class Evening:
    """Does things at a real table, and notes each for the model, which needs the seed."""

    def __init__(self, rig):
        self.rig = rig
        self.calls, self.cut_off = [], set()
        self.members, self.streams, self.steps, self.listings = {}, [], [], []

    async def did(self, step):
        self.steps.append(step)
        self.listings.append((await self.rig.listed()).get("t"))

    async def join(self, name, spectator=False):
        person = Person(name, ready=False, connected=False)
        self.members[person] = await self.rig.join(name, spectator=spectator)
        await self.did(lambda model: model.join(person, spectator))
        await self.open(person, "Watch")
        await self.members[person].watch()
        if not spectator:
            await self.did(lambda model: model.change(person, connected=True))
        return person

    async def open(self, person, rpc, **fields):
        """Keeps the stream's bytes as they come."""
        request = pb.WatchRequest(token=self.members[person].token, **fields)
        path, channel, received = f"/elf.v1.GameService/{rpc}", self.rig.channel, []
        if rpc == "Watch":
            call = channel.unary_stream(path)(request.SerializeToString())
        else:
            call = channel.stream_stream(path)()
            await call.write(pb.PlayRequest(watch=request).SerializeToString())

        async def read():
            with suppress(grpc.aio.AioRpcError, asyncio.CancelledError):  # Freed, or cut off.
                async for data in call:
                    received.append(data)

        self.calls.append((person, call))
        self.streams.append((person, request.after_event, received, asyncio.create_task(read())))
        await eventually(lambda: received)

    async def lose_link(self, person, witness):
        seat = self.members[person].watcher.view.seat
        await self.members[person].watcher.close()
        for call in [call for whose, call in self.calls if whose is person]:
            call.cancel()
        self.cut_off |= {id(received) for whose, _, received, _ in self.streams if whose is person}
        await self.members[witness].until(lambda view: not view.players[seat].connected)
        await self.did(lambda model: model.change(person, connected=False))

    async def claim(self, first, voters):
        """Gives the claim, once it has the seat."""
        claim, steps = Person(first.name), []
        self.members[claim] = await self.rig.join(first.name, claim=True)
        await self.did(
            lambda model: (model.claim(claim), steps.append(model.admit(voters, claim, first)))
        )
        await self.open(claim, "Watch")
        await self.members[claim].watch()
        for voter in voters:
            await self.members[voter].call(
                "Vote", name=first.name, motion=pb.MOTION_ADMIT, yes=True
            )
            await self.did(lambda _model: next(steps[0]))
        return claim

    async def say(self, person, text, *to):
        await self.members[person].call("Say", text=text, to=to)
        await self.did(lambda model: model.say(person, text, to))

    async def leave(self, person):
        await self.members[person].call("LeaveTable")
        await self.did(lambda model: model.leave(person))

    async def get_ready(self, person, last):
        await self.members[person].call("SetReady", ready=True)
        await self.did(lambda model: (model.change(person, ready=True), last and model.start()))

    async def run_out_clock(self, witness):
        self.rig.clock.advance(3600)
        await eventually(lambda: self.members[witness].watcher.told("dealt"))
        await self.did(Model.run_out_clock)

    async def move(self, players, rng):
        """One move by whoever is due. It is False after the last."""
        for seat, person in enumerate(players):
            view = (await self.members[person].look()).view
            if view.HasField("prompt"):
                move = random_move(view, rng)
                await self.members[person].call("Act", prompt_id=view.prompt.id, move=move)
                await self.did(lambda model, seat=seat, move=move: model.move(seat, move))
                return True
        return False


def without_clocks(message):
    """No model knows the time. So a clock is only held to its range and to whole milliseconds."""
    prompt = [message.prompt] if isinstance(message, pb.View) and message.prompt.id else []
    for part in (message, *message.players, *prompt, *getattr(message, "ballots", ())):
        for field, value in part.ListFields():
            if field.name in ("time_left", "away_for"):
                assert value.ToNanoseconds() in range(0, 3600 * 10**9 + 1, 10**6)
                part.ClearField(field.name)
    return message


@pytest.mark.parametrize("rules", [{}, {"sighted_deal": True, "move_seconds": 3600}])
async def test_streams_lists_and_records_give_each_role_just_what_it_may_know(rig, rules):
    settings, rng = pb.Settings(seats=3, round_limit=2, **rules), random.Random(1)
    await rig.call("CreateTable", table="t", settings=settings)
    evening = Evening(rig)
    first_ben, ann, cem = [await evening.join(name) for name in ("ben", "ann", "cem")]
    sam = await evening.join("sam", spectator=True)
    await evening.say(ann, "for the first ben", "ben")
    await evening.say(first_ben, "from the first ben", "cem")
    await evening.leave(first_ben)  # His seat passes to Ann, and his name to another.
    players = ann, cem, ben = [ann, cem, await evening.join("ben")]
    for person in players:
        await evening.open(person, "Play", only_prompts=person is not ann)
        await evening.get_ready(person, last=person is ben)
    for number in range(6):
        if settings.move_seconds and number == 3:  # The clock makes the first deal.
            await evening.run_out_clock(ann)
        await evening.move(players, rng)
    await evening.say(sam, "to all")
    await evening.say(cem, "to two", "ann", "ben")
    await evening.say(ben, "to one", "ann")
    late = await evening.join("tom", spectator=True)

    await evening.lose_link(ben, witness=ann)
    await evening.say(ann, "before the claim", "ben")
    claim = await evening.claim(ben, [ann, cem])
    await evening.say(ann, "for the claim", "ben")
    while len((await evening.members[ann].look()).told("dealt")) < 2:
        await evening.move([ann, cem, claim], rng)
    await evening.open(ben, "Watch")
    await evening.did(lambda model: model.take_back(ben, claim, [ann, cem]))
    await evening.say(ann, "after the claim", "ben")
    for person in (*players, sam):
        await evening.open(person, "Watch", after_event=rng.randrange(20))
    while await evening.move(players, rng):
        pass
    for person in (*players, late, claim):  # The end opens the result, but no whisper.
        await evening.open(person, "Watch")
    await asyncio.gather(*(reading for *_, reading in evening.streams))

    [summary] = (await rig.call("ListGames")).games
    record = (await rig.call("GetGame", game_id=summary.game_id)).record
    seed = record.result.seed  # The model holds it to the commitment, and to every card.
    assert not any(seed[at : at + 4].hex() in record.game_id for at in range(29))
    model, views = Model(settings, seed, "t", record.game_id), {}
    for step, listing in zip(evening.steps, evening.listings, strict=True):
        step(model)
        views[len(model.events(None))] = {person: model.view(person) for person in evening.members}
        if model.result is None:
            judge(without_clocks(listing), *model.listing())
    summary.ClearField("finished_at")
    judge(summary, *model.summary())
    record.ClearField("finished_at")
    judge(record, *model.record())
    for person, told, received, _ in evening.streams:
        events = model.events(person)
        for data in received:
            judge_bytes(data, pb.WatchResponse.DESCRIPTOR)
            response = pb.WatchResponse.FromString(data)
            for event in response.events:
                judge(event, *events[told])
                told += 1
            if response.view.HasField("result"):  # The streams are closing, with no event.
                for player in response.view.players:
                    player.connected = True
            judge(without_clocks(response.view), *views[told][person])
        assert told == len(events) or person is first_ben or id(received) in evening.cut_off


async def all_that_others_get(rig, prediction, whisper):
    """Ann has a prediction, eleven cards and a whisper. What can Cem and a spectator learn?"""
    ann, ben, cem = await rig.game()
    sam = await rig.join("sam", spectator=True)
    await ann.answer(prediction)
    await ben.answer()
    await cem.answer()
    await ann.answer(deal([0] * 11))
    await ann.call("Say", text=whisper, to=["ben"])
    await ann.answer()
    got = [await rig.call("ListTables")]
    for viewer in (cem, sam):
        for after in (0, 9):
            response = (await viewer.watch(after_event=after)).responses[0]
            # It stands for this viewer's own events, and for nothing else.
            seen = pb.WatchResponse(events=(await viewer.look()).events).SerializeToString()
            assert response.events_check == zlib.crc32(seen)
            response.view.game_id, response.view.commitment, response.events_check = "", b"", 0
            for event in response.events:
                if event.HasField("started"):
                    event.started.commitment = b""
            got.append(response)
    act = cem.call("Act", prompt_id=1, move=predict(0, 0, 0))
    got.append(str(await refused(act, "FAILED_PRECONDITION", "NO_SUCH_PROMPT")))
    await refused(
        rig.call("GetGame", game_id=ann.watcher.view.game_id), "NOT_FOUND", "NO_SUCH_GAME"
    )
    hand = list(ann.watcher.view.hand)
    await play_out([ann, ben, cem])
    return got, hand


async def test_games_that_differ_only_in_secrets_give_the_same_responses(rig):
    one, hand = await all_that_others_get(rig, predict(0, 0, 0), "trust me")
    other, other_hand = await all_that_others_get(rig, predict(11, 5, 7), "I lied to cem")
    assert hand != other_hand
    assert one == other


async def test_the_log_tells_tables_joins_absences_and_results_and_no_secret(rig, caplog):
    caplog.set_level(logging.INFO)
    ann, ben, cem = await rig.game(round_limit=1)
    await ann.call("Say", text="a whisper", to=["ben"])
    await cem.watcher.close()
    await ann.until(lambda view: not view.players[2].connected)
    await cem.call("LeaveTable")
    for player in (ann, ben):
        await player.answer(predict(11, 11, 11))
    game = (await play_out([ann, ben])).game_id
    assert [line for line in caplog.messages if line.startswith("table")] == [
        "table 't': opened",
        "table 't': 'ann' joined",
        "table 't': 'ben' joined",
        "table 't': 'cem' joined",
        f"table 't': game {game} started",
        "table 't': 'cem' disconnected",
        "table 't': 'cem' left; the stand-in plays",
        f"table 't': game {game} won by 'cem'",
    ]


async def test_only_its_owner_can_read_the_data_and_no_token_is_in_it(rig):
    await rig.call("CreateTable", table="t")
    ann = await rig.join("ann", request_id="my-secret-request-id")
    stored = b"".join(file.read_bytes() for file in rig.data.iterdir())
    assert b'"ann"' in stored
    assert ann.token.rpartition(".")[2].encode() not in stored
    assert b"my-secret-request-id" not in stored
    for path in [rig.data, *rig.data.iterdir()]:
        assert stat.S_IMODE(path.stat().st_mode) & 0o077 == 0


async def test_fields_from_a_later_version_are_not_passed_on(rig):
    settings = pb.Settings.FromString(b"\xfa\x01\x05hello")
    await rig.call("CreateTable", table="t", settings=settings)
    assert b"hello" not in (await rig.call("ListTables")).SerializeToString()
