"""Finished games to replay, from this computer or from a server."""

from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TypeAlias

from elf import v1 as pb
from elf_client.errors import Back
from elf_client.pages.finished_game import show_finished_game
from elf_client.pages.menu import Item, Menu
from elf_client.pages.name import usual_name
from elf_client.storage.placings import saved_placings
from elf_client.storage.records import finish_time, open_record, record_name, saved_records
from elf_client.ui.terminal import Terminal
from elf_session.errors import Failure
from elf_session.past_games import Placing, placing_line, placing_of, wins_by_level
from elf_words.language import _
from elf_words.result import game_summary

Choice: TypeAlias = Item[Callable[[], Awaitable[None]]]


def game_item(
    game: pb.GameRecord | pb.GameSummary, replay: Callable[[], Awaitable[None]]
) -> Choice:
    return Item(f"{finish_time(game):%Y-%m-%d %H:%M}", game_summary(game), replay)


def local_games(terminal: Terminal) -> tuple[list[Choice], list[str]]:
    """The latest games, and the player's wins by level over all games."""

    async def from_file(path: Path) -> None:
        await show_finished_game(terminal, open_record(path, verify=False))

    items: list[Choice] = []
    placings, own_name = saved_placings(), usual_name()
    for game in saved_records():
        item: Choice
        if isinstance(game, Path):
            name, item = game.name, Item(game.stem, "", partial(from_file, game))
        else:
            name, show = record_name(game), partial(show_finished_game, terminal, game)
            item = game_item(game, show)
            if name not in placings and (guessed := _placing_by_name(game, own_name)):
                placings[name] = guessed
        items.append(item._replace(note=placing_line(placings[name])) if name in placings else item)
    return items, wins_by_level(placings.values())


def _placing_by_name(record: pb.GameRecord, name: str) -> Placing | None:
    """For a game that was saved without one. The record is not checked yet."""
    names = [player.name for player in record.players]
    if name in names and len(record.result.errors) == len(names):
        return placing_of(record, names.index(name), {})
    return None


async def browse_games(
    terminal: Terminal, items: Sequence[Choice], remarks: Sequence[str] = ()
) -> None:
    """Offers the games again after each replay, until the player goes back."""
    if not items:
        raise Failure(_("There are no finished games yet."))
    notice = ""
    with suppress(Back):
        while True:
            choice = await terminal.show(Menu(_("Past games"), remarks, items, notice=notice))
            try:
                notice = ""
                await choice()
            except Failure as failure:
                notice = str(failure)
