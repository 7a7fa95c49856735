"""Time in which nobody could move is charged to nobody."""

import asyncio
import signal
import sys

import pytest

from elf import v1 as pb
from elf_server import clock
from tests.rules.positions import predict
from tests.server.rig import Rig, refused, writes_fail


class Time:
    steady = date = 100.0

    def monotonic(self):
        return self.steady

    def time(self):
        return self.date


@pytest.mark.parametrize(
    ("steady", "date", "charged", "restarted"),
    [(0.2, 0.2, 0.2, False), (1, 1, 0, False), (4, 4, 0, True), (0.1, 3600, 0.1, True)],
    ids=["running", "a short stall", "stopped", "asleep"],
)
def test_a_gap_is_a_stall(monkeypatch, steady, date, charged, restarted):
    monkeypatch.setattr(clock, "time", time := Time())
    watch = clock.Clock()
    before = watch.now()
    time.steady += steady
    time.date += date
    assert watch.now() - before == pytest.approx(charged)
    assert (watch.restarted_at == watch.now()) == restarted


async def test_everyone_has_the_full_time_once_the_disk_works_again(rig):
    ann, *_ = await rig.game(move_seconds=10)
    with writes_fail(rig):
        rig.clock.advance(9)
        move = ann.call("Act", prompt_id=1, move=predict(1, 1, 1))
        await refused(move, "UNAVAILABLE", "CANNOT_STORE")
    rig.clock.advance(2)
    assert (await ann.look()).view.prompt.time_left.ToSeconds() == 8
    rig.clock.advance(8)
    await ann.until(lambda view: view.prediction)


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGSTOP")
async def test_moves_sent_to_a_stopped_server_count(server):
    client = Rig(data=None)
    await client.connect(server.port)
    players = await client.game(move_seconds=3)
    server.process.send_signal(signal.SIGSTOP)
    moves = asyncio.gather(*(player.answer(predict(1, 2, 3)) for player in players))
    await asyncio.sleep(4)  # The stall itself.
    server.process.send_signal(signal.SIGCONT)
    await moves
    await players[0].until(lambda view: view.phase == pb.PHASE_DEAL)
    assert {event.made_by for event in players[0].watcher.events} == {0, pb.MADE_BY_PLAYER}
    await client.stop()
