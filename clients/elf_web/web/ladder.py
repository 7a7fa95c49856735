"""The ladder's pages: the standings, an entrant, the shared screen, and a personal link."""

import csv
import io
from collections.abc import Sequence
from typing import NamedTuple

from starlette.datastructures import QueryParams
from starlette.responses import Response

from elf import v1 as pb
from elf_html import chart
from elf_process.spreadsheet import as_text
from elf_rules.ladder import TABLE
from elf_session.errors import Mistake
from elf_web.web.visit import Visit
from elf_words.language import _
from elf_words.refusals import WRONG_KEY

GAMES_ON_A_PAGE = 50
_HEADS = "rank", "name", "version", "rating", "low", "high", "games", "win_share", "online"


class Chart(NamedTuple):
    """Its points are in the order of time, and evenly spaced: 200 games may take a minute."""

    lines: list[str]  # By version, for a polyline.
    low: float
    high: float
    first: int  # Seconds since 1970.
    last: int


async def standings(visit: Visit, fields: QueryParams) -> Response:
    """With `part`, only what `ladder.js` renews."""
    template = "ladder/table.html" if "part" in fields else "ladder/standings.html"
    return visit.page(template, standings=await _standings(visit))


async def screen(visit: Visit, _fields: QueryParams) -> Response:
    values = {"standings": await _standings(visit), "link": f"{visit.link}/{TABLE}"}
    return visit.page("ladder/screen.html", 200, table=TABLE, **values)


async def spreadsheet(visit: Visit, _fields: QueryParams) -> Response:
    table = csv.writer(text := io.StringIO())
    table.writerow(_HEADS)
    for rank, each in enumerate(await _standings(visit), 1):
        points = map(round, (each.rating, each.low, each.high))
        rest = each.games, f"{each.win_share:.6f}", int(each.online)
        table.writerow([rank, as_text(each.name), as_text(each.version), *points, *rest])
    # Without the BOM, Excel would not read it as UTF-8.
    return Response(text.getvalue().encode("utf-8-sig"), media_type="text/csv")


async def entrant(visit: Visit, fields: QueryParams) -> Response:
    if not (name := fields["name"].strip()):
        return visit.redirect(f"/{TABLE}")
    async with visit.site.connect() as connection:
        found = await connection.get_entrant(name)
        games = await connection.page_of_games(GAMES_ON_A_PAGE, name, fields.get("page", ""))
    versions = list(found.versions)
    chosen = [each for each in versions if each.standing.version == fields.get("version")]
    values = {"name": found.name, "versions": versions, "games": games, "plot": _chart(versions)}
    return visit.page(
        "ladder/entrant.html", 200, chosen=next(iter(chosen + versions), None), **values
    )


async def sign_in(visit: Visit, key: str, next: str) -> Response:
    """A place that this browser holds on the ladder for somebody else is given up."""
    before, visit.ladder_key = visit.entrant, key
    await visit.check_key()
    if not visit.entrant:
        raise Mistake(_(WRONG_KEY))
    if before not in ("", visit.entrant) and (place := visit.guest.place_at(TABLE)):
        await visit.site.evenings.at(visit.guest, place).evening.leave()
    return visit.redirect(next)


async def _standings(visit: Visit) -> list[pb.Standing]:
    async with visit.site.connect() as connection:
        return await connection.list_standings()


def _chart(versions: Sequence[pb.Version]) -> Chart | None:
    points = sorted(
        (point.at.ToMilliseconds(), number, point.rating)
        for number, version in enumerate(versions)
        for point in version.history
    )
    if len(points) < 2:
        return None
    low, high = min(point[2] for point in points), max(point[2] for point in points)
    lines: list[list[str]] = [[] for _version in versions]
    for index, (_at, number, rating) in enumerate(points):
        lines[number].append(f"{chart.x(index, len(points))},{chart.y(rating - low, high - low)}")
    first, last = points[0][0] // 1000, points[-1][0] // 1000
    return Chart([" ".join(line[:1] + line) for line in lines], low, high, first, last)
