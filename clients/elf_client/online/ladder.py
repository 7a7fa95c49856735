"""A server's ladder: the standings, an entrant's games, and the way into a rated one."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from elf import v1 as pb
from elf_client.errors import Back
from elf_client.online.connect import connected, open_connection
from elf_client.online.visit import Visit
from elf_client.pages.finished_game import show_finished_game
from elf_client.pages.menu import Item, Menu
from elf_client.pages.past_games import browse_games, game_item
from elf_client.servers.server import Server
from elf_client.ui.page import Field
from elf_client.ui.terminal import Terminal
from elf_client.ui.text import columns, unstyled
from elf_rules.ladder import TABLE, is_key
from elf_sdk import Connection, Refused, Unreachable
from elf_session.errors import Failure
from elf_session.tables import IN_PERSON
from elf_words import ladder
from elf_words.language import _
from elf_words.refusals import explain

POLL_SECONDS = 3


async def visit_ladder(terminal: Terminal, server: Server) -> None:
    """With a key it goes straight to a game, as far as a pipe goes."""
    async with connected(terminal, server) as (connection, server):
        await terminal.wait("", connection.list_standings)  # It may have no ladder.
        if is_key(server.password):
            await _play(terminal, server)
        await show_ladder(terminal, connection, server)


async def show_ladder(terminal: Terminal, connection: Connection, server: Server) -> None:
    """Until the player goes back."""

    async def update(menu: Menu[str]) -> None:
        while True:
            standings = await connection.list_standings()
            rows = map(unstyled, columns([row[:1] + row[2:] for row in _rows(standings)]))
            items = [
                Item(each.name, row, each.name) for each, row in zip(standings, rows, strict=True)
            ]
            menu.set_items([Item(_("Play a rated game"), _("with your key"), ""), *items])
            await asyncio.sleep(POLL_SECONDS)

    heading, notice = _("The ladder at {address}").format(address=connection.address), ""
    while True:
        name, notice = await terminal.show(Menu[str](heading, notice=notice, update=update)), ""
        try:
            with suppress(Back):
                if name:
                    await _show_games(terminal, connection, name)
                else:
                    keyed = server if is_key(server.password) else await _ask_key(terminal, server)
                    await _play(terminal, keyed)
                    server = keyed
        except (Refused, Failure) as error:
            if not terminal.interactive:
                raise  # The next line of a pipe would only choose the same again.
            notice = explain(error) if isinstance(error, Refused) else str(error)


async def standings_text(server: Server) -> list[str]:
    """Raises `Failure`."""
    try:
        async with open_connection(server) as connection:
            rows = _rows(await connection.list_standings())
    except (Refused, Unreachable) as error:
        raise Failure(explain(error)) from None
    return [unstyled(row).rstrip() for row in columns(rows)] or [_(ladder.NOBODY_YET)]


def _rows(standings: Sequence[pb.Standing]) -> list[list[str]]:
    return [
        [
            _("rank {rank}").format(rank=rank),
            each.name,
            f"{each.rating:.0f} ({ladder.interval(each)})",
            _("online") * each.online,
            ladder.games_line(each),
            ladder.version_line(each),
        ]
        for rank, each in enumerate(standings, 1)
    ]


async def _ask_key(terminal: Terminal, server: Server) -> Server:
    question = Menu(_("Play a rated game"), field=Field(_("Your key:"), secret=True), read=str)
    return replace(server, password=await terminal.show(question))


async def _play(terminal: Terminal, server: Server) -> None:
    async with open_connection(server) as connection:
        visit = Visit(terminal, connection, server, IN_PERSON)
        if not await visit.resume(TABLE):
            seat = await terminal.wait("", partial(connection.join, IN_PERSON, TABLE))
            await visit.play(visit.place(seat.table, seat.token))


async def _show_games(terminal: Terminal, connection: Connection, name: str) -> None:
    async def replay(game: pb.GameSummary) -> None:
        record = await terminal.wait(_("Loading ..."), partial(connection.get_game, game.game_id))
        await show_finished_game(terminal, record, ladder.own_seat_in(game, name) if own else None)

    items, own = [], False
    with suppress(Refused):  # They have given no key.
        own = (await terminal.wait("", connection.get_entrant)).name == name
    for game in await terminal.wait(_("Loading ..."), partial(connection.list_games, player=name)):
        seat = ladder.own_seat_in(game, name)
        note = f"{ladder.outcome(game, seat)}, {ladder.opponents(game, seat)}. "
        note += ladder.forfeits(game.players)
        items.append(game_item(game, partial(replay, game))._replace(note=note))
    await browse_games(terminal, items)
