"""The tables of a server, as they come and go."""

import asyncio
from contextlib import suppress
from enum import Enum, auto
from typing import NamedTuple

from elf import v1 as pb
from elf_client.pages.menu import Item, Menu
from elf_sdk import Connection, Refused
from elf_session.tables import company, has_people, has_room, is_solo
from elf_words.house_rules import describe_settings
from elf_words.language import _
from elf_words.text import Text

POLL_SECONDS = 1.5
MOST_TABLES = 200


class Wish(NamedTuple):
    """A place to take. With no table it is quick match."""

    table: str = ""
    watch: bool = False
    join_next: bool = False
    claim: bool = False  # The seat of an absent player with this name.


class Other(Enum):
    NEW_TABLE = auto()
    PAST_GAMES = auto()
    LADDER = auto()


def table_list(
    connection: Connection, text: list[Text], notice: str, watch: bool
) -> Menu[Wish | Other]:
    async def update(menu: Menu[Wish | Other]) -> None:
        more: list[Item[Wish | Other]] = []
        with suppress(Refused):  # It has no ladder.
            await connection.list_standings()
            more.append(Item(_("The ladder"), _("standings and rated games"), Other.LADDER))
        while True:
            menu.set_items(table_items(await connection.list_tables(), watch) + more)
            await asyncio.sleep(POLL_SECONDS)

    heading = _("Tables at {address}").format(address=connection.address)
    return Menu(heading, text, notice=notice, update=update)


def table_items(tables: list[pb.Table], watch: bool) -> list[Item[Wish | Other]]:
    """Best first: a table where people wait, then one where they play, then a new one."""
    tables = [table for table in tables if company(table) or not table.quick_match]
    tables = [table for table in tables if not is_solo(table.name)]
    tables.sort(key=lambda table: (not has_people(table), not has_room(table)))
    items: list[Item[Wish | Other]] = [
        Item(*table_item(table, watch, has_people(table))) for table in tables[:MOST_TABLES]
    ]
    first = sum(watch or has_people(table) or has_room(table) for table in tables)
    items[first:first] = [
        Item(_("Quick match"), _("a table with the standard rules"), Wish()),
        Item(_("New table"), _("with your own house rules"), Other.NEW_TABLE),
        Item(_("Past games"), _("finished on this server"), Other.PAST_GAMES),
    ]
    return items


def table_item(table: pb.Table, watch: bool = False, join_next: bool = False) -> Item[Wish]:
    names = ", ".join(player.name for player in company(table)) or _("nobody yet")
    if watch or not (has_room(table) or join_next):
        label, place = _("Watch {table}"), Wish(table.name, watch=True)
    elif has_room(table):
        label, place = _("Join {table}"), Wish(table.name)
    else:
        label = _("Watch {table}, and join the next game")
        place = Wish(table.name, watch=True, join_next=True)
    if table.phase == pb.PHASE_WAITING:
        rules = [text for text, changed in describe_settings(table.settings).items() if changed]
        names = "; ".join([names, *rules])
    return Item(label.format(table=table.name), names, place)
