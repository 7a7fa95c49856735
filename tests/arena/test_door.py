from contextlib import closing

import grpc
import pytest

from elf import v1 as pb
from elf_bots.arena.door import Door
from elf_sdk import Connection, Refused


async def test_a_command_gets_the_seat_held_for_it_and_then_the_real_server(server):
    async with Connection(server.address) as connection:
        held = await connection.join("held", "t", create=pb.Settings())
    seat = pb.JoinTableResponse(token=held.token, table="t")
    channel = grpc.insecure_channel(server.address, [("grpc.enable_http_proxy", 0)])
    with channel, closing(Door(channel, seat)) as door:
        async with Connection(door.address) as connection:
            assert (await connection.join("any name")).token == held.token
            assert door.joined.is_set()
            (table,) = await connection.list_tables()
            assert [player.name for player in table.players] == ["held"]
            with pytest.raises(Refused) as refusal:
                await connection.get_game("none")
            assert refusal.value.reason == pb.REASON_NO_SUCH_GAME
