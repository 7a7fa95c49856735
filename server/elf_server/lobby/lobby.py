"""How people come to a table: the list, a name, quick match, or a rematch."""

import itertools

from elf import v1 as pb
from elf_rules import Refusal
from elf_rules.names import fold, player_name, table_name
from elf_rules.redact.tables import table_listing
from elf_rules.settings import check_settings, most_players, with_defaults
from elf_server.lobby.paging import read_page
from elf_server.lobby.registry import Registry
from elf_server.storage.changes import Awaiting
from elf_server.tables.member import Member
from elf_server.tables.table import Table
from elf_server.tables.table_state import TableState
from elf_server.tables.tokens import request_key


class Lobby:
    def __init__(self, registry: Registry) -> None:
        self._registry = registry
        self._numbers = itertools.count(1)

    def list_tables(self, request: pb.ListTablesRequest) -> pb.ListTablesResponse:
        size, after = read_page(request.page_size, request.page_token)
        states = (table.state for table in self._registry.open.values() if not table.state.is_rated)
        listed = (each for each in states if request.with_abandoned or not each.is_abandoned)
        found = list(itertools.islice((s for s in listed if s.id > (after or 0)), size + 1))
        return pb.ListTablesResponse(
            tables=map(table_listing, found[:size]),
            next_page_token=str(found[size - 1].id) if len(found) > size else "",
        )

    def create_table(self, request: pb.CreateTableRequest, peer: str) -> Table:
        name, settings = table_name(request.table), request.settings
        check_settings(settings)
        settings.DiscardUnknownFields()
        table = self._registry.named(name)
        if table is None:
            return self._registry.create(name, settings, quick_match=False, peer=peer)
        state = table.state
        if state.game is None and with_defaults(state.settings) == with_defaults(settings):
            return table
        problem = "has started" if state.game else "exists with other settings"
        message = f"The table {state.name!r} {problem}. Join it, or choose another name."
        raise Refusal(pb.REASON_TABLE_EXISTS, message, table=state.name)

    def join(self, request: pb.JoinTableRequest, peer: str) -> tuple[Table, Member]:
        name = player_name(request.name)
        wanted = table_name(request.table) if request.table else ""
        key = request_key(request.request_id, fold(name))
        earlier = self._registry.find_request(key)
        if earlier and fold(wanted) in ("", earlier[0].state.key):
            return earlier
        table = self._registry.named(wanted) if wanted else self._quick_match(peer)
        if table is None:
            message = f"There is no table {wanted!r}. Create it first, or choose another."
            raise Refusal(pb.REASON_NO_SUCH_TABLE, message, table=wanted)
        if request.claim and (holder := table.state.named(name)):
            member = table.claim(holder, peer, bot=request.bot, request=key)
        else:
            member = table.join(
                name,
                peer,
                spectator=request.spectator,
                bot=request.bot,
                ready=request.ready,
                request=key,
            )
        self._registry.remember_join(table, member)
        return table, member

    def rematch(
        self, old_table: Table, old: Member, request: pb.RematchRequest, peer: str
    ) -> tuple[Table, Member]:
        before = old_table.state
        if not before.is_finished:
            raise Refusal(pb.REASON_GAME_NOT_OVER, "The game is not over. Wait for the result.")
        if (old.is_claim and not old.wants_seat) or before.holder_for(old):
            message = f"The name {old.name!r} is another's at this table. Join with another."
            raise Refusal(pb.REASON_NAME_TAKEN, message, name=old.name)
        key = request_key(request.token)
        if earlier := self._registry.find_request(key):
            return self._seat_follower(*earlier, request)
        table = self._registry.next_in_series(before) or self._table_for_rematch(before, peer)
        # Someone who slept through a game may have come first, with the game before.
        is_later = sum(before.wins.values()) > sum(table.state.wins.values())
        if is_later and table.state.game is None:
            seated = {player.key for player in table.state.players}
            coming = [*before.players, *(each for each in before.spectators if each.wants_seat)]
            keen = {p.key: p.name for p in coming if not (p.has_left or p.stand_in)}
            names = [name for key, name in keen.items() if key not in seated]
            awaiting = Awaiting(before.game_id, names, before.series, tuple(before.wins.items()))
            table.await_players(awaiting)
            self._registry.remember_series(table)
        member = table.join(
            old.name,
            peer,
            spectator=request.spectator,
            bot=old.bot,
            ready=request.ready,
            request=key,
        )
        self._registry.remember_join(table, member)
        return table, member

    def leave(self, table: Table, member: Member) -> None:
        table.leave(member)
        rematch = self._registry.next_in_series(table.state)
        if rematch and rematch.state.earlier_game == table.state.game_id:
            rematch.stop_awaiting(member)

    def _seat_follower(
        self, table: Table, member: Member, request: pb.RematchRequest
    ) -> tuple[Table, Member]:
        if member.seat is None and not request.spectator:
            table.take_seat(member, request.ready)
        return table, member

    def _table_for_rematch(self, before: TableState, peer: str) -> Table:
        """A friend may have made the table again already. A stranger's is left alone."""
        table = self._registry.named(before.name)
        if table is None:
            return self._registry.create(before.name, before.settings, before.quick_match, peer)
        state = table.state
        everyone = {p.key for p in [*state.players, *before.players] if not p.has_left}
        if (
            not (state.game or state.earlier_game or state.quick_match)
            and with_defaults(state.settings) == with_defaults(before.settings)
            and len(everyone) <= most_players(state.settings)
        ):
            return table
        free_name = self._registry.free_name
        name = free_name("table", self._numbers) if before.quick_match else free_name(before.name)
        return self._registry.create(name, before.settings, before.quick_match, peer)

    def _quick_match(self, peer: str) -> Table:
        for table in self._registry.open.values():
            is_open = table.state.quick_match and not table.timekeeper.is_paused
            if is_open and table.admission.has_seat_for(peer):
                return table
        name = self._registry.free_name("table", self._numbers)
        return self._registry.create(name, pb.Settings(), quick_match=True, peer=peer)
