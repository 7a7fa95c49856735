"""What everyone may know of the entrants."""

from collections.abc import Container

from elf import v1 as pb
from elf_rules.ladder import HOUSE_BOTS
from elf_server.ladder.rating import UNRATED
from elf_server.storage.entrants import Entrant
from elf_server.storage.results import Results, Version

MOST_VERSIONS, MOST_RIVALS = 20, 100


def list_standings(results: Results, online: Container[int]) -> pb.ListStandingsResponse:
    standings = [_standing(version, online) for version in results.latest_versions()]
    standings.sort(key=lambda each: (-each.rating, -each.win_share, each.name))
    return pb.ListStandingsResponse(standings=standings)


def get_entrant(
    results: Results, online: Container[int], entrant: Entrant
) -> pb.GetEntrantResponse:
    response = pb.GetEntrantResponse(name=entrant.name)
    for version in results.versions_of(entrant.id, MOST_VERSIONS):
        told = response.versions.add(standing=_standing(version, online))
        for date, rating in results.history(version.id):
            told.history.add(rating=rating).at.FromMilliseconds(int(date * 1000))
        for name, games, won, lost in results.rivals(version.id, MOST_RIVALS):
            told.rivals.add(name=name, games=games, won=won, lost=lost)
    return response


def _standing(version: Version, online: Container[int]) -> pb.Standing:
    rated = UNRATED if version.rating is None else version
    return pb.Standing(
        name=version.name,
        version=version.label,
        rating=round(rated.rating or 0),
        low=round(rated.low or 0),
        high=round(rated.high or 0),
        games=version.games,
        win_share=version.wins / version.games,
        online=version.entrant in online,
        house=version.name in HOUSE_BOTS,
    )
