"""Finds a table on one server and sits down, as often as the player likes."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from elf import v1 as pb
from elf_client.errors import Back
from elf_client.online.ladder import show_ladder
from elf_client.online.visit import Visit
from elf_client.pages.finished_game import show_finished_game
from elf_client.pages.house_rules import HouseRules
from elf_client.pages.menu import Item, Menu, ask
from elf_client.pages.name import ask_name
from elf_client.pages.past_games import browse_games, game_item
from elf_client.pages.tables import Other, Wish, table_item, table_list
from elf_client.ui.terminal import Terminal
from elf_rules.names import fold
from elf_rules.settings import fewest_players
from elf_sdk import Connection, Refused
from elf_session.errors import Failure, refusal_is_mistake
from elf_session.tables import NO_SEAT, SEAT_GONE, company, has_people, has_room, is_solo
from elf_words.language import _
from elf_words.motions import IS_THAT_YOU, THAT_IS_ME
from elf_words.names import bot_name
from elf_words.refusals import explain

_ABOUT_TABLE_NAME = (pb.REASON_TABLE_EXISTS, pb.REASON_BAD_TABLE_NAME)
_ABOUT_NAME = (pb.REASON_NAME_TAKEN, pb.REASON_BAD_NAME)


class TableFinder:
    """`remarks` are shown above the list of tables and at a waiting table."""

    def __init__(self, visit: Visit, remarks: Sequence[str] = ()) -> None:
        self._visit = visit
        self._terminal = visit.terminal
        self._connection = visit.connection
        self._remarks = remarks

    async def run(self, wish: Wish, direct: bool, may_rename: bool) -> None:
        """With `direct` it goes straight to the place wished for, and fails if that cannot be.

        After that it offers the list of tables, until the player goes back from there.
        """
        notice = ""
        try:
            resumed = not wish.watch and await self._visit.resume(wish.table)
            if direct and not resumed:
                with suppress(Back):
                    await self._take(await self._find_others(wish), may_rename)
        except Refused as refused:
            if not (
                self._terminal.interactive
                and refused.reason in (*SEAT_GONE, *NO_SEAT, pb.REASON_REMOVED)
            ):
                raise
            notice = explain(refused)
        if self._visit.solo and self._terminal.interactive and not notice:
            raise Back  # Nobody else has a table there.
        while True:
            tables = table_list(self._connection, [*self._remarks], notice, wish.watch)
            tables.link = self._visit.link
            choice, notice = await self._terminal.show(tables), ""
            try:
                with suppress(Back):
                    await self._follow(choice)
            except (Refused, Failure) as error:
                if not self._terminal.interactive:
                    raise  # The next line of a pipe would only choose the same again.
                notice = explain(error) if isinstance(error, Refused) else str(error)

    async def _follow(self, choice: Wish | Other) -> None:
        if choice is Other.PAST_GAMES:
            await games_on_server(self._terminal, self._connection)
        elif choice is Other.LADDER:
            await show_ladder(self._terminal, self._connection, self._visit.server)
        else:
            wish = await self._new_table() if isinstance(choice, Other) else choice
            await self._take(wish, may_rename=True)

    async def _new_table(self) -> Wish:
        """A refused name is asked for again. The house rules stay as they were filled in."""
        settings, name, notice = pb.Settings(), "", ""

        async def create(settings: pb.Settings) -> None:
            with refusal_is_mistake(but=_ABOUT_TABLE_NAME):
                await self._connection.create_table(name, settings)

        while True:
            text = _("Your friends will find the table by this name.")
            question = ask(_("New table"), text, _("Table:"), self._visit.name, notice)
            question.draft = name
            name = await self._terminal.show(question)
            try:
                await self._terminal.show(HouseRules(name, settings, _("make the table"), create))
                return Wish(name)
            except Refused as refused:
                if not self._terminal.interactive:
                    raise
                notice = explain(refused)

    async def _find_others(self, wish: Wish) -> Wish:
        """Nobody should be left alone at a new table while the others play."""
        if wish.table:
            return wish
        tables = await self._tables()
        if wish.watch and len(tables) == 1:
            return Wish(tables[0].name, watch=True)
        if wish.watch:
            raise Back  # To the list of tables.
        name = fold(self._visit.name)
        for table in tables:
            if any(fold(p.name) == name and not (p.connected or p.bot) for p in company(table)):
                return Wish(table.name) if self._terminal.interactive else wish
        running = [table for table in tables if table.phase != pb.PHASE_WAITING]
        if not running or any(t.quick_match and t.players and has_room(t) for t in tables):
            return wish
        running.sort(key=lambda table: not has_people(table))
        items = [table_item(table, join_next=True) for table in running[:5]]
        items.append(Item(_("Wait at a new table"), "", wish))
        return await self._terminal.show(Menu(_("A game is going on"), items=items))

    async def _take(self, wish: Wish, may_rename: bool) -> None:
        while True:
            try:
                return await self._sit(wish)
            except Refused as refused:
                if await self._is_that_you(refused):
                    wish = Wish(refused.details["table"], claim=True)
                elif may_rename and refused.reason in _ABOUT_NAME:
                    why, mend = explain(refused), refused.reason == pb.REASON_BAD_NAME
                    self._visit.name = await ask_name(self._terminal, self._visit.name, why, mend)
                elif refused.reason in NO_SEAT:
                    wish = await self._offer_to_watch(refused)
                else:
                    raise

    async def _is_that_you(self, refused: Refused) -> bool:
        if not (refused.details.get("claimable") and self._terminal.interactive):
            return False
        items = [Item(_(THAT_IS_ME), "", True), Item(_("No"), "", False)]
        heading = _(IS_THAT_YOU).format(name=refused.details["name"])
        return await self._terminal.show(Menu("Elf Steine", [heading], items))

    async def _offer_to_watch(self, refused: Refused) -> Wish:
        table = refused.details.get("table", "")
        label = _("Watch {table}, and join the next game").format(table=table)
        items = [
            Item(label, "", Wish(table, watch=True, join_next=True)),
            Item(_("Wait at a new table"), "", Wish()),
        ]
        return await self._terminal.show(Menu(explain(refused), items=items))

    async def _sit(self, wish: Wish) -> None:
        tables = [] if wish.watch else await self._tables()
        join = partial(
            self._connection.join,
            self._visit.name,
            wish.table,
            spectator=wish.watch,
            claim=wish.claim,
            create=None if wish.watch else pb.Settings(),
        )
        seat = await self._terminal.wait("", join)
        place = self._visit.place(seat.table, seat.token)
        place.watch = wish.watch and not wish.join_next
        if wish.join_next or wish.claim:
            await self._terminal.wait("", seat.ask_for_seat)
        own = next((table for table in tables if table.name == seat.table), pb.Table())
        for _bot in range(fewest_players(own.settings) - 1 if self._visit.solo else 0):
            place.bots[bot_name([place.name, *place.bots])] = ""
        elsewhere = [table.name for table in tables if has_room(table) and has_people(table)]
        remarks = list(self._remarks)
        if elsewhere and not company(own):
            text = _("People are waiting at the table {table}. Go back ({key}) to join them.")
            remarks.append(text.format(table=elsewhere[0], key=self._terminal.back_key))
        await self._visit.play(place, remarks)

    async def _tables(self) -> list[pb.Table]:
        tables = await self._terminal.wait("", self._connection.list_tables)
        return [table for table in tables if not is_solo(table.name)]


async def games_on_server(terminal: Terminal, connection: Connection) -> None:
    async def replay(game_id: str) -> None:
        record = await terminal.wait(_("Loading ..."), partial(connection.get_game, game_id))
        await show_finished_game(terminal, record)

    games = await terminal.wait(_("Loading ..."), connection.list_games)
    games = [game for game in games if not is_solo(game.table)]
    await browse_games(terminal, [game_item(game, partial(replay, game.game_id)) for game in games])
