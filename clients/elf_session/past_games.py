"""How a player fared in past games. A record knows neither its reader nor the level of a bot, so
a client keeps a `Placing` beside it."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from elf import v1 as pb
from elf_words.language import N_, _
from elf_words.result import place_of

OPPONENTS = {
    "easy": N_("against easy bots"),
    "normal": N_("against normal bots"),
    "hard": N_("against hard bots"),
    "bots": N_("against bots"),  # Of several levels, or somebody else's.
    "people": N_("with people"),
}


class Placing(NamedTuple):
    seat: int
    place: int  # From 1. Equal errors share a place.
    players: int
    error: int
    opponents: str  # A key of OPPONENTS.


def placing_of(game: pb.GameRecord, seat: int, levels: Mapping[str, str]) -> Placing:
    """`levels` has those of the player's own bots, by name."""
    kinds = {
        levels.get(player.name, "bots") if player.bot else "people"
        for other, player in enumerate(game.players)
        if other != seat
    }
    opponents = "people" if "people" in kinds else kinds.pop() if len(kinds) == 1 else "bots"
    errors = game.result.errors
    return Placing(seat, place_of(game.result, seat), len(errors), errors[seat], opponents)


def placing_line(placing: Placing) -> str:
    text = _("place {place} of {players}, error {error}, {opponents}")
    return text.format(**placing._asdict() | {"opponents": _(OPPONENTS[placing.opponents])})


def wins_by_level(placings: Iterable[Placing]) -> list[str]:
    """A line for each kind of opponent that was met. A shared win counts."""
    places: dict[str, list[int]] = {opponents: [] for opponents in OPPONENTS}
    for placing in placings:
        places[placing.opponents].append(placing.place)
    return [
        _("Won {opponents}: {won} of {games}").format(
            opponents=_(OPPONENTS[opponents]), won=each.count(1), games=len(each)
        )
        for opponents, each in places.items()
        if each
    ]
