"""People join, watch, sleep, leave, claim, vote and rematch at random, and the server restarts."""

import asyncio
import random
from collections import Counter
from contextlib import suppress

import grpc
import pytest

from elf import v1 as pb
from elf_sdk.errors import read_refusal
from tests.server.rig import Member, eventually

NAMES = ["ann", "ben", "cem", "dua", "eva", "gus"]
MOTIONS = [pb.MOTION_GO_ON, pb.MOTION_ADMIT, pb.MOTION_ADMIT, pb.MOTION_REMOVE]
AWAY = 60


def tally_of(view):
    return Counter({each.name: each.games for each in view.wins})


class Phone:
    """A client as plain as can be. It keeps nothing but its name and its token."""

    def __init__(self, name, member):
        self.name, self.member, self.is_awake = name, member, False

    @property
    def view(self):
        return self.member.watcher.view

    @property
    def has_stream(self):
        return self.is_awake and not self.member.watcher.ended.done()


class Party:
    def __init__(self, rig, seed):
        self.rig, self.chance, self.phones = rig, random.Random(seed), []
        self.results, self.seen, self.tallies = {}, Counter(), {}

    @property
    def awake(self):
        return [phone for phone in self.phones if phone.is_awake]

    def some(self, phones):
        return self.chance.sample(phones, min(len(phones), 1))

    # What people do

    async def join(self, claim=False):
        absent = [phone.name for phone in self.phones if not phone.is_awake]
        name = self.chance.choice(absent if claim and absent else NAMES)
        with suppress(grpc.aio.AioRpcError):
            await self.rig.call("CreateTable", table="t", settings={"round_limit": 1, "stones": 5})
        member = await self.rig.join(name, spectator=True, claim=claim)
        self.phones.append(phone := Phone(name, member))
        await self.open(phone)
        if self.chance.random() < 0.85:
            await member.call("AskForSeat")

    async def claim(self):
        await self.join(claim=True)

    async def sleep(self):
        for phone in self.some(self.awake):
            phone.is_awake = False
            await phone.member.watcher.close()

    async def wake(self):
        for phone in self.some([phone for phone in self.phones if not phone.is_awake]):
            await self.open(phone)

    async def leave(self):
        for phone in self.some(self.awake):
            self.phones.remove(phone)
            await phone.member.call("LeaveTable")
            await phone.member.watcher.close()

    async def vote(self):
        for phone in self.some(self.awake):
            open_ones = [(each.name, each.motion) for each in phone.view.ballots]
            open_ones += [(name, pb.MOTION_ADMIT) for name in phone.view.claims]
            new = self.chance.choice(NAMES), self.chance.choice(MOTIONS)
            name, motion = self.chance.choice(open_ones * 3 + [new])
            await phone.member.call(
                "Vote", name=name, motion=motion, yes=self.chance.random() < 0.9
            )

    async def hurry(self):
        for phone in self.some(self.awake):
            await phone.member.call("Hurry")

    async def go_on(self):
        for phone in self.chance.sample(self.awake, len(self.awake) * 2 // 3):
            await self.do_their_part(phone)

    async def wait(self):
        self.rig.clock.advance(self.chance.choice([6, 6, 30, AWAY]))

    async def restart(self):
        await self.rig.start(seed=1)
        for phone in self.awake:
            await self.open(phone)

    async def do_their_part(self, phone):
        view, member = phone.view, phone.member
        with suppress(grpc.aio.AioRpcError):
            if view.HasField("result"):
                phone.member = Member(
                    self.rig, (await member.call("Rematch", spectator=True)).token
                )
                await self.open(phone)
                assert not phone.is_awake or tally_of(phone.view) >= tally_of(view)
            elif view.prompt.id:
                move = view.prompt.default_move
                if view.phase == pb.PHASE_PREDICT:
                    move = {"predict": {"stones": [self.chance.randrange(2) for _ in view.players]}}
                await member.call("Act", prompt_id=view.prompt.id, move=move)
            elif not view.HasField("seat"):
                await member.call("AskForSeat")
            elif view.phase == pb.PHASE_WAITING or view.players[view.seat].stand_in:
                await member.call("SetReady", ready=True)

    async def open(self, phone):
        watcher = phone.member.watcher = self.rig.read(phone.member.call("Watch"))
        await eventually(lambda: watcher.view or watcher.ended.done())
        phone.is_awake = watcher.view is not None
        if not phone.is_awake:
            watcher.ended.exception()
            self.phones.remove(phone)

    # What must hold

    async def settle(self):
        """Waits until every stream has all the events of its table, and its one tally."""

        def is_current(phone):
            table = self.rig.registry.open.get(phone.view.game_id)
            has_all = table and len(phone.member.watcher.events) == len(table.state.events)
            return has_all and tally_of(phone.view) == Counter(table.state.wins)

        def is_settled():
            streams = [phone for phone in self.phones if phone.has_stream]
            return self.rig.metrics.streams == len(streams) and all(map(is_current, streams))

        for _stand_ins_move in range(3):
            await eventually(is_settled)
            await asyncio.sleep(0)
        for phone in self.awake:
            self.check(phone)

    def check(self, phone):
        watcher, view = phone.member.watcher, phone.view
        if watcher.ended.done() and (error := watcher.ended.exception()):
            self.phones.remove(phone)
            reason = pb.Reason.Name(read_refusal(error).reason)
            self.seen[reason] += 1
            if view.HasField("seat"):  # Nobody who is present loses a seat unwarned.
                voted_on = any(ballot.name == phone.name for ballot in view.ballots)
                assert voted_on if reason == "REASON_REMOVED" else view.players[view.seat].hurried
            return
        if view.HasField("result"):
            self.results[view.game_id] = [view.players[s].name for s in view.result.winners]
        tally = tally_of(view)
        key = view.game_id, view.HasField("result")
        assert tally >= self.tallies.get(key, tally)  # A later rematch may bring more games.
        self.tallies[key] = tally
        for kind in ("returned", "decided"):
            self.seen[kind] += len(watcher.told(kind))
        for player in (*view.players, *view.expected):  # Every wait shows its countdown.
            is_waited_for = not (player.connected or player.stand_in or view.HasField("result"))
            assert player.HasField("time_left") or not is_waited_for

    async def finish_a_game(self):
        """Those who are awake go on, and the others never come back. No table waits for ever."""
        before = len(self.results)
        for turn in range(60):
            if len([phone for phone in self.awake if phone.has_stream]) < 4:
                with suppress(grpc.aio.AioRpcError):
                    await self.join()
            for phone in self.awake:
                await self.do_their_part(phone)
                await self.settle()
            if len(self.results) > before:
                return
            self.rig.clock.advance(AWAY * (turn % 4 == 3))
            await self.settle()
        raise AssertionError(f"no game ends: {[phone.view for phone in self.awake]}")


@pytest.mark.parametrize(
    "seed", [*range(3), *(pytest.param(n, marks=pytest.mark.slow) for n in range(3, 9))]
)
async def test_no_table_waits_in_vain_nobody_loses_a_seat_unwarned_and_all_see_one_tally(rig, seed):
    party = Party(rig, seed)
    await party.restart()
    steps = {party.join: 5, party.claim: 3, party.sleep: 3, party.wake: 2, party.leave: 1}
    steps |= {party.vote: 8, party.hurry: 1, party.go_on: 12, party.wait: 2, party.restart: 0.5}
    for _stretch in range(3):
        for step in party.chance.choices(list(steps), list(steps.values()), k=50):
            with suppress(grpc.aio.AioRpcError):
                await step()
            await party.settle()
        await party.finish_a_game()
    before_and_after = [
        (party.tallies.get((game, False)), party.tallies[game, True], winners)
        for game, winners in party.results.items()
    ]
    for before, after, winners in before_and_after:
        assert before is None or before + Counter(winners) == after
    assert any(before for before, _after, _winners in before_and_after)
