import asyncio

from elf import v1 as pb
from tests.server.rig import play_out


async def test_a_flood_of_costly_reads_does_not_go_before_another_connection(rig):
    for number in range(500):
        rig.registry.create(f"t{number}", pb.Settings(), quick_match=False)
    flood = [asyncio.ensure_future(rig.call("ListTables", page_size=500)) for _ in range(300)]
    await flood[0]
    await rig.connect(rig.port)
    await rig.call("ListTables", page_size=1)
    await rig.finished_game(table="game")
    waiting = [call for call in flood if call.cancel()]
    assert len(waiting) > 100


async def test_a_game_goes_on_beside_idle_streams_and_a_flood_of_resent_moves(rig):
    players = ann, *_ = await rig.game(round_limit=1)
    prompt = await ann.answer()
    idle = [rig.stub.Play() for _ in range(300)]

    def resends():
        yield pb.PlayRequest(watch={"token": ann.token})
        while not ann.watcher.view.HasField("result"):
            yield pb.PlayRequest(act={"prompt_id": prompt.id, "move": prompt.default_move})

    rig.read(rig.stub.Play(resends()))
    assert (await play_out(players)).HasField("result")
    for call in idle:
        call.cancel()
