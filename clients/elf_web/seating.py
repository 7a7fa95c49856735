"""Finds a guest a table, and a seat there."""

from collections.abc import Iterable

from elf import v1 as pb
from elf_rules.names import fold
from elf_sdk import Connection
from elf_session.errors import Mistake
from elf_session.place import Place
from elf_session.tables import company, has_people, has_room, is_solo, people_there
from elf_web.guests import Guest
from elf_web.site import Site
from elf_words.language import _

FIRST_TABLE = "elf"  # Where friends meet while there is no other.
PLACES_PER_GUEST = 5


def best_table(tables: Iterable[pb.Table], name: str = "") -> pb.Table | None:
    """One that misses that player; else where people wait, where they play, or one with room."""
    social = [t for t in tables if not is_solo(t.name) and (has_people(t) or has_room(t))]

    def rank(table: pb.Table) -> tuple[int, ...]:
        absent = [fold(each.name) for each in company(table) if not (each.connected or each.bot)]
        is_lively, is_open = people_there(table) > 0, has_room(table)
        if is_lively and fold(name) in absent:
            return (2,)
        is_on = is_lively or table.phase == pb.PHASE_WAITING
        return is_on, is_lively, has_people(table), is_open, people_there(table), len(table.players)

    return max(social, key=rank, default=None)


async def sit(site: Site, guest: Guest, place: Place, claim: bool, connection: Connection) -> None:
    """Raises `Refused`, or `Mistake` if the seat could not be kept."""
    async with connection:
        seat = await place.join(connection, claim)
    place.move_to(seat)
    site.guests.keep(guest, place)
    await site.guests.file.flushed()
    if trouble := site.guests.file.trouble:
        await site.evenings.at(guest, place).evening.leave()
        raise Mistake(_("Your seat cannot be stored. Tell the host: {why}").format(why=trouble))
    for oldest in guest.places[:-PLACES_PER_GUEST]:
        await site.evenings.at(guest, oldest).evening.leave()
