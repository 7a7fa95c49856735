"""Finished games to replay, from this computer or from a server."""

from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import TypeAlias

from elf import v1 as pb
from elf_client.language import _, listing, ngettext
from elf_client.pages.menu import Item, Menu
from elf_client.pages.replay import show_replay
from elf_client.storage.records import checked, finish_time, saved_records
from elf_client.ui.page import Back, Failure
from elf_client.ui.terminal import Terminal

Choice: TypeAlias = Item[Callable[[], Awaitable[None]]]


def game_item(
    game: pb.GameRecord | pb.GameSummary, replay: Callable[[], Awaitable[None]]
) -> Choice:
    winners = game.winners if isinstance(game, pb.GameSummary) else game.result.winners
    names = [player.name for seat, player in enumerate(game.players) if seat in winners]
    note = ngettext(
        "{table}, {players} players: {names} won",
        "{table}, {players} players: {names} shared the win",
        len(names),
    ).format(table=game.table, players=len(game.players), names=listing(names))
    return Item(f"{finish_time(game):%Y-%m-%d %H:%M}", note, replay)


async def replay_checked(terminal: Terminal, record: pb.GameRecord) -> None:
    await show_replay(terminal, checked(record))


def local_games(terminal: Terminal) -> list[Choice]:
    records = saved_records()
    return [game_item(record, partial(replay_checked, terminal, record)) for record in records]


async def browse_games(terminal: Terminal, items: Sequence[Choice]) -> None:
    """Offers the games again after each replay, until the player goes back."""
    if not items:
        raise Failure(_("There are no finished games yet."))
    notice = ""
    with suppress(Back):
        while True:
            choice = await terminal.show(Menu(_("Past games"), items=items, notice=notice))
            try:
                notice = ""
                await choice()
            except Failure as failure:
                notice = str(failure)
