"""Seats that one program reserves for others, as the arena does.

It holds their tokens and so can see their hands. That is why the host must allow it.
"""

from elf import v1 as pb
from elf_rules import Refusal
from elf_rules.settings import in_force
from elf_server.lobby.registry import Registry
from elf_server.tables.member import Member
from elf_server.tables.table import Table
from elf_server.tables.text import name_key, player_name


def reserve(
    registry: Registry, name: str, request: pb.CreateTableRequest, peer: str, allowed: bool
) -> tuple[Table, list[Member]]:
    names = [player_name(each) for each in request.reserved]
    if not allowed or len(set(map(name_key, names))) < len(names):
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
    """A bot gets its seat even if it ignores the table and the name that it was given."""
    if table := registry.named(request.table) or next(reversed(registry.open.values()), None):
        players, key = [p for p in table.state.players if not p.has_left], name_key(request.name)
        for player in [p for p in players if p.key == key] or [
            p for p in players if not p.connected
        ]:
            return table, player
    raise Refusal(pb.REASON_TABLE_FULL, "No reserved seat is free.", table=request.table[:100])
