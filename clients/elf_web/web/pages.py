"""The pages before a table: the start, the password, the invitation, the rules."""

import secrets

from starlette.datastructures import QueryParams
from starlette.responses import Response

from elf import v1 as pb
from elf_rules import Refusal
from elf_rules.ladder import is_key
from elf_rules.names import fold, player_name, table_name
from elf_rules.settings import MIN_PLAYERS
from elf_sdk import Refused
from elf_session.errors import Mistake, refusal_is_mistake
from elf_session.place import Place
from elf_session.tables import IN_PERSON, SOLO, has_people, has_room, is_solo
from elf_web import seating
from elf_web.drawing import table_path
from elf_web.guest_file import KEPT_SECONDS
from elf_web.guests import Guest
from elf_web.web import ladder
from elf_web.web.fitness import check_browser
from elf_web.web.guard import too_fast
from elf_web.web.visit import LANGUAGE_COOKIE, Visit
from elf_words.language import LANGUAGES, _
from elf_words.names import bot_name
from elf_words.refusals import REFUSALS, explain

MOST_TABLES, MOST_GAMES = 30, 10


async def start(visit: Visit, _fields: QueryParams, status: int = 200, **typed: str) -> Response:
    """`typed` has what was refused, and why."""
    async with visit.site.connect() as connection:
        tables = await connection.list_tables(with_abandoned=True)
        games = await connection.list_games()
    guest, own = visit.guest, _own_tables(visit.guest, tables)
    tables = [table for table in tables if not table.abandoned]
    others = [t for t in tables if t not in own and not is_solo(t.name)]
    others.sort(key=lambda table: (not has_people(table), not has_room(table)))
    played = {past.game_id for past in guest.games}
    games = [game for game in games if game.game_id not in played and not is_solo(game.table)]
    return visit.page(
        "start.html",
        status,
        own=own,
        others=others[:MOST_TABLES],
        best=seating.best_table(tables),
        games=games[:MOST_GAMES],
        link=visit.link + "/",
        typed=typed,
    )


async def to_start(visit: Visit, _fields: QueryParams) -> Response:
    return visit.redirect("/")


async def join_friends(visit: Visit, fields: QueryParams) -> Response:
    """The table is chosen only now: friends may have sat down while the name was typed."""
    async with visit.site.connect() as connection:
        best = seating.best_table(await connection.list_tables(), fields.get("name", ""))
    return await _sit(visit, fields, best.name if best else seating.FIRST_TABLE)


async def play_bots(visit: Visit, fields: QueryParams) -> Response:
    """A solo table whose game has not begun is as good as a new one."""
    async with visit.site.connect() as connection:
        own = _own_tables(visit.guest, await connection.list_tables())
    fresh = (t.name for t in own if is_solo(t.name) and t.phase == pb.PHASE_WAITING)
    table = next(fresh, SOLO + secrets.token_hex(5))
    return await _sit(visit, fields, table, bots=MIN_PLAYERS - 1)


async def new_table(visit: Visit, fields: QueryParams) -> Response:
    name = fields.get("table", "").strip()
    return await _refuse_table(visit, name) or visit.redirect(table_path(name))


async def table(visit: Visit, fields: QueryParams) -> Response:
    if refusal := await _refuse_table(visit, name := fields["table"].strip()):
        return refusal
    if visit.guest.place_at(name):
        return visit.page("table.html", table=name, is_rated=visit.site.is_ladder(name))
    if visit.site.is_ladder(name):
        return visit.page("ladder/enter.html")
    is_removed = fields.get("lost") == str(pb.REASON_REMOVED)
    lost = _(REFUSALS[pb.REASON_REMOVED if is_removed else pb.REASON_SEAT_FREED])
    return await _invitation(visit, name, visit.guest.name, lost * ("lost" in fields))


async def sit_down(visit: Visit, fields: QueryParams) -> Response:
    name = fields["table"].strip()
    return await _refuse_table(visit, name) or await _sit(visit, fields, name)


