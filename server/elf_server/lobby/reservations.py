"""Seats that one program reserves for others, as the arena does.

It holds their tokens and so can see their hands. That is why the host must allow it.
"""

from contextlib import suppress

from elf import v1 as pb
from elf_rules import Refusal
from elf_rules.names import fold, player_name
from elf_rules.settings import in_force
from elf_server.lobby.registry import Registry
from elf_server.tables.member import Member
from elf_server.tables.table import Table


def reserve(
    registry: Registry, name: str, request: pb.CreateTableRequest, peer: str, allowed: bool
) -> tuple[Table, list[Member]]:
    names = [player_name(each) for each in request.reserved]
    if not allowed or len(set(map(fold, names))) < len(names):
        message = "`reserved` needs a server with --reservations, and names that differ."
        raise Refusal(pb.REASON_MALFORMED_REQUEST, message)
    if registry.named(name):
        message = f"The table {name!r} exists. Choose another name."
        raise Refusal(pb.REASON_TABLE_EXISTS, message, table=name)
    table = registry.create(name, in_force(request.settings, len(names)), False, peer)
    return table, [
        table.join(n, peer, spectator=False, bot=True, ready=True, request="") for n in names
    ]


def claim(registry: Registry, request: pb.JoinTableRequest) -> tuple[Table, Member]:
    """A bot gets its seat even if it ignores all that it was told, or has made a table of its own.

    The seats are given out one by one, each once the one before has predicted.
    """
    with suppress(Refusal):
        return registry.find(request.password)
    for table in reversed(registry.open.values()):
        if game := table.state.game:  # Here, only a reserved table can start.
            players, key = table.state.players, fold(request.name)
            coming = [p for p, made in zip(players, game.predictions, strict=True) if not made]
            for player in coming or [p for p in players if p.key == key]:
                if not player.has_left:
                    return table, player
            break
    raise Refusal(pb.REASON_TABLE_FULL, "No reserved seat is free.", table=request.table[:100])
