"""The page that a guest's link to another browser leads to."""

from starlette.datastructures import QueryParams
from starlette.responses import Response

from elf_session.errors import Mistake
from elf_web.drawing import table_path
from elf_web.guests import Guest
from elf_web.web.fitness import check_browser
from elf_web.web.visit import Visit
from elf_words.language import _


async def offer_move(visit: Visit, fields: QueryParams) -> Response:
    """Looking does not use the link up, because a messenger looks at every link."""
    return visit.page("move.html", name=_holder(visit, fields).places[-1].name)


async def move(visit: Visit, fields: QueryParams) -> Response:
    check_browser(fields)
    old, evenings = _holder(visit, fields), visit.site.evenings
    evenings.passes.use(fields["code"])
    visit.admit()
    table = old.places[-1].table
    if old is not visit.guest:
        await evenings.move(old, visit.guest)
    return visit.redirect(table_path(table))


def _holder(visit: Visit, fields: QueryParams) -> Guest:
    if (guest := visit.site.evenings.passes.holder(fields["code"])) and guest.places:
        return guest
    raise Mistake(_("That link is used up or over two minutes old. The menu gives a new one."))