async def screen(visit: Visit, fields: QueryParams) -> Response:
    name = fields.get("table", "").strip()
    if visit.site.is_ladder(name):
        return await ladder.screen(visit, fields)
    with refusal_is_mistake():
        return visit.page("screen.html", table=name and table_name(name))


async def rules(visit: Visit, fields: QueryParams) -> Response:
    return visit.page("rules.html", step=fields.get("step", ""), table=fields.get("table", ""))


async def door(visit: Visit, _fields: QueryParams) -> Response:
    """Where the host's link leads. The page's script sends the key from it to `password`."""
    return visit.page("password.html", problem="", next="/")


async def password(visit: Visit, fields: QueryParams) -> Response:
    """A guess never reaches the game's server, which would count it against every guest."""
    site, next = visit.site, fields.get("next", "/")
    if site.has_ladder and is_key(key := fields.get("key") or fields.get("password", "")):
        return await ladder.sign_in(visit, key.strip(), next)
    # The key cannot be guessed, so it needs no brake.
    if not (visit.is_admitted or visit.knows(site.door.key, fields.get("key", ""))):
        is_right = visit.knows(site.door.password, fields.get("password", ""))
        if not await site.guesses.lets_pass(*visit.asker, counts=not is_right):
            text = _(REFUSALS[pb.REASON_TOO_MANY_GUESSES])
            return visit.page("password.html", 429, problem=text, next=next)
        if not is_right:
            text = "" if fields.get("key") else _("That was not the password.")
            return visit.page("password.html", 401, problem=text, next=next)
    if not visit.is_admitted:
        visit.admit()
    return visit.redirect(next)


async def language(visit: Visit, fields: QueryParams) -> Response:
    response = visit.redirect(fields.get("next", "/"))
    if (wanted := fields.get("language")) in LANGUAGES:
        response.set_cookie(LANGUAGE_COOKIE, wanted, KEPT_SECONDS, httponly=True)
    return response


def _own_tables(guest: Guest, tables: list[pb.Table]) -> list[pb.Table]:
    """An abandoned game may have left its name to others."""
    return [
        table
        for table in tables
        if (place := guest.place_at(table.name))
        and (not table.abandoned or fold(place.name) in (fold(p.name) for p in table.players))
    ]


async def _refuse_table(visit: Visit, name: str) -> Response | None:
    """The start page, with a field in which to mend the name, if that is needed."""
    try:
        table_name(name)
    except Refusal as refusal:
        return await start(visit, QueryParams(), 409, table=name, table_problem=explain(refusal))
    return None


async def _invitation(
    visit: Visit, table: str, name: str, problem: str, status: int = 200, claimable: bool = False
) -> Response:
    async with visit.site.connect() as connection:
        tables = await connection.list_tables()
    found = next((each for each in tables if fold(each.name) == fold(table)), None)
    values = {"table": table, "found": found, "name": name, "problem": problem}
    return visit.page("invitation.html", status, claimable=claimable, **values)


async def _sit(visit: Visit, fields: QueryParams, table: str, bots: int = 0) -> Response:
    site, guest = visit.site, visit.guest
    check_browser(fields)
    async with guest.sitting_down:  # A double tap sends the form twice.
        if guest.place_at(table):
            return visit.redirect(table_path(table))
        if not await site.joins.lets_pass(*visit.asker):
            return too_fast(visit)
        name = fields.get("name", "").strip()
        if is_rated := site.is_ladder(table):
            name = IN_PERSON
        place = Place(table, name or (_("player") if bots else ""), watch="watch" in fields)
        for _bot in range(bots):
            place.bots[bot_name([place.name, *place.bots])] = ""
        try:
            player_name(place.name)  # Or it would make a table for nobody.
            await seating.sit(site, guest, place, "claim" in fields, visit.connect())
        except (Refused, Refusal) as refused:
            if is_rated:
                raise Mistake(explain(refused)) from None
            if bots:
                return await start(visit, fields, 409, name=name, problem=explain(refused))
            claimable = "claimable" in refused.details
            return await _invitation(visit, table, place.name, explain(refused), 409, claimable)
        guest.name = (visit.entrant if is_rated else name) or guest.name
        site.guests.save(guest)
    return visit.redirect(table_path(place.table))
