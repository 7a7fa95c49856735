"""The calls that need no seat."""

import secrets
from pathlib import Path
from typing import Self

from elf import v1 as pb
from elf_sdk.address import DEFAULT_PORT, parse_address
from elf_sdk.errors import Refused
from elf_sdk.link import Link
from elf_sdk.seat import Seat


class Connection:
    """One server. Make it inside a running event loop, best with `async with`.

    A call raises `Refused` or `Unreachable`. A server that has never answered gets about six
    seconds. Once it has, every call and stream rides out `patience` seconds without it; None is for
    ever. A bad `host`, `port` or `tls_ca` raises ValueError.
    """

    def __init__(
        self,
        host: str = "localhost",
        *,
        port: int = DEFAULT_PORT,
        password: str = "",
        tls: bool = False,
        tls_ca: str | Path | None = None,
        patience: float | None = 600,
    ) -> None:
        ca = Path(tls_ca) if tls_ca else None
        self._link = Link(parse_address(host, port), tls, ca, patience)
        self._password = password

    @property
    def address(self) -> str:
        """`HOST:PORT`."""
        return self._link.address

    @property
    def trouble(self) -> Refused | None:
        """Why calls are being tried again, if the server has said so."""
        return self._link.trouble

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        """Hangs up. Seats stay taken; `Seat.leave` gives one up."""
        await self._link.close()

    async def list_tables(self, with_abandoned: bool = False) -> list[pb.Table]:
        """All open tables, oldest first."""
        tables: list[pb.Table] = []
        request = pb.ListTablesRequest(password=self._password, page_size=500)
        request.with_abandoned = with_abandoned
        while True:
            page = await self._link.call(self._link.stub.ListTables, request)
            tables += page.tables
            if not page.next_page_token:
                return tables
            request.page_token = page.next_page_token

    async def create_table(self, table: str, settings: pb.Settings | None = None) -> str:
        """Makes a table, and gives its name as the server spells it."""
        request = pb.CreateTableRequest(table=table, settings=settings, password=self._password)
        return (await self._link.call(self._link.stub.CreateTable, request)).table

    async def join(
        self,
        name: str,
        table: str = "",
        *,
        ready: bool = False,
        bot: bool = False,
        spectator: bool = False,
        claim: bool = False,
        create: pb.Settings | None = None,
    ) -> Seat:
        """Sits down at a table, or by quick match. With `create`, a missing table is made."""
        request = pb.JoinTableRequest(
            table=table,
            name=name,
            ready=ready,
            bot=bot,
            spectator=spectator,
            claim=claim,
            request_id=secrets.token_urlsafe(),
            password=self._password,
        )
        while True:
            try:
                joined = await self._link.call(self._link.stub.JoinTable, request)
                return self.seat(joined.token, joined.table)
            except Refused as refused:
                if create is None or not table or refused.reason != pb.REASON_NO_SUCH_TABLE:
                    raise
            try:
                await self.create_table(table, create)
            except Refused as refused:
                if refused.reason != pb.REASON_TABLE_EXISTS:  # Someone else was quicker.
                    raise

    def seat(self, token: str, table: str = "") -> Seat:
        """The seat of a token that you kept."""
        return Seat(self._link, token, table)

    async def list_games(self, limit: int = 100, player: str = "") -> list[pb.GameSummary]:
        """The latest finished games, newest first. With `player`, that entrant's rated ones."""
        games: list[pb.GameSummary] = []
        token = ""
        while len(games) < limit:
            page = await self.page_of_games(min(limit - len(games), 500), player, token)
            games += page.games
            if not (token := page.next_page_token):
                break
        return games

    async def page_of_games(self, size: int, player: str, token: str) -> pb.ListGamesResponse:
        request = pb.ListGamesRequest(
            password=self._password, page_size=size, page_token=token, player=player
        )
        return await self._link.call(self._link.stub.ListGames, request)

    async def list_standings(self) -> list[pb.Standing]:
        """The ladder's, best first."""
        request = pb.ListStandingsRequest(password=self._password)
        return list((await self._link.call(self._link.stub.ListStandings, request)).standings)

    async def get_entrant(self, name: str = "") -> pb.GetEntrantResponse:
        """With no name: the one whose key is this connection's password."""
        request = pb.GetEntrantRequest(password=self._password, name=name)
        return await self._link.call(self._link.stub.GetEntrant, request)

    async def get_game(self, game_id: str) -> pb.GameRecord:
        request = pb.GetGameRequest(game_id=game_id, password=self._password)
        return (await self._link.call(self._link.stub.GetGame, request)).record
