"""Finished games to replay, from this computer or from a server."""

from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TypeAlias

from elf import v1 as pb
from elf_client.errors import Back, Failure
from elf_client.pages.menu import Item, Menu
from elf_client.pages.replay import show_replay
from elf_client.storage.records import finish_time, open_record, saved_records
from elf_client.ui.terminal import Terminal
from elf_words.language import _
from elf_words.result import game_summary

Choice: TypeAlias = Item[Callable[[], Awaitable[None]]]


def game_item(
    game: pb.GameRecord | pb.GameSummary, replay: Callable[[], Awaitable[None]]
) -> Choice:
    return Item(f"{finish_time(game):%Y-%m-%d %H:%M}", game_summary(game), replay)


def local_games(terminal: Terminal) -> list[Choice]:
    async def from_file(path: Path) -> None:
        await show_replay(terminal, open_record(path, verify=False))

    return [
        Item(game.stem, "", partial(from_file, game))
        if isinstance(game, Path)
        else game_item(game, partial(show_replay, terminal, game))
        for game in saved_records()
    ]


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
